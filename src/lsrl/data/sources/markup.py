"""What a sheet says of its cells beside their values, which is all that the reader of its cells tells."""

import io
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any
from xml.etree import ElementTree

lazy import xlrd

from lsrl.data import limits
from lsrl.exceptions import DataError

FORMATTED_ROWS = 2000
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
# [$€-407] is a currency, but [$-407] only a language.
_CURRENCY = re.compile(r"R\$|(?<!\[)[$€£¥₹]")
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "BRL": "R$"}
_ODS_MARKS = re.compile(rb"""=\s*["'](?:percentage|currency|filter|of:=)|rows-repeated\s*=\s*["']\d{4}""")

Place = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Format:
    """A sheet stores 13% as 0.13, and $5 as 5."""

    unit: str
    is_scaled: bool = False

    def shown(self, cell: Any) -> Any:
        is_plain = type(cell) in (int, float) or (type(cell) is str and re.fullmatch(r"-?\d*\.?\d+", cell))
        # In decimal, because 0.07 × 100 is not 7 in doubles.
        return float(Decimal(str(cell)).scaleb(2)) if self.is_scaled and is_plain else cell


@dataclass(slots=True)
class Markup:
    """Rows and columns count from 0."""

    formats: dict[Place, Format] = field(default_factory=dict)
    """Of the first rows, where the format gives a unit."""
    hidden: set[int] = field(default_factory=set)
    """The rows that a filter hides."""
    uncalculated: dict[Place, bool] = field(default_factory=dict)
    """Formulas with no value, and whether each sums up its own column."""


CLOCK = Format("")
"""Hours and minutes, or minutes and seconds, with no date."""


def format_of(code: str) -> Format | None:
    code = re.sub(r"[_*].", "", code)  # padding
    if re.fullmatch(r"(h+:mm(:ss)?|m+:ss)(\.0+)?(;@)?", _LITERAL.sub("", code), re.IGNORECASE):
        return CLOCK
    if "%" in code:
        return Format("%", is_scaled="%" in _LITERAL.sub("", code))
    sign = _CURRENCY.search(re.sub(r'["\\]', "", code))
    return Format(sign[0]) if sign else None


def check_span(height: int, width: int, name: str, most: int = limits.WORKBOOK_CELLS) -> None:
    """One stray cell far from the rest makes a small sheet vast, since loading fills in the gap."""
    if height * width > most:
        raise DataError(
            f"The cells of {name} span {height:,} rows and {width:,} columns, and the limit is "
            f"{most:,} cells. Delete any stray cells far from the table, or copy the table "
            "to a new sheet."
        )


def xls_markup(content: bytes, sheet_name: str) -> Markup:
    markup = Markup()
    # It has no one error for a file that it cannot follow, whose values may still be read as they are stored.
    with (
        suppress(Exception),
        xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        ) as book,
    ):
        codes = [getattr(book.format_map.get(style.format_key), "format_str", None) for style in book.xf_list]
        formats = [
            None if style.is_style else format_of(code or "") for style, code in zip(book.xf_list, codes)
        ]
        filtered = [name.scope for name in book.name_map.get("_filterdatabase", ())]
        if not (filtered or any(formats)):
            return markup
        sheet = book.sheet_by_name(sheet_name)
        for row in range(min(sheet.nrows, FORMATTED_ROWS)):
            styles = (sheet.cell_xf_index(row, column) for column in range(sheet.row_len(row)))
            markup.formats |= {
                (row, at): found for at, style in enumerate(styles) if (found := formats[style])
            }
        if sheet.number in filtered:
            markup.hidden = {row for row, about in sheet.rowinfo_map.items() if about.hidden}
    return markup


def ods_markups(archive: zipfile.ZipFile, name: str) -> dict[str, Markup]:
    """Of every sheet, since opening the file loads them all."""
    markups: dict[str, Markup] = {}
    if not _ODS_MARKS.search(archive.read("content.xml")):
        return markups
    markup, row, width = Markup(), 0, 0
    for _, element in ElementTree.iterparse(archive.open("content.xml")):
        if element.tag.endswith("}table"):
            markups[_attributes(element).get("name", "")], markup, row, width = markup, Markup(), 0, 0
        elif element.tag.endswith("}table-row"):
            about, column = _attributes(element), 0
            rows = range(row, row := row + int(about.get("number-rows-repeated", 1)))
            for cell in map(_attributes, element):
                columns = range(column, column := column + int(cell.get("number-columns-repeated", 1)))
                if kind := cell.get("value-type"):
                    check_span(row, width := max(width, column), name)
                    markup.hidden.update(rows if about.get("visibility") == "filter" else ())
                elif "formula" in cell:
                    markup.uncalculated[rows[0], columns[0]] = False
                if kind in ("percentage", "currency") and rows[0] < FORMATTED_ROWS:
                    sign = _SIGNS.get(currency := cell.get("currency", ""), currency)
                    found = Format("%", is_scaled=True) if kind == "percentage" else Format(sign)
                    markup.formats |= {(at, each): found for at in rows[:FORMATTED_ROWS] for each in columns}
            element.clear()
    return markups


def _attributes(element: ElementTree.Element) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.items()}
