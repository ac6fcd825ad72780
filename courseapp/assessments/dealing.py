"""Deal a student their questions: exercises from the pools, and a variant of each."""

import secrets
from collections import Counter
from collections.abc import Iterable

from django.db.models import Q

from courseapp.assessments.models import Sitting, Slot
from courseapp.attempts.models import Attempt
from courseapp.attempts.starting import variants_for_assessments
from courseapp.courses.models import Exercise, Variant
from courseapp.inserting import insert_all
from courseapp.prepared import Ids, Prepared

chance = secrets.SystemRandom()


@Prepared
def dealt_so_far(sitting: int) -> Iterable[tuple[int | None, int, bool | None]]:
    return Attempt.objects.filter(sitting=sitting).values_list("slot", "exercise", "slot__is_removed")


@Prepared
def picks_in(assessment: int) -> Iterable[tuple[int, int]]:
    return Slot.objects.filter(assessment=assessment, is_removed=False).values_list("pk", "pick")


@Prepared
def deck_of(assessment: int) -> Iterable[tuple[bool | None, int, int | None]]:
    slots = Slot.objects.filter(assessment=assessment, is_removed=False)
    return slots.values_list("exercises__retired", "pk", "exercises")


@Prepared
def variants_met(student: int, assessment: int) -> Iterable[tuple[int, int]]:
    """(version, number), of the exercises in this assessment, wherever they were met."""
    attempts = Attempt.objects.filter(student=student, exercise__slots__assessment=assessment)
    return attempts.values_list("version", "variant_number")


@Prepared
def exercises_numbered(numbers: Ids) -> Iterable[Exercise]:
    return Exercise.objects.filter(pk__in=numbers)


def deal(sitting: Sitting) -> None:
    """Fill every slot that is not yet full. The caller holds a transaction, and the student's lock."""
    student_id = sitting.enrolment.user_id
    assert student_id
    dealt = dealt_so_far(sitting.pk)
    taken = {exercise for _, exercise, is_removed in dealt if not is_removed}
    picks = dict(picks_in(sitting.assessment_id))
    filled = Counter(slot for slot, _, _ in dealt)
    if all(filled[slot] >= pick for slot, pick in picks.items()):
        return
    deck = deck_of(sitting.assessment_id)
    chance.shuffle(deck)
    homes = {}
    # A retired exercise is dealt only if its pool would otherwise run short.
    for _, slot, exercise_id in sorted(deck, key=lambda card: bool(card[0])):
        if exercise_id and filled[slot] < picks.get(slot, 0) and exercise_id not in taken:
            taken.add(exercise_id)
            filled[slot] += 1
            homes[exercise_id] = slot
    if not homes:
        return
    exercises = {exercise.pk: exercise for exercise in exercises_numbered(tuple(homes))}
    variants = variants_of(set(variants_met(student_id, sitting.assessment_id)), exercises.values())
    attempts = (
        Attempt(
            student_id=student_id,
            sitting=sitting,
            slot_id=homes[exercise.pk],
            exercise=exercise,
            version_id=variants[exercise.current_id].version_id,
            digest=exercise.digest,
            variant_number=variants[exercise.current_id].number,
            variant=variants[exercise.current_id].content,
        )
        for exercise in map(exercises.__getitem__, homes)
    )
    insert_all(Attempt, attempts)


def variants_of(met: set[tuple[int, int]], exercises: Iterable[Exercise]) -> dict[int | None, Variant]:
    """By version. Where it can be, each is one that the student has not met."""
    wanted = []
    for exercise in exercises:
        numbers = variants_for_assessments(exercise)
        unmet = [number for number in numbers if (exercise.current_id, number) not in met]
        wanted.append(Q(version=exercise.current_id, number=chance.choice(unmet or numbers)))
    return {variant.version_id: variant for variant in Variant.objects.filter(Q(*wanted, _connector=Q.OR))}
