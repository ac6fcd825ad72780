import re
from pathlib import Path

import pytest

from grading.engine.proof import prove
from grading.engine.reference import Reference
from tests.grading.engine.authoring import built_in

PAGE = Path(__file__).parents[3] / "docs/exercises.md"
EXAMPLES = re.findall(r"^```python\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
SECRET_ROWS = {"lagos.secret": {"area": [48, 62, 81], "rent": [221_000, 262_000, 355_000]}}


def test_the_page_has_examples():
    assert len(EXAMPLES) >= 5


@pytest.mark.parametrize("source", EXAMPLES, ids=range(len(EXAMPLES)))
def test_each_documented_example_is_a_sound_exercise(grader, source):
    prove(grader.authors, Reference(source=source, datasets=built_in("fit-line").datasets | SECRET_ROWS))
