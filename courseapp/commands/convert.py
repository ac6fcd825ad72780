"""`fitmark convert`: turn a question bank into a course folder, or add it to one."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from courseapp.cli import Refusal
from courseapp.commands.course_files import write_new
from exercises.banks import MOST_BYTES, BadBank, Conversion, convert_bank
from exercises.folder import Folder
from exercises.problems import Unsound
from exercises.writing import with_front_matter
from grading.text import counted

PROGRESS_EVERY = 250


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="GIFT, Aiken, Moodle XML, Canvas QTI or text2qti"
    )
    parser.add_argument(
        "--to", metavar="FOLDER", type=Path, required=True, help="a new or existing course folder"
    )
    parser.add_argument("--json", action="store_true", help="print the results as JSON")


def run(options: Namespace) -> int:
    with options.file.open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    try:
        folder = Folder(options.to) if options.to.exists() else None
        taken = folder.exercise_files.keys() | folder.python_files.keys() if folder else set()
        has_course = folder is not None and "course" in folder.files("", ".md")
        conversion = convert_bank(data, taken, show_progress)
    except (BadBank, Unsound) as problem:
        raise Refusal(str(problem)) from problem
    course = {} if has_course else {"course.md": with_front_matter({"title": conversion.title}, "").encode()}
    write_new(options.to, course | conversion.files)
    report(conversion, options.to, as_json=options.json)
    return 0 if conversion.imported else 1


def show_progress(done: int, total: int) -> None:
    if done % PROGRESS_EVERY == 0:
        print(f"{done:,} of {total:,}", file=sys.stderr)


def report(conversion: Conversion, root: Path, *, as_json: bool) -> None:
    if as_json:
        lists = {name: list(map(asdict, getattr(conversion, name))) for name in ("imported", "skipped")}
        print(json.dumps(lists | {"notes": conversion.notes}))
        return
    for question in conversion.imported:
        print(f"ok   {question.kind:8} {question.id}")
        for note in question.notes:
            print(f"     {note}")
    for skipped in conversion.skipped:
        print(f"SKIP {skipped.where}: {skipped.reason}")
    for note in conversion.notes:
        print(note)
    imported = counted(len(conversion.imported), "question")
    print(f"Imported {imported} into {root}, and skipped {len(conversion.skipped):,}.")
