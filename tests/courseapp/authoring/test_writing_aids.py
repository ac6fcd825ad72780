"""The editor spares an author the file's syntax, and keeps what they wrote in it."""

import pytest

from tests.courseapp.authoring.desk import published
from tests.courseapp.people import SCRIPT, soup, words

NOTED = "---\nkind: number\ntitle: One\n# From the textbook.\nanswer: 7  # Not 8.\n---\n\nWhy?\n"
CARS = b"make,power,weight,doors,price\na,50,900,4,10\nb,,1000,2,12\nc,70,1300,4,19\nd,90,1500,2,22\n"


def test_a_form_and_a_copy_keep_the_comments(desk):
    desk.save("exercises/seven", md=NOTED)
    desk.save("exercises/seven", desk.open("exercises/seven", "form"), answer="9")
    assert desk.text("exercises/seven") == NOTED.replace("7", "9")
    desk.press(desk.get("exercises/seven/"), "Copy")
    assert desk.text("exercises/seven-2") == NOTED.replace("7", "9").replace("One", "One (copy)")


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ({"points": "many"}, "Points"),
        ({"title": ""}, "Title"),
        ({"prompt": "Is $\\frac{a$?"}, "Question"),
        ({"solution": "It is {{ nothing }}."}, "Worked solution"),
        ({"mistakes": "new1", "mistakes-new1-answer": "3"}, "Likely mistakes"),
    ],
)
def test_a_problem_names_its_field(desk, typed, label):
    reply = desk.post("exercises/seven/preview", desk.open("exercises/seven", "form") | typed, SCRIPT)
    assert soup(reply).select_one(".problems .field").text == label


def test_a_lesson_is_written_in_a_form_with_a_figure_and_a_working(desk):
    desk.upload("new/dataset/upload", "cars.csv", CARS)
    assert "numbers, 1 empty" in words(desk.get("data/cars/"))
    desk.post("new/lesson", title="Cars")
    text = ""
    for what in ("figure", "working", "working"):
        text += desk.post("data/cars/snippet", insert=what, prompt=text).json()["markdown"] + "\n\n"
    assert "x: weight\ny: price" in text
    page = desk.publish("lessons/cars", desk.open("lessons/cars", "form"), title="Week 3: cars", prompt=text)
    assert "title: 'Week 3: cars'" in published("lessons/3-cars.md")
    assert "The dataset has 4 rows" in words(desk.get(soup(page).find(string="Open").parent["href"]))


def test_a_dataset_that_cannot_be_drawn_says_why(desk):
    desk.upload("new/dataset/upload", "names.csv", b"name,size\na,1\nb,2\n")
    assert "two columns of numbers" in words(desk.post("data/names/snippet", headers=SCRIPT, insert="figure"))


def test_a_starter_that_kept_the_templates_name_is_caught(desk):
    desk.post("new/", start="fit-a-model", title="Line")
    python = desk.text("exercises/line", "py").replace("def fit(", "def fit_line(")
    problem = soup(desk.preview("exercises/line", py=python, proves="yes")).select_one(".problems")
    assert problem.select_one(".field").text == "Starter code"
    assert "The starter defines fit, but the reference asks students for fit_line" in problem.text


def test_only_a_published_use_stops_a_dataset_from_being_split(desk):
    desk.upload("new/dataset/upload", "cars.csv", CARS)
    desk.post("new/lesson", title="Cars")
    figure = desk.post("data/cars/snippet", insert="figure").json()["markdown"]
    desk.save("lessons/cars", desk.open("lessons/cars", "form"), prompt=figure)
    assert "Make the exercise" in words(desk.get("data/cars/"))
    desk.publish("lessons/cars")
    assert "students may have seen its rows" in words(desk.get("data/cars/"))


def test_a_refusal_leads_to_the_field(desk):
    page = desk.publish("exercises/seven", desk.open("exercises/seven", "form"), answer="abc")
    assert soup(page).select_one(".problems a")["href"].endswith("/exercises/seven/#box-answer")


def test_notes_beside_a_starter_are_never_given_to_a_form_that_would_lose_them(desk):
    starter = "## Starter\n\nKeep it short.\n\n```python\npass\n```\n"
    desk.save("exercises/double", md=f"---\nkind: code\ntitle: One\n---\n\nWhy?\n\n{starter}")
    assert "Keep it short." in soup(desk.get("exercises/double/")).select_one("#file-md").text
