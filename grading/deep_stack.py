"""Keeps deep calls cheap, as those of Django's templates and queries are.

CPython 3.11 and 3.12 hold frames in chunks of 16 KB, and map and unmap one each time that a call crosses the
edge of the last. One huge frame earns a larger chunk, in which all the calls below it fit.
"""

from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])

SLOTS = 2**15  # They take 256 KB, which is rounded up to twice that. Only the pages in use cost memory.


def with_deep_stack(function: Function) -> Function:
    function.__code__ = function.__code__.replace(co_stacksize=function.__code__.co_stacksize + SLOTS)
    return function
