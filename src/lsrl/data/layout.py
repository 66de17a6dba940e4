"""Finds the table in the first rows of a file or sheet: its names, its units and where its data starts."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from lsrl.data.cells import kind_of_texts
from lsrl.data.naming import matching
from lsrl.data.request import Request
from lsrl.data.spelling import EXACT, VALUES, Spelling, spelling_of
from lsrl.data.variable import looks_like_unit
from lsrl.errors import DataError

Grid = list[list[str]]

HEAD_ROWS = 2000
_JUDGED_ROWS = 300
_JUDGED_CELLS = 20_000
_MOST_ROWS_ACROSS = 12
_YEAR = re.compile(rf"{EXACT}?(1[89]|2[01])\d\d")
_LABELLED_VALUE = re.compile(r"(.*[^\d\s])\s*[:=]\s*([-+$.]?\d.*)")


@dataclass(frozen=True, slots=True, kw_only=True)
class Layout:
    headers: list[str]
    units: dict[int, str]
    start: int
    """The index of the first row below the header."""
    body: Grid
    """The first rows of data, all of one width."""
    names_line_up: bool = True

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.body]


class _Sample:
    """The first rows that are not comments, with each cell's spelling and the columns that hold values."""

    def __init__(self, grid: Grid, first: int = 0) -> None:
        self.grid = grid
        self.spellings: dict[int, list[Spelling]] = {}
        cells = 0
        for index in range(first, len(grid)):
            if any(grid[index]) and not is_comment(grid[index]):
                self.spellings[index] = list(map(spelling_of, grid[index]))
                cells += len(grid[index])
            if len(self.spellings) >= (_JUDGED_ROWS if cells < _JUDGED_CELLS else 30):
                break
        counts = {index: sum(s.kind in VALUES for s in row) for index, row in self.spellings.items()}
        least = min(max(counts.values(), default=0), 2)
        rich = [self.spellings[index] for index, count in counts.items() if count >= max(least, 1)]
        seen = Counter(
            (at, s.kind if s.kind not in VALUES else "value") for row in rich for at, s in enumerate(row)
        )
        self.numeric = {
            at for (at, kind), count in seen.items() if kind == "value" and count > seen[at, "text"]
        }
        units = Counter((at, s.unit) for row in rich for at, s in enumerate(row) if s.kind in VALUES)
        self._usual_unit = {at: unit for (at, unit), _ in reversed(units.most_common())}
        self.solid = [index for index in self.spellings if self._is_solid(index)]

    def nameliness(self, at: int, spelling: Spelling) -> float:
        """How far a cell in a column of values looks like that column's name."""
        if spelling.kind == "text":
            return 1
        has_odd_unit = spelling.unit.isalpha() and spelling.unit != self._usual_unit.get(at)
        return 0.6 if spelling.kind == "mistyped" or has_odd_unit else 0

    def _is_solid(self, index: int) -> bool:
        cells = [(at, s) for at, s in enumerate(self.spellings[index]) if at in self.numeric]
        names = sum(self.nameliness(at, s) > 0 for at, s in cells)
        values = sum(s.kind in VALUES for _, s in cells)
        return values >= max(min(2, len(self.numeric)), 1) and names * 10 <= values

    def first_run(self) -> int | None:
        """The first row of data that another follows: one alone may be a line of settings."""
        order, solid = list(self.spellings), set(self.solid)
        for index, following in pairwise(order):
            if index in solid and (
                following in solid or self.header_score(following) < min(len(self.numeric), 2)
            ):
                return index
        return self.solid[0] if self.solid else None

    def header_score(self, index: int) -> float:
        row = self.grid[index]
        if is_comment(row):
            row = _uncommented(row)
        spellings = list(map(spelling_of, row))
        filled = sum(map(bool, row))
        names = sum(self.nameliness(at, s) for at, s in enumerate(spellings) if at in self.numeric)
        if names < 1 or (filled < 2 and row[0] and len(self.numeric) > 1):
            return 0
        years = sum(bool(_YEAR.fullmatch(cell)) for cell in row)
        labels = sum(s.kind == "text" for at, s in enumerate(spellings) if at not in self.numeric)
        return names + (years if years > 1 else 0) + labels / 2

    def names_periods(self, index: int) -> bool:
        """Whether a row of years or dates heads columns of something else."""
        below = next((later for later in self.solid if later > index), None)

        def periods(at_row: int) -> list[bool]:
            cells = zip(self.grid[at_row], self.spellings[at_row])
            return [bool(_YEAR.fullmatch(cell)) or s.kind == "date" for cell, s in cells if s.kind in VALUES]

        mine = periods(index)
        if below is None or len(mine) < 2 or not all(mine) or (len(mine) == 2 == len(self.grid[index])):
            return False
        return sum(periods(below)) * 2 < len(periods(below))


