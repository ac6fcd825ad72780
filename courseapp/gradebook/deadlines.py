"""Which work without a mark is missing, and which may still come. It goes by each student's own dates."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from functools import cache

from django.db.models import F, OuterRef, Q, QuerySet, Subquery

from courseapp.assessments.models import Assessment, Extension, Sitting
from courseapp.assessments.terms import terms_under
from courseapp.attempts.models import Attempt
from courseapp.gradebook.models import Mark
from courseapp.people.models import Enrolment
from courseapp.prepared import Ids, Prepared


def usually_closed(assessments: Mapping[int, Assessment], now: datetime) -> set[int]:
    anyone, no_extension = Enrolment(), Extension()
    return {pk for pk, each in assessments.items() if terms_under(each, anyone, no_extension).is_closed(now)}


@Prepared
def unusual_multipliers(course: int, students: Ids | None) -> Iterable[tuple[int, Decimal]]:
    chosen = Q(course=course) if students is None else Q(pk__in=students)
    return Enrolment.objects.filter(chosen).exclude(time_multiplier=1).values_list("pk", "time_multiplier")


@Prepared
def unused_extensions(assessments: Ids, students: Ids | None) -> Iterable[Extension]:
    mark = Mark.objects.filter(column=OuterRef("assessment__column"), enrolment=OuterRef("enrolment"))
    chosen = Q(assessment__in=assessments) if students is None else Q(enrolment__in=students)
    # Not a NOT EXISTS, for which PostgreSQL may read every mark on the site.
    return Extension.objects.alias(earned=Subquery(mark.values("earned")[:1])).filter(chosen, earned=None)


def own_closes(
    course: int, assessments: Mapping[int, Assessment], students: Ids | None, now: datetime
) -> Iterator[tuple[int, int, bool]]:
    """(enrolment, assessment, whether it has closed for them), where that may be unusual. The last holds."""
    multipliers = dict(unusual_multipliers(course, students))
    timed = {pk: assessment for pk, assessment in assessments.items() if assessment.minutes}

    @cache
    def student_with(multiplier: Decimal) -> Enrolment:
        return Enrolment(time_multiplier=multiplier)

    @cache
    def timed_closes(multiplier: Decimal) -> Sequence[tuple[int, bool]]:
        student = student_with(multiplier)
        return [(pk, terms_under(each, student, None).is_closed(now)) for pk, each in timed.items()]

    for student, multiplier in multipliers.items():
        for assessment, is_closed in timed_closes(multiplier):
            yield student, assessment, is_closed

    for extension in unused_extensions(tuple(assessments), students):
        if extended := assessments.get(extension.assessment_id):
            who = student_with(multipliers.get(extension.enrolment_id, Decimal(1)))
            yield extension.enrolment_id, extended.pk, terms_under(extended, who, extension).is_closed(now)

    for student, assessment in reopened(now):
        yield student, assessment, False


def uncollected() -> QuerySet[Sitting]:
    """The site has few, and an index of them. To narrow them by course would lead the database past it."""
    return Sitting.objects.filter(is_collected=False, is_set_aside=False)


@Prepared
def reopened(now: datetime) -> Iterable[tuple[int, int]]:
    still_open = uncollected().filter(reopened_until__gte=now, handed_in_at=None)
    return still_open.values_list("enrolment", "assessment")


@Prepared
def drafts_to_collect(now: datetime) -> Iterable[tuple[int, int]]:
    """(enrolment, assessment), where time has run out and a draft has yet to be sent for grading."""
    unsent = Attempt.objects.filter(
        Q(latest=None) | Q(drafted_at__gt=F("latest__received_at")),
        sitting=OuterRef("pk"),
        drafted_at__isnull=False,
    )
    # Not an EXISTS, which PostgreSQL overrates so far that it would start another process to share the work.
    ended = uncollected().filter(pk=unsent.values("sitting")[:1], ends_at__lt=now)
    return ended.values_list("enrolment", "assessment")
