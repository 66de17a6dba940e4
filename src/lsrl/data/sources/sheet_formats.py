"""Numbers as a sheet shows them: it stores 13% as 0.13, and $5 as 5."""

from __future__ import annotations

import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from lsrl.data.sources.xlsx import column_number, elements

_HEAD_BYTES = 1 << 18
_BUILT_IN = {"9": "0%", "10": "0.00%"}
_STYLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})" s="([0-9]{1,9})"')
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
# [$€-407] is a currency, but [$-407] only a language.
_CURRENCY = re.compile(r"(?<!\[)[$€£¥₹]")

Place = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Format:
    unit: str
    is_scaled: bool = False

    def shown(self, cell: Any) -> Any:
        is_plain = is_number(cell) or (isinstance(cell, str) and re.fullmatch(r"-?[0-9]*\.?[0-9]+", cell))
        # In decimal, because 0.07 × 100 is not 7 in doubles.
        return float(Decimal(str(cell)).scaleb(2)) if self.is_scaled and is_plain else cell


def is_number(cell: Any) -> bool:
    return type(cell) in (int, float)


def cell_formats(archive: zipfile.ZipFile, part: str) -> dict[Place, Format]:
    """Of a sheet's first cells, by row and column from 0, where the format gives a unit."""
    codes = _BUILT_IN | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in elements(archive, "styles.xml", "{*}numFmts/*")
    }
    styles = elements(archive, "styles.xml", "{*}cellXfs/*")
    formats = dict(enumerate(_format(codes.get(style.get("numFmtId", ""), "")) for style in styles))
    if not any(formats.values()):
        return {}
    with archive.open(part) as stream:
        cells = _STYLED_CELL.findall(stream.read(_HEAD_BYTES))
    return {
        (int(row) - 1, column_number(column) - 1): found
        for column, row, style in cells
        if (found := formats.get(int(style)))
    }


def column_formats(
    formats: Mapping[Place, Format], rows: Sequence[Sequence[Any]], start: int
) -> dict[int, Format]:
    """The format that most of a column's first numbers have."""
    votes: defaultdict[int, Counter[Format | None]] = defaultdict(Counter)
    last = min(max((row for row, _ in formats), default=-1) + 1, len(rows))
    for column in {column for _, column in formats if column < len(rows[0])}:
        for row in range(start, last):
            if is_number(rows[row][column]):
                votes[column][formats.get((row, column))] += 1
    return {column: best for column, counts in votes.items() if (best := counts.most_common(1)[0][0])}


def _format(code: str) -> Format | None:
    code = re.sub(r"[_*].", "", code)  # padding
    if "%" in code:
        return Format("%", is_scaled="%" in _LITERAL.sub("", code))
    sign = _CURRENCY.search(code)
    return Format(sign[0]) if sign else None
