"""The settings of Fitmark's kinds, from answers as every bank gives them: a text, a credit and a reason."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from exercises import markdown
from exercises.banks.bank import Settings, Skip
from exercises.banks.texts import Texts
from exercises.kinds.choice import MOST_LETTERED
from exercises.kinds.quantity import authored
from exercises.placeholders import BRACES
from exercises.typed_numbers import SIGNIFICANT_DIGITS
from grading.text import quoted

# Enough that neighbours seldom share an order, and few enough that a large bank is quick to publish.
MOST_DEALS = 6
MOST_ANSWERS = 200
MOST_ROWS = 200
NEARLY_ALL = 0.999
NUMBER = re.compile(r"[-+−]?[\d.,]+(?:(?:[eE]|\*10\^)[-+]?\d+)?")
BY_PLACE = re.compile(
    r"(?i)\b(?:above|below|previous|preceding|(?:all|none|both|neither) of (?:these|them))\b"
)
BY_LETTER = re.compile(
    r"(?i)(?:(?:both|either|neither|only|options?|answers?) )*"
    r"\(?[a-f]\)?(?:(?:,|,? (?:and|n?or|&)) \(?[a-f]\)?)+(?: only| are \w+)?\.?"
)
SHARED_MARKS = "Its marking has changed: each right tick earns a share, and each wrong tick costs one."
NO_KEY = "None of its answers is marked as right."


class Answer(NamedTuple):
    text: str
    credit: float
    why: str = ""


class Span(NamedTuple):
    """The numbers that one answer takes in. `ends` holds settings of `exercises.kinds.answers.Range`."""

    ends: dict[str, Decimal]
    credit: float = 1
    why: str = ""


def number_in(text: str) -> Decimal:
    try:
        if not NUMBER.fullmatch(text.strip()):
            raise Skip(f"{quoted(text.strip(), 40)} is not a number.")
        return Decimal(repr(authored(text.strip())))
    except ValueError as problem:
        raise Skip(f"{quoted(text.strip(), 40)} cannot be read. {problem}") from problem


def share_in(percentage: str) -> float:
    # Nobody groups thousands in a percentage, so a comma is the decimal mark.
    return float(number_in(percentage.replace(",", ".")) / 100)


def around(middle: Decimal, tolerance: Decimal) -> dict[str, Decimal]:
    return {"at_least": middle - abs(tolerance), "at_most": middle + abs(tolerance)}


def span_in(text: str) -> dict[str, Decimal]:
    """As Moodle writes it: `5`, `5:0.1`, `4..6`, or `*` for any number."""
    if text.strip() == "*":
        return {}
    if ".." in text:
        low, high = sorted(map(number_in, text.split("..", 1)))
        return {"at_least": low, "at_most": high}
    middle, _, tolerance = text.partition(":")
    return around(number_in(middle), number_in(tolerance.strip() or "0"))


def credits_of(answers: Sequence[Answer | Span], texts: Texts, *, added: bool = False) -> list[float]:
    """Such that the key earns 1. With `added`, the key is all the answers that earn anything."""
    if len(answers) > MOST_ANSWERS:
        raise Skip(f"It has more than {MOST_ANSWERS} answers.")
    earning = [answer.credit for answer in answers if answer.credit > 0]
    if not earning:
        raise Skip(NO_KEY)
    best = sum(earning) if added else max(earning)
    if best < NEARLY_ALL:
        texts.note(f"Its best answer earned only {best:.0%}. The weights were scaled so that it earns 100%.")
    if not added and any(answer.credit < 0 for answer in answers):
        texts.note("A wrong answer had a negative mark. Here no answer scores below 0.")
    scale = min(best, 1) if not added or best < NEARLY_ALL else 1
    return [round(max(min(answer.credit / scale, 1), -1 if added else 0), 7) for answer in answers]


def distinct(options: Sequence[Answer], texts: Texts) -> list[Answer]:
    kept: dict[str, Answer] = {}
    for option in options:
        if not option.text and option.credit > 0:
            raise Skip("A right option has no text.")
        if not option.text:
            texts.note("Options with no text were left out.")
        elif option.text not in kept:
            kept[option.text] = option
        elif kept[option.text].credit == option.credit:
            texts.note("An option that was given twice is shown once.")
        else:
            raise Skip(f"The option {quoted(option.text, 40)} is given twice, with different marks.")
    if len(kept) < 2:
        raise Skip("It has fewer than two options.")
    return list(kept.values())


def choice(options: Sequence[Answer], texts: Texts, *, multiple: bool = False, shuffle: bool) -> Settings:
    options = distinct(options, texts)
    credits = credits_of(options, texts, added=multiple)
    is_weighted = multiple or sorted(credits)[-2] > 0
    if multiple and 0 in credits and min(credits) == 0:
        texts.note("A wrong tick costs nothing, as in the source, so ticking everything earns full marks.")
    lettered = len(options) <= MOST_LETTERED and any(BY_LETTER.fullmatch(option.text) for option in options)
    shuffle = shuffle and not lettered and not any(BY_PLACE.search(option.text) for option in options)
    settings: Settings = {"kind": "choice", "multiple": multiple or None, "lettered": lettered or None}
    settings |= {"right": [], "wrong": []}
    for place, (option, credit) in enumerate(zip(options, credits, strict=True), 1):
        written = {
            "text": option.text,
            "why": option.why or None,
            "credit": credit if is_weighted else None,
            "place": None if shuffle else place,
        }
        settings["right" if credit == 1 or (multiple and credit > 0) else "wrong"].append(written)
    return settings | {"variants": min(math.factorial(len(options)), MOST_DEALS) if shuffle else 1}


def all_that_apply(options: Sequence[Answer], texts: Texts, *, shuffle: bool) -> Settings:
    """As Canvas marks it: a right tick earns an equal share, and a wrong tick costs as much."""
    options = distinct(options, texts)
    share = 1 / max(sum(option.credit > 0 for option in options), 1)
    weighted = [option._replace(credit=share if option.credit > 0 else -share) for option in options]
    return choice(weighted, texts, multiple=True, shuffle=shuffle)


def short_answer(
    answers: Sequence[Answer], texts: Texts, *, wildcards: bool = False, match_case: bool = False
) -> Settings:
    """The answers are plain text."""
    answers = [answer for answer in answers if answer.text.strip()]
    written = [
        {"text": answer.text.strip(), "credit": None if credit == 1 else credit, "why": answer.why or None}
        for answer, credit in zip(answers, credits_of(answers, texts), strict=True)
    ]
    wildcards = wildcards and any("*" in answer.text for answer in answers)
    return {
        "kind": "text",
        "answers": written,
        "wildcards": wildcards or None,
        "match_case": match_case or None,
    }


def numerical(spans: Sequence[Span], texts: Texts) -> Settings:
    credits = credits_of(spans, texts)
    (ends, _, why), *others = spans
    if not others and ends.keys() == {"at_least", "at_most"} and ends["at_least"] <= ends["at_most"]:
        middle = (ends["at_least"] + ends["at_most"]) / 2
        if len(middle.normalize().as_tuple().digits) <= SIGNIFICANT_DIGITS:
            tolerance = float(ends["at_most"] - middle)
            return {
                "kind": "number",
                "answer": float(middle),
                "tolerance": tolerance,
                "if_right": why or None,
            }
    if sum(credit == 1 for credit in credits) > 1 and span_in("0") in (
        span.ends for span, credit in zip(spans, credits, strict=True) if credit == 1
    ):
        texts.note("0 is one of several right answers. Check that it is meant, and is not a leftover.")
    return {"kind": "number", "ranges": ranges_of(spans, credits)}


def ranges_of(spans: Sequence[Span], credits: Sequence[float]) -> list[Settings]:
    return [
        {name: float(end) for name, end in span.ends.items()}
        | {"credit": None if credit == 1 else credit, "why": span.why or None}
        for span, credit in zip(spans, credits, strict=True)
    ]


def matching(pairs: Sequence[tuple[str, str, str]], texts: Texts, spare: Sequence[str] = ()) -> Settings:
    """A pair is an item, its answer as plain text, and a reason. `spare` holds further answers."""
    if len(pairs) + len(spare) > MOST_ANSWERS:
        raise Skip(f"It has more than {MOST_ANSWERS} answers.")
    if any(item and not answer for item, answer, _ in pairs):
        raise Skip("An item has nothing to be matched with.")
    items = [{"text": item, "answer": answer, "why": why or None} for item, answer, why in pairs if item]
    groups = sorted(
        {*(answer for _, answer, _ in pairs), *spare} - {""}, key=lambda name: (name.casefold(), name)
    )
    if len(items) < 2:
        raise Skip("It has fewer than two items to match.")
    if len(groups) < 2:
        texts.note("There is only one answer to choose, so nobody can get it wrong.")
    # The answers are in alphabetical order, so the order of the items gives nothing away.
    return {"kind": "match", "items": items, "groups": groups, "shuffle": False}


def ordering(steps: Sequence[str], texts: Texts) -> Settings:
    texts.note("Only the whole order earns marks here.")
    return {"kind": "order", "steps": [{"text": step} for step in steps], "variants": MOST_DEALS}


def blank_marker(number: int) -> str:
    return f"[blank {number}]"


def blanks(each: Sequence[tuple[Settings, float]]) -> Settings:
    """Each blank is a question of one field, with its weight."""
    if not each:
        raise Skip("It has no blanks to fill.")
    is_even = len({weight for _, weight in each}) == 1
    written = [one | {"variants": None, "weight": None if is_even else weight} for one, weight in each]
    return {"kind": "blanks", "blanks": written}


def note_group(texts: Texts, group: str, pick: str) -> None:
    texts.note(f"The quiz picked {pick} at random from {group}, which is kept as a concept.")


def essay(texts: Texts, *, rubric: str = "", wants_file: bool = False) -> Settings:
    if wants_file:
        texts.note("It asked for a file. Here students type their answer.")
    return {"kind": "written", "rubric": rubric or None}


def words_in(text: str) -> str:
    """For a drop-down, which shows plain text."""
    if "![" in text and markdown.images_in(text):
        raise Skip("One of its answers is an image, which a drop-down cannot show.")
    return markdown.visible(text).replace(BRACES, "{{")


def concept_in(category: str) -> list[str]:
    """From Moodle's path, in which // is a slash."""
    names = (name.replace("\0", "/").strip() for name in category.replace("//", "\0").split("/"))
    kept = [name for name in names if name and not re.fullmatch(r"\$\w+\$|top|Default for .*", name)]
    return [" / ".join(kept)] if kept else []
