import pytest

from grading.engine.grader import Grader


@pytest.fixture(scope="session")
def grader():
    with Grader() as grader:
        yield grader
