"""Keep the throw-away site the same as the folder, and say what is wrong with it."""

import sys
from contextlib import suppress
from pathlib import Path

from django.db import transaction

from courseapp.commands.course_files import files_in
from courseapp.courses.models import Exercise
from courseapp.courses.publishing import publish
from courseapp.courses.sources import folder_of
from courseapp.preview.state import SLUG, State, start_afresh
from exercises.checking import check_exercise
from exercises.folder import Folder
from exercises.problems import Unsound
from grading.engine.grader import Grader
from grading.sandbox.limits import Lost, SandboxUnavailable

HOMES = ("data", "exercises", "images", "lessons")
SETBACKS = (Unsound, OSError, SandboxUnavailable, Lost)


class Follower:
    """A save is shown first. Code is proved afterwards, one exercise a step, because that takes seconds."""

    def __init__(self, root: Path, grader: Grader) -> None:
        self.root, self.grader = root, grader
        self.seen: object = None
        self.proofs: dict[str, list[str]] = {}  # The problems of each version, by its digest.
        self.state = State()
        self.state.save()

    def step(self) -> None:
        before = self.state.problems
        try:
            if (stamps := stamps_in(self.root)) != self.seen:
                self.seen = stamps
                self.load()
            elif self.state.is_shown and self.state.note:
                self.prove_next()
            else:
                return
        except SETBACKS as setback:
            self.state.problems, self.state.note, self.state.is_shown = str(setback).split("\n"), "", False
        self.state.save()
        if self.state.problems != before:
            print(*self.state.problems or ["No problems."], sep="\n", file=sys.stderr, flush=True)

    def load(self) -> None:
        with folder_of(files_in(self.root)) as folder:
            # `prove_next` proves the code afterwards, so that the page need not wait.
            if publish(folder, SLUG, self.grader, self.report, is_trusted=True):
                with transaction.atomic():
                    Exercise.objects.update(is_public=True)
                    start_afresh()
                self.state.edition += 1
        self.state.is_shown = True
        self.sum_up()

    def report(self, done: int, total: int, note: str) -> None:
        self.state.note = f"{note} ({done:,} of {total:,})"
        self.state.save()

    def prove_next(self) -> None:
        id, digest = next(pair for pair in code_exercises() if pair[1] not in self.proofs)
        folder = Folder(self.root)
        problems = check_exercise(folder, id, self.grader).problems if id in folder.exercise_files else []
        if stamps_in(self.root) == self.seen:  # Or it was other files that were proved.
            self.proofs[digest] = list(map(str, problems))
        self.sum_up()

    def sum_up(self) -> None:
        code = code_exercises()
        self.state.problems = [problem for _, digest in code for problem in self.proofs.get(digest, [])]
        self.state.note = next((f"Proving {id}" for id, digest in code if digest not in self.proofs), "")


def code_exercises() -> list[tuple[str, str]]:
    """The one that was saved last comes first."""
    code = Exercise.objects.filter(kind="code", retired=False).order_by("-current")
    return list(code.values_list("slug", "digest"))


def stamps_in(root: Path) -> dict[Path, tuple[int, int]]:
    stamps, homes = {}, [root, *(home for home in root.glob("*") if home.name.lower() in HOMES)]
    for path in (path for home in homes for path in home.glob("*")):
        with suppress(OSError):  # An editor may save by removing the file and writing another.
            if path.is_file() and not path.name.startswith("."):
                stamps[path] = (path.stat().st_mtime_ns, path.stat().st_size)
    return stamps