def is_comment(row: Sequence[str]) -> bool:
    """`#1` may be a label, and `#N/A` a missing value."""
    return bool(row) and bool(re.match(r"(#(?![\dA-Z/]+[!?]?$)|//|% )", row[0]))


def _uncommented(row: list[str]) -> list[str]:
    first = row[0].lstrip("#/% ")
    return [first, *row[1:]] if is_comment(row) and first else row


def find_layout(grid: Grid, request: Request, name: str, *, exact_width: bool = False) -> Layout:
    """`exact_width` is for text split at spaces, where a title has as many cells as it has words."""
    if not any(map(any, grid)):
        raise DataError(f"There is nothing in {name}.")
    sample = _Sample(grid)
    header = _header_row(sample, request, exact_width)
    if header is not None and sample.solid and sample.solid[0] < header:
        sample = _Sample(grid, header + 1)
    start = _first_data_row(sample) if header is None and request.options.header_row is None else 0
    names: list[str] = []
    units: dict[int, str] = {}
    if header is not None:
        names, start = _names(grid, header, sample), header + 1
        if start < len(grid) and _is_units_row(grid[start], sample):
            units = {at: unit for at, cell in enumerate(grid[start]) if (unit := cell.strip("()[] -"))}
            start += 1
    rows = [grid[index] for index in sample.spellings if index >= start]
    solid = [grid[index] for index in sample.solid if index >= start] or rows or [names]
    width = Counter(map(len if exact_width else _filled_width, solid)).most_common(1)[0][0]
    line_up = True
    if names and len(names) < width:
        labels = [row[0] for row in solid]
        counted = labels == list(map(str, range(1, len(labels) + 1)))
        if len(names) + 1 == width and (counted or 0 not in sample.numeric):
            names = ["", *names]  # R writes no name for its column of row names
        else:
            line_up = False
    if not names and not exact_width:
        width = max(width, Counter(map(len, solid)).most_common(1)[0][0])
    width = max(width, len(names))
    last = max((index for index in sample.solid if index >= start), default=len(grid))
    body = [grid[index] for index in sample.spellings if start <= index <= last]
    names += [""] * (width - len(names))
    return Layout(
        headers=[cell or f"column {at + 1}" for at, cell in enumerate(names)],
        units=units,
        start=start,
        body=[(row + [""] * width)[:width] for row in body if not exact_width or len(row) == width],
        names_line_up=line_up,
    )


def _filled_width(row: list[str]) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell), default=0)


def _header_row(sample: _Sample, request: Request, exact_width: bool) -> int | None:
    grid, given = sample.grid, request.options.header_row
    if given is not None:
        if given > len(grid):
            raise DataError(
                f"The header cannot be on row {given}: it must be among the first {len(grid):,} rows."
            )
        return given - 1 if given else None
    first = sample.first_run()
    if first is None:
        return next((index for index in sample.spellings if _filled_width(grid[index]) > 1), None)

    width = Counter(len(grid[index]) for index in sample.solid).most_common(1)[0][0]
    has_row_names = 0 not in sample.numeric or (grid[first][0] == "1" and width > 2)

    def fits(index: int) -> bool:
        return not exact_width or width - len(grid[index]) in (0, has_row_names)

    above = [index for index in range(first) if any(grid[index]) and fits(index)]
    if names := request.names:
        are_words = any(spelling_of(name).kind not in VALUES for name in names)
        for index in [
            *reversed(above),
            *(i for i in sample.spellings if i == first or (i > first and are_words)),
        ]:
            cells = [cell.removeprefix(EXACT) for cell in _uncommented(grid[index])]
            found = [matching(name, cells) for name in names]
            if all(found) and (len(names) > 1 or index < first or sample.names_periods(index)):
                return index
    comments = [index for index in above if is_comment(grid[index])]
    last_comment = [index for index in comments[-1:] if len(grid[index]) == width]
    scores = {
        index: sample.header_score(index) for index in [i for i in above if i not in comments] or last_comment
    }
    for index in list(scores):
        if (
            scores.get(index - 1)
            and _is_units_row(grid[index], sample)
            and not _is_units_row(grid[index - 1], sample)
        ):
            del scores[index]
    best = max(reversed(scores), key=lambda index: scores[index], default=None)
    most = 0 if best is None else scores[best]
    if most < len(sample.numeric) and sample.names_periods(first):
        return first
    return best if most else None


