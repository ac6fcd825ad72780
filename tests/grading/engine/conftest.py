import pytest

from grading.verdict import Status
from tests.grading.engine.authoring import KEY, code


@pytest.fixture
def grade(grader):
    """With `key=None` this is Run. A fault fails the test, and says why."""

    def grade(reference, source, key=KEY):
        verdict = grader.grade(reference, code(source), key)
        assert verdict.status != Status.FAULT, verdict.fault
        return verdict

    return grade
