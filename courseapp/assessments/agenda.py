"""Where one student stands in each of a course's assessments."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db.models import Q
from django.utils import timezone

from courseapp.assessments.late_days import NEVER
from courseapp.assessments.models import Assessment, Extension, Sitting
from courseapp.assessments.release import disclosure_for
from courseapp.assessments.terms import Terms, terms_under
from courseapp.gradebook.models import Mark
from courseapp.people.models import Enrolment
from courseapp.prepared import Prepared


class State(StrEnum):
    UPCOMING = "upcoming"
    OPEN = "open"
    STARTED = "started"
    FINISHED = "finished"
    MISSED = "missed"


@dataclass(frozen=True)
class Entry:
    assessment: Assessment
    terms: Terms
    sitting: Sitting | None
    mark: Mark | None  # None until the student may see it.
    now: datetime

    @property
    def state(self) -> State:
        if self.sitting:
            return State.STARTED if self.sitting.is_open_at(self.now) else State.FINISHED
        if self.terms.is_yet_to_open(self.now):
            return State.UPCOMING
        return State.MISSED if self.terms.is_closed(self.now) else State.OPEN

    @property
    def is_current(self) -> bool:
        return self.state in (State.OPEN, State.STARTED)

    @property
    def is_overdue(self) -> bool:
        return self.terms.days_late(self.now) > 0

    @property
    def points(self) -> int | None:
        return self.mark.points if self.mark else None


@Prepared
def assessments_in(course: int, with_drafts: bool, only: int | None) -> Iterable[Assessment]:
    shown = Q() if with_drafts else Q(is_published=True)
    chosen = Q() if only is None else Q(pk=only)
    return Assessment.objects.filter(shown, chosen, course=course).select_related("column")


@Prepared
def extensions_of(enrolment: int) -> Iterable[Extension]:
    return Extension.objects.filter(enrolment=enrolment)


@Prepared
def sittings_of(enrolment: int) -> Iterable[Sitting]:
    return Sitting.objects.filter(enrolment=enrolment, is_set_aside=False)


@Prepared
def marks_of(enrolment: int) -> Iterable[Mark]:
    return Mark.objects.filter(enrolment=enrolment)


def agenda_of(enrolment: Enrolment, *, with_drafts: bool = False, only: int | None = None) -> list[Entry]:
    """The count of queries is fixed."""
    extensions = {extension.assessment_id: extension for extension in extensions_of(enrolment.pk)}
    sittings = {sitting.assessment_id: sitting for sitting in sittings_of(enrolment.pk)}
    marks = {mark.column_id: mark for mark in marks_of(enrolment.pk)}
    entries, now = [], timezone.now()
    for assessment in assessments_in(enrolment.course_id, with_drafts, only):
        assessment.course = enrolment.course
        if sitting := sittings.get(assessment.pk):
            sitting.assessment, sitting.enrolment = assessment, enrolment
        terms = terms_under(assessment, enrolment, extensions.get(assessment.pk))
        mark = marks.get(assessment.column.pk) if disclosure_for(assessment, sitting).marks else None
        entries.append(Entry(assessment, terms, sitting, mark, now))
    return entries


def published_agenda(enrolment: Enrolment) -> list[Entry]:
    """What is due soonest comes first."""
    return sorted(agenda_of(enrolment), key=lambda entry: entry.terms.due_at or NEVER)
