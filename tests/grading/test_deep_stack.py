import sys

import pytest

from grading.deep_stack import with_deep_stack


def depth_reached(depth=0):
    try:
        return depth_reached(depth + 1)
    except RecursionError:
        return depth


def test_a_function_keeps_its_arguments_its_closure_and_its_errors():
    offset = 3

    @with_deep_stack
    def shifted(number, *, by=2):
        return offset + number / by

    assert shifted(4) == 5
    with pytest.raises(ZeroDivisionError):
        shifted(4, by=0)


def test_calls_can_go_as_deep_as_before():
    plain, roomy = (lambda: depth_reached()), with_deep_stack(lambda: depth_reached())
    assert roomy() == plain() > sys.getrecursionlimit() / 2
