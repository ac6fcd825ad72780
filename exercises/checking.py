"""Prove a course folder sound: `fitmark check`."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import Any

from exercises.building import blaming, build_lesson, build_variants, check_placing
from exercises.exercise import Exercise
from exercises.folder import Course, Folder
from exercises.kinds.code import Code
from exercises.problems import Problem, Unsound
from exercises.sections import first_code
from exercises.variants import NoVariant
from grading.engine.grader import Grader
from grading.engine.proof import prove
from grading.verdict import Status

SUBMISSIONS = 5
KEY = b"check"
DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)


@dataclass
class Report:
    what: str  # "course", "lesson" or "exercise"
    id: str
    kind: str | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        problems = [asdict(problem) for problem in self.problems]
        return {"id": self.id, "kind": self.kind, "ok": not problems, **self.facts, "problems": problems}


class Problems(Unsound):
    """Every problem of a course. `problem` is the first."""

    def __init__(self, problems: list[Problem]) -> None:
        # One bad dataset fails everything that reads it, and is still one thing to mend.
        self.problems = list(dict.fromkeys(problems))
        super().__init__(problems[0].file, problems[0].line, problems[0].text)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@contextmanager
def noting(problems: list[Problem]) -> Iterator[None]:
    try:
        yield
    except Unsound as unsound:
        problems.append(unsound.problem)


def check_course(folder: Folder, grader: Grader) -> Iterator[Report]:
    report = Report("course", folder.root.name)
    course = checked_course(folder, folder.data_files, report.problems)
    yield report
    placed: set[str] = set()
    for slug in folder.lesson_files:
        report = Report("lesson", slug)
        with noting(report.problems):
            lesson = folder.lesson(slug)
            check_placing(folder, lesson, placed)
            build_lesson(folder, lesson, course, grader)
            report.facts = {"exercises": len(lesson.exercise_ids), "figures": len(lesson.figures)}
        yield report
    for id in folder.exercise_files:
        yield check_exercise(folder, id, grader)


def checked_course(folder: Folder, datasets: Iterable[str], problems: list[Problem]) -> Course:
    """What is wrong with these datasets, or with the folder as a whole, is added to `problems`."""
    course = Course(title="Untitled")
    with noting(problems):
        course = folder.course()
    for name in datasets:
        with noting(problems):
            folder.table(name)
    for path in folder.misnamed_files():
        problems.append(
            Problem(folder.name_of(path), None, "This file would be left out. End its name with .md.")
        )
    for name in sorted(folder.python_files.keys() - folder.exercise_files.keys()):
        try:
            folder.exemplar(name)  # It needs no exercise, so it never stands in the way of retiring one.
        except Unsound:
            file = folder.name_of(folder.python_files[name])
            problems.append(Problem(file, None, f"There is no {name}.md beside it."))
    return course


def check_exercise(folder: Folder, id: str, grader: Grader) -> Report:
    report = Report("exercise", id)
    with noting(report.problems):
        exercise = folder.exercise(id)
        report.kind = exercise.question.kind
        report.facts = {"variants": len(build_variants(folder, exercise, grader, KEY))}
        report.facts = proof_of(folder, exercise, grader) or report.facts
    return report


def proof_of(folder: Folder, exercise: Exercise, grader: Grader) -> dict[str, Any]:
    """Only code has more to prove than building its variants does."""
    if not isinstance(exercise.question, Code):
        return {}
    with blaming(folder, exercise.id):
        return prove_code(exercise, exercise.question, grader)


def prove_code(exercise: Exercise, question: Code, grader: Grader) -> dict[str, Any]:
    reference = exercise.reference
    assert reference
    proof = prove(grader.authors, reference)
    solution = first_code(exercise.solution)
    wanted = [name for part in grader.authors.describe(reference).parts for name in part.wanted]
    if (found := DEFINITION.search(question.starter)) and not any(
        name in question.starter for name in wanted
    ):
        mismatch = f"The starter defines `{found[1]}`, but the reference asks students for `{wanted[0]}`."
        raise NoVariant(mismatch, found[0])
    # These two go through the sandbox, exactly as a student's code does.
    for number in range(SUBMISSIONS):
        key = KEY + bytes([number])
        if question.starter:
            verdict = grader.grade(reference, question.starter, key)
            if verdict.score or verdict.status == Status.FAULT:
                raise NoVariant(
                    f"The starter must earn nothing, but it gets: {verdict.fault or verdict.reason}"
                )
        if solution and (verdict := grader.grade(reference, solution, key)).status != Status.CORRECT:
            raise NoVariant(f"The code under Solution does not pass. {verdict.fault or verdict.feedback}")
    return asdict(proof)
