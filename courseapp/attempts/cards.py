"""An exercise as one student sees it. It gives a template no key until the solution is due."""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, ClassVar

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.assessments.models import Assessment
from courseapp.attempts.allowance import Allowance
from courseapp.attempts.models import Attempt, Submission
from courseapp.attempts.outcomes import EVERYTHING, Disclosure, Outcome, outcome_of
from courseapp.attempts.solutions import may_reveal
from courseapp.attempts.starting import variants_for_practice
from courseapp.courses.contents import exercise_with, lessons_variant, variant_in
from courseapp.courses.figures import figure_html
from courseapp.courses.models import Exercise
from courseapp.gradebook.models import Score
from exercises.exercise import Exercise as Content
from exercises.kinds.base import Marker, Response, Variant
from exercises.kinds.knobs import Knobs

LONGEST_SHARED_DRAFT = 500
# What a card's templates may be told. Django takes several times as long over a name that is missing.
PLAIN_CARD = dict.fromkeys(("number", "tried", "is_fresh", "is_update", "for_staff"))


def fields_html(
    exercise: Content, digest: str, figure_url: str, variant: Variant, draft: Response
) -> SafeString:
    form = exercise.question.form(variant, draft)
    if "figure" in form:
        form["figure"] = figure_html(form["figure"], figure_url, digest, draft)
    context = {"form": form, "slug": exercise.id, "title": exercise.title}
    return render_to_string(f"kinds/{exercise.question.kind}.html", context)


@lru_cache(maxsize=4096)
def shared_fields(digest: str, figure_url: str, variant: str, draft: tuple[str, ...]) -> SafeString:
    """Most of a class meets the same variant, and leaves one of a few short answers in it."""
    return fields_html(exercise_with(digest), digest, figure_url, variant_in(variant), list(draft))


@lru_cache(maxsize=4096)
def shared_text(variant: str, text: str) -> str:
    return variant_in(variant).fill(text)


@dataclass
class Card:
    """In a lesson, or in practice. An attempt stays on the version that it began with."""

    is_assessed: ClassVar[bool] = False

    exercise: Exercise
    attempt: Attempt | None
    score: Score | None = None
    locked_by: list[Assessment] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.digest = self.attempt.digest if self.attempt else self.exercise.digest
        # Templates cannot read names that start with an underscore.
        self._content = exercise_with(self.digest)
        self._drawn = self.attempt.variant if self.attempt else lessons_variant(self.digest)
        self._variant = variant_in(self._drawn)
        self.is_code = self._content.question.marker is Marker.WORKER
        self.is_typed = self._content.question.is_typed
        self.url = self.exercise.get_absolute_url()

    def filled(self, text: str) -> str:
        return text if self.is_code else shared_text(self._drawn, text)

    def in_words(self, response: Response) -> str:
        return self._content.question.in_words(self._variant, response)

    @property
    def title(self) -> str:
        return self._content.title

    @property
    def prompt(self) -> str:
        return self.filled(self._content.prompt)

    @property
    def hints(self) -> list[str]:
        return [self.filled(hint) for hint in self._content.hints]

    @property
    def query(self) -> str:
        """Names the attempt, in an address under the exercise's."""
        return f"?attempt={self.attempt.pk}" if self.attempt else ""

    @property
    def fields(self) -> SafeString:
        draft = (self.attempt and self.attempt.draft) or []
        figure_url = f"{self.url}figure{self.query}" if isinstance(self._content.question, Knobs) else ""
        if sum(map(len, draft)) > LONGEST_SHARED_DRAFT:
            return fields_html(self._content, self.digest, figure_url, self._variant, draft)
        return shared_fields(self.digest, figure_url, self._drawn, tuple(draft))

    @property
    def has_form(self) -> bool:
        return True

    @property
    def is_final(self) -> bool:
        return False

    @property
    def form(self) -> dict[str, Any]:
        """What `fields` is made from."""
        return self._content.question.form(self._variant, (self.attempt and self.attempt.draft) or [])

    @property
    def wanted(self) -> list[str]:
        """The names that code must define."""
        return list(self._variant.values["wanted"]) if self.is_code else []

    @property
    def version_id(self) -> int | None:
        return self.attempt.version_id if self.attempt else self.exercise.current_id

    @property
    def draft_name(self) -> str:
        """Under which the browser keeps a draft that it could not send."""
        if self.attempt and (self.attempt.is_practice or self.attempt.sitting_id):
            return f"{self.url} attempt {self.attempt.pk}"
        if self._content.question.marker is not Marker.SERVER:
            return self.url
        return f"{self.url} {self.version_id} {self.attempt.variant_number if self.attempt else 0}"

    @property
    def latest(self) -> Submission | None:
        return self.attempt.latest if self.attempt else None

    @property
    def disclosure(self) -> Disclosure:
        return EVERYTHING

    @property
    def outcome(self) -> Outcome | None:
        return outcome_of(self.latest, self.disclosure) if self.latest else None

    @property
    def allowance(self) -> Allowance:
        return Allowance(self.exercise.attempts_allowed, self.score.used if self.score else 0)

    @property
    def is_in_lesson(self) -> bool:
        return self.attempt is not None and not self.attempt.is_practice and not self.attempt.sitting_id

    @property
    def may_update(self) -> bool:
        return self.is_in_lesson and self.version_id != self.exercise.current_id

    @property
    def may_vary(self) -> bool:
        has_others = self.is_in_lesson and len(variants_for_practice(self.exercise)) > 1
        return has_others and not self.allowance.is_spent and not self.may_update

    @property
    def may_reveal(self) -> bool:
        return bool(
            self._content.solution and self.attempt and may_reveal(self.exercise, self.attempt, self.score)
        )

    @property
    def shows_solution(self) -> bool:
        return bool(self.attempt and self.attempt.revealed_at)

    @cached_property
    def solution(self) -> dict[str, str] | None:
        if not self.shows_solution:
            return None
        text = self._content.solution if self.is_code else self._content.worked_solution(self._variant)
        key = self._content.question.key_in_words(self._variant)
        return {"key": key, "text": text} if key or text else None
