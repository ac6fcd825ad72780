"""`fitmark export`: write a course's published files to a folder or a zip file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path

from courseapp.cli import Refusal
from courseapp.commands.site import course_called, open_site
from exercises.archives import zipped
from grading.text import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("course", metavar="COURSE")
    parser.add_argument(
        "--to", metavar="PATH", type=Path, help="a folder, or a .zip file (default: a folder of its name)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace files that differ from the site's")


def run(options: Namespace) -> int:
    open_site()
    from courseapp.courses.sources import published_files

    course = course_called(options.course)
    target, files = options.to or Path(course.slug), published_files(course)
    if target.suffix.lower() == ".zip":
        write(target.parent, {target.name: zipped(files)}, (), overwrite=options.overwrite)
    else:
        # Only what the course once had is removed, so a file that was never published is safe.
        gone = set(course.revisions.values_list("path", flat=True)) - files.keys()
        write(target, files, gone, overwrite=options.overwrite)
    print(f"Wrote {counted(len(files), 'file')} to {target}\nThey hold the keys, so keep them from students.")
    return 0


def write(root: Path, files: dict[str, bytes], gone: Collection[str], *, overwrite: bool) -> None:
    for path in (*files, *gone):
        if not (root / path).resolve().is_relative_to(root.resolve()):
            raise Refusal(f"{root / path} is a link to somewhere else, so nothing was written.")
    there = {path: (root / path).read_bytes() for path in (*files, *gone) if (root / path).exists()}
    clashes = sorted(path for path, content in there.items() if content != files.get(path))
    if clashes and not overwrite:
        lines = (f"  {'replace' if path in files else 'remove':8} {root / path}" for path in clashes)
        raise Refusal("\n".join(["Nothing was written. With --overwrite, this would:", *lines]))
    for path in there.keys() - files.keys():
        (root / path).unlink()
    for path, content in files.items():
        if there.get(path) != content:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(content)
