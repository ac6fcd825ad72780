"""Queries that are turned into SQL once, for the path that every submission takes.

Building a query and compiling it costs Django several times what running it costs the database. A prepared
query is an ordinary function that returns a queryset. It is called once for each connection, with blanks for
its arguments, and from then on only the values change. So it must do nothing with an argument but put it in
the query, and must take the time as an argument. `None` and booleans are the exceptions: they are passed as
they are, and may shape the query. A tuple is a list of ids, for an `__in`.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, Generic, ParamSpec, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.sql import DeleteQuery, Query, UpdateQuery
from django.http import Http404

from courseapp.cursors import Result, run

Arguments = ParamSpec("Arguments")
Built = TypeVar("Built")
Row = TypeVar("Row")
Update = tuple[models.QuerySet[Any], dict[str, Any]]  # The rows, and their new values.
Ids = tuple[int, ...]

FIELDS: dict[type, Any] = {
    int: models.BigIntegerField(),
    float: models.FloatField(),
    str: models.TextField(),
    datetime: models.DateTimeField(),
    UUID: models.UUIDField(),
    list: models.JSONField(),
    tuple: models.BigIntegerField(),
}
LARGEST_INTEGER = 2**63 - 1


class Blank(models.Expression):
    def __init__(self, place: int, kind: type) -> None:
        super().__init__(next(FIELDS[base] for base in kind.__mro__ if base in FIELDS))
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]

    def filled(self, arguments: tuple[Any, ...], connection: Any) -> Any:
        return self.output_field.get_db_prep_value(arguments[self.place], connection)


class BlankIds(Blank):
    """They go as one value, so that the SQL is the same however many there are."""

    def as_sqlite(self, compiler: Any, connection: Any) -> Any:
        return "(SELECT value FROM json_each(%s))", [self]

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return "(SELECT unnest(%s::bigint[]))", [self]

    def filled(self, arguments: tuple[Any, ...], connection: Any) -> Any:
        ids = list(arguments[self.place])
        return json.dumps(ids) if connection.vendor == "sqlite" else ids


def blank_for(place: int, kind: Any) -> Any:
    if not isinstance(kind, type):
        return kind
    return BlankIds(place, kind) if kind is tuple else Blank(place, kind)


class Statement:
    """It stands in for its query's compiler. It belongs to one connection, and so to one thread."""

    def __init__(self, rows: Any, query: Any, connection: Any) -> None:
        self.rows = rows
        self.compiler = query.get_compiler(connection=connection, using=connection.alias)
        self.sql, self.parameters = self.compiler.as_sql()
        self.arguments: tuple[Any, ...] = ()
        self.compiler.execute_sql = self.execute_sql
        converters = self.compiler.get_converters([column for column, *_ in self.compiler.select or ()])
        self.compiler.get_converters = lambda columns: converters
        query.get_compiler = lambda *unused, **also_unused: self.compiler

    def execute_sql(self, *unused: Any, **also_unused: Any) -> list[list[Any]]:
        """All the rows, as one chunk, without any column that was selected only to sort by."""
        return [[row[: self.compiler.col_count] for row in self.run(gives_rows=True).rows]]

    def run(self, *, gives_rows: bool) -> Result:
        connection = self.compiler.connection
        if any(isinstance(each, int) and abs(each) > LARGEST_INTEGER for each in self.arguments):
            return Result([], 0)  # No row has it, and SQLite would refuse to look.
        filled = [
            p.filled(self.arguments, connection) if isinstance(p, Blank) else p for p in self.parameters
        ]
        return run(connection, self.sql, filled, gives_rows=gives_rows)


class Preparable(ABC, Generic[Arguments, Built]):
    """Arguments go by place, and not by name."""

    def __init__(self, build: Callable[Arguments, Built]) -> None:
        self.build: Callable[..., Built] = build

    @abstractmethod
    def rows_and_query(self, built: Any) -> tuple[Any, Query]: ...

    def statement_for(self, arguments: tuple[Any, ...]) -> Statement:
        connection = connections[DEFAULT_DB_ALIAS]
        shape = tuple(each if each is None or isinstance(each, bool) else type(each) for each in arguments)
        known: dict[Any, Statement] = vars(connection).setdefault("prepared", {})
        if (statement := known.get((self, shape))) is None:
            blanks = (blank_for(place, kind) for place, kind in enumerate(shape))
            statement = known[self, shape] = Statement(*self.rows_and_query(self.build(*blanks)), connection)
        statement.arguments = arguments
        return statement


class Prepared(Preparable[Arguments, Iterable[Row]]):
    def rows_and_query(self, built: Any) -> tuple[Any, Query]:
        return built, built.query

    def __call__(self, *arguments: Arguments.args, **unused: Arguments.kwargs) -> list[Row]:
        rows = self.statement_for(arguments).rows
        return list(rows._iterable_class(rows))

    def raw(self, *arguments: Arguments.args, **unused: Arguments.kwargs) -> list[Sequence[Any]]:
        """A `values_list` as the database gives it, without Django's conversions."""
        return self.statement_for(arguments).run(gives_rows=True).rows

    def first(self, *arguments: Arguments.args, **unused: Arguments.kwargs) -> Row | None:
        return next(iter(self(*arguments, **unused)), None)

    def or_404(self, *arguments: Arguments.args, **unused: Arguments.kwargs) -> Row:
        for row in self(*arguments, **unused):
            return row
        raise Http404


class PreparedChange(Preparable[Arguments, Built]):
    """Calling it gives the number of rows that it changed."""

    def __call__(self, *arguments: Arguments.args, **unused: Arguments.kwargs) -> int:
        return self.statement_for(arguments).run(gives_rows=False).changed


class PreparedUpdate(PreparedChange[Arguments, Update]):
    def rows_and_query(self, built: Any) -> tuple[Any, Query]:
        rows, values = built
        query = rows.query.chain(UpdateQuery)
        query.add_update_values(values)
        return rows, query


class PreparedDelete(PreparedChange[Arguments, models.QuerySet[Any]]):
    """It deletes the rows, and nothing that refers to them."""

    def rows_and_query(self, built: Any) -> tuple[Any, Query]:
        return built, built.query.chain(DeleteQuery)
