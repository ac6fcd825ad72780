"""An exercise as a student sees it in an assessment."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from fractions import Fraction
from functools import cached_property

from django.utils import timezone

from courseapp.assessments.locks import Locks
from courseapp.assessments.models import Sitting
from courseapp.assessments.release import disclosure_for
from courseapp.assessments.scoring import tally_of
from courseapp.assessments.tally import Answer, Tally
from courseapp.assessments.terms import terms_of
from courseapp.attempts.allowance import Allowance, allowance_after, limit_in
from courseapp.attempts.cards import Card
from courseapp.attempts.models import Attempt, Submission
from courseapp.attempts.outcomes import Disclosure
from courseapp.gradebook.points import in_units
from courseapp.prepared import Prepared
from grading.verdict import Status


@Prepared
def dealt_in(sitting: int) -> Iterable[Attempt]:
    dealt = Attempt.objects.filter(sitting=sitting, slot__is_removed=False)
    in_order = dealt.order_by("slot__position", "slot", "id")
    return in_order.select_related("exercise", "slot", "latest__grade", "latest__student")


@Prepared
def statuses_in(sitting: int) -> Iterable[tuple[int, str]]:
    return Submission.objects.filter(sitting=sitting, is_draft=False).values_list("attempt", "status")


class Paper:
    """All the questions of a sitting, read in a fixed number of queries."""

    def __init__(self, sitting: Sitting, locks: Locks, disclosure: Disclosure | None = None) -> None:
        """Staff give a `disclosure`. Without one, it is what the student may see now."""
        self.sitting, self.terms, self.locks = sitting, terms_of(sitting), locks
        self.disclosure = disclosure or disclosure_for(sitting.assessment, sitting)
        self.is_open = sitting.is_open and disclosure is None

    @property
    def time_for_late_work(self) -> timedelta | None:
        """While the due time is still ahead, how long untimed work stays open after it."""
        due, end = self.terms.due_at, self.sitting.ends_at
        return end - due if due and end and not self.terms.minutes and timezone.now() < due < end else None

    @cached_property
    def _tally(self) -> Tally:
        return tally_of(self.sitting, self.terms)

    @cached_property
    def _statuses(self) -> dict[int, list[str]]:
        statuses = defaultdict(list)
        for attempt, status in statuses_in(self.sitting.pk):
            statuses[attempt].append(status)
        return statuses

    def card(self, attempt: Attempt) -> "AssessedCard":
        return AssessedCard(attempt.exercise, attempt, paper=self)

    @cached_property
    def cards(self) -> list["AssessedCard"]:
        attempts = dealt_in(self.sitting.pk)
        for attempt in attempts:
            attempt.sitting, attempt.exercise.course = self.sitting, self.sitting.assessment.course
        return list(map(self.card, attempts))


@dataclass(kw_only=True)
class AssessedCard(Card):
    is_assessed = True

    paper: Paper

    def __post_init__(self) -> None:
        super().__post_init__()
        assert self.attempt
        self._attempt, assessment = self.attempt, self.paper.sitting.assessment_id
        self._others = [a for a in self.paper.locks.get(self.exercise.pk, []) if a.pk != assessment]
        # Last month's homework must not give away today's exam.
        self.locked_by = self._others if self._others and not self._is_live else []

    @property
    def _is_live(self) -> bool:
        return self.paper.is_open and not (self._attempt.slot and self._attempt.slot.is_removed)

    @property
    def has_form(self) -> bool:
        return self.paper.is_open

    @property
    def is_final(self) -> bool:
        """The paper is open, and this question's last attempt is used for good."""
        return self.paper.is_open and self.allowance.is_spent and not self.allowance.queued

    @property
    def hints(self) -> list[str]:
        return super().hints if self.paper.sitting.assessment.shows_hints else []

    @property
    def disclosure(self) -> Disclosure:
        return self.paper.disclosure

    @property
    def allowance(self) -> Allowance:
        most = limit_in(self.paper.terms, self._attempt)
        return allowance_after(most, self.paper._statuses[self._attempt.pk]) if most else Allowance()

    @property
    def may_reveal(self) -> bool:
        return False

    @property
    def shows_solution(self) -> bool:
        """Even "at once" waits until nothing more can be gained from the question."""
        if not self.disclosure.solutions or self._others:
            return False
        is_solved = self.counted is not None and self.counted.share == 1
        return not self.paper.is_open or is_solved or self.is_final

    @property
    def answer(self) -> str:
        return self.in_words(self.latest.response) if self.latest else ""

    @property
    def unsent(self) -> str:
        draft = self._attempt.unsent_draft
        return self.in_words(draft) if draft else ""

    @property
    def will_send_draft(self) -> bool:
        return bool(self._attempt.unsent_draft) and not self.allowance.is_spent

    @property
    def unreadable(self) -> str:
        """Why what would be handed in cannot be marked, if it cannot."""
        verdict = self.outcome.verdict if self.outcome else None
        if self.will_send_draft:
            draft = self._attempt.draft or []
            verdict = self._content.question.mark(self._variant, draft, self._attempt.decimal_mark)
        return verdict.reason if verdict and verdict.status == Status.INVALID else ""

    @cached_property
    def possible(self) -> int:
        return in_units(self._attempt.slot.points if self._attempt.slot else 0)

    @cached_property
    def counted(self) -> Answer | None:
        """The answer that the mark comes from, once marks are shown."""
        question = self.disclosure.marks and self.paper._tally.questions.get(self._attempt.pk)
        return self.paper._tally.counted(question, self.paper.sitting.late_days_used) if question else None

    @cached_property
    def earned(self) -> int | None:
        if not (answer := self.counted):
            return None
        share = self.paper._tally.worth(answer, self.paper.sitting.late_days_used)
        return round(Fraction(self.possible) * share)
