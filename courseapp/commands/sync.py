"""`fitmark sync`: show what a course folder would change on the site, and then check and publish it."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from courseapp.cli import Refusal
from courseapp.commands.course_files import files_in, require_folder
from courseapp.commands.site import open_site
from exercises.folder import BUILT_IN, NAME
from exercises.left_out import left_out, paths_in
from exercises.problems import Unsound
from grading.engine.grader import Grader
from grading.sandbox.limits import Lost, SandboxUnavailable
from grading.text import counted, listed, printable

if TYPE_CHECKING:
    from courseapp.courses.differences import Difference

MOST_ADDED_SHOWN = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument(
        "--as", dest="slug", metavar="COURSE", help="its name in addresses (default: the folder's)"
    )
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--dry-run", action="store_true", help="only show what would change")


def run(options: Namespace) -> int:
    require_folder(options.folder)
    slug = (options.slug or options.folder.resolve().name).lower()
    if not NAME.fullmatch(slug) or slug == BUILT_IN.name:
        raise Refusal(
            f"Give the course a name of its own with --as, in letters, digits and hyphens, and not {slug}."
        )
    try:
        return sync(options, slug, files_in(options.folder))
    except Unsound as problems:
        print(problems, "Nothing was published.", sep="\n", file=sys.stderr)
        return 1


def sync(options: Namespace, slug: str, files: dict[str, bytes]) -> int:
    open_site()
    from courseapp.courses.differences import differences
    from courseapp.courses.models import Course
    from courseapp.courses.publishing import Overtaken, publish
    from courseapp.courses.sources import folder_of

    course = Course.objects.filter(slug=slug).first()
    if left := left_out(paths_in(options.folder), files):
        print(left)
    if not (found := differences(course, files)):
        print("Nothing has changed.")
        return 0
    print(f"Changes to {slug}:" if course else f"A new course, {slug}:", *lines_about(found), sep="\n")
    if options.dry_run:
        return 0
    if not options.yes and not is_agreed():
        print("Nothing was published.")
        return 1
    try:
        with Grader() as grader, folder_of(files) as folder:
            base = course.digest if course else ""
            publication = publish(folder, slug, grader, show_progress, base=base, is_sync=True)
    except (Overtaken, SandboxUnavailable, Lost) as problem:
        raise Refusal(str(problem)) from problem
    print(f"Published at /courses/{slug}/.")
    if publication.new_versions:
        print(f"New versions: {listed(publication.new_versions)}. Marks stay as they are until you regrade.")
    return 0


def lines_about(found: list["Difference"]) -> list[str]:
    added = [one for one in found if one.how == "added" and not one.overwrites]
    others = [one for one in found if one.how != "added" or one.overwrites]
    lines = list(map(line_about, added[:MOST_ADDED_SHOWN]))
    if len(added) > MOST_ADDED_SHOWN:
        lines.append(f"  added    {len(added) - MOST_ADDED_SHOWN:,} more")
    lines += map(line_about, others)
    if any(one.students and one.how == "retired" for one in found):
        lines.append("Students' work on what is retired is kept, and is back if you bring it back.")
    if any(one.overwrites for one in found):
        lines.append("To keep what was published in the browser, run `fitmark export` first, and merge.")
    return lines


def line_about(one: "Difference") -> str:
    facts = [f"answered by {counted(one.students, 'student')}"] if one.students else []
    facts += [f"in {', '.join(one.assessments)}"] if one.assessments else []
    if edit := one.overwrites:
        when = edit.published_at.astimezone(edit.course.zone)
        facts.append(f"OVERWRITES what {edit.author} published in the browser on {when:%-d %b %Y, %H:%M}")
    name = f"exercise {one.name}" if one.is_exercise else one.name
    return printable(f"  {one.how:8} {name}" + (f" ({'; '.join(facts)})" if facts else ""))


def is_agreed() -> bool:
    try:
        return input("Check and publish this? [y/N] ").strip().lower() in ("y", "yes")
    except EOFError:
        raise Refusal("There is nobody to ask, so nothing was published. Add --yes.") from None


def show_progress(done: int, total: int, note: str) -> None:
    if done % (total // 100 + 1) == 0:
        print(f"{done:,} of {total:,}: {note}", file=sys.stderr)
