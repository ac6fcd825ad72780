"""A downloaded notebook, in a real kernel, against a running site."""

import json
import re
import subprocess
from xml.etree import ElementTree

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from tests.hosts import FITMARK, PATIENCE_SECONDS, eventually
from tests.system.answers import RIGHT, THROUGH_ZERO
from tests.visitor import COURSE, Visitor


@pytest.fixture(scope="module")
def site(installed_site):
    return installed_site


@pytest.fixture(scope="module")
def student(site):
    return Visitor(site.url).register("Student One", "student@example.org")


@pytest.fixture(scope="module")
def token(student):
    return re.search(r"fitmark_\w+", student.request("/tokens/", {"name": "Notebook", "days": "1"}))[0]


@pytest.fixture
def env(site, tmp_path):
    return site.env | {"IPYTHONDIR": str(tmp_path / "ipython"), "JUPYTER_RUNTIME_DIR": str(tmp_path)}


def notebook_for(student, exercise):
    def ready():
        text = student.request(f"{COURSE}/exercises/{exercise}/notebook")
        return text.startswith("{") and text

    return nbformat.reads(eventually(ready, "the notebook"), 4)


def shown(cell, kind):
    return [output.data[kind] for output in cell.outputs if kind in output.get("data", {})]


def test_a_wrong_answer_gets_its_plot_and_then_a_right_one_its_mark(site, student, token, env, tmp_path):
    notebook = notebook_for(student, "fit-line")
    next(cell for cell in notebook.cells if "w = 0.0" in cell.source).source = THROUGH_ZERO
    first_try = notebook.cells[-1]
    notebook.cells += [
        new_code_cell(f"%%time\n{RIGHT}"),
        new_code_cell("%who"),
        new_code_cell(first_try.source),
    ]
    NotebookClient(notebook, timeout=PATIENCE_SECONDS, startup_timeout=PATIENCE_SECONDS).execute(
        env=env | {"FITMARK_TOKEN": token}, cwd=tmp_path
    )
    assert shown(first_try, "text/plain")[0].startswith("Incorrect: 0%\n\nYour line is forced through zero")
    assert "Yours: fit" in "".join(ElementTree.fromstring(*shown(first_try, "image/svg+xml")).itertext())
    assert shown(notebook.cells[-1], "text/plain")[0].startswith("Correct: 100%")

    saved = tmp_path / "fit-line.ipynb"
    nbformat.write(notebook, saved)
    assert token not in saved.read_text()
    for command in (["grade"], ["submit", "--site", site.url, "--token", token]):
        done = subprocess.run([*FITMARK, *command, "fit-line", saved, "--json"], env=env, capture_output=True)
        assert json.loads(done.stdout)["status"] == "correct"


def test_it_asks_once_for_the_token_and_each_time_before_it_uses_an_attempt(student, token, env, tmp_path):
    notebook = notebook_for(student, "bike-hires")
    manager, kernel = start_new_kernel(startup_timeout=PATIENCE_SECONDS, env=env, cwd=tmp_path)

    def run(source, *replies):
        """What it showed, and for each question that it asked whether the reply was hidden."""
        messages, questions = [], []

        def reply(message):
            questions.append(message["content"]["password"])
            kernel.input(replies[len(questions) - 1])

        hooks = {"output_hook": lambda message: messages.append(message["content"]), "stdin_hook": reply}
        kernel.execute_interactive(source, allow_stdin=bool(replies), timeout=PATIENCE_SECONDS, **hooks)
        assert token not in repr(messages)
        return repr([content for content in messages if "code" not in content]), questions

    try:
        submit = notebook.cells[-1].source
        assert "Run the cell with your answer first" in run(submit)[0]
        run("def predict_hires(train, new):\n    return [train['hires'].mean()] * len(new)")
        assert "run it by hand" in run(submit)[0]
        assert "wrong, expired or revoked" in run(submit, "fitmark_00")[0]
        declined, questions = run(submit, token, "")
        assert questions == [True, False]
        left = int(re.search(r"Attempts left: (\d+) of \1.*Nothing was sent", declined)[1])
        verdict, questions = run(submit, "yes")
        assert questions == [False]
        assert "the mean of the training days" in verdict
        assert f"Attempts left: {left - 1}." in verdict
        run("%env\n%whos\n%history")
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
