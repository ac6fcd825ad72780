"""Turn a bank into files of a course folder. Each exercise is read back and tried first."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from random import Random

from exercises import archives, images, markdown
from exercises.banks.bank import BadBank, Question, Skip
from exercises.banks.recognising import file_finder, read_bank
from exercises.banks.texts import Texts
from exercises.building import self_test
from exercises.exercise import Exercise, read_exercise
from exercises.folder import MAX_TEXT_BYTES
from exercises.names import first_free, folded
from exercises.placeholders import substituted
from exercises.problems import Unsound
from exercises.variants import NoVariant, dealt
from exercises.writing import write_exercise
from grading.text import printable, shortened

MOST_POINTS = 1000
UNTITLED = "Imported questions"


@dataclass(frozen=True)
class Imported:
    id: str
    kind: str
    title: str
    where: str
    notes: list[str]  # What had to change, or should be checked.


@dataclass(frozen=True)
class Skipped:
    where: str
    reason: str


@dataclass
class Conversion:
    """Every question of the source is in `imported` or in `skipped`."""

    title: str
    files: dict[str, bytes] = field(default_factory=dict)  # Exercises and images. There is no course.md.
    imported: list[Imported] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # On the file as a whole.


def convert_bank(
    data: bytes, taken: Collection[str] = (), progress: Callable[[int, int], None] | None = None
) -> Conversion:
    """No exercise gets an id in `taken`. `progress` is told (done, total). Raises `BadBank`."""
    bank, beside = read_bank(data)
    conversion = Conversion(on_one_line(bank.title, 200) or UNTITLED, notes=list(map(printable, bank.notes)))
    find_file, total, used = file_finder(beside), len(bank.entries), set(taken)
    size, titles = 0, Counter[str]()
    for number, entry in enumerate(bank.entries, 1):
        texts, where = Texts(find_file), on_one_line(entry.where, 200)
        try:
            question = entry.read(texts)
            title = on_one_line(question.name, 200) or title_from(question.prompt)
            # The number keeps the questions in the source's order.
            id = free_id(f"{number:0{len(str(total))}}", title, used)
            titles[title] += 1
            if titles[title] > 1 and not question.name:
                title += f" ({titles[title]})"
            text = written(question, title, texts)
            kind = tried(id, text, texts).question.kind
        except Skip as reason:
            conversion.skipped.append(Skipped(where, on_one_line(str(reason), 400)))
        except RecursionError:
            conversion.skipped.append(Skipped(where, "It is nested too deeply to be read."))
        else:
            used.add(id)
            # Many questions can share one long passage, so a small file can stand for a huge course.
            if (size := size + len(text)) > archives.MOST_BYTES:
                raise BadBank(
                    f"The questions come to over {archives.MOST_BYTES // 10**6} MB. Export them in parts."
                )
            conversion.files[f"exercises/{id}.md"] = text.encode()
            conversion.files |= {path: image for path, image in texts.images.items() if path in text}
            conversion.imported.append(Imported(id, kind, title, where, list(map(printable, texts.notes))))
        if progress:
            progress(number, total)
    return conversion


def on_one_line(text: str, limit: int) -> str:
    return shortened(" ".join(printable(text).split()), limit)


def title_from(prompt: str) -> str:
    words = markdown.visible(substituted(prompt[:400], lambda found: "…" if found["space"] else found[0]))
    return on_one_line(words if len(words) <= 60 else words[:59].rsplit(" ", 1)[0] + "…", 60) or "Question"


def free_id(number: str, title: str, used: set[str]) -> str:
    stem = "-".join([number, *re.findall("[a-z0-9]+", folded(title))[:6]])[:50].rstrip("-")
    return first_free(stem, used)


def written(question: Question, title: str, texts: Texts) -> str:
    if not question.prompt:
        if not question.name:
            raise Skip("It has no text.")
        texts.note("It has no text, so its name is its prompt.")
    points = question.points
    if not 0 < points <= MOST_POINTS:
        texts.note(f"It was worth {points:g} points, which Fitmark does not allow. Here it is worth 1.")
        points = 1
    concepts = list(dict.fromkeys(filter(None, (on_one_line(name, 100) for name in question.concepts))))
    heading = {
        "kind": None,
        "title": title,
        "concepts": concepts or None,
        "points": None if points == 1 else points,
    }
    settings = heading | question.settings | {"variants": question.settings.get("variants", 1)}
    return write_exercise(settings, question.prompt or texts.plain(title), question.hints, question.solution)


def tried(id: str, text: str, texts: Texts) -> Exercise:
    """What `fitmark check` would find wrong is a reason to skip the question."""
    if len(text.encode()) > MAX_TEXT_BYTES:
        raise Skip(f"It comes to more than {MAX_TEXT_BYTES:,} bytes.")
    if (
        sum(len(image) * text.count(path) for path, image in texts.images.items())
        > images.MOST_BYTES_TOGETHER
    ):
        raise Skip(f"Its images come to more than {images.MOST_BYTES_TOGETHER // 10**6} MB.")
    try:
        exercise = read_exercise(id, text, "", {})
        for given in exercise.question.given():
            variant = dealt(exercise, given, Random(id))
            if variant is None:
                raise Skip("Two of its options come out the same.")
            self_test(exercise, variant)
    except (Unsound, NoVariant, ValueError) as fault:
        problem = fault.problem.text if isinstance(fault, Unsound) else fault
        raise Skip(f"It does not make a sound exercise. {problem}") from fault
    return exercise
