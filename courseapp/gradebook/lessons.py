"""Marks from lessons and practice: each student's best answer to each exercise. They are in no total."""

from collections.abc import Collection
from functools import cache, cached_property

from django.db.models import QuerySet

from courseapp.attempts.models import OPEN_TO_STAFF, PENDING_STATUSES, Submission
from courseapp.courses.models import Course
from courseapp.gradebook.book import FEW_ENOUGH_TO_NAME, Book
from courseapp.gradebook.cells import BLANK, PENDING, Cell, Grid, Heading
from courseapp.gradebook.models import Score
from courseapp.gradebook.points import in_units, share_of
from courseapp.gradebook.reading import raw_rows
from courseapp.people.models import Enrolment


def grid_for(course: Course, wants_lessons: bool, *, by_exercise: bool) -> Grid:
    """A course with no columns has only its lessons to show."""
    if not wants_lessons and (book := Book(course)).columns:
        return book
    return LessonBook(course, by_exercise=by_exercise)


class LessonBook:
    def __init__(self, course: Course, *, by_exercise: bool) -> None:
        """There is a column for each lesson, or for each exercise under its id."""
        self.course = course
        marked = course.exercises.filter(retired=False, private=False, is_public=True)
        self.exercises = list(marked.only("course", "slug", "title", "lesson", "points"))
        self.worth = {exercise.pk: share_of(exercise.points) for exercise in self.exercises}
        lessons = dict(course.lessons.values_list("pk", "title"))
        groups: dict[tuple[int, str], list[int]] = {}
        for exercise in self.exercises:
            lesson = exercise.lesson_id or 0
            key = (
                (exercise.pk, exercise.slug)
                if by_exercise
                else (lesson, lessons.get(lesson, "Other exercises"))
            )
            groups.setdefault(key, []).append(exercise.pk)
        self.places = {pk: place for place, ids in enumerate(groups.values()) for pk in ids}
        self.headings = [
            Heading(str(key), title, sum(in_units(self.worth[pk]) for pk in ids))
            for (key, title), ids in groups.items()
        ]
        self.headings.append(Heading("total", "Total", sum(h.possible for h in self.headings), is_total=True))

    def rows(self, students: Collection[int]) -> dict[int, list[Cell]]:
        enrolments: QuerySet[Enrolment] = self.course.enrolments.all()
        scores = Score.objects.filter(exercise__in=list(self.places), reported__isnull=False)
        if len(students) <= FEW_ENOUGH_TO_NAME:
            enrolments = enrolments.filter(pk__in=students)
            scores = scores.filter(student__in=enrolments.values("user"))
        sums: dict[int, list[int | None]] = {student: [None] * len(self.headings) for student in students}
        by_user = {user: sums.get(student) for student, user in enrolments.values_list("pk", "user")}

        @cache
        def placed(exercise: int, score: float) -> tuple[int, int]:
            return self.places[exercise], in_units(share_of(score) * self.worth[exercise])

        for user, exercise, score in raw_rows(scores.values_list("student", "exercise", "reported")):
            if row := by_user.get(user):
                place, points = placed(exercise, score)
                row[place] = (row[place] or 0) + points

        cell = cache(lambda points: Cell(points, points))
        rows = {}
        for student, row in sums.items():
            marks = [points for points in row if points is not None]
            rows[student] = [*map(cell, row[:-1]), cell(sum(marks)) if marks else BLANK]
        for student, exercise in self.pending:
            if student in rows:
                place = self.places[exercise]
                rows[student][place] = rows[student][place]._replace(flags=(PENDING,))
        return rows

    @cached_property
    def pending(self) -> list[tuple[int, int]]:
        """(enrolment, exercise), for each answer that waits to be graded."""
        sent = Submission.objects.filter(
            OPEN_TO_STAFF,
            status__in=PENDING_STATUSES,
            sitting=None,
            counts=True,
            student__enrolments__course=self.course,
        )
        return [
            pair for pair in sent.values_list("student__enrolments", "exercise") if pair[1] in self.places
        ]

    def waiting(self) -> set[int]:
        return {student for student, _ in self.pending}

    def notes(self) -> list[str]:
        return []
