"""Split source into top-level statements, each of which can fail without taking the others with it."""

import __future__

import ast
import copy
import warnings
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

from grading.notebooks import CELL_MARKER, defines
from grading.student.magics import as_python

FILENAME = "<your code>"


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType


def parse(source: str, wanted: list[str]) -> tuple[list[Statement], list[SyntaxError]]:
    """The statements, and the errors of cells that were left out. Raises if that loses a wanted name."""
    try:
        return compiled(source, 1), []
    except SyntaxError:
        pass
    statements, errors = [], []
    pieces = list(cells(source))
    for first_line, text in pieces:
        try:
            statements += compiled(as_python(text), first_line)
        except SyntaxError as error:
            if len(pieces) == 1:
                raise
            errors.append((error, any(defines(text, name) for name in wanted)))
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
            for node in one_import_each(ast.parse("\n" * (first_line - 1) + text, FILENAME).body):
                code = compile(ast.Module([node], []), FILENAME, "exec", flags, dont_inherit=True)
                flags |= code.co_flags & __future__.annotations.compiler_flag
                statements.append(Statement(node, code))
    except (RecursionError, MemoryError, ValueError) as error:
        message = "the code is nested too deeply, or is not text"
        raise SyntaxError(message, (FILENAME, first_line, 0, "")) from error
    return statements


def one_import_each(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    """In `import seaborn, pandas`, a library that is missing must not take the other with it."""
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom) and len(node.names) > 1:
            for name in node.names:
                single = copy.copy(node)
                single.names = [name]
                yield single
        else:
            yield node


def names_bound(node: ast.AST) -> Iterator[str]:
    """The top-level names that a statement may set."""
    unread = [node]
    while unread:
        match node := unread.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
                for inner in ast.walk(node):
                    yield from inner.names if isinstance(inner, ast.Global) else ()
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case ast.Name(ctx=ast.Store()):
                yield node.id
            case _:
                unread += ast.iter_child_nodes(node)


def needed_for(wanted: list[str], nodes: list[ast.stmt], *, script: bool) -> list[ast.stmt]:
    """The statements that the wanted names depend on, as far as reading the source can tell."""
    bound = [set(names_bound(node)) for node in nodes]
    # A function reads names when it is called, but a script's results owe nothing to the lines below them.
    while script and bound and bound[-1].isdisjoint(wanted):
        bound.pop()
    binding: dict[str, list[ast.stmt]] = {}
    for node, names in zip(nodes, bound, strict=False):
        for name in names:
            binding.setdefault(name, []).append(node)
    unread, needed = list(wanted), set()
    while unread:
        for statement in binding.pop(unread.pop(), []):
            if statement not in needed:
                needed.add(statement)
                unread += globals_read(statement)
    return [node for node in nodes if node in needed]


def globals_read(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return read
    local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return read - local - {node.arg for node in nodes if isinstance(node, ast.arg)}
