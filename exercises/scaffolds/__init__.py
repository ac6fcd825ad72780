"""Files to start from: a course, a lesson, or an exercise. Each passes `fitmark check` as it stands.

Every function gives bytes by their paths in a course folder. `scaffolds.held_out` starts from a dataset.
"""

import secrets
from pathlib import Path
from random import Random
from string import Template

from exercises.kinds import KINDS
from exercises.writing import settings_text

FILES = Path(__file__).parent / "files"
HELD_OUT = "beat-a-score"
TEMPLATES = {
    "predict-a-value": "Predict a value",
    "fit-a-model": "Fit a model",
    "choose-a-hyperparameter": "Choose a hyperparameter",
    HELD_OUT: "Beat a held-out score",
}
STARTS = [*TEMPLATES, *KINDS]  # All that `new_exercise` takes.
PLACES = {".md": "exercises/{}.md", ".py-tpl": "exercises/{}.py", ".csv": "data/{}.csv"}


class Form(Template):
    delimiter = "@@"  # Prompts use dollars for maths.


def filled(name: str, /, **values: object) -> str:
    return Form((FILES / name).read_text("utf-8")).substitute(values)


def title_from(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").strip().capitalize()


def title_line(title: str) -> str:
    return settings_text({"title": title}).removesuffix("\n")


def new_course(title: str) -> dict[str, bytes]:
    """With a glossary, and one lesson that holds one exercise."""
    texts = {
        "course.md": filled("course.md", title=title_line(title)),
        "glossary.md": filled("glossary.md"),
        "lessons/1-first-lesson.md": filled("first-lesson.md"),
    }
    files = {path: text.encode() for path, text in texts.items()}
    return files | new_exercise("predict-a-value", "predict-a-rent")


def new_lesson(slug: str, number: int, title: str = "") -> dict[str, bytes]:
    text = filled("lesson.md", title=title_line(title or title_from(slug)))
    return {f"lessons/{number}-{slug}.md": text.encode()}


def new_exercise(start: str, id: str, title: str = "") -> dict[str, bytes]:
    """`start` is a template or a kind. Any dataset that comes with it is named after the exercise."""
    title = title or title_from(id)
    if start == HELD_OUT:
        from exercises.scaffolds.held_out import from_dataset

        notice = "The data is simulated."
        return from_dataset(simulated_flats(), id, "rent", title=title, notice=notice).files
    start = "fit-a-model" if start == "code" else start
    return {
        place.format(id): filled(start + suffix, id=id, title=title_line(title)).encode()
        for suffix, place in PLACES.items()
        if (FILES / (start + suffix)).exists()
    }


def simulated_flats() -> bytes:
    """New each time, so that nobody can read the secret rows in Fitmark's own source."""
    rng, lines = Random(secrets.token_bytes()), ["area,floor,district,rent"]
    for _ in range(400):
        area, floor = rng.randint(25, 140), rng.randint(0, 9)
        district, extra = rng.choice([("centre", 300), ("harbour", 120), ("suburb", 0)])
        lines.append(
            f"{area},{floor},{district},{200 + 9 * area + 12 * floor + extra + rng.gauss(0, 70):.0f}"
        )
    return "\n".join(lines).encode()
