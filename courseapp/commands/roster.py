"""`fitmark roster`: add or update a course's students from a class list."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from courseapp.cli import Refusal
from courseapp.commands.site import course_called, open_site
from courseapp.lms.roster import read_roster
from exercises.csv_rows import MAX_BYTES
from exercises.files import BadFile
from grading.text import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("course", metavar="COURSE")
    parser.add_argument("file", metavar="FILE", type=Path)
    parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
    parser.add_argument("--json", action="store_true", help="print the students that the file holds, as JSON")


def run(options: Namespace) -> int:
    open_site()
    from courseapp.people.rostering import import_roster, plan_for
    from courseapp.refusals import Refused

    course = course_called(options.course)
    try:
        with options.file.open("rb") as file:
            roster = read_roster(file.read(MAX_BYTES + 1))
        plan = plan_for(course, roster)
        is_imported = not plan.problems and not options.dry_run
        if is_imported:
            import_roster(course, roster, plan.fingerprint, None, printable(options.file.name))
    except (BadFile, Refused) as error:
        raise Refusal(str(error)) from error

    remarks = {"skipped": plan.skipped, "warnings": plan.warnings, "problems": plan.problems}
    for label, some in zip(("skipped", "check", "problem"), remarks.values(), strict=True):
        for row, reason in some:
            print(f"Row {row} ({label}): {reason}", file=sys.stderr)
    if plan.problems:
        print("Nothing was imported. Mend those rows, and try again.", file=sys.stderr)
    if options.json:
        lists = {name: [remark._asdict() for remark in some] for name, some in remarks.items()}
        print(json.dumps(roster.as_json() | lists | plan.counts | {"imported": is_imported}))
    elif not plan.problems:
        print(f"{'Imported' if is_imported else 'Dry run'}: {plan.summary()}.")
    return 1 if plan.problems else 0
