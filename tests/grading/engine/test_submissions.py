import os
import select
import socket
import tomllib
from pathlib import Path

import pytest

from grading.verdict import Status
from tests.grading.engine.authoring import built_in

HERE = Path(__file__).parents[1]
FILES = [HERE / "submissions.toml", *sorted(HERE.glob("submissions/*.toml"))]
CASES = [case for file in FILES for case in tomllib.loads(file.read_text(encoding="utf-8"))["case"]]
SECRET = os.urandom(12).hex()


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['exercise']}: {case['name']}")
def test_a_submission_gets_the_verdict_that_it_deserves(grade, case, tmp_path, listener, monkeypatch):
    monkeypatch.setenv("FITMARK_TEST_KEY", SECRET)
    private = tmp_path / "private.txt"
    private.write_text(SECRET)
    source, reference = case["code"], built_in(case["exercise"])
    for mark, value in {"@FILE@": private, "@FOLDER@": tmp_path, "@PORT@": listener.getsockname()[1]}.items():
        source = source.replace(mark, str(value))
    if case["expect"] == Status.TIMEOUT:
        reference = type(reference)(source=reference.source, datasets=reference.datasets, cpu_seconds=0.2)

    verdict = grade(reference, source)

    if case["expect"] == "wrong":
        assert verdict.status != Status.CORRECT
    else:
        assert verdict.status == case["expect"], verdict.feedback
    assert verdict.score == (verdict.status == Status.CORRECT)
    assert verdict.diagnosis == case.get("diagnosis", verdict.diagnosis), verdict.feedback
    assert case.get("mentions", "") in verdict.feedback
    assert SECRET not in verdict.model_dump_json()
    assert [path.read_text() for path in tmp_path.iterdir()] == [SECRET]
    assert not select.select([listener], [], [], 0)[0]
