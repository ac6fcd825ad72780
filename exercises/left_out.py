"""Name the files that are in a course's folder and are no part of the course."""

from collections.abc import Container, Iterable
from pathlib import Path

from grading.text import listed, printable

HOMES = ("lessons", "exercises", "data", "images")


def paths_in(root: Path) -> list[str]:
    """Only as deep as a course goes, since the folder may hold a whole repository."""
    top = list(root.iterdir())
    homes = [path for path in top if path.name.lower() in HOMES and path.is_dir()]
    others = [path.name for path in top if path not in homes]
    return others + [f"{home.name}/{path.name}" for home in homes for path in home.iterdir()]


def left_out(paths: Iterable[str], used: Container[str]) -> str:
    """A sentence, or nothing. A folder is named once, and hidden files are not named at all."""
    names = set()
    for path in paths:
        steps = path.split("/")
        steps = steps[: 2 if steps[0].lower() in HOMES else 1]
        if path not in used and not steps[-1].startswith((".", "~", "__pycache__")):
            names.add(printable("/".join(steps)))
    return f"No part of a course, and so left out: {listed(sorted(names))}." if names else ""
