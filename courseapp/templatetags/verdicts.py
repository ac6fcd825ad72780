"""Most of a class gets one of a few verdicts on an exercise, so each is drawn once."""

from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from grading.verdict import Verdict

register = template.Library()

LONGEST_SHARED = 3000


def drawn(verdict: Verdict) -> SafeString:
    return render_to_string("attempts/verdict.html", {"verdict": verdict})


@lru_cache(maxsize=2048)
def drawn_from(content: str) -> SafeString:
    return drawn(Verdict.model_validate_json(content))


@register.filter
def verdict_html(verdict: Verdict) -> SafeString:
    content = verdict.model_dump_json(exclude={"feedback", "draw", "libraries"}, exclude_defaults=True)
    return drawn_from(content) if len(content) <= LONGEST_SHARED else drawn(verdict)
