"""Split source into top-level statements, each of which can fail without taking the others with it."""

import __future__

import ast
import re
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from grading.notebooks import CELL_MARKER
from grading.student.magics import as_python

FILENAME = "<your code>"


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType


def parse(source: str, wanted: list[str]) -> tuple[list[Statement], list[SyntaxError]]:
    """The statements, and the errors in cells that were left out. Raises if a wanted name's cell is broken."""
    try:
        return compiled(source, 1), []
    except SyntaxError:
        pass
    names = "|".join(map(re.escape, wanted))
    defines_wanted = re.compile(rf"\b(?:def|class)\s+(?:{names})\b|\b(?:{names})\b[\w, ]*=(?!=)")
    statements, errors = [], []
    pieces = list(cells(source))
    for first_line, text in pieces:
        try:
            statements += compiled(as_python(text), first_line)
        except SyntaxError as error:
            if len(pieces) == 1:
                raise
            errors.append((error, bool(defines_wanted.search(text))))
    defined = {name for statement in statements for name in names_bound(statement.node)}
    for broken, matters in errors:
        if matters and not defined.issuperset(wanted):
            raise broken
    return statements, [broken for broken, _ in errors]


def cells(source: str) -> Iterator[tuple[int, str]]:
    start, line = 0, 1
    for marker in CELL_MARKER.finditer(source):
        yield line, source[start : marker.start()]
        line += source.count("\n", start, marker.end())
        start = marker.end()
    yield line, source[start:]


def compiled(text: str, first_line: int) -> list[Statement]:
    statements, flags = [], 0
    try:
        with warnings.catch_warnings(action="ignore"):
            for node in ast.parse("\n" * (first_line - 1) + text, FILENAME).body:
                code = compile(ast.Module([node], []), FILENAME, "exec", flags, dont_inherit=True)
                flags |= code.co_flags & __future__.annotations.compiler_flag
                statements.append(Statement(node, code))
    except (RecursionError, MemoryError, ValueError) as error:
        message = "the code is nested too deeply, or is not text"
        raise SyntaxError(message, (FILENAME, first_line, 0, "")) from error
    return statements


def names_bound(node: ast.AST) -> Iterator[str]:
    """The top-level names that a statement may set."""
    unread = [node]
    while unread:
        match node := unread.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case ast.Name(ctx=ast.Store()):
                yield node.id
            case _:
                unread += ast.iter_child_nodes(node)
