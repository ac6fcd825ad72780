"""A file that a program writes again keeps what its author noted in it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exercises.comments import with_comments_of
from exercises.front_matter import split_front_matter
from exercises.writing import with_front_matter

HEAD = """\
# From last year's exam.
kind: choice   # Was a number.
title: "Issue #1"

# Checked against the textbook.
right:
  # The usual answer.
  - {text: A}
wrong:
  - text: B  # Half the class picks it.
    why: |  # Keep it short.
      One.
      # Two.
  # Too easy?
  - text: C
concepts: [one, two]
# points: 2
"""


def values_of(text):
    return split_front_matter(text, "")[0].values


def rewritten(head, **changes):
    original = f"---\n{head}---\n\nWhy?\n"
    values = {name: value for name, value in (values_of(original) | changes).items() if value is not None}
    text = with_comments_of(original, with_front_matter(values, "Why not?"))
    assert values_of(text) == values
    assert text.endswith("\n---\n\nWhy not?\n")
    return text.removeprefix("---\n").removesuffix("---\n\nWhy not?\n")


def test_only_the_setting_that_changed_is_written_again():
    assert rewritten(HEAD) == HEAD
    assert rewritten(HEAD, title="Another") == HEAD.replace('"Issue #1"', "Another")


def test_a_comment_follows_its_option_into_the_other_list():
    text = rewritten(HEAD, right=[{"text": "C"}], wrong=[{"text": "A"}, {"text": "B", "why": "No."}])
    assert "# Checked against the textbook.\nright:\n  # Too easy?\n  - text: C\n" in text
    assert "wrong:  # Keep it short.\n" in text  # What it stood beside has gone.
    assert "  # The usual answer.\n  - text: A\n  - text: B  # Half the class picks it.\n" in text
    assert "# Two." not in text


@pytest.mark.parametrize(
    "head",
    [
        "title: &name A  # Note\nunit: *name\n",
        "{title: A,  # Note\n unit: m}\n",
        "  # Note\n  title: A\n  unit: m\n",
        "# Note\n",
    ],
)
def test_a_comment_is_kept_however_the_settings_are_laid_out(head):
    assert rewritten(head, title="B").count("# Note") == 1


TEXTS = st.lists(st.sampled_from([*"aB #:\n'|", "\n# ", "\u2028"]), max_size=5).map("".join)
VALUES = st.none() | TEXTS | st.lists(st.fixed_dictionaries({"text": TEXTS}), max_size=2)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.dictionaries(st.sampled_from(["title", "right", "wrong", "concepts", "unit"]), VALUES))
def test_no_change_loses_a_comment(changes):
    text = rewritten(HEAD, **changes)
    for note in ("last year", "a number", "textbook", "usual", "Half", "short", "easy", "points"):
        assert text.count(note) == 1


@pytest.mark.parametrize("line", ["title:\tRent", "title: Rent\t", "concepts:\n-\t\tone  # Only."])
def test_a_tab_that_the_reader_accepts_is_kept(line):
    assert rewritten(f"{line}\npoints: 1  # Few.\n", points="2").startswith(f"{line}\npoints: ")
