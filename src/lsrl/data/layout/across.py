"""Tables typed across the page, as textbooks print them."""

import re
from collections.abc import Mapping
from itertools import islice

from lsrl.data.layout.sample import THOUSANDS, Grid, filled_width, is_comment
from lsrl.data.naming import matching, quote
from lsrl.data.request import Request
from lsrl.data.values.cells import kind_of_texts
from lsrl.data.values.spelling import VALUES, spelling_of
from lsrl.exceptions import DataError

_MOST_ROWS_ACROSS = 12
_LABELLED_VALUE = re.compile(r"(.*[^\d\s])\s*[:=]\s*([-+$.]?\d.*)")


def turned(grid: Grid, request: Request) -> Grid | None:
    """A table typed across the page, with one variable per row, turned upright. None for any other table."""
    filled = (row for row in grid if sum(map(bool, row)) > 1 and not is_comment(row))
    rows = list(islice((row for row in filled if "".join(row).strip("-=:+ ")), _MOST_ROWS_ACROSS + 1))
    if not 2 <= len(rows) <= _MOST_ROWS_ACROSS or request.options.header_row is not None:
        return None
    if not any(row[0] for row in rows):  # the bars at each end of a Markdown row
        rows = [row[1 : filled_width(row)] for row in rows]
    if (
        len(rows) == 2
        and not request.names
        and all(len(row) > 3 and all(map(_is_number, row)) for row in rows)
    ):
        rows = rows if request.xs[1:] else [["x", *rows[0]], ["y", *rows[1]]]  # two cases would be no table
    rows = list(map(_with_label, _parted(rows)))
    series = [
        row
        for row in rows
        if spelling_of(row[0]).kind == "text" and kind_of_texts(row[1:]) in VALUES and len(row) > 2
    ]
    if len(series) < 2 or any(_is_value(row[0]) for row in rows):
        return None
    if names := request.names:
        is_across = all(matching(name, [row[0] for row in series]) for name in names)
    else:  # with more than two rows of values, a row of names above may be the header
        is_bare = len(series) == len(rows) or len(series) == 2
        is_across = is_bare and min(map(len, series)) - 1 > len(series)
    if not is_across:
        return None
    lengths = {row[0]: filled_width(row) - 1 for row in series}
    if len({len(row) for row in series}) > 1:
        require_equal_lengths(lengths)
    width = max(lengths.values()) + 1
    kept = [row for row in rows if row in series or filled_width(row) == width]
    return [list(column) for column in zip(*((row + [""] * width)[:width] for row in kept))]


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
    if is_numbered or not all(labels) or len(set(labels)) < len(labels) or not all(map(_is_number, values)):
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
