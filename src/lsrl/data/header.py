"""Which row holds the names, and which the units."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from lsrl.data.naming import matching
from lsrl.data.request import Request
from lsrl.data.sample import Grid, Sample, filled_width, is_comment, uncommented
from lsrl.data.spelling import EXACT, VALUES, spelling_of
from lsrl.data.variable import looks_like_unit
from lsrl.errors import DataError


def find_header(sample: Sample, request: Request, exact_width: bool) -> int | None:
    grid, given = sample.grid, request.options.header_row
    if given is not None:
        if given > len(grid):
            raise DataError(
                f"The header cannot be on row {given}: it must be among the first {len(grid):,} rows."
            )
        return given - 1 if given else None
    first = sample.first_run()
    if first is None:
        return next((index for index in sample.spellings if filled_width(grid[index]) > 1), None)

    width = Counter(len(grid[index]) for index in sample.solid).most_common(1)[0][0]
    has_row_names = 0 not in sample.numeric or (grid[first][0] in ("0", "1") and width > 2)

    def fits(index: int) -> bool:
        return not exact_width or width - len(grid[index]) in (0, has_row_names)

    above = [index for index in range(first) if any(grid[index]) and fits(index)]
    if names := request.names:
        are_words = any(spelling_of(name).kind not in VALUES for name in names)
        for index in [
            *reversed(above),
            *(i for i in sample.spellings if i == first or (i > first and are_words)),
        ]:
            cells = [cell.removeprefix(EXACT) for cell in uncommented(grid[index])]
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
            and is_units_row(grid[index], sample)
            and not is_units_row(grid[index - 1], sample)
        ):
            del scores[index]
    best = max(reversed(scores), key=lambda index: scores[index], default=None)
    most = 0 if best is None else scores[best]
    if most < len(sample.numeric) and sample.names_periods(first):
        return first
    return best if most else None


def header_names(grid: Grid, header: int, sample: Sample) -> list[str]:
    names = [" ".join(cell.removeprefix(EXACT).split()) for cell in uncommented(grid[header])]
    above = grid[header - 1] if header else []
    if sum(map(bool, above)) > 1 and not is_comment(above) and header - 1 not in sample.solid:
        # A cell merged over two rows keeps its text in the upper one.
        names = [
            name or (above[at].removeprefix(EXACT) if at < len(above) else "")
            for at, name in enumerate(names)
        ]
    return names


def is_units_row(row: list[str], sample: Sample) -> bool:
    cells = [cell for at, cell in enumerate(row) if at in sample.numeric and cell.strip("-")]
    units = [cell for cell in cells if cell[0] + cell[-1] in ("()", "[]") or looks_like_unit(cell)]
    is_data = any(spelling_of(cell).kind in (*VALUES, "mistyped") for cell in cells if cell not in units)
    units = [
        cell for cell in units if spelling_of(cell).kind not in VALUES and cell.lower() not in ("n/a", "(na)")
    ]
    return not is_data and bool(units) and len(units) * 2 >= len(cells) and not is_comment(row)


def has_row_names(lines: Sequence[str], rows: Grid, exact_width: bool) -> bool:
    """R writes no name above its quoted row names, nor do R and pandas print one above their row numbers."""
    if len(lines) < 2:
        return False
    labels = [row[0] for row in rows]
    is_counted = any(labels == [str(first + at) for at in range(len(labels))] for first in (0, 1))
    is_printed = exact_width and is_counted and lines[0].startswith(" ")
    return is_printed or (all(line.startswith('"') for line in lines) and (exact_width or is_counted))


def regrouped(words: list[str], width: int, wanted: Sequence[str]) -> list[str]:
    """Names that were split at their own spaces, put together again if that gives one for each column."""
    if len(words) <= width:
        return words
    text = " ".join(words)
    asked = "".join(rf"(?i:{re.escape(name)})(?!\S)|" for name in wanted)
    for name in (rf"{asked}\S+", r"\S+(?: [a-z]\S*)*"):
        names = re.findall(rf"(?:{name})(?: [(\[][^)\]]{{1,20}}[)\]])?", text)
        if len(names) == width:
            return names
    return words
