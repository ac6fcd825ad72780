"""Which settings each form shows. Any others stay in the file as they are."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Box:
    """One setting. `lines` and `commas` are lists of text."""

    name: str
    label: str
    shape: Literal["short", "line", "text", "markdown", "python", "tick", "lines", "commas"] = "line"
    help: str = ""
    default: bool = False  # Of a tick.
    is_rare: bool = False  # Shown only where the file has it.
    unless: tuple[str, ...] = ()  # Hidden where the file has one of these settings instead.


@dataclass(frozen=True)
class Rows:
    """A list of groups of settings."""

    name: str
    label: str
    noun: str
    boxes: tuple[Box, ...]
    help: str = ""
    is_rare: bool = False
    unless: tuple[str, ...] = ()


Field = Box | Rows
Layout = list[tuple[str, list[Field]]]  # Groups of fields. One with a heading can be folded.

TITLE = Box("title", "Title")
PROMPT = Box("prompt", "Question", "markdown", "Markdown, with `$maths$`.")
CREDIT = Box("credit", "Credit", "short")
WHY = Box("why", "Why (optional)", "text")
MISTAKE = (Box("message", "What to tell the student", "text"), Box("id", "Short name (optional)", "short"))
UNIT, TOLERANCE = Box("unit", "Unit", "short"), Box("tolerance", "Tolerance", "short")
ENDS = {"at_least": "At least", "above": "Above", "at_most": "At most", "below": "Below"}
COMMENTS: list[Field] = [
    Box("if_right", "Comment on a right answer", "text", is_rare=True),
    Box("if_partly", "Comment on a partly right answer", "text", is_rare=True),
    Box("if_wrong", "Comment on a wrong answer", "text", is_rare=True),
]

OF_KIND: dict[str, list[Field]] = {
    "choice": [
        Rows(
            "options",
            "Options",
            "option",
            (
                Box("text", "Text", "text"),
                WHY,
                Box("is_right", "Right", "tick"),
                replace(CREDIT, is_rare=True),
                Box("place", "Place", "short", is_rare=True),
            ),
            "They are shuffled, and students read why once they have chosen. "
            "Of several right ones, each student sees one, unless they tick all that apply.",
        ),
        Box("multiple", "Students tick all that apply", "tick"),
    ],
    "number": [
        Box("answer", "Answer", "short", "Or leave it to the Python file.", unless=("ranges", "rows")),
        replace(TOLERANCE, help="Such as 0.5 or 1%. By default, 0.1%.", unless=("ranges", "figures")),
        Box("figures", "Significant figures", "short", is_rare=True),
        replace(UNIT, help="Shown beside the field."),
        Rows(
            "ranges",
            "Ranges",
            "range",
            (*(Box(name, label, "short") for name, label in ENDS.items()), CREDIT, WHY),
            "The first that holds the answer decides. Credit is from 0 to 1, and by default 1.",
            is_rare=True,
        ),
        Rows(
            "mistakes",
            "Likely mistakes",
            "mistake",
            (Box("answer", "Wrong answer", "short"), *MISTAKE, replace(CREDIT, is_rare=True)),
            unless=("ranges",),
        ),
    ],
    "text": [
        Box("accept", "Right answers", "lines", "One to a line. Case does not count.", unless=("answers",)),
        Rows(
            "answers",
            "Answers",
            "answer",
            (Box("text", "Text"), CREDIT, WHY),
            "The first that fits decides. Credit is from 0 to 1, and by default 1.",
            is_rare=True,
        ),
        Rows(
            "mistakes",
            "Likely mistakes",
            "mistake",
            (Box("answers", "Wrong answers, one to a line", "lines"), *MISTAKE),
            unless=("answers",),
        ),
        Box("otherwise", "What to say of any other answer"),
    ],
    "match": [
        Rows("items", "Pairs", "pair", (Box("text", "Item", "text"), Box("answer", "Goes with"), WHY)),
        Box("groups", "Choices", "lines", "Only to add some that fit no item: list them all, one to a line."),
        Box("shuffle", "Shuffle the items", "tick", default=True),
    ],
    "order": [
        Rows(
            "steps",
            "Steps, in the right order",
            "step",
            (Box("text", "Text", "text"), Box("why", "Why it cannot come earlier (optional)", "text")),
        ),
        Box("code", "The steps are lines of code", "tick"),
    ],
    "parts": [
        Rows(
            "blanks",
            "Numbers to work out",
            "number",
            (
                Box("label", "Label", "text"),
                Box("name", "Name, in one word", "short"),
                Box("answer", "Answer", "short"),
                UNIT,
                TOLERANCE,
                Box("follows", "Follows from (optional)"),
            ),
            "A number is also right if it follows from the student's earlier ones, as in 290 - predicted.",
        )
    ],
    "written": [Box("rubric", "Notes for markers", "text", "Students never see them.")],
    "code": [Box("starter", "Starter code", "python", "What students start from. It must earn nothing.")],
}


def exercise_layout(kind: str) -> Layout:
    return [
        ("", [TITLE, PROMPT, *OF_KIND[kind], *COMMENTS]),
        (
            "Hints and worked solution",
            [
                Rows("hints", "Hints", "hint", (Box("text", "Text", "text"),)),
                Box("solution", "Worked solution", "markdown"),
            ],
        ),
        (
            "Points, attempts and concepts",
            [
                Box("points", "Points", "short", "By default, 1."),
                Box("attempts", "Attempts", "short", "By default, no limit."),
                Box("concepts", "Concepts", "commas", "With commas between them."),
                Box("private", "A private self-check: no instructor sees the answers", "tick"),
            ],
        ),
        ("", [Box("practice", "Open to students, even if it stands in no lesson", "tick")]),
    ]


COURSE_LAYOUT: Layout = [
    (
        "",
        [
            TITLE,
            Box("prompt", "Introduction", "markdown"),
            Box("guests", "Admit guests: anyone can read the lessons, and join the course", "tick"),
        ],
    )
]
LESSON_LAYOUT: Layout = [
    (
        "",
        [
            TITLE,
            Box("summary", "Summary (optional)", help="One sentence, for the list of lessons."),
            Box("prompt", "Lesson", "markdown"),
            Box("optional", "Students may skip it", "tick"),
        ],
    )
]
