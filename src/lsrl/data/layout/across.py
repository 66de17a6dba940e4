"""Tables typed across the page, as textbooks print them."""

import re
from collections.abc import Mapping
from itertools import groupby

from lsrl.advice import option
from lsrl.data.layout.sample import THOUSANDS, Grid, filled_width, is_comment
from lsrl.data.naming import matching, quote
from lsrl.data.request import Request
from lsrl.data.values.cells import kind_of_texts
from lsrl.data.values.spelling import VALUES, spelling_of
from lsrl.exceptions import DataError

_MOST_ROWS_ACROSS = 12
_MOST_LINES = 48
# With fewer, labels that take turns are more likely the groups of an upright table.
_FEWEST_IN_A_BLOCK = 4
_CONTINUED = re.compile(r" ?\(?\bcont(inued|'?d)?\.?\)?$", re.IGNORECASE)
_NUMBERED_THING = re.compile(r"exam|test|quiz|midterm|paper|trial|judge", re.IGNORECASE)
_LABELLED_VALUE = re.compile(r"(.*[^\d\s])\s*[:=]\s*([-+$.]?\d.*)")


def turned(grid: Grid, request: Request) -> Grid | None:
    """A table typed across the page, with one variable per row, turned upright. None for any other table."""
    rows = _first_lines(grid)
    if not 2 <= len(rows) <= _MOST_LINES or request.options.header_row is not None:
        return None
    if not any(row[0] for row in rows):  # the bars at each end of a Markdown row
        rows = [row[1 : filled_width(row)] for row in rows]
    if (
        len(rows) == 2
        and not request.names
        and all(len(row) > 3 and all(map(_is_number, row)) for row in rows)
    ):
        rows = rows if request.xs[1:] else [["x", *rows[0]], ["y", *rows[1]]]  # two cases would be no table
    rows = _in_one_block(_with_numbers(list(map(_with_label, _parted(rows)))), request)
    series = list(filter(_is_series, rows))
    if len(series) < 2 or len(rows) > _MOST_ROWS_ACROSS or any(_is_value(row[0]) for row in rows):
        return None
    if names := request.names:
        is_across = all(matching(name, [row[0] for row in series]) for name in names)
    else:  # with more than two rows of values, a row of names above may be the header
        is_bare = len(series) == len(rows) or len(series) == 2
        is_across = is_bare and min(map(len, series)) - 1 > len(series)
    if not is_across:
        return None
    _require_whole_labels(series, request)
    lengths = {row[0]: filled_width(row) - 1 for row in series}
    if len({len(row) for row in series}) > 1:
        require_equal_lengths(lengths)
    width = max(lengths.values()) + 1
    kept = [row for row in rows if row in series or filled_width(row) == width]
    return [list(column) for column in zip(*((row + [""] * width)[:width] for row in kept))]


def _first_lines(grid: Grid) -> Grid:
    """Without comments, rules and titles. One lone number may be a year or a page, but two are a case."""
    lines = (row for row in grid if "".join(row).strip("-=:+ ") and not is_comment(row))
    rows: Grid = []
    lone = 0
    for row in lines:
        if sum(map(bool, row)) > 1:
            rows.append(row)
        elif rows and _is_value("".join(row)):
            rows.append(row)
            lone += 1
        if len(rows) > _MOST_LINES:
            return rows
    return rows if lone > 1 else [row for row in rows if sum(map(bool, row)) > 1]


def _is_series(row: list[str]) -> bool:
    return len(row) > 2 and spelling_of(row[0]).kind == "text" and kind_of_texts(row[1:]) in VALUES


def _with_numbers(rows: Grid) -> Grid:
    """Rows called Exam and Exam are Exam 1 and Exam 2: the number that tells them apart is no value."""
    labelled = []
    for label, group in groupby(rows, key=lambda row: row[0]):
        alike = list(group)
        numbers = {row[1] for row in alike if _is_series(row) and row[1].isdecimal()}
        if len(numbers) == len(alike) > 1:
            alike = [[f"{label} {row[1]}", *row[2:]] for row in alike]
        labelled += alike
    return labelled


def _require_whole_labels(series: Grid, request: Request) -> None:
    """In "Quiz 1 62 70" above "Exam 2 68 71", only the typist knows where the values start."""
    for row in series:
        is_small = len(row[1]) == 1 and all(len(cell) > 1 for cell in row[2:])
        if not (_NUMBERED_THING.fullmatch(row[0]) and is_small):
            return
    if request.options.separator is None:
        label, number = series[0][:2]
        raise DataError(
            t"The {number} after {quote(label)} may be part of its name, or its first value. Join it to the "
            t"name, as in {label}{number}, or, if it is a value, give {option('separator')}."
        )


