"""Give more simulated students the work of a few, in one statement for each table."""

from collections.abc import Sequence
from itertools import cycle

from django.db import connection, models, transaction

from courseapp.assessments.models import Extension, Sitting
from courseapp.attempts.models import Attempt, Grade, Submission
from courseapp.audit.models import Change
from courseapp.demo.students import Student, enrol_students
from courseapp.gradebook.models import Mark, Score
from courseapp.people.models import Enrolment
from courseapp.practice.models import Review

BY_PLACE, BY_USER = "JOIN pairs ON old_place = t.{}", "JOIN pairs ON old_user = t.{}"
# Every table that a simulation writes to, and how its rows are found from their student.
TABLES: dict[type[models.Model], str] = {
    Extension: BY_PLACE.format("enrolment_id"),
    Sitting: BY_PLACE.format("enrolment_id"),
    Mark: BY_PLACE.format("enrolment_id"),
    Change: BY_PLACE.format("about_id"),
    Attempt: BY_USER.format("student_id"),
    Submission: BY_USER.format("student_id"),
    Grade: "JOIN attempts_submission s ON s.id = t.submission_id JOIN pairs ON old_user = s.student_id",
    Score: BY_USER.format("student_id"),
    Review: BY_USER.format("student_id"),
}
OWNERS = {"enrolment_id": "new_place", "about_id": "new_place", "student_id": "new_user"}


@transaction.atomic
def repeat_work(originals: Sequence[Enrolment], students: Sequence[Student]) -> None:
    """Enrol the students. Each gets all that one of the originals has, and these are taken in turn."""
    places = enrol_students(originals[0].course, students, originals[0].joined_at)
    turns, rows, extra_time = -(-len(places) // len(originals)), [], []
    for number, (new, old) in enumerate(zip(places, cycle(originals))):
        rows.append(f"({old.pk}, {old.user_id}, {new.pk}, {new.user_id}, {number // len(originals)})")
        if new.time_multiplier != old.time_multiplier:
            new.time_multiplier = old.time_multiplier
            extra_time.append(new)
    Enrolment.objects.bulk_update(extra_time, ["time_multiplier"], 500)
    pairs = "WITH pairs (old_place, old_user, new_place, new_user, turn) AS (VALUES {})"
    one_turn, all_turns = (pairs.format(", ".join(some)) for some in (rows[: len(originals)], rows))
    shifts = {model: shift_for(model, one_turn, turns) for model in TABLES}

    def value_of(field: "models.Field[object, object]", model: type[models.Model]) -> str:
        target = model if field.primary_key else field.related_model
        if target in shifts:
            return f"t.{field.column} * {turns} + turn + {shifts[target]}"
        return OWNERS.get(field.column or "", f't."{field.column}"')

    with connection.cursor() as cursor:
        for model, join in TABLES.items():
            table, fields = model._meta.db_table, model._meta.concrete_fields
            names = ", ".join(f'"{field.column}"' for field in fields)
            values = ", ".join(value_of(field, model) for field in fields)
            cursor.execute(
                f"{all_turns} INSERT INTO {table} ({names}) SELECT {values} FROM {table} t {join} "
                "ORDER BY t.id, turn"
            )


def shift_for(model: type[models.Model], pairs: str, turns: int) -> int:
    """A copy's id is its original's × turns + its turn + this, so keys follow without being looked up."""
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(f"{pairs} SELECT MIN(t.id), MAX(t.id) FROM {table} t {TABLES[model]}")
        low, high = (int(id or 0) for id in cursor.fetchone())
        size = (high - low + 1) * turns
        if connection.vendor == "postgresql":
            sequence = f"pg_get_serial_sequence('{table}', 'id')"
            cursor.execute(f"SELECT setval({sequence}, nextval({sequence}) + {size}) - {size}")
        else:
            cursor.execute(f"SELECT COALESCE(MAX(seq), 0) + 1 FROM sqlite_sequence WHERE name = '{table}'")
        return int(cursor.fetchone()[0]) - low * turns
