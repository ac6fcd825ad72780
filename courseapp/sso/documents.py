"""Keep copies of what others publish, so that a sign-in seldom waits for them."""

from datetime import timedelta

from django.utils import timezone

from courseapp.sso.models import Document
from courseapp.sso.web import Shape, Unreachable, call

FRESH = timedelta(hours=1)
USABLE = timedelta(days=1)  # While its source is down.
BETWEEN_TRIES = timedelta(seconds=10)


def document(url: str, shape: type[Shape], *, afresh: bool = False) -> Shape:
    copy = Document.objects.filter(url=url).first()
    if copy is None or is_our_turn(copy, afresh):
        copy = fetch(url, shape)
    if not is_newer(copy, USABLE):
        raise Unreachable(copy.problem)
    return shape.model_validate_json(bytes(copy.content))


def is_newer(copy: Document, age: timedelta) -> bool:
    return bool(copy.fetched_at and timezone.now() - copy.fetched_at < age)


def is_our_turn(copy: Document, afresh: bool) -> bool:
    now = timezone.now()
    if now - copy.tried_at < BETWEEN_TRIES:
        return False
    if afresh or not is_newer(copy, USABLE):
        return True
    # The copy will do, so one request asks. A whole class waiting for a slow source would stop the site.
    untried = Document.objects.filter(url=copy.url, tried_at=copy.tried_at)
    return not is_newer(copy, FRESH) and bool(untried.update(tried_at=now))


def fetch(url: str, shape: type[Shape]) -> Document:
    try:
        reply = call("GET", url, {})
        reply.read(shape)
        news = {"content": reply.content, "fetched_at": timezone.now(), "problem": ""}
    except Unreachable as error:
        news = {"problem": str(error)}
    return Document.objects.update_or_create(url=url, defaults=news | {"tried_at": timezone.now()})[0]
