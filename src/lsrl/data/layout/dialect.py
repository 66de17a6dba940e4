"""How a text file's lines are split into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsrl.data.layout.sample import Grid
from lsrl.data.layout.table_layout import HEAD_ROWS
from lsrl.data.values.spelling import VALUES, spelling_of

GAPS, SPACES = "gaps", "spaces"
# A field is quoted, or runs to the next space; or to the next two, where labels have spaces in them.
FIELD = {GAPS: r'"[^"]*"|[^ \t]+(?: [^ \t]+)*', SPACES: r'"[^"]*"|[^ \t]+'}
DITTO = "〃"
_JUDGED_LINES = 80


@dataclass(frozen=True, slots=True)
class Split:
    separator: str
    grid: Grid
    line_numbers: list[int]
    """How many lines come before each row, and after the last: a quoted cell can span several."""


def split_lines(lines: Sequence[str], separator: str | None) -> Split:
    if separator is None:
        content = [line for line in lines if line[0] != "#" and not line.isspace()]
        # The header is likeliest at the start of what was read, and the data at the end.
        sample = content if len(content) <= _JUDGED_LINES else content[:20] + content[20 - _JUDGED_LINES :]
        text = "".join(sample)
        present = [mark for mark in "\t;|," if mark in text]
        if len(present) == 1 and " " not in text and "\t" not in text:
            separator = present[0]
        else:
            separator = max([*present, GAPS, SPACES], key=lambda mark: _score(sample, mark))
    separator = "\t" if separator in ("tab", "\\t") else SPACES if separator == " " else separator
    grid, numbers = [], [0]
    for row, used in _rows(lines, separator):
        grid.append(row)
        numbers.append(used)
        if len(grid) == HEAD_ROWS:
            break
    return Split(separator, grid, numbers)


def _rows(lines: Sequence[str], separator: str) -> Iterator[tuple[list[str], int]]:
    if separator in FIELD:
        for number, line in enumerate(lines, start=1):
            fields = re.findall(FIELD[separator], re.sub(r"^\s*#\s+(?=\S)", "#", line.rstrip()))
            yield [field.strip('"').strip() for field in fields], number
        return
    # A lone quotation mark in a comment must not swallow the lines below it.
    safe = (line.replace('"', "") if line[:1] == "#" and line.count('"') % 2 else line for line in lines)
    reader = csv.reader(safe, delimiter=separator, skipinitialspace=True)
    for row in reader:
        yield list(map(str.strip, row)), reader.line_num


def with_dittos(text: str, separator: str, width: int) -> str:
    """A quotation mark alone in a cell of a whole row repeats the cell above, and opens no quotation."""
    mark = re.escape(separator)
    cell = rf'(?:[^"{mark}\r\n]*| ?" ?)'
    row_or_quotation = rf'(?m)^(?=[^"\n]*")((?:{cell}{mark}){{{width - 1}}}{cell})(?=\r?$)|"[^"]*"'
    return re.sub(
        row_or_quotation, lambda found: found[1].replace('"', DITTO) if found[1] else found[0], text
    )


def _score(lines: Sequence[str], separator: str) -> tuple[bool, bool, float]:
    """Whether it gives two values a row, and a header of that width; then how much it reads as values."""
    rows = [row for row, _ in _rows(lines, separator) if len(row) > 1]
    values = [[cell for cell in row[:50] if spelling_of(cell).kind in VALUES] for row in rows]
    weight: Counter[int] = Counter()
    for row, cells in zip(rows, values):
        weight[len(row)] += sum(map(len, cells))
    width, characters = weight.most_common(1)[0] if weight else (0, 0)
    counts = [len(cells) for row, cells in zip(rows, values) if len(row) == width]
    pairs = [at for at, count in enumerate(counts) if count > 1]
    has_pairs = bool(pairs) and len(pairs) >= min(sum(map(bool, counts)) / 2, 3)
    has_header = has_pairs and 0 in counts[: pairs[0]]
    if separator in FIELD:
        # One line that splits is a name with spaces in it, above a single column.
        return has_pairs, has_header, characters * 0.9 if len(rows) > 1 else 0
    # Rows of other widths count too, so that one long row does not hand the file to another separator.
    return has_pairs, has_header, weight.total() + bool(rows)


def fixed_cuts(lines: Sequence[str], separator: str, width: int) -> list[int] | None:
    """Where aligned columns end, if the full rows line up. It lets a row with a blank cell be read."""
    spans = [[match.span() for match in re.finditer(FIELD[separator], line.rstrip())] for line in lines]
    full = [row for row, line in zip(spans, lines) if len(row) == width and "\t" not in line]
    if len(full) < 2:
        return None
    ends = [max(row[at][1] for row in full) for at in range(width - 1)]
    starts = [min(row[at][0] for row in full) for at in range(1, width)]
    # Single spaces between values of equal length line up by chance, and say nothing of a short row.
    is_padded = any(b[0] - a[1] > 1 for row in full for a, b in zip([(0, -1), *row], row))
    return ends if is_padded and all(end < start for end, start in zip(ends, starts)) else None
