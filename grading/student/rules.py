"""Hold code to an exercise's "write it yourself" rules.

Reading the source finds honest uses before they cost an attempt. Guards at run time stop the indirect ones.
Neither is a security boundary: the forbidden code is in the same process.
"""

import ast
import pkgutil
import sys
from collections.abc import Iterator
from typing import Any

from grading.student.statements import FILENAME, Statement, names_bound


class Forbidden(BaseException):
    """Not an Exception, so that a broad `except` does not hide the reason from the student."""


def rule_against(dotted: str, forbidden: list[str]) -> str | None:
    return next((rule for rule in forbidden if f"{dotted}.".startswith(f"{rule}.")), None)


def first_use(statements: list[Statement], wanted: list[str], forbidden: list[str]) -> tuple[str, int] | None:
    """A rule broken by code that the wanted names depend on. Checking one's own answer breaks none."""
    nodes = [statement.node for statement in statements]
    imported = dict(pair for node in nodes for pair in imports_in(node))
    for statement in needed_for(wanted, nodes):
        for node in ast.walk(statement):
            if isinstance(node, ast.Name | ast.Attribute):
                first, dot, rest = ast.unparse(node).partition(".")
                if first in imported and (rule := rule_against(imported[first] + dot + rest, forbidden)):
                    return rule, node.lineno
    return None


def imports_in(statement: ast.stmt) -> Iterator[tuple[str, str]]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                yield (alias.asname, alias.name) if alias.asname else (top, top)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield alias.asname or alias.name, f"{node.module}.{alias.name}"


def needed_for(wanted: list[str], nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    binding: dict[str, list[ast.stmt]] = {}
    for node in nodes:
        for name in set(names_bound(node)):
            binding.setdefault(name, []).append(node)
    unread, seen = list(wanted), set()
    while unread:
        for statement in binding.pop(unread.pop(), []):
            if statement not in seen:
                seen.add(statement)
                yield statement
                unread += globals_read(statement)


def globals_read(statement: ast.stmt) -> set[str]:
    nodes = list(ast.walk(statement))
    read = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return read
    local = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return read - local - {node.arg for node in nodes if isinstance(node, ast.arg)}


class ImportGuard:
    def __init__(self, package: str) -> None:
        self.package = package

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if rule_against(name, [self.package]):
            raise Forbidden(self.package)


def guard(forbidden: list[str]) -> None:
    for rule in forbidden:
        owner, _, name = rule.rpartition(".")
        if not owner:
            for loaded in [module for module in sys.modules if rule_against(module, [rule])]:
                del sys.modules[loaded]
            sys.meta_path.insert(0, ImportGuard(rule))
        elif owner.partition(".")[0] in sys.modules:
            holder = pkgutil.resolve_name(owner)
            target = getattr(holder, name)
            if callable(target) and not isinstance(target, type):
                setattr(holder, name, guarded(target, rule))


def guarded(function: Any, rule: str) -> Any:
    def refuse(*arguments: Any, **options: Any) -> Any:
        # A library that uses the function for its own ends has broken no rule.
        if sys._getframe(1).f_code.co_filename in (FILENAME, "<string>"):
            raise Forbidden(rule)
        return function(*arguments, **options)

    return refuse
