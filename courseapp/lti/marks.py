"""Work out what each cell of the LMS's gradebook should hold: just what the student sees under Marks.

Nothing tells this of a change. It compares, so a regrade, an override and a passing date are all alike.
"""

import hashlib
from collections.abc import Collection

from django.db.models import Count, F, Q, QuerySet, Sum
from django.utils import timezone

from courseapp.assessments.models import Assessment, Sitting, working
from courseapp.assessments.release import disclosure_for
from courseapp.gradebook import cells
from courseapp.gradebook.book import FEW_ENOUGH_TO_NAME, Book
from courseapp.gradebook.models import Mark
from courseapp.gradebook.points import in_figures
from courseapp.lti.models import LineItem, LmsCourse, Member, Passback
from courseapp.people.models import Role
from courseapp.people.rostering import BATCH

# What a cell can hold, besides a mark such as 7.5/10.
EMPTY, EXCUSED = "", "excused"
MISSING = "missing"  # As in missing/10.
UNKNOWN = "?"  # The LMS may or may not have taken the last one.
PLACES = 4
SECONDS_BETWEEN_FULL_COMPARISONS = 600


class OneColumn(Book):
    def __init__(self, assessment: Assessment) -> None:
        super().__init__(assessment.course)
        self.columns = [column for column in self.columns if column.assessment_id == assessment.pk]
        self.assessments = {pk: each for pk, each in self.assessments.items() if pk == assessment.pk}


def receivers(lms_course: LmsCourse) -> QuerySet[Member]:
    in_class = Q(enrolment__role=Role.STUDENT, enrolment__dropped_at=None)
    return lms_course.members.filter(in_class, role=Role.STUDENT, is_active=True)


def wanted_in(assessment: Assessment, students: Collection[int]) -> dict[int, str | None]:
    """By enrolment. None leaves the cell as it is, while grading is pending."""
    book = OneColumn(assessment)
    if not book.columns or not (assessment := book.assessments[assessment.pk]).is_published:
        return dict.fromkeys(students, EMPTY)
    rows, possible = book.cells(students), book.columns[0].possible
    # After the marks, so that a sitting which has just begun cannot be missed.
    theirs = Q(enrolment__in=students) if len(students) <= FEW_ENOUGH_TO_NAME else Q()
    sittings = {each.enrolment_id: each for each in assessment.sittings.filter(theirs, is_set_aside=False)}
    return {
        student: as_wanted(cell, possible)
        if disclosure_for(assessment, sittings.get(student)).marks
        else EMPTY
        for student, [cell] in rows.items()
    }


def as_wanted(cell: cells.Cell, possible: int) -> str | None:
    if cells.PENDING in cell.flags:
        return None
    if cells.EXCUSED in cell.flags:
        return EXCUSED
    if cell.points is None or not possible:
        return EMPTY
    given = MISSING if cells.MISSING in cell.flags else in_figures(cell.points, PLACES)
    return f"{given}/{in_figures(possible, PLACES)}"


def compare(line_item: LineItem, only: Collection[int] | None = None) -> None:
    """Queue whatever differs from what was sent, for all members or `only` some."""
    members, passbacks = receivers(line_item.lms_course), line_item.passbacks.all()
    if only is not None:
        members, passbacks = members.filter(pk__in=only), passbacks.filter(member__in=only)
    places = dict(members.values_list("pk", "enrolment"))
    marks = wanted_in(line_item.assessment, set(places.values()))
    known = {member: rest for member, *rest in passbacks.values_list("member", "wanted", "sent")}
    # A mark that is queued just as the one before is recorded as sent loses its turn.
    stranded = passbacks.filter(due_at=None, problem="").exclude(wanted=F("sent"))
    overlooked, changed = set(stranded.values_list("member", flat=True)), []
    for member in places.keys() | known.keys():
        before, sent = known.get(member, (EMPTY, EMPTY))
        mark = marks[places[member]] if member in places else None
        wanted = sent if mark is None else mark
        if wanted != before or member in overlooked:
            due = None if wanted == sent else timezone.now()
            changed.append(Passback(line_item=line_item, member_id=member, wanted=wanted, due_at=due))
    Passback.objects.bulk_create(
        changed,
        BATCH,
        update_conflicts=True,
        unique_fields=["line_item", "member"],
        update_fields=["wanted", "due_at", "tries", "problem"],
    )


def compare_changed(lms_course: LmsCourse) -> None:
    """A few sums tell which columns are worth comparing. Changes that cancel out wait for a full round."""
    line_items = list(lms_course.line_items.select_related("assessment__course", "assessment__column"))
    if not line_items:
        return
    assessments = {each.assessment_id for each in line_items}
    marks = Mark.objects.filter(column__assessment__in=assessments).values_list("column__assessment")
    sums = marks.annotate(
        *(Sum(name) for name in ("earned", "given", "pending")),
        *(Count(name) for name in ("earned", "given")),
        excused=Count("pk", filter=Q(is_excused=True)),
    )
    marked = {assessment: rest for assessment, *rest in sums}
    sittings = Sitting.objects.filter(assessment__in=assessments, is_set_aside=False).values_list(
        "assessment"
    )
    counts = sittings.annotate(Count("pk"), open=Count("pk", filter=working()))
    sat = {assessment: rest for assessment, *rest in counts}
    people = receivers(lms_course).aggregate(Count("pk"), Sum("enrolment"))
    period = (int(timezone.now().timestamp()) + lms_course.pk * 37) // SECONDS_BETWEEN_FULL_COMPARISONS
    for line_item in line_items:
        each = line_item.assessment
        rules = (each.is_published, each.marks_when, each.released_at, each.over_at, each.is_over)
        facts = (each.pk, each.column.possible, rules, marked.get(each.pk), sat.get(each.pk), people, period)
        summary = hashlib.sha256(repr(facts).encode()).hexdigest()
        if summary != line_item.summary:
            compare(line_item)
            LineItem.objects.filter(pk=line_item.pk).update(summary=summary)
