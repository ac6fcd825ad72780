"""Where one student stands in each of a course's assessments."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from django.db.models import QuerySet
from django.utils import timezone

from courseapp.assessments.late_days import NEVER
from courseapp.assessments.models import Assessment, Sitting
from courseapp.assessments.release import disclosure_for
from courseapp.assessments.terms import Terms, terms_under
from courseapp.gradebook.models import Mark
from courseapp.people.models import Enrolment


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


def agenda_of(enrolment: Enrolment, assessments: QuerySet[Assessment]) -> list[Entry]:
    """The count of queries is fixed."""
    extensions = {extension.assessment_id: extension for extension in enrolment.extensions.all()}
    sittings = {sitting.assessment_id: sitting for sitting in enrolment.sittings.filter(is_set_aside=False)}
    marks = {mark.column_id: mark for mark in enrolment.marks.all()}
    entries, now = [], timezone.now()
    for assessment in assessments.select_related("column", "course"):
        sitting = sittings.get(assessment.pk)
        terms = terms_under(assessment, enrolment, extensions.get(assessment.pk))
        mark = marks.get(assessment.column.pk) if disclosure_for(assessment, sitting).marks else None
        entries.append(Entry(assessment, terms, sitting, mark, now))
    return entries


def published_agenda(enrolment: Enrolment) -> list[Entry]:
    """What is due soonest comes first."""
    entries = agenda_of(enrolment, enrolment.course.assessments.filter(is_published=True))
    return sorted(entries, key=lambda entry: entry.terms.due_at or NEVER)
