"""Finds the table in the first rows of a file or sheet: its names, its units and where its data starts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from lsrl.data.layout.header import (
    find_header,
    has_row_names,
    header_names,
    is_numbering_row,
    is_units_row,
    regrouped,
)
from lsrl.data.layout.sample import FirstRows, Grid, filled_width
from lsrl.data.request import Request
from lsrl.data.table import HEAD_CELLS
from lsrl.exceptions import DataError

HEAD_ROWS = 2000


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    headers: list[str]
    units: dict[int, str]
    start: int
    """The index of the first row below the header."""
    body: Grid
    """The first rows of data, all of one width."""
    later: Sequence[list[str]] = ()
    """The rows that were split but not judged, of any width."""
    names_line_up: bool = True
    rows: Sequence[int] = ()
    """The number of each row of `body`, from 1."""
    titles: frozenset[str] = frozenset()
    """The cells above the header."""

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.body]


def find_layout(
    grid: Grid, request: Request, name: str, *, exact_width: bool = False, lines: Sequence[str] = ()
) -> Layout:
    """`exact_width` is for text split at spaces, where a title has as many cells as it has words.

    `lines` are the starts of the rows as they were written, where they come from text.
    """
    if not any(map(any, grid)):
        raise DataError(f"There is nothing in {name}.")
    sample = FirstRows(grid)
    if exact_width and sample.solid:
        first = sample.solid[0]
        width = Counter(len(grid[index]) for index in sample.solid).most_common(1)[0][0]
        grid = [regrouped(row, width, request.names) for row in grid[:first]] + grid[first:]
        sample = FirstRows(grid)
    header = find_header(sample, request, exact_width)
    if header is not None and sample.solid and sample.solid[0] < header:
        sample = FirstRows(grid, header + 1)
    start = _first_data_row(sample) if header is None and request.options.header_row is None else 0
    names: list[str] = []
    units: dict[int, str] = {}
    if header is not None:
        names, start = header_names(grid, header, sample), header + 1
        for row in grid[start : start + 2]:
            if is_units_row(row, sample) and not units:
                units = {at: unit for at, cell in enumerate(row) if (unit := cell.strip("()[] -"))}
            elif not is_numbering_row(row, sample):
                break
            start += 1
    rows = [grid[index] for index in sample.spellings if index >= start]
    solid = [grid[index] for index in sample.solid if index >= start] or rows or [names]
    width = Counter(map(len if exact_width else filled_width, solid)).most_common(1)[0][0]
    line_up = True
    if names and len(names) < width:
        if len(names) + 1 == width and has_row_names(lines[start - 1 : start + 1], solid, exact_width):
            names = ["", *names]
        else:
            line_up = False
    if not names and not exact_width:
        width = max(width, Counter(map(len, solid)).most_common(1)[0][0])
    width = max(width, len(names))
    last = max((index for index in sample.solid if index >= start), default=len(grid))
    body = [
        at for at in sample.spellings if start <= at <= last and (not exact_width or len(grid[at]) == width)
    ]
    names += [""] * (width - len(names))
    return Layout(
        headers=[cell or f"column {at + 1}" for at, cell in enumerate(names)],
        units=units,
        start=start,
        body=[(grid[at] + [""] * width)[:width] for at in body],
        later=grid[body[-1] + 1 :] if len(body) >= HEAD_CELLS else (),
        rows=[at + 1 for at in body],
        titles=frozenset(cell for row in grid[: header or 0] for cell in row),
        names_line_up=line_up,
    )


def _first_data_row(sample: FirstRows) -> int:
    """With no header, the data starts at the first row after the titles."""
    for index, spellings in sample.spellings.items():
        cells = [s.kind for at, s in enumerate(spellings) if at in sample.numeric]
        if index in sample.solid or ("text" not in cells and any(kind != "missing" for kind in cells)):
            return index
    return 0
