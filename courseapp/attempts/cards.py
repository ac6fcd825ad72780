"""An exercise as one student sees it. It gives a template no key until the solution is opened."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from django.db.models import Max
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from courseapp.accounts.models import User
from courseapp.attempts.models import Attempt, Submission
from courseapp.attempts.solutions import may_reveal
from courseapp.attempts.starting import survives_rewriting
from courseapp.courses.contents import exercise_with, lessons_variant, variant_count, variant_in
from courseapp.courses.figures import figure_html
from courseapp.courses.models import Exercise
from courseapp.gradebook.models import Score
from exercises.kinds.base import Marker, Response, Variant


def fields_html(digest: str, url: str, variant: Variant, draft: Response) -> SafeString:
    exercise = exercise_with(digest)
    form = exercise.question.form(variant, draft)
    if "figure" in form:
        form["figure"] = figure_html(form["figure"], f"{url}figure", digest, draft)
    context = {"form": form, "slug": exercise.id, "title": exercise.title}
    return render_to_string(f"kinds/{exercise.question.kind}.html", context)


@lru_cache(maxsize=1024)
def untouched_fields(digest: str, url: str) -> SafeString:
    """The same for every student who has not begun the exercise."""
    return fields_html(digest, url, variant_in(lessons_variant(digest)), [])


@dataclass
class Card:
    exercise: Exercise
    attempt: Attempt | None
    score: Score | None
    draft: Response | None

    def __post_init__(self) -> None:
        # Templates cannot read names that start with an underscore.
        self._content = exercise_with(self.exercise.digest)
        self._variant = variant_in(
            self.attempt.variant if self.attempt else lessons_variant(self.exercise.digest)
        )
        self.is_code = self._content.question.marker is Marker.WORKER
        self.url = self.exercise.get_absolute_url()

    def filled(self, text: str) -> str:
        return text if self.is_code else self._variant.fill(text)

    @property
    def prompt(self) -> str:
        return self.filled(self._content.prompt)

    @property
    def hints(self) -> list[str]:
        return [self.filled(hint) for hint in self._content.hints]

    @property
    def fields(self) -> SafeString:
        if self.attempt or self.draft:
            return fields_html(self.exercise.digest, self.url, self._variant, self.draft or [])
        return untouched_fields(self.exercise.digest, self.url)

    @property
    def draft_name(self) -> str:
        """Under which the browser keeps a draft that it could not send."""
        if self.attempt and self.attempt.is_practice:
            return f"{self.url} practice {self.attempt.pk}"
        if self._content.question.marker is not Marker.SERVER:
            return self.url
        return f"{self.url} {self.exercise.current_id} {self.attempt.variant_number if self.attempt else 0}"

    @property
    def latest(self) -> Submission | None:
        return self.attempt.latest if self.attempt else None

    @property
    def attempts_left(self) -> int | None:
        allowed = self.exercise.attempts_allowed
        return allowed and max(allowed - (self.score.used if self.score else 0), 0)

    @property
    def may_vary(self) -> bool:
        is_open = self.attempt is not None and not self.attempt.is_practice and self.attempts_left != 0
        return is_open and variant_count(self.exercise.current_id or 0, self.exercise.digest) > 1

    @property
    def may_reveal(self) -> bool:
        return bool(
            self._content.solution and self.attempt and may_reveal(self.exercise, self.attempt, self.score)
        )

    @cached_property
    def solution(self) -> dict[str, str] | None:
        if not (self.attempt and self.attempt.revealed_at):
            return None
        text = self._content.solution if self.is_code else self._content.worked_solution(self._variant)
        return {"key": self._content.question.key_in_words(self._variant), "text": text}


def card_for(attempt: Attempt) -> Card:
    score = Score.objects.filter(student=attempt.student_id, exercise=attempt.exercise_id).first()
    return Card(attempt.exercise, attempt, score, attempt.draft)


def cards_for(student: User | None, exercises: list[Exercise]) -> dict[str, Card]:
    """Each on the student's latest attempt outside practice. The count of queries is fixed."""
    attempts, scores = {}, {}
    if student:
        mine = Attempt.objects.filter(student=student, exercise__in=exercises, is_practice=False)
        newest = mine.values("exercise").annotate(newest=Max("id")).values("newest")
        attempts = {
            a.exercise_id: a for a in Attempt.objects.filter(pk__in=newest).select_related("latest__grade")
        }
        scores = {s.exercise_id: s for s in Score.objects.filter(student=student, exercise__in=exercises)}
    cards = {}
    for exercise in exercises:
        attempt = attempts.get(exercise.pk)
        draft = attempt.draft if attempt else None
        if attempt and attempt.version_id != exercise.current_id:
            is_kept = draft and survives_rewriting(attempt.version_digest(), exercise.digest)
            attempt, draft = None, draft if is_kept else None
        cards[exercise.slug] = Card(exercise, attempt, scores.get(exercise.pk), draft)
    return cards
