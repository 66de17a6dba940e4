"""What the user asked to have read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from lsrl.exceptions import UsageError

CHOICES = {
    "decimal": ("point", "comma"),
    "date_order": ("dmy", "mdy", "ymd"),
    "clock": ("hh:mm", "mm:ss"),
    "dash": ("zero", "missing"),
    "hidden": ("skip", "keep"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class ReadOptions:
    """Settles what a table leaves open. The command has a flag for each field.

    >>> import lsrl
    >>> prices = {"size": ["1", "2", "3"], "price": ["1,200", "2,300", "3,400"]}
    >>> lsrl.fit(prices, x="size", y="price", read=lsrl.ReadOptions(decimal="point")).slope
    1100.0
    """

    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None
    """The row that holds the names, from 1; 0 where there is none."""
    missing: tuple[str, ...] = ()
    """More markers of a missing value."""
    decimal: str | None = None
    date_order: str | None = None
    clock: str | None = None
    dash: str | None = None
    keep_totals: bool = False
    keep_codes: bool = False
    keep_markers: bool = False
    """In a category, NA and the like are levels."""
    keep_spellings: bool = False
    """Labels such as CO and Co are different levels."""
    skip_bad_cells: bool = False
    """Rows with a cell that cannot be read are left out and listed."""
    hidden: str | None = None
    """What to do with the rows that a workbook's filter hides."""

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise UsageError(f"{name} must be {' or '.join(choices)}, not {getattr(self, name)!r}.")
        if self.separator not in (None, "tab", "spaces") and len(str(self.separator).encode()) != 1:
            raise UsageError(f"separator must be one ASCII character, tab or spaces, not {self.separator!r}.")
        if self.header_row is not None and self.header_row < 0:
            raise UsageError(f"header_row counts from 1, or is 0 for none; it cannot be {self.header_row}.")
        markers = [self.missing] if isinstance(self.missing, str | int | float) else self.missing
        object.__setattr__(self, "missing", tuple(str(marker).strip() for marker in markers))


DEFAULT_OPTIONS = ReadOptions()


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """Columns are named as the user named them. No x or no y asks for the obvious one."""

    xs: tuple[str, ...] = ()
    y: str | None = None
    weights: str | None = None
    by: tuple[str, ...] = ()
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    exclude: frozenset[int] = frozenset()
    sheet: str | None = None
    is_category: Mapping[int, bool] = field(default_factory=dict)
    """For the xs that are settled. In a fit, the others go by their cells."""
    transforms: tuple[tuple[int, str], ...] = ()
    """Each with the position of its x, or -1 for y."""
    y_words: tuple[str, ...] = ()
    """Those for 0 and for 1, where they are settled."""
    needs_y: bool = True
    is_tolerant: bool = False
    """An unusable value spoils its own group, and does not stop the rest."""
    is_lenient: bool = False
    """A cell that cannot be read is missing. That suits a table of predictions, which has every row."""
    doubts_points: bool = False
    """For new values of a model whose data had decimal commas, so that 1.500 may be fifteen hundred."""
    options: ReadOptions = DEFAULT_OPTIONS

    @property
    def names(self) -> list[str]:
        """The x and y that were given by name: these show where the header is."""
        wanted = (*self.xs, self.y if self.needs_y else None)
        return [name for name in wanted if name and not (name[0] == "@" and name[1:].isdecimal())]


def rows_in(text: str, most: int) -> list[int]:
    """The row numbers in text such as 4,7,10-12."""
    rows: list[int] = []
    for part in text.replace(",", " ").split():
        match = re.fullmatch(r"([0-9]{1,12})(?:-([0-9]{1,12}))?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not span:
            raise UsageError(f"Write row numbers as 4, 7, 10-12, not {part[:80]!r}.")
        if len(rows) + len(span) > most:
            raise UsageError(f"At most {most:,} rows can be left out this way.")
        rows += span
    return rows
