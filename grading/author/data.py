"""The course's datasets, as an exercise's file sees them."""

from dataclasses import dataclass, field
from typing import Any

from grading.author.cases import AuthorError
from grading.values.types import Array, Table

SECRET_SUFFIX = ".secret"


class NoSecretsNow(BaseException):
    """Ends a generator that reaches for secret rows while cases that may be shown are being drawn."""


@dataclass
class Shelf:
    tables: dict[str, Table] = field(default_factory=dict)
    secrets_opened: bool = False
    secrets_locked: bool = False


shelf = Shelf()


class Dataset:
    def __init__(self, name: str) -> None:
        table = shelf.tables.get(name.casefold())
        if table is None:
            if (bare := name.removesuffix(SECRET_SUFFIX)).casefold().endswith(".csv"):
                raise AuthorError(f'Name the dataset without its ending: "{bare[:-4]}", and not "{bare}".')
            raise AuthorError(f"There is no data/{name}.csv. The name must stand in this file, in quotes.")
        self.name, self.table = name, table
        self.by_name = {column.casefold(): values for column, values in table.columns.items()}

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, column: str) -> Array:
        """A copy of one column, as floats unless it is text. Letter case does not matter."""
        values = self.by_name.get(column.casefold())
        if values is None:
            names = ", ".join(self.table.columns)
            raise AuthorError(f"data/{self.name}.csv has no column {column!r}. Its columns are: {names}.")
        return values.astype(object if values.dtype.kind == "O" else float)

    def columns(self, *names: str) -> tuple[Array, ...]:
        return tuple(self[name] for name in names)

    def frame(self, *names: str) -> Any:
        import pandas

        return pandas.DataFrame({name: self[name] for name in names or self.table.columns})


def dataset(name: str) -> Dataset:
    """The rows of `data/NAME.csv`."""
    if name.casefold().endswith(SECRET_SUFFIX):
        raise AuthorError("Secret rows are opened with secret_rows().")
    return Dataset(name)


def secret_rows(name: str) -> Dataset:
    """The rows of `data/NAME.secret.csv`. Only secret cases may follow this call."""
    if shelf.secrets_locked:
        raise NoSecretsNow
    shelf.secrets_opened = True
    return Dataset(name + SECRET_SUFFIX)