def _first_data_row(sample: _Sample) -> int:
    """With no header, the data starts at the first row after the titles."""
    for index, spellings in sample.spellings.items():
        cells = [s.kind for at, s in enumerate(spellings) if at in sample.numeric]
        if index in sample.solid or ("text" not in cells and any(kind != "missing" for kind in cells)):
            return index
    return 0


def _names(grid: Grid, header: int, sample: _Sample) -> list[str]:
    names = [" ".join(cell.removeprefix(EXACT).split()) for cell in _uncommented(grid[header])]
    above = grid[header - 1] if header else []
    if sum(map(bool, above)) > 1 and not is_comment(above) and header - 1 not in sample.solid:
        # A cell merged over two rows keeps its text in the upper one.
        names = [
            name or (above[at].removeprefix(EXACT) if at < len(above) else "")
            for at, name in enumerate(names)
        ]
    return names


def _is_units_row(row: list[str], sample: _Sample) -> bool:
    cells = [cell for at, cell in enumerate(row) if at in sample.numeric and cell.strip("-")]
    units = [cell for cell in cells if cell[0] + cell[-1] in ("()", "[]") or looks_like_unit(cell)]
    is_data = any(spelling_of(cell).kind in (*VALUES, "mistyped") for cell in cells if cell not in units)
    units = [
        cell for cell in units if spelling_of(cell).kind not in VALUES and cell.lower() not in ("n/a", "(na)")
    ]
    return not is_data and bool(units) and len(units) * 2 >= len(cells) and not is_comment(row)


def turned(grid: Grid, request: Request) -> Grid | None:
    """A table typed across the page, with one variable per row, turned upright. None for any other table."""
    filled = (row for row in grid if sum(map(bool, row)) > 1 and not is_comment(row))
    rows = list(map(_with_label, islice(filled, _MOST_ROWS_ACROSS + 1)))
    if not 2 <= len(rows) <= _MOST_ROWS_ACROSS or request.options.header_row is not None:
        return None
    series = [
        row
        for row in rows
        if spelling_of(row[0]).kind == "text" and kind_of_texts(row[1:]) in VALUES and len(row) > 2
    ]
    if len(series) < 2 or any(spelling_of(row[0]).kind in VALUES for row in rows):
        return None
    if names := request.names:
        is_across = all(matching(name, [row[0] for row in series]) for name in names)
    else:
        is_across = min(map(len, series)) - 1 > len(series) and len(series) in (2, len(rows))
    if not is_across:
        return None
    lengths = {row[0]: _filled_width(row) - 1 for row in series}
    if len({len(row) for row in series}) > 1 and len(set(lengths.values())) > 1:
        counts = ", ".join(f"{label!r} has {length}" for label, length in lengths.items())
        raise DataError(f"Each row needs one value per case, but their lengths differ: {counts}.")
    width = max(lengths.values()) + 1
    kept = [row for row in rows if row in series or _filled_width(row) == width]
    return [list(column) for column in zip(*((row + [""] * width)[:width] for row in kept))]


def _with_label(row: list[str]) -> list[str]:
    """Mends a label that was split at its spaces, or that is joined to the first value by a colon."""
    if match := _LABELLED_VALUE.fullmatch(row[0][:200]):
        return [match[1], match[2], *row[1:]]
    words = next((at for at, cell in enumerate(row) if spelling_of(cell).kind != "text"), len(row))
    if 1 < words < len(row) - 2:
        row = [" ".join(row[:words]), *row[words:]]
    return [row[0].rstrip(":= "), *row[1:]]
