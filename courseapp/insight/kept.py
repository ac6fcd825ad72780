"""Answers that a regrade found to be worth less, and that kept their grade because none was to be lowered."""

from django.db.models import F, Q

from courseapp.courses.models import Course, Exercise
from courseapp.regrading.models import Entry, Result


def true_scores(course: Course, exercise: Exercise | None = None) -> dict[int, float]:
    """By submission, what each earns on the corrected version. A grade that was given later stands."""
    entries = Entry.objects.filter(
        Q(regrade__exercise=exercise) if exercise else Q(regrade__exercise__course=course),
        is_applied=True,
        result=Result.NOT_LOWERED,
        submission__grade__graded_at__lte=F("regrade__confirmed_at"),
    )
    return {pk: score or 0 for pk, score in entries.order_by("id").values_list("submission", "score")}
