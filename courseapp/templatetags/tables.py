from datetime import datetime

from django import template
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_tag(takes_context=True)
def sort_header(
    context: template.Context, key: object, label: str, note: str = "", style: str = ""
) -> SafeString:
    """A column's heading, which sorts by it, and then the other way. The rest of the query is kept."""
    sort, query = context["sort"], context["request"].GET.copy()
    order = "none" if sort.key != str(key) else "descending" if sort.is_descending else "ascending"
    query["sort"] = f"-{key}" if order == "ascending" else str(key)
    query.pop("page", None)
    below = format_html('<br><span class="quiet">{}</span>', note) if note else ""
    cell = '<th class="{}" aria-sort="{}"><a href="?{}">{}</a>{}</th>'
    return format_html(cell, style, order, query.urlencode(), label, below)


@register.filter
def in_table(when: datetime) -> SafeString:
    """On one line, and without the zone, which the foot of the page names."""
    local = timezone.localtime(when)
    return format_html('<span class="whole">{}</span>', f"{local:%a} {local.day} {local:%b %Y, %H:%M}")
