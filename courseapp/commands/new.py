"""`fitmark new`: start a course folder, or add a lesson or an exercise to one. It never overwrites a file."""

import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from django.utils.text import slugify

from courseapp.cli import Refusal
from courseapp.commands.course_files import write_new
from courseapp.lms.tables import as_csv
from exercises import scaffolds
from exercises.csv_rows import MAX_BYTES
from exercises.files import BadFile
from exercises.folder import NAME, Folder
from exercises.problems import Unsound
from exercises.scaffolds.held_out import from_dataset

LONGEST_TITLE = 200


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("what", choices=["course", "lesson", "exercise"])
    parser.add_argument("name", metavar="NAME", help="a course's folder, or a lesson's or exercise's id")
    parser.add_argument(
        "--in", dest="folder", metavar="FOLDER", type=Path, default=Path(), help="the course (default: here)"
    )
    parser.add_argument("--title", default="")
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--template", choices=scaffolds.STARTS, metavar="TEMPLATE", help=", ".join(scaffolds.STARTS)
    )
    start.add_argument("--data", metavar="FILE", type=Path, help="a CSV file or workbook, to predict from")
    parser.add_argument("--label", metavar="COLUMN", help="what to predict, with --data")


def run(options: Namespace) -> int:
    if options.what != "course" and " " in options.name:
        options.title, options.name = options.title or options.name, slugify(options.name)
    options.title = " ".join(options.title.split())
    if len(options.title) > LONGEST_TITLE:
        raise Refusal(f"A title is at most {LONGEST_TITLE} characters.")
    if options.what != "exercise" and (options.template or options.data or options.label):
        raise Refusal("--template, --data and --label are for an exercise.")
    root = options.folder / options.name if options.what == "course" else options.folder
    try:
        files = course(root, options.title) if options.what == "course" else part_of(Folder(root), options)
    except (Unsound, BadFile) as problem:
        raise Refusal(str(problem)) from problem
    write_new(root, files)
    print(*(f"Wrote {root / path}" for path in files), sep="\n")
    if options.what == "exercise":
        print(f"To put it in a lesson, write {{{{ exercise {options.name.lower()} }}}} there.")
    print(f"To see it: fitmark preview {root}")
    return 0


def course(root: Path, title: str) -> dict[str, bytes]:
    if root.exists() and "course" in Folder(root).files("", ".md"):
        raise Refusal(f"{root} holds a course already.")
    return scaffolds.new_course(title or scaffolds.title_from(root.resolve().name))


def part_of(folder: Folder, options: Namespace) -> dict[str, bytes]:
    name = options.name.lower()
    if "course" not in folder.files("", ".md"):
        raise Refusal(f"{folder.root} has no course.md. Name the course's folder with --in.")
    if not NAME.fullmatch(name):
        raise Refusal("Give it a name of up to 60 letters, digits and hyphens.")
    taken = folder.lesson_files if options.what == "lesson" else folder.python_files | folder.exercise_files
    if name in taken:
        raise Refusal(f"{taken[name]} is already there, so nothing was written.")
    if options.what == "lesson":
        numbers = (int(re.split(r"\D", path.name)[0] or 0) for path in folder.lesson_files.values())
        return scaffolds.new_lesson(name, max(numbers, default=0) + 1, options.title)
    if options.data and options.label:
        return held_out(folder, name, options)
    if options.data or options.label or not options.template:
        raise Refusal(f"Give --data with --label, or a --template: {', '.join(scaffolds.STARTS)}.")
    return scaffolds.new_exercise(options.template, name, options.title)


def held_out(folder: Folder, name: str, options: Namespace) -> dict[str, bytes]:
    if options.data.resolve() in folder.data_files.values():
        raise Refusal(
            f"Move {options.data} out of the course first. A lesson could show it, secret rows and all."
        )
    with options.data.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    made = from_dataset(as_csv(data), name, options.label, title=options.title)
    print(*made.notes, sep="\n")
    return made.files
