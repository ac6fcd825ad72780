"""The examples of docs/authoring.md are taken from the page itself, and typed into the library."""

from pathlib import Path

from courseapp.authoring.items import item_of
from exercises.markdown import PARSER
from tests.courseapp.people import COURSE, words

PAGE = Path(__file__).parents[3] / "docs" / "authoring.md"
FENCES = [token for token in PARSER.parse(PAGE.read_text("utf-8")) if token.type == "fence"]
EXAMPLES = {fence.info.split()[1]: fence.content for fence in FENCES if " " in fence.info}


def test_the_guides_examples_are_published_and_answered(desk, student):
    for key, text in EXAMPLES.items():
        item = item_of(key)
        if key.endswith(".md"):
            desk.post("new/" if item.section == "exercises" else "new/lesson", start="text", title=item.name)
        desk.save(str(item), **{key[-2:]: text})
    assert "Every check passed" in words(desk.press(desk.get("drafts/"), "Publish all 4"))
    assert "Which loss punishes" in words(student.get(f"{COURSE}/lessons/losses/"))
    assert "Add b as well" in words(student.submit("one-rent", "450"))
    assert "Correct" in words(student.submit("one-rent", "650"))
    preview = desk.preview("exercises/centre")
    assert "Correct" in words(desk.answer(preview, "def centre(x):\n    return x - sum(x) / len(x)"))
