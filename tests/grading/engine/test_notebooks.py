import ast
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grading.notebooks import DamagedNotebook, notebook_as_source
from grading.student.magics import as_python
from grading.verdict import Status
from tests.grading.engine.authoring import KEY, MEAN

SEEDED = settings(derandomize=True, deadline=None, max_examples=150)
RIGHT = "def mean(x):\n    return x.mean()"
LOOKS_MAGIC = st.lists(
    st.sampled_from(
        ["%time x", "!pip", "%%bash", "x?", "```", ">>> ", "#", "(", "]", " ", "\n", "\u00a0", ":"]
    ),
    max_size=6,
).map("".join)
STATEMENTS = st.one_of(
    st.sampled_from(
        [
            *("a = (7\n%b)", "a = [b\n!= c]", "a = b \\\n%c", "a %= b", "a = b %time", "pip = list", ""),
            *("if a:\n\tb = {1\n%s}", "a = 'it\\'s'  # (", "a = 'b\\\n%c'", "a = f'{b!r}'", "  "),
        ]
    ),
    LOOKS_MAGIC.map(lambda text: f'a = """{text}"""'),
    LOOKS_MAGIC.map(lambda text: f"a = {text!r}  # {text!r}"),
)
PROGRAMS = st.lists(STATEMENTS, max_size=5)
MAGICS = st.sampled_from(
    ["%matplotlib inline", "!pip install x", " !echo it's (", "np.mean?", "out = !ls", "%%time"]
)
JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "markdown", RIGHT, "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cells", "cell_type", "source"]), inner)
    ),
    max_leaves=8,
)


def notebook(*cells):
    """A cell is its code, or its type and its text."""
    typed = [("code", cell) if isinstance(cell, str) else cell for cell in cells]
    return json.dumps(
        {"cells": [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in typed]}
    )


@pytest.fixture
def upload(grader):
    def upload(*cells):
        source, notes = notebook_as_source(notebook(*cells), ["mean"])
        return grader.grade(MEAN, source, KEY, notes)

    return upload


@SEEDED
@given(PROGRAMS)
def test_valid_python_is_left_unchanged(statements):
    source = "\n".join(statements)
    ast.parse(source)
    assert as_python(source) == source


@SEEDED
@given(PROGRAMS, MAGICS, PROGRAMS)
def test_a_magic_is_passed_over_and_every_line_keeps_its_number(before, magic, after):
    assert as_python("\n".join([*before, magic, *after])) == "\n".join([*before, "", *after])


@SEEDED
@given(LOOKS_MAGIC | st.text())
def test_any_text_keeps_its_count_of_lines(text):
    assert as_python(text).count("\n") == text.count("\n")


@SEEDED
@given(st.text() | JSON.map(json.dumps) | st.lists(JSON).map(lambda cells: json.dumps({"cells": cells})))
def test_any_upload_is_read_or_called_damaged(text):
    with suppress(DamagedNotebook):
        assert notebook_as_source(text, ["mean"])[0].strip()


@SEEDED
@given(st.lists(PROGRAMS.map("\n".join)))
def test_a_notebook_holds_the_statements_of_its_code_cells_in_order(cells):
    source, notes = notebook_as_source(notebook(("markdown", "# Title"), *cells, RIGHT), ["mean"])
    assert ast.dump(ast.parse(source)) == ast.dump(ast.parse("\n".join([*cells, RIGHT])))
    assert not notes


@pytest.mark.parametrize(
    "scratch",
    [
        "%matplotlib inline\n!pip install numpy",
        "!pip install numpy \\\n    pandas \\\n    scipy",
        "% reset -f",
        "%%bash\nfor f in *; do echo $f; done",
        "for n in range(2):\n    !echo $n\n%timeit mean(x)",
        "get_ipython().run_line_magic('matplotlib', 'inline')",
        "import seaborn",
        "mean(rents)",
        "this is not Python",
        "print('never closed",
        "display(1); input()",
    ],
)
def test_a_scratch_cell_does_not_hide_a_right_function(upload, scratch):
    assert upload(scratch, RIGHT, scratch).status == Status.CORRECT


def test_a_timed_statement_still_runs(upload):
    assert upload("%time import numpy as np", "%%time\n%time mean = np.mean").status == Status.CORRECT


def test_an_error_names_its_cell(upload):
    verdict = upload(("markdown", "Notes"), "x = 1", "\ndef mean(x)\n    return 1")
    assert verdict.status == Status.INVALID
    assert "(cell 3, line 2)" in verdict.reason


def test_the_last_copy_of_a_duplicated_cell_counts_and_the_student_is_told(upload):
    verdict = upload("def mean(x): pass", RIGHT)
    assert verdict.status == Status.CORRECT
    assert "defined 2 times" in verdict.notes[0]


@pytest.mark.parametrize(
    "cell", [("markdown", RIGHT), ("raw", RIGHT), ("markdown", f"So:\n```python\n{RIGHT}\n```")]
)
def test_an_answer_cell_that_was_turned_into_text_is_graded_and_the_student_is_told(upload, cell):
    verdict = upload("x = 1", cell)
    assert verdict.status == Status.CORRECT
    assert "Cell 2 holds `mean` but is marked as text" in verdict.notes[0]


def test_prose_is_not_read_as_code_when_a_code_cell_has_the_answer():
    text = notebook(("markdown", "b = the offset"), "w, b = 1, 2")
    assert notebook_as_source(text, ["w", "b"]) == ("# %% cell 2\nw, b = 1, 2\n", [])


def test_a_notebook_without_metadata_is_read():
    assert RIGHT in notebook_as_source(json.dumps({"cells": [{"source": RIGHT}]}), ["mean"])[0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (notebook(RIGHT)[:-9], "damaged"),
        ("[" * 10**5, "damaged"),
        ('{"cells": [7]}', "damaged"),
        (notebook(("markdown", "Only words")), "no code"),
    ],
    ids=["cut short", "deep", "not cells", "no code"],
)
def test_a_damaged_notebook_gets_advice(text, words):
    with pytest.raises(DamagedNotebook, match=words):
        notebook_as_source(text, ["mean"])
