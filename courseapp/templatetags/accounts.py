from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def may_register() -> bool:
    return bool(settings.REGISTRATION)
