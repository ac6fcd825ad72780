"""Find and read the files of a course folder. Nothing here runs an author's code."""

import csv
import hashlib
import io
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from pydantic import Field

from exercises import datasets, exemplars, images, markdown
from exercises.csv_rows import MAX_BYTES
from exercises.exercise import Exercise, read_exercise
from exercises.files import BadFile, NotText, text_of
from exercises.front_matter import Model, Settings, split_front_matter
from exercises.glossary import read_glossary
from exercises.kinds.code import Code
from exercises.lesson import Lesson, read_lesson
from exercises.problems import Unsound
from grading.engine.reference import Cells, Exemplar, Reference
from grading.text import printable
from grading.values.types import Array, Table

BUILT_IN = Path(__file__).parent / "courses" / "ml-foundations"
MAX_TEXT_BYTES = 500_000
NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,59}")
SECRET = ".secret"
MISNAMED = (".markdown", ".md.txt")


class Course(Settings):
    format: int = Field(1, ge=1, le=1)
    title: str = Field(min_length=1, max_length=200)
    guests: bool = False
    introduction: str = ""
    glossary: dict[str, str] = {}


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.data_files = self.files("data", ".csv")
        self.exercise_files = self.files("exercises", ".md")
        self.python_files = self.files("exercises", ".py")
        self.image_files = {
            f"images/{name}{suffix}": path
            for suffix in images.SUFFIXES
            for name, path in self.files("images", suffix).items()
        }
        # A number in front of a lesson's name sets its place, and is no part of its address.
        lessons = self.files("lessons", ".md")
        ordered = sorted(lessons, key=lambda name: (int(re.split(r"\D", name)[0] or 10**9), name))
        self.lesson_files = {re.sub(r"^\d+[-_ .]+", "", name): lessons[name] for name in ordered}
        if len(self.lesson_files) < len(lessons):
            raise Unsound("lessons", None, "Two lessons have the same name after their numbers.")
        self.tables: dict[str, Table] = {}
        self.open_data = OpenData(self)

    @classmethod
    def around(cls, exercise_file: Path) -> "Folder":
        """For one exercise, which need not be in a course."""
        home = exercise_file.resolve().parent
        folder = cls(home.parent if home.name.lower() == "exercises" else home)
        if folder.root == home:
            folder.exercise_files, folder.python_files = folder.files("", ".md"), folder.files("", ".py")
        return folder

    def files(self, subfolder: str, suffix: str) -> dict[str, Path]:
        """By name, in lower case."""
        homes = (
            [path for path in self.root.iterdir() if path.name.lower() == subfolder]
            if subfolder
            else [self.root]
        )
        found: dict[str, Path] = {}
        for path in sorted(path for home in homes if home.is_dir() for path in home.iterdir()):
            if path.suffix.lower() == suffix and not path.name.startswith((".", "~")):
                name = unicodedata.normalize("NFC", path.stem.lower())  # A Mac saves é as e and an accent.
                if name in found:
                    raise Unsound(self.name_of(path), None, "Another file has this name, in other letters.")
                found[name] = path
        return found

    def misnamed_files(self) -> list[Path]:
        """Markdown under another ending, such as Notepad's rent.md.txt."""
        found = (self.files(home, end) for home in ("lessons", "exercises") for end in (".markdown", ".txt"))
        return [path for files in found for path in files.values() if path.name.lower().endswith(MISNAMED)]

    def paths(self) -> dict[str, Path]:
        """Every file of the course, by its path in the folder."""
        groups = (
            self.files("", ".md"),
            self.lesson_files,
            self.exercise_files,
            self.python_files,
            self.data_files,
            self.image_files,
        )
        return {self.name_of(path): path for group in groups for path in group.values()}

    def contents(self) -> dict[str, bytes]:
        return {name: self.bytes_in(path, MAX_BYTES) for name, path in self.paths().items()}

    def digest(self) -> str:
        """Changes whenever a file of the course does."""
        digest = hashlib.sha256()
        for name, content in self.contents().items():
            digest.update(f"{name!r} {len(content)}".encode() + content)
        return digest.hexdigest()

    def name_of(self, path: Path) -> str:
        return printable(str(path.relative_to(self.root)))

    def bytes_in(self, path: Path, limit: int) -> bytes:
        # A link could bring one of the server's own files into a lesson.
        if not path.is_file() or not path.resolve().is_relative_to(self.root):
            raise Unsound(self.name_of(path), None, "This is not a file inside the course folder.")
        if path.stat().st_size > limit:
            raise Unsound(self.name_of(path), None, f"The file is larger than {limit:,} bytes.")
        try:
            return path.read_bytes()
        except OSError as error:
            raise Unsound(self.name_of(path), None, f"The file cannot be read: {error.strerror}.") from error

    def text_in(self, path: Path) -> str:
        try:
            return text_of(self.bytes_in(path, MAX_TEXT_BYTES))
        except NotText as problem:
            raise Unsound(self.name_of(path), None, str(problem)) from problem

    def markdown_in(self, path: Path) -> str:
        # Pasted text brings no-break spaces, which neither YAML nor Markdown takes for spaces.
        return printable(self.text_in(path)).replace("\xa0", " ")

    def table(self, name: str) -> Table:
        if name not in self.tables:
            path = self.data_files[name]
            try:
                self.tables[name] = datasets.read_dataset(self.bytes_in(path, MAX_BYTES))
            except BadFile as problem:
                raise Unsound(self.name_of(path), problem.line, problem.text) from problem
        return self.tables[name]

    def image(self, name: str) -> bytes | None:
        return self.bytes_in(self.image_files[name], images.MOST_BYTES) if name in self.image_files else None

    def with_images(self, content: Model, *paths: Path) -> Model:
        """`paths` are the files that the content was read from."""
        if "![" not in content.model_dump_json():
            return content
        try:
            return content.model_validate(images.Carrier(self.image).into(content.model_dump()))
        except images.BadImage as problem:
            lines = ((path, self.line_with(path, problem.quoted)) for path in paths)
            path, line = next((found for found in lines if found[1]), (paths[0], None))
            raise Unsound(self.name_of(path), line, str(problem)) from problem

    def line_with(self, path: Path, words: str) -> int | None:
        lines = enumerate(self.markdown_in(path).split("\n"), 1)
        return next((number for number, line in lines if words and words in line), None)

    def course(self) -> Course:
        top = self.files("", ".md")
        if "course" not in top:
            raise Unsound("course.md", None, "A course folder needs this file, with the course's `title`.")
        settings, body = split_front_matter(self.markdown_in(top["course"]), top["course"].name)
        markdown.check(body, top["course"].name)
        path = top.get("glossary")
        glossary = read_glossary(self.markdown_in(path), path.name) if path else {}
        texts = {"introduction": body.strip(), "glossary": glossary}
        course = settings.as_model(Course, settings.values | texts)
        return self.with_images(course, top["course"], path or top["course"])

    def checked_name(self, name: str, path: Path) -> str:
        if not NAME.fullmatch(name):
            raise Unsound(
                self.name_of(path), None, "Name the file with up to 60 letters, digits and hyphens."
            )
        return self.name_of(path)

    def exercise(self, id: str) -> Exercise:
        path = self.exercise_files[id]
        exercise = read_exercise(id, self.markdown_in(path), self.checked_name(id, path), self.open_data)
        exercise = self.with_images(exercise, path)
        if id not in self.python_files:
            return exercise
        source, question = self.text_in(self.python_files[id]), exercise.question
        quoted = {name.lower() for name in re.findall(r"""["']([^"'\n]+)["'](?=\s*[),])""", source)}
        used = [name for name in self.data_files if name.removesuffix(SECRET) in quoted]
        tables = {name: {h: cells_of(v) for h, v in self.table(name).columns.items()} for name in used}
        limits = question if isinstance(question, Code) else Code()
        reference = Reference(
            source=source,
            datasets=tables,
            cpu_seconds=limits.seconds,
            memory_megabytes=limits.megabytes,
            exemplars=self.exemplars_of(id) if isinstance(question, Code) else [],
        )
        return exercise.model_copy(update={"reference": reference})

    @cached_property
    def exemplar_names(self) -> dict[str, list[str]]:
        """By the id of their exercise."""
        names = defaultdict(list)
        for name in self.python_files:
            if "." in name:
                names[name.partition(".")[0]].append(name)
        return dict(names)

    def exemplar(self, name: str) -> Exemplar:
        path = self.python_files[name]
        return exemplars.read_exemplar(name, self.text_in(path), self.name_of(path))

    def exemplars_of(self, id: str) -> list[Exemplar]:
        names = self.exemplar_names.get(id, [])
        if len(names) > exemplars.MOST:
            too_many = f"An exercise can have {exemplars.MOST} of these files at most."
            raise Unsound(self.name_of(self.python_files[names[-1]]), None, too_many)
        return list(map(self.exemplar, names))

    def lesson(self, slug: str) -> Lesson:
        path = self.lesson_files[slug]
        lesson = read_lesson(slug, self.markdown_in(path), self.checked_name(slug, path), self.open_data)
        code = "\n".join(working.code for working in lesson.workings.values())
        named = set(re.findall(r"""["']([^"'\n/]+\.csv)["']""", code, re.IGNORECASE))
        files = {
            name: as_csv(self.table(name[:-4].lower()))
            for name in sorted(named)
            if name[:-4].lower() in self.open_data
        }
        return self.with_images(lesson, path).model_copy(update={"files": files})


class OpenData(Mapping[str, Table]):
    """The datasets that a lesson or a figure may show, each read when it is first needed."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.names = [name for name in folder.data_files if not name.endswith(SECRET)]

    def __getitem__(self, name: str) -> Table:
        if name not in self.names:
            raise KeyError(name)
        return self.folder.table(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


def cells_of(values: Array) -> Cells:
    return [None if isinstance(cell, float) and math.isnan(cell) else cell for cell in values.tolist()]


def as_csv(table: Table) -> str:
    """Plain CSV, however the author's file was saved."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([table.columns, *zip(*map(cells_of, table.columns.values()), strict=True)])
    return text.getvalue()
