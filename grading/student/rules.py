"""Hold code to an exercise's "write it yourself" rules.

Reading the source finds honest uses before they cost an attempt. Guards at run time stop the indirect ones.
Neither is a security boundary: the forbidden code is in the same process.
"""

import ast
import builtins
import importlib
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np

from grading.student.statements import FILENAME, globals_read


class Forbidden(BaseException):
    """Not an Exception, so that a broad `except` does not hide the reason from the student."""


def rule_against(dotted: str, forbidden: list[str]) -> str | None:
    return next((rule for rule in forbidden if f"{dotted}.".startswith(f"{rule}.")), None)


def first_use(
    nodes: list[ast.stmt], needed: list[ast.stmt], wanted: list[str], forbidden: list[str]
) -> tuple[str, int] | None:
    """A rule broken by code that the wanted names depend on. Checking one's own answer breaks none."""
    imported = dict(pair for node in nodes for pair in imports_in(node))
    for node in nodes:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            imported.pop(node.name, None)  # The student's own version of it.
    for statement in needed:
        reachable = globals_read(statement) & imported.keys()
        uses = [
            (".".join([imported[first], *rest]), line)
            for (first, *rest), line in dotted_names(statement)
            if first in reachable
        ]
        uses += [
            (full, statement.lineno)
            for name, full in imports_in(statement)
            if name in imported.keys() & wanted
        ]
        for dotted, line in uses:
            if rule := rule_against(dotted, forbidden):
                return rule, line
    return None


def dotted_names(statement: ast.stmt) -> Iterator[tuple[list[str], int]]:
    """Such as ["np", "linalg", "lstsq"], each with its line."""
    for node in ast.walk(statement):
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if isinstance(node, ast.Name):
            yield [node.id, *attributes], node.lineno


def imports_in(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield alias.asname or alias.name, f"{node.module}.{alias.name}"


def guard(forbidden: list[str]) -> None:
    def rule_against_import(name: str, *arguments: Any, **options: Any) -> str | None:
        # An array's methods are written in C, and import NumPy's private modules in their caller's name.
        return None if "._" in name else rule_against(name, forbidden)

    watch(builtins, "__import__", rule_against_import)
    watch(importlib, "import_module", rule_against_import)
    for rule in forbidden:
        owner, _, name = rule.rpartition(".")
        if owner.partition(".")[0] in sys.modules:
            watch(pkgutil.resolve_name(owner), name, always(rule))


def always(rule: str) -> Callable[..., str]:
    return lambda *arguments, **options: rule


def watch(holder: Any, name: str, rule_broken: Callable[..., str | None]) -> None:
    function = getattr(holder, name, None)
    # Libraries use classes and ufuncs in more ways than by calling them, so a stand-in would not do.
    if not callable(function) or isinstance(function, type | np.ufunc):
        return

    @wraps(function)
    def watched(*arguments: Any, **options: Any) -> Any:
        # A library that uses the function for its own ends has broken no rule.
        by_student = sys._getframe(1).f_code.co_filename in (FILENAME, "<string>")
        if by_student and (rule := rule_broken(*arguments, **options)):
            raise Forbidden(rule)
        return function(*arguments, **options)

    with suppress(TypeError):  # A type that is written in C cannot be changed.
        setattr(holder, name, watched)
