"""`fitmark grade`: the real engine, with no server."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from difflib import get_close_matches
from pathlib import Path

from courseapp.cli import Refusal
from courseapp.home import secret_key
from exercises.building import build_variants
from exercises.exercise import Exercise
from exercises.folder import BUILT_IN, Folder
from exercises.kinds.base import Marker, Unusable, Variant
from exercises.kinds.code import uploaded_source
from exercises.problems import Unsound
from grading.engine.grader import Grader
from grading.notebooks import MAX_NOTEBOOK_BYTES
from grading.sandbox.limits import Lost, SandboxUnavailable
from grading.verdict import Status, Verdict, fault


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "exercise", metavar="EXERCISE", help="a built-in id, or the path of an exercise's file"
    )
    parser.add_argument("files", metavar="FILE", nargs="*", type=Path, help=".py or .ipynb")
    parser.add_argument(
        "--answer", action="append", default=[], metavar="TEXT", help="a typed answer; may repeat"
    )
    parser.add_argument(
        "--jobs", type=int, default=os.cpu_count() or 1, metavar="N", help="files to grade at once"
    )
    parser.add_argument(
        "--seed", type=int, metavar="N", help="draw from this number, to repeat a run elsewhere"
    )
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each answer")


def run(options: Namespace) -> int:
    if not 1 <= options.jobs <= 64:
        raise Refusal("--jobs is a number from 1 to 64.")
    names, faults = [*map(str, options.files), *options.answer], 0
    try:
        folder, id = located(options.exercise)
        exercise = folder.exercise(id)
        check_usage(exercise, options)
        with Grader() as grader:
            for name, verdict in zip(names, verdicts(folder, exercise, grader, options), strict=True):
                report(name, verdict, as_json=options.json)
                faults += verdict.status == Status.FAULT
    except Unsound as problem:
        raise Refusal(str(problem)) from problem
    return int(faults > 0)


def located(name: str, wanted: str = "an exercise's file") -> tuple[Folder, str]:
    built_in = Folder(BUILT_IN)
    if name in built_in.exercise_files:
        return built_in, name
    path = Path(name)
    id = (path.stem if path.suffix.lower() in (".md", ".py") else path.name).lower()
    if path.parent.is_dir() and id in (folder := Folder.around(path)).exercise_files:
        return folder, id
    guess = get_close_matches(name.lower(), built_in.exercise_files, 1)
    advice = f"Did you mean {guess[0]}?" if guess else "`fitmark check` lists the built-in ids."
    raise Refusal(f"{name} is neither a built-in exercise nor {wanted}. {advice}")


def check_usage(exercise: Exercise, options: Namespace) -> None:
    marker = exercise.question.marker
    if marker is Marker.PERSON:
        raise Refusal(f"{exercise.id} is a written answer, which a person marks.")
    if marker is Marker.WORKER and not (options.files or options.answer):
        raise Refusal(f"{exercise.id} is a code exercise. Name the files to grade.")
    if marker is Marker.SERVER and (options.files or not options.answer):
        raise Refusal(f"{exercise.id} takes a typed answer. Give it as --answer=TEXT.")


def verdicts(folder: Folder, exercise: Exercise, grader: Grader, options: Namespace) -> Iterator[Verdict]:
    key = secret_key().encode() if options.seed is None else f"seed {options.seed}".encode()
    try:
        variant = build_variants(folder, exercise, grader, key, 1 if options.seed is None else 2)[-1]
    except (SandboxUnavailable, Lost) as problem:
        yield from [fault(str(problem))] * (len(options.files) + len(options.answer))
        return
    question = exercise.question
    if question.marker is Marker.WORKER:
        threads = ThreadPoolExecutor(options.jobs)
        try:
            answers = [*options.files, *options.answer]
            yield from threads.map(lambda answer: graded(exercise, variant, grader, key, answer), answers)
        finally:
            threads.shutdown(cancel_futures=True)
        return
    if options.seed is not None:
        print(variant.fill(exercise.prompt), file=sys.stderr)
    for text in options.answer:
        verdict = question.mark(variant, question.from_text(variant, text))
        assert verdict
        yield verdict


def graded(exercise: Exercise, variant: Variant, grader: Grader, key: bytes, answer: Path | str) -> Verdict:
    assert exercise.reference
    try:
        if isinstance(answer, str):
            return grader.grade(exercise.reference, answer, key)
        with answer.open("rb") as file:
            data = file.read(
                min(os.fstat(file.fileno()).st_size or MAX_NOTEBOOK_BYTES, MAX_NOTEBOOK_BYTES) + 1
            )
        source, notes = uploaded_source(answer.name, data, variant)
        return grader.grade(exercise.reference, source, key, notes)
    except OSError as error:
        return Verdict(status=Status.INVALID, reason=f"The file cannot be read: {error.strerror}.")
    except Unusable as problem:
        return Verdict(status=Status.INVALID, reason=str(problem))
    except SandboxUnavailable as problem:
        return fault(str(problem))


def report(name: str, verdict: Verdict, *, as_json: bool) -> None:
    if verdict.fault:
        print(f"{name!r}: {verdict.fault}", file=sys.stderr)
    if as_json:
        print(json.dumps({"answer": name} | verdict.model_dump(mode="json")), flush=True)
        return
    diagnosis = f" ({verdict.diagnosis})" if verdict.diagnosis else ""
    printed = f"\n\nPrinted:\n{verdict.output.rstrip()}" if verdict.output else ""
    print(
        f"{name!r}: {verdict.status}, {verdict.score:.0%}{diagnosis}\n{verdict.feedback}{printed}\n",
        flush=True,
    )
