"""`fitmark gradebook`: a course's marks."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from courseapp.commands.site import course_called, open_site


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("course", metavar="COURSE")
    parser.add_argument("--format", choices=["csv"], default="csv")
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")
    parser.add_argument(
        "--rebuild", action="store_true", help="first work every score out again from the grades"
    )


def run(options: Namespace) -> int:
    open_site()
    from courseapp.gradebook.scores import rebuild_scores
    from courseapp.gradebook.sheet import as_csv

    course = course_called(options.course)
    if options.rebuild:
        rebuild_scores(course)
    if options.output:
        options.output.write_bytes(as_csv(course))
    else:
        sys.stdout.buffer.write(as_csv(course))
    return 0
