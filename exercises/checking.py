"""Prove a course folder sound: `fitmark check`."""

from collections.abc import Iterator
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


def check_course(folder: Folder, grader: Grader) -> Iterator[Report]:
    report, course = Report("course", folder.root.name), Course(title="Untitled")
    try:
        course = folder.course()
        for name in folder.data_files:
            folder.table(name)
        for path in folder.misnamed_files():
            raise Unsound(folder.name_of(path), None, "This file would be left out. End its name with .md.")
        for name in sorted(folder.python_files.keys() - folder.exercise_files.keys()):
            raise Unsound(
                folder.name_of(folder.python_files[name]), None, f"There is no {name}.md beside it."
            )
    except Unsound as unsound:
        report.problems.append(unsound.problem)
    yield report
    placed: set[str] = set()
    for slug in folder.lesson_files:
        report = Report("lesson", slug)
        try:
            lesson = folder.lesson(slug)
            check_placing(folder, lesson, placed)
            build_lesson(folder, lesson, course, grader)
            report.facts = {"exercises": len(lesson.exercise_ids), "figures": len(lesson.figures)}
        except Unsound as unsound:
            report.problems.append(unsound.problem)
        yield report
    for id in folder.exercise_files:
        yield check_exercise(folder, id, grader)


def check_exercise(folder: Folder, id: str, grader: Grader) -> Report:
    report = Report("exercise", id)
    try:
        exercise = folder.exercise(id)
        report.kind = exercise.question.kind
        report.facts["variants"] = len(build_variants(folder, exercise, grader, KEY))
        if isinstance(exercise.question, Code):
            with blaming(folder, id):
                report.facts = prove_code(exercise, exercise.question, grader)
    except Unsound as unsound:
        report.problems.append(unsound.problem)
    return report


def prove_code(exercise: Exercise, question: Code, grader: Grader) -> dict[str, Any]:
    reference = exercise.reference
    assert reference
    proof = prove(grader.authors, reference)
    solution = first_code(exercise.solution)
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
