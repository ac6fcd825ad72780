"""A preview in the student's own templates. Its forms post to the preview, where nothing is kept."""

from typing import Any

from django.utils.safestring import SafeString

from courseapp.attempts.cards import Card, fields_html
from courseapp.authoring.items import EXERCISES, Item, library_url
from courseapp.authoring.models import Preview
from courseapp.authoring.previews import Built
from courseapp.courses import models
from courseapp.courses.figures import figure_html
from exercises.exercise import Exercise
from exercises.kinds.base import Marker, Variant
from exercises.lesson_html import blocks_of, slug_of


class PreviewCard(Card):
    """As a student who has not begun it would see it."""

    def __init__(self, content: Exercise, variant: Variant, url: str, digest: str) -> None:
        self.exercise = models.Exercise(
            slug=content.id, private=content.private, attempts_allowed=content.attempts
        )
        self.attempt, self.score, self.locked_by = None, None, []
        self._content, self._variant, self.url, self.digest = content, variant, url, digest
        self.is_code, self.is_typed = content.question.marker is Marker.WORKER, content.question.is_typed

    def filled(self, text: str) -> str:
        """Not remembered, as a student's is, since a draft changes with each keystroke."""
        return text if self.is_code else self._variant.fill(text)

    @property
    def fields(self) -> SafeString:
        return fields_html(self._content, self.digest, f"{self.url}figure", self._variant, [])

    @property
    def key(self) -> dict[str, str]:
        """What `solution` gives a student once it is due."""
        text = self._content.solution if self.is_code else self._content.worked_solution(self._variant)
        return {"key": self._content.question.key_in_words(self._variant), "text": text}


def url_of(preview: Preview, place: int = 0) -> str:
    return f"{library_url(preview.course)}previews/{preview.pk}/{place}/"


def shown(preview: Preview, built: Built, place: int = 0) -> dict[str, Any]:
    """The context of authoring/preview.html. `place` is which of the variants to show."""
    course, url = preview.course, url_of(preview, place)
    if built.exercise:
        card = PreviewCard(built.exercise, built.variants[place], url, preview.digest)
        following = url_of(preview, (place + 1) % len(built.variants))
        return {"card": card, "place": place + 1, "count": len(built.variants), "following": following}
    assert built.course
    if not built.lesson:
        terms = sorted(built.course.glossary.items(), key=lambda term: slug_of(term[0]))
        return {"terms": terms} if preview.item.endswith("glossary") else {"front": built.course}
    pieces: list[tuple[str, Any, Any]] = []
    for block in blocks_of(built.lesson, built.course.glossary, f"{course.get_absolute_url()}glossary/"):
        detail: Any = None
        if block.kind == "exercise":
            detail = Item(EXERCISES, block.name).url(course)
        elif block.kind == "figure":
            figure = built.lesson.figures[int(block.name)]
            detail = figure_html(figure, f"{url_of(preview, int(block.name))}figure", preview.digest)
        elif block.kind == "working":
            detail = built.lesson.workings[block.name]
        pieces.append((block.kind, block, detail))
    return {"lesson": built.lesson, "pieces": pieces, "lesson_url": url}
