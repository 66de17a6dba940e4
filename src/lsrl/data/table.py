"""What every source looks like once it is open."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from lsrl.core.column import Mask
from lsrl.data import limits
from lsrl.data.values.spelling import EXACT
from lsrl.exceptions import DataError

BLOCKS_PER_PIECE = 4
HEAD_CELLS = 200
_NAMES_A_DATE = re.compile(
    r"date|datum|fecha|month|monat|yyyymm|(?<![a-z])(day|mois|mes|period\w?|ym)(?![a-z])"
)
_YEAR, _MONTH = r"(19|20)\d\d", r"(0[1-9]|1[0-2])"
_COMPACT_DATES = (
    rf"{_YEAR}{_MONTH}(0[1-9]|[12]\d|3[01])",
    rf"{_YEAR}\.?{_MONTH}",
    rf"(0?[1-9]|1[0-2])\.{_YEAR}",
)


@dataclass(frozen=True, slots=True)
class Block:
    """Consecutive rows, as the source holds them."""

    columns: Mapping[int, Any]
    first_row: int
    count: int
    ragged: Mask | None = None
    """Rows whose fields do not line up with the columns."""
    share: float = 1
    """Roughly, of the whole table."""


@dataclass(frozen=True, slots=True)
class Piece:
    """Consecutive blocks of a large file, which can be read without those before them."""

    span: range
    """Of rows or bytes, as the table chooses."""
    first_row: int
    count: int


class Table(ABC):
    name = "the data"
    headers: Sequence[str]
    units: Mapping[int, str] = {}
    """From a row of units."""
    is_file = False
    """Missing-value codes are looked for in files only."""
    is_printed = False
    """Laid out for people, so that it may hold notes, blank rows and repeated headers."""
    may_hold_totals = False
    is_large = False
    names_line_up = True
    row_word = "row"
    first_row = 0
    separator: str | None = None
    decimal: str | None = None
    """The decimal mark that the first rows show, if they show just one."""
    titles: Collection[str] = ()
    spare: Collection[int] = ()
    """Columns that only came along, such as an index. They are fitted only if they are named."""
    hidden: Collection[int] = ()
    """The rows that a workbook's filter hides."""
    uncalculated: Mapping[int, Collection[int]] = {}
    """For each column, the rows whose formulas have no value."""
    value_labels: Mapping[int, Mapping[str, str]] = {}
    """For each column of a statistics program's file, the values in it that have a label."""
    piece: Piece | None = None
    """Where it is set, `blocks` gives no more than this."""

    def kind(self, index: int) -> str:
        """Of its first values: "number", "date", "compact date", "duration", "text" or "empty"."""
        if index not in self._kinds:
            self._kinds[index] = self._find_kind(index)
        return self._kinds[index]

    @cached_property
    def _kinds(self) -> dict[int, str]:
        return {}

    @abstractmethod
    def _find_kind(self, index: int) -> str: ...

    @abstractmethod
    def head(self, index: int) -> Sequence[Any]:
        """A column's first cells."""

    @abstractmethod
    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        """The rows, with at least these columns. Those in `measured` will be read as numbers."""

    @property
    def is_held(self) -> bool:
        """Whether its rows are in memory, so that its file may change or go."""
        return not self.is_large

    def keep(self, named: Collection[int]) -> None:  # noqa: B027
        """Guards the rows against their owner's changes. The `named` columns are copied at any size."""

    def has_changed(self) -> bool:
        return False

    def is_column(self, index: int, beside: int) -> bool:
        """Whether it has one plain value for each row of the column `beside`."""
        return True

    def spans(self) -> list[range]:
        """Where the table might be cut into pieces."""
        return []

    def rows_in(self, span: range) -> int | None:
        """None if the span proves not to end where a block does."""
        return len(span)

    def declared_levels(self, index: int) -> tuple[str, ...] | None:
        """Not None where the column's type makes it a category. Empty where that gives no order."""
        return None

    def head_rows(self) -> Sequence[int]:
        """The number of each of the first cells."""
        return range(self.first_row, self.first_row + len(self.head(0)))

    def has_compact_dates(self, index: int) -> bool:
        """Under a header such as Date, 20240105 is a day and 202401 a month. As numbers they would jump."""
        if not (self.names_line_up and _NAMES_A_DATE.search(self.headers[index].lower())):
            return False
        cells = (str(cell).removeprefix(EXACT).removesuffix(".0") for cell in self.head(index))
        forms, starts = set(_COMPACT_DATES), set()
        for cell in (cell for cell in cells if cell[-1:].isdigit()):
            if not (forms := {form for form in forms if re.fullmatch(form, cell)}):
                return False
            starts.add(cell.partition(".")[0])
        # 1.2003 above 1.1998 is a pendulum's period, and no two Januaries.
        return len(starts) > (forms == {_COMPACT_DATES[-1]})

    def place(self, row: int) -> str:
        return f"{self.row_word} {row}" + (f" of {self.name}" if self.is_file else "")


def check_width(width: int, name: str) -> None:
    if width > limits.COLUMNS:
        raise DataError(f"There are {width:,} columns in {name}, and the limit is {limits.COLUMNS:,}.")
