"""What one cell of the gradebook shows, and what it adds to a total."""

from collections.abc import Collection
from typing import NamedTuple, Protocol

# Each is also the word that pages show.
MISSING, PENDING, LATE = "missing", "pending", "late"
EXCUSED, OVERRIDDEN, DROPPED, WITHHELD = "excused", "overridden", "dropped", "not released"


class Cell(NamedTuple):
    """Amounts are in `points` units."""

    points: int | None
    counted: int | None  # None: it is left out of the total.
    flags: tuple[str, ...] = ()


BLANK = Cell(None, None)
ZERO = Cell(0, 0, (MISSING,))


class Heading(NamedTuple):
    key: str
    title: str
    possible: int
    column_id: int | None = None  # Where its cells have pages.
    category_id: int | None = None
    is_total: bool = False
    is_percent: bool = False


class Grid(Protocol):
    """Marks that can be shown as a table, or exported."""

    @property
    def headings(self) -> list[Heading]:
        """The last is the total."""

    def rows(self, students: Collection[int]) -> dict[int, list[Cell]]:
        """By enrolment, with a cell for each heading."""

    def waiting(self) -> set[int]:
        """The enrolments that have grading pending."""

    def notes(self) -> list[str]:
        """What staff should know before they trust the totals."""


def unusual_cell(points: int | None, flag: str | None, days_late: int) -> Cell:
    """For a mark that is late, or whose `flag` says that it is excused, overridden or pending."""
    if flag == EXCUSED:
        return Cell(None, None, (EXCUSED,))
    flags = tuple(filter(None, (flag, LATE if days_late else None)))
    # To count the points so far would be to give 0 for whatever we have yet to grade.
    return Cell(points, None if flag == PENDING else points, flags)
