"""Which row holds the names, and which the units."""

import re
from collections import Counter
from collections.abc import Sequence

from lsrl.advice import option
from lsrl.data.layout.sample import THOUSANDS, FirstRows, Grid, filled_width, is_comment, uncommented
from lsrl.data.naming import matching
from lsrl.data.request import Request
from lsrl.data.values.spelling import EXACT, VALUES, spelling_of
from lsrl.data.values.units import looks_like_unit
from lsrl.exceptions import DataError


def find_header(sample: FirstRows, request: Request, exact_width: bool) -> int | None:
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
    if not most and sample.may_be_two_years(first):
        raise _data_or_names(grid, first, "the names of the columns")
    if not most and _numbers_the_columns(sample, first):
        return first
    return best if most else None


def _numbers_the_columns(sample: FirstRows, first: int) -> bool:
    """pandas saves 0, 1, 2 as the names of columns that have none."""
    row, below = sample.grid[first], [sample.grid[index] for index in sample.solid if index > first]
    names = row[1:] if not row[0] else row
    if len(names) < 2 or names != [str(at) for at in range(len(names))] or not below:
        return False
    if not row[0]:
        return [each[0] for each in below[:2]] == ["0", "1"]
    if all("." in cell for each in below for cell in each if cell):
        raise _data_or_names(sample.grid, first, "only the numbers of the columns")
    return False


def _data_or_names(grid: Grid, row: int, other: str) -> DataError:
    return DataError(
        t"Row {row + 1} is {', '.join(map(_name, grid[row][:4]))}, which may be data or {other}. Choose "
        t"with {option('header_row', row + 1, 0)}, where 0 means that it is data."
    )


def header_names(grid: Grid, header: int, sample: FirstRows) -> list[str]:
    names = list(map(_name, uncommented(grid[header])))
    above = grid[header - 1] if header else []
    if sum(map(bool, above)) < 2 or is_comment(above):
        return names
    above = [*map(_name, above), *[""] * len(names)]
    # A cell merged over several columns keeps its text in the first.
    headings: list[str] = []
    for cell in above:
        headings.append(cell or "".join(headings[-1:]))
    counts = Counter(names)
    qualified = [
        f"{heading} {name}".strip() if counts[name] > 1 else name for heading, name in zip(headings, names)
    ]
    if len(set(qualified)) == len(names) > len(counts) and counts[""] < 2:
        names = qualified
    if header - 1 in sample.solid and names is not qualified:
        return names
    # And one merged over two rows keeps it in the upper one.
    return [name or upper for name, upper in zip(names, above)]


def _name(cell: str) -> str:
    return " ".join(cell.removeprefix(EXACT).split())


def is_units_row(row: list[str], sample: FirstRows) -> bool:
    cells = [cell for at, cell in enumerate(row) if at in sample.numeric and cell.strip("-")]
    if cells and all(
        THOUSANDS.fullmatch(cell) or (looks_like_unit(cell) and _is_word(cell)) for cell in cells
    ):
        return not is_comment(row)
    units = [cell for cell in cells if cell[0] + cell[-1] in ("()", "[]") or looks_like_unit(cell)]
    is_data = any(spelling_of(cell).kind in (*VALUES, "mistyped") for cell in cells if cell not in units)
    units = [
        cell for cell in units if spelling_of(cell).kind not in VALUES and cell.lower() not in ("n/a", "(na)")
    ]
    return not is_data and bool(units) and len(units) * 2 >= len(cells) and not is_comment(row)


def _is_word(cell: str) -> bool:
    return spelling_of(cell).kind == "text"


def is_numbering_row(row: list[str], sample: FirstRows) -> bool:
    """Official tables number their columns: in brackets or, the columns of text too, without."""
    filled = {at: cell.removeprefix(EXACT) for at, cell in enumerate(row) if cell}
    marks = [re.fullmatch(r"(\(|\[|-|)(\d{1,3})[)\]]?", cell) for cell in filled.values()]
    numbers, opened = [int(mark[2]) for mark in marks if mark], {mark[1] for mark in marks if mark}
    if len(numbers) < max(len(marks), 2) or numbers != sorted(set(numbers)):
        return False
    is_above_text = numbers[-1] == len(numbers) > 2 and not filled.keys() <= sample.numeric
    # A spreadsheet turns (1) into -1. Accountants' brackets would be seen in other rows too.
    below = (cell for index in sample.solid if sample.grid[index] is not row for cell in sample.grid[index])
    return is_above_text or (
        opened <= {"(", "["} and numbers[0] < 10 and not any(cell[:1] == "(" for cell in below)
    )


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
