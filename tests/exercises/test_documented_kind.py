"""The new kind of docs/architecture.md is taken from the page itself."""

from pathlib import Path

import pytest
import yaml

from exercises.kinds.base import Variant
from exercises.markdown import PARSER

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"
FENCES = {token.info: token.content for token in PARSER.parse(PAGE.read_text("utf-8")) if token.info}


@pytest.fixture
def question():
    exec(FENCES["python"], module := {"__name__": "words"})
    return module["Words"](words=yaml.safe_load(FENCES["markdown"].split("---")[1])["words"])


def test_it_passes_its_own_trials(question):
    responses, statuses = zip(*question.trials(Variant()), strict=True)
    assert tuple(question.mark(Variant(), response).status for response in responses) == statuses


def test_it_gives_a_share_for_some_of_the_words(question):
    assert question.mark(Variant(), ["Test, training, other"]).score == 0.5
