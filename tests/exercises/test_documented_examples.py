"""The examples of docs/course-folders.md are taken from the page itself."""

from pathlib import Path

import pytest

from exercises.folder import Folder
from exercises.kinds import KINDS
from exercises.markdown import PARSER
from tests.exercises.folders import PRODUCT, exercise, number, problems_in, write_course

PAGE = Path(__file__).parents[2] / "docs" / "course-folders.md"
FENCES = [token for token in PARSER.parse(PAGE.read_text("utf-8")) if token.type == "fence"]
SETTINGS = [fence.content for fence in FENCES if fence.info == "yaml"]
COURSE, LESSON, CODE = (fence.content for fence in FENCES if fence.info == "markdown")
PREDICT = (
    PRODUCT.replace("product(w, x)", "predict(x, w, b)")
    .replace("w * x", "w * x + b")
    .replace("4, 10", "80, 3, 40")
    .replace('"another",', '"another", 70,')
)


@pytest.fixture
def root(tmp_path):
    files = {f"exercises/example-{n}.md": exercise(settings) for n, settings in enumerate(SETTINGS)}
    files |= {"course.md": COURSE, "lessons/1-scoring.md": LESSON, "exercises/mean-error.md": number("Why?")}
    return write_course(tmp_path, files | {"exercises/predict.md": CODE, "exercises/predict.py": PREDICT})


def test_the_examples_make_a_sound_course(root, grader):
    assert problems_in(root, grader) == []


def test_every_kind_has_an_example(root):
    folder = Folder(root)
    ids = folder.exercise_files.keys() - {"mean-error"}
    assert {folder.exercise(id).question.kind for id in ids} == set(KINDS)


def test_the_python_file_for_blanks_gives_their_keys(tmp_path, grader):
    [settings] = [text for text in SETTINGS if "kind: parts" in text]
    [python] = [fence.content for fence in FENCES if fence.info == "python"]
    settings = settings.replace(", answer: 280", "").replace(", answer: 10", "")
    files = {"course.md": COURSE, "exercises/steps.md": exercise(settings), "exercises/steps.py": python}
    assert problems_in(write_course(tmp_path, files), grader) == []
