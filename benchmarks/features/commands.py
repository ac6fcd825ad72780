"""The command line. Each time is a whole process's, start-up included."""

import json
from functools import partial
from pathlib import Path

from benchmarks.browser import require
from benchmarks.features.files import NEWCOMERS, bank_of, roster_of
from benchmarks.features.studying import unique
from benchmarks.features.teaching import require_whole_class
from benchmarks.measuring import COMMAND, Feature
from benchmarks.sites import SENT_EACH, SMALL
from benchmarks.stage import Stage
from benchmarks.yardstick import TIMED


def says(stage: Stage, words: str, *arguments: object) -> None:
    require(words in (printed := stage.command(*arguments)), f"It printed {printed[-200:]!r}")


def file_of(stage: Stage, name: str, content: bytes) -> Path:
    (file := stage.scratch() / name).write_bytes(content)
    return file


def grade(stage: Stage) -> None:
    answer = file_of(stage, "answer.py", unique(stage, TIMED[0].source).encode())
    says(stage, '"correct"', "grade", "fit-line", answer, "--json")


def grade_typed(stage: Stage) -> None:
    says(stage, '"incorrect"', "grade", "held-out-house", f"--answer={stage.rng.random()}", "--json")


def submit(stage: Stage) -> None:
    answer = file_of(stage, "answer.py", unique(stage, TIMED[0].source).encode())
    site = "--site", stage.site.url, "--token", stage.facts["tokens"][stage.email]
    says(stage, '"correct"', "submit", "demo/fit-line", answer, "--json", *site)


def gradebook(format: str, stage: Stage) -> None:
    stage.command(
        "gradebook", stage.course, "--format", format, "--output", file := stage.scratch() / "marks"
    )
    require_whole_class(stage, file.read_bytes())


def roster(stage: Stage) -> None:
    done = json.loads(
        stage.command("roster", "demo", file_of(stage, "class.csv", roster_of(stage)), "--json")
    )
    require(done["imported"] and done["added"] == NEWCOMERS, "The newcomers were not added")


def convert(stage: Stage) -> Path:
    size, folder = 200 if stage.students == SMALL else 2000, stage.scratch() / "course"
    bank = file_of(stage, "bank.gift", bank_of(size, stage.rng))
    imported = json.loads(stage.command("convert", bank, "--to", folder, "--json"))["imported"]
    require(len(imported) == size, f"It imported {len(imported)} of {size}")
    return folder


def check_bank(stage: Stage) -> None:
    require(json.loads(stage.command("check", convert(stage), "--json"))["ok"], "It is not sound")


def new(stage: Stage) -> Path:
    says(stage, "course.md", "new", "course", folder := stage.scratch() / "course")
    return folder


def check(stage: Stage) -> None:
    says(stage, "Sound.", "check", new(stage))


def export(stage: Stage) -> Path:
    says(stage, "Wrote", "export", "demo", "--to", folder := stage.scratch() / "demo")
    return folder


def sync(stage: Stage) -> None:
    with ((folder := export(stage)) / "exercises" / "mean-error.py").open("a") as file:
        file.write(unique(stage, ""))
    says(stage, "New versions: mean-error", "sync", folder, "--as", "demo", "--yes")


def erase(stage: Stage) -> None:
    says(stage, "is erased", "erase", next(stage.newcomers), "--yes")


def backup(stage: Stage) -> None:
    says(stage, "Saved", "backup", stage.site.folder / "backup")


def restore(stage: Stage) -> None:
    if not (file := stage.site.folder / "backup").exists():
        backup(stage)
    with stage.sites.copy_of(None) as empty:
        count = stage.command("restore", file, site=empty).split()[-2].replace(",", "")
    require(int(count) > 0.9 * stage.students * SENT_EACH, f"It restored {count} submissions")


def demo(stage: Stage) -> None:
    size = 40 if stage.students == SMALL else 2000
    with stage.sites.copy_of(None) as empty:
        printed = stage.command("demo", "--students", size, site=empty)
    require(f"class of {size} students" in printed.replace(",", ""), printed)


FEATURES = [
    Feature(area, name, COMMAND, act, None, 3, act in (convert, check_bank), is_small_only=act is restore)
    for area, name, act in (
        ("Exercises", "`grade` one file", grade),
        ("Exercises", "`grade` a typed answer", grade_typed),
        ("Exercises", "`submit`", submit),
        ("Gradebook", "`gradebook`, csv", partial(gradebook, "csv")),
        ("Gradebook", "`gradebook`, xlsx", partial(gradebook, "xlsx")),
        ("People", "`roster`, the whole class", roster),
        ("Authoring", "`new course`", new),
        ("Authoring", "`check` that course", check),
        ("Authoring", "`convert` 200 and 2,000 questions", convert),
        ("Authoring", "`check` 200 and 2,000 questions", check_bank),
        ("Authoring", "`export`", export),
        ("Authoring", "`sync` one changed exercise", sync),
        ("Operating", "`doctor`", lambda stage: says(stage, "ok ", "doctor")),
        ("Operating", "`erase`", erase),
        ("Operating", "`backup`", backup),
        ("Operating", "`restore`", restore),
        ("Operating", "`demo` of 40 and 2,000 students", demo),
    )
]
