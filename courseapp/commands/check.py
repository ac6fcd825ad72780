"""`fitmark check`: prove a course folder, or one exercise, sound."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from courseapp.cli import Refusal
from courseapp.commands.grade import located
from exercises.checking import Report, check_course, check_exercise
from exercises.folder import BUILT_IN, Folder
from exercises.left_out import left_out, paths_in
from exercises.problems import Unsound
from grading.engine.grader import Grader
from grading.sandbox.limits import Lost, SandboxUnavailable
from grading.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    purpose = "a course folder, or one exercise (default: the built-in course)"
    parser.add_argument("folder", metavar="FOLDER", nargs="?", default=str(BUILT_IN), help=purpose)
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def run(options: Namespace) -> int:
    reports, progress = [], sys.stderr if options.json else sys.stdout
    if options.folder == str(BUILT_IN) and Path("course.md").exists():
        print("This checks the built-in course. For the one here, run `fitmark check .`", file=sys.stderr)
    try:
        with Grader() as grader:
            for report in reports_on(options.folder, grader):
                reports.append(report)
                facts = ", ".join(f"{name.replace('_', ' ')} {value}" for name, value in report.facts.items())
                outcome = "FAIL" if report.problems else "ok  "
                print(
                    f"{outcome} {report.kind or report.what:8} {report.id:32} {facts}".rstrip(), file=progress
                )
                for problem in report.problems:
                    print(f"     {problem}", file=progress)
    except (SandboxUnavailable, Lost) as problem:
        raise Refusal(str(problem)) from problem
    # One bad dataset fails everything that reads it, and is still one thing to mend.
    problems = len({problem for report in reports for problem in report.problems})
    print(counted(problems, "problem") + "." if problems else "Sound.", file=progress)
    if options.json:
        lists = {
            f"{what}s": [r.as_json() for r in reports if r.what == what] for what in ("exercise", "lesson")
        }
        own = [problem for r in reports if r.what == "course" for problem in r.as_json()["problems"]]
        print(json.dumps({"ok": not problems, **lists, "problems": own}))
    return int(problems > 0)


def reports_on(target: str, grader: Grader) -> Iterator[Report]:
    try:
        if Path(target).is_dir():
            folder = Folder(Path(target))
            yield from check_course(folder, grader)
            if left := left_out(paths_in(folder.root), folder.paths()):
                print(left, file=sys.stderr)
        else:
            yield check_exercise(*located(target, "a course folder or an exercise's file"), grader)
    except Unsound as unsound:
        yield Report("course", target, problems=[unsound.problem])
