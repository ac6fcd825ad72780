"""A course's lessons, with how far one student has got in each."""

from dataclasses import dataclass, field

from courseapp.accounts.models import User
from courseapp.courses.models import Course, Exercise, Finish, Lesson
from courseapp.gradebook.models import Score


@dataclass
class Stage:
    lesson: Lesson
    finished: bool
    exercises: list[Exercise] = field(default_factory=list)
    right: int = 0
    tried: int = 0
    furthest: Exercise | None = None  # Of those that were tried.

    @property
    def place(self) -> str:
        """Where to go on reading."""
        return self.lesson.get_absolute_url() + (f"#exercise-{self.furthest.slug}" if self.furthest else "")


@dataclass
class Outline:
    stages: list[Stage]
    exercises: list[Exercise]
    best: dict[int, float]  # By exercise, for those that were tried.

    @property
    def next_stage(self) -> Stage | None:
        """The unfinished lesson to go on with. An optional one counts only until a later one is begun."""
        for place, stage in enumerate(self.stages):
            moved_on = any(later.tried or later.finished for later in self.stages[place + 1 :])
            if not stage.finished and not (stage.lesson.optional and moved_on):
                return stage
        return None

    @property
    def is_begun(self) -> bool:
        return bool(self.best) or any(stage.finished for stage in self.stages)

    @property
    def unplaced(self) -> list[Exercise]:
        return [exercise for exercise in self.exercises if exercise.lesson_id is None]


def outline_of(course: Course, student: User | None) -> Outline:
    finished: set[int] = set()
    best: dict[int, float] = {}
    if student:
        finished = set(Finish.objects.filter(student=student).values_list("lesson", flat=True))
        best = dict(
            Score.objects.filter(student=student, exercise__course=course).values_list("exercise", "best")
        )
    stages = {
        lesson.pk: Stage(lesson, lesson.pk in finished) for lesson in course.lessons.filter(retired=False)
    }
    exercises = list(course.exercises.filter(retired=False, is_public=True))
    for exercise in exercises:
        if stage := stages.get(exercise.lesson_id or 0):
            stage.exercises.append(exercise)
            if exercise.pk in best:
                stage.tried, stage.furthest = stage.tried + 1, exercise
            stage.right += best.get(exercise.pk) == 1
    return Outline(list(stages.values()), exercises, best)