def _in_one_block(rows: Grid, request: Request) -> Grid:
    """A table that was too wide for its page goes on below, under the same labels or under none."""
    labels = [_label_of(row) for row in rows]
    end = next((at for at, label in enumerate(labels) if at and label in ("", *labels[:at])), None)
    if end is None:
        return rows
    if not labels[end] and any(labels[end:]) and len(set(filter(None, labels))) == sum(map(bool, labels)):
        return _unwrapped(rows, labels, request)
    start = labels.index(labels[end]) if labels[end] else next(iter(_series_places(rows[:end])), 0)
    block, later = rows[start:end], rows[end:]
    # A row as wide as these, above them, is the header of an upright table.
    has_header = any(len(row) >= len(block[0]) for row in rows[:start])
    if has_header or not _runs_across(block, request):
        return rows
    joined = [row[: filled_width(row)] for row in block]
    for at, (row, label) in enumerate(zip(later, labels[end:])):
        place = at % len(block)
        if not place:
            require_equal_lengths({each[0]: len(each) - 1 for each in joined})
        if label not in ("", labels[start + place]):
            if place or _is_series(row):
                return rows
            break  # a note below the table
        joined[place] += _values_of(row)
    require_equal_lengths({each[0]: len(each) - 1 for each in joined})
    return joined


def _unwrapped(rows: Grid, labels: list[str], request: Request) -> Grid:
    """Each variable's values run on over the lines below its label."""
    labelled = [row for row, label in zip(rows, labels) if label]
    if not (labels[0] and all(map(_is_series, labelled)) and _runs_across(labelled, request)):
        return rows
    joined: Grid = []
    for row, label in zip(rows, labels):
        if label:
            joined.append([label])
        joined[-1] += _values_of(row)
    return joined


def _series_places(rows: Grid) -> list[int]:
    return [at for at, row in enumerate(rows) if _is_series(row)]


def _runs_across(block: Grid, request: Request) -> bool:
    series = list(filter(_is_series, block))
    if len(series) < 2:
        return False
    if request.names:
        return all(matching(name, [row[0] for row in series]) for name in request.names)
    return filled_width(series[0]) > max(_FEWEST_IN_A_BLOCK, len(series) + 1)


def _label_of(row: list[str]) -> str:
    return "" if _is_value(row[0]) else _CONTINUED.sub("", row[0])


def _values_of(row: list[str]) -> list[str]:
    cells = row[0 if _is_value(row[0]) else 1 : filled_width(row)]
    return [cell for cell in cells if not _CONTINUED.fullmatch(cell)]


def require_equal_lengths(lengths: Mapping[str, int]) -> None:
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{quote(label)} has {length}" for label, length in lengths.items())
        raise DataError(f"Each row needs one value per case, but their lengths differ: {counts}.")


def _parted(rows: Grid) -> Grid:
    """In "x 1, 2, 3" a space parts the label from the first value; in "Test 1, 60, 70" it does not."""
    parts = [row[0].rpartition(" ") for row in rows]
    labels, values = [label for label, _, _ in parts], [value for _, _, value in parts]
    is_numbered = (
        set(values) <= set("1234") and max(map(len, labels)) > 1 and not labels[0].endswith((")", ":", "="))
    )
    if is_numbered or not all(labels) or labels[0] == labels[1] or not all(map(_is_number, values)):
        return rows
    return [[label, value, *row[1:]] for label, value, row in zip(labels, values, rows)]


def _is_number(cell: str) -> bool:
    return spelling_of(cell).kind == "number"


def _with_label(row: list[str]) -> list[str]:
    """Mends a label that was split at its spaces, or that is joined to the first value by a colon."""
    if match := _LABELLED_VALUE.fullmatch(row[0][:200]):
        return [match[1], match[2], *row[1:]]
    are_words = (spelling_of(cell).kind == "text" or re.fullmatch(r"\([a-z]{1,2}\)", cell) for cell in row)
    words = next((at for at, is_word in enumerate(are_words) if not is_word), len(row))
    if 1 < words < len(row) - 2:
        row = [" ".join(row[:words]), *row[words:]]
    return [row[0].rstrip(":= "), *row[1:]]


def _is_value(cell: str) -> bool:
    """The $000 in the corner of a financial table is its unit."""
    return spelling_of(cell).kind in VALUES and not THOUSANDS.fullmatch(cell)
