"""Load an exercise's file, describe it, and then answer the supervisor's requests about it."""

import signal
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import asdict
from types import FrameType, ModuleType
from typing import Any

import numpy as np

import grading.author
from grading.author import parts
from grading.author.cases import AuthorError, Case
from grading.author.checks import HeldOutError
from grading.author.data import NoSecretsNow, shelf
from grading.author.draws import draw, generate
from grading.author.parts import Part
from grading.author.solving import Solved
from grading.calling import seed_chance
from grading.sandbox.channel import Message, next_request, reply
from grading.text import counted, shortened
from grading.values.codec import decode, encode
from grading.values.compare import leaves, numbers_in
from grading.values.types import Opaque, alternatives

FILENAME = "<exercise>"
FIXED_SEED = b"fixed"
# The allowance for rounding noise grows with the inputs up to here. Beyond, it would swallow small answers.
LARGEST_SCALE = 1e3


def serve(job: Message) -> None:
    signal.signal(signal.SIGXCPU, say_where)
    attempt(load, job)
    while True:
        attempt(handle, next_request())


def say_where(number: int, frame: FrameType | None) -> None:
    reply({"line": next(iter(own_lines(traceback.walk_stack(frame))), None)})


def own_lines(stack: Iterable[tuple[FrameType, int]]) -> list[int]:
    return [line for frame, line in stack if frame.f_code.co_filename == FILENAME]


def attempt(work: Callable[[Message], Message], request: Message) -> None:
    try:
        reply(work(request))
    except (Exception, SystemExit, NoSecretsNow) as error:
        reply({"problem": problem_of(error)})


def problem_of(error: BaseException) -> Message:
    lines = own_lines(traceback.walk_tb(error.__traceback__))
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        return {"text": f"SyntaxError: {error.msg}", "line": error.lineno}
    if isinstance(error, AuthorError):
        return {"text": str(error), "line": error.line or (lines[-1] if lines else None)}
    text = "Only a generator may open secret rows." if isinstance(error, NoSecretsNow) else str(error)
    return {"text": shortened(f"{type(error).__name__}: {text}", 600), "line": lines[-1] if lines else None}


def load(job: Message) -> Message:
    sys.modules["fitmark"] = grading.author
    shelf.tables = job["datasets"]
    module = sys.modules["exercise"] = ModuleType("exercise")
    seed_chance(0)
    exec(compile(job["source"], FILENAME, "exec", dont_inherit=True), vars(module))
    if not parts.declared:
        raise AuthorError("The file has no @reference.")
    opened_at_top = shelf.secrets_opened
    described = []
    for part in parts.declared:
        part.cases = part.cases or vars(module).get("cases")
        if part.cases is None:
            raise AuthorError("The file needs a generator, `def cases(rng):`.", part.line)
        shelf.secrets_opened = opened_at_top
        described.append(describe(part))
    shelf.secrets_locked = True
    return {"parts": described, "forbidden": parts.forbidden}


def describe(part: Part) -> Message:
    cases = list(generate(part, FIXED_SEED))
    kinds = {case.kind for case in cases}
    name = part.function.__name__
    if "example" not in kinds:
        raise AuthorError(f"{name} needs an example(…) case, for students to see and try.", part.line)
    if isinstance(part.check, HeldOutError) and (kinds != {"example", "secret"}):
        raise AuthorError("held_out_error() needs secret cases, and no drawn ones.", part.line)
    if part.leak and "drawn" not in kinds:
        raise AuthorError("A leakage check needs drawn cases.", part.line)
    if part.leak and part.leak.mistake not in (None, *(mistake.id for mistake in part.mistakes)):
        raise AuthorError(f"unchanged() names {part.leak.mistake}, which is no mistake's id.", part.line)
    numbers = np.concatenate([numbers_given(part, case) for case in cases])
    part.scale = min(float(np.abs(numbers[np.isfinite(numbers)]).max(initial=0)) or 1.0, LARGEST_SCALE)
    fixed = [Solved(part, case, 0) for case in cases if case.kind != "drawn"]
    for case in fixed:
        if not all(case.worth(answer)[0] == 1 for answer in alternatives(case.expected)):
            reason = "Look for NaN or an infinity in its answer, or a check that refuses it."
            raise AuthorError(f"The reference itself fails on {case.case.label}. {reason}", part.line)
    given = [value for case in cases for value in arguments_of(case)]
    return {
        "name": name,
        "line": part.line,
        "parameters": part.parameters,
        "method_parameters": part.method_parameters(),
        "arity": len(cases[0].inputs.arguments),
        "weight": part.weight,
        "script": part.script,
        "is_class": isinstance(part.function, type),
        "comparison": asdict(part.comparison),
        "scale": part.scale,
        "has_check": part.check is not None,
        "has_plot": part.plot is not None,
        "has_drawn": "drawn" in kinds,
        "uses_pandas": any(hasattr(value, "iloc") for value in given),
        "leak": part.leak and part.leak._asdict(),
        "mistakes": [
            {"id": m.id, "message": m.message, "credit": m.credit, "line": m.line} for m in part.mistakes
        ],
        "examples": [case.as_message() for case in fixed if case.case.kind == "example"],
        "secrets": [case.as_message() for case in fixed if case.case.kind == "secret"],
    }


def arguments_of(case: Case) -> list[Any]:
    return [*case.inputs.arguments, *(value for _, arguments in case.inputs.calls for value in arguments)]


def numbers_given(part: Part, case: Case) -> Any:
    count = len(case.inputs.arguments)
    if count > len(part.parameters) or (part.script and count < len(part.parameters)):
        takes = f"{part.function.__name__} takes {len(part.parameters)}"
        raise AuthorError(
            f"The case {case.label!r} gives {counted(count, 'argument')}, but {takes}.", part.line
        )
    given = decode(encode(arguments_of(case)))
    if opaque := next((leaf for leaf in leaves(given) if isinstance(leaf, Opaque)), None):
        problem = (
            f"The case {case.label!r} holds a {opaque.type_name}. Only data can be given to students' code."
        )
        raise AuthorError(problem, part.line)
    return numbers_in(given)


def handle(request: Message) -> Message:
    part = parts.declared[request["part"]]
    if request["do"] == "draw":
        return draw(part, request["seed"])
    cases = [Solved.from_message(part, case) for case in request["cases"]]
    match request["do"]:
        case "mistakes":
            return {
                "answers": [[case.mistaken(index) for case in cases] for index in range(len(part.mistakes))]
            }
        case "solve":
            return {"answers": [case.answer_of(part.function, part.line) for case in cases]}
        case "check":
            return {"worth": list(map(Solved.worth, cases, request["answers"]))}
        case _:
            return cases[0].plotted(request["answer"])
