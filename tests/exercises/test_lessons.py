import pytest

from exercises.building import build_lesson
from exercises.folder import Folder
from exercises.lesson_html import blocks_of
from tests.exercises.folders import lesson, write_course

GLOSSARY = "# Terms\n\n## Mean rent\n\nThe *total*, over\nthe `count`.\n\n### loss ###\n\nA model's score.\n"
BODY = """\
## The average flat

The [mean rent](glossary:) is ₦{{ rents.mean:,.0f }}, or `{{ rents.mean }}`. See [losses](glossary:loss).

```working rents the average rent
import pandas as pd

mean = pd.read_csv("lagos.csv")["rent"].mean()
unquoted = 1
print(mean)
```

{{ exercise Rent }}

```figure
{model: line, data: lagos, x: area, y: rent, w: 4000, b: 0, caption: A line.}
```

## The average flat
"""


def shown(root, grader, text, glossary=GLOSSARY):
    folder = Folder(write_course(root, {"lessons/1-flats.md": text, "glossary.md": glossary}))
    built = build_lesson(folder, folder.lesson("flats"), folder.course(), grader)
    return built, blocks_of(built, folder.course().glossary, "/terms")


@pytest.fixture(scope="module")
def clean(tmp_path_factory, grader):
    return shown(tmp_path_factory.mktemp("course"), grader, lesson(BODY))


def test_a_lesson_is_its_blocks_in_order_each_with_a_name_of_its_own(clean):
    built, blocks = clean
    assert [(block.kind, block.name) for block in blocks if block.kind != "prose"] == [
        ("heading", "the-average-flat"),
        ("working", "rents"),
        ("exercise", "rent"),
        ("figure", "0"),
        ("heading", "the-average-flat-2"),
    ]
    assert (built.exercise_ids, len(built.figures), built.minutes) == (["rent"], 1, 1)


def test_a_quoted_figure_is_computed_and_links_to_its_working(clean):
    built, blocks = clean
    assert (built.workings["rents"].values, built.workings["rents"].output) == (
        {"mean": 277500},
        "277500.0\n",
    )
    assert blocks[1].text == "The mean rent is ₦277,500, or 277500. See losses."
    assert blocks[1].html.count('href="#working-rents"') == 1


def test_a_term_links_to_the_glossary_and_carries_its_meaning(clean):
    html = clean[1][1].html
    assert '<a href="/terms#mean-rent" class="term" title="The total, over the count.">' in html
    assert '<a href="/terms#loss" class="term" title="A model’s score.">losses</a>' in html


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", " \r").encode("utf-16"),
        lambda text: text.replace(" ", "\xa0").encode(),
    ],
    ids=["windows", "utf-16 with trailing spaces", "no-break spaces"],
)
def test_a_lesson_reads_the_same_however_it_was_saved(tmp_path, grader, clean, saved):
    blocks = shown(tmp_path, grader, saved(lesson(BODY)), saved(GLOSSARY))[1]
    assert blocks == clean[1]


def test_a_paragraph_keeps_its_anchor_when_another_is_added(tmp_path, grader):
    before, after = (shown(tmp_path, grader, lesson(body))[1] for body in ("Two.", "One.\n\nTwo."))
    assert before[0].name == after[1].name != after[0].name


def test_lessons_go_by_their_numbers_which_are_no_part_of_their_names(tmp_path):
    files = {f"lessons/{name}": lesson("") for name in ("10-c.md", "2-B.MD", "notes.md", "1 a.md", ".1-a.md")}
    assert list(Folder(write_course(tmp_path, files)).lesson_files) == ["a", "b", "c", "notes"]


def test_a_lesson_may_work_an_example_in_the_open(tmp_path, grader):
    blocks = shown(tmp_path, grader, lesson("What is 2 + 3?\n\n**Solution:** 5"))[1]
    assert blocks[1].text == "Solution: 5"
