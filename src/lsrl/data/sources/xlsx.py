"""The markup of an xlsx sheet. Parsing it all outlasts loading it, so its bytes must first show cause."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import chain
from xml.etree import ElementTree

from lsrl.data import limits
from lsrl.data.sources.markup import FORMATTED_ROWS, Markup, Place, check_span, format_of

_CHUNK_BYTES = 4 << 20
_BUILT_IN = {"9": "0%", "10": "0.00%", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss"}
_FORMULA = re.compile(rb"f>\s*(?:<(?:\w+:)?v\s*/>|<(?:\w+:)?v>0?</|</(?:\w+:)?c>)")
_ROW_NUMBER = re.compile(rb"""\sr\s*=\s*["'][A-Z]*(\d{1,9})""")
_WIDE_COLUMN = re.compile(rb""" r=["']([A-Z]{2,3})\d""")
_STATED_END = re.compile(rb"""dimension\s+ref\s*=\s*["'][A-Z\d]+:([A-Z]{1,3})(\d{1,9})""")


def xlsx_markup(archive: zipfile.ZipFile, sheet: str, name: str) -> Markup:
    markup, part = Markup(), _part_of(archive, sheet)
    if part is None:
        return markup
    codes = _BUILT_IN | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in _elements(archive, "styles.xml", "{*}numFmts/*")
    }
    styles = _elements(archive, "styles.xml", "{*}cellXfs/*")
    formats = {
        str(at): format_of(codes.get(style.get("numFmtId", ""), "")) for at, style in enumerate(styles)
    }
    # A program that cannot calculate writes 0 or nothing, and asks for the work to be done on opening.
    is_stale = any(
        each.get("fullCalcOnLoad") in ("1", "true")
        for each in _elements(archive, "workbook.xml", "{*}calcPr")
    )
    is_filtered, has_formulas, may_be_vast = _glance(archive, part, is_stale=is_stale)
    reads_all = is_filtered or has_formulas or may_be_vast
    row, width, zeros, has_results = -1, 0, dict[Place, bool](), False
    for element in _row_elements(archive, part) if reads_all or any(formats.values()) else ():
        row, column = int(element.get("r", row + 2)) - 1, -1
        if row >= FORMATTED_ROWS and not reads_all:
            break
        if is_filtered and element.get("hidden") in ("1", "true"):
            markup.hidden.add(row)
        for cell in element:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_number(letters) - 1 if letters else column + 1
            if row < FORMATTED_ROWS and (found := formats.get(cell.get("s", "0"))):
                markup.formats[row, column] = found
            if len(cell):  # a cell that is only formatted is not loaded
                check_span(row + 1, width := max(width, column + 1), name)
            if has_formulas and (formula := cell.findtext("{*}f")) is not None and cell.get("t", "n") == "n":
                value, is_sum = (
                    cell.findtext("{*}v"),
                    re.search(rf"{letters}\$?\d+:\$?{letters}\$?\d+\)$", formula),
                )
                has_results |= value not in (None, "", "0")
                (zeros if value else markup.uncalculated)[row, column] = bool(is_sum)
        element.clear()
    markup.uncalculated |= zeros if is_stale and not has_results else {}
    return markup


def _row_elements(archive: zipfile.ZipFile, part: str) -> Iterator[ElementTree.Element]:
    with archive.open(part) as stream:
        for _, element in ElementTree.iterparse(stream):
            if element.tag.rpartition("}")[2] == "row":
                yield element


def _glance(archive: zipfile.ZipFile, part: str, *, is_stale: bool) -> tuple[bool, bool, bool]:
    """Whether the sheet may have a filter in force, formulas with no value, and too many cells."""
    tables = (each for each in archive.namelist() if each.startswith("xl/tables/"))
    is_filtered = any(b"filterColumn" in archive.read(each) for each in tables)
    has_formulas, letters = False, {b"Z"}
    with archive.open(part) as stream:
        stated = _STATED_END.search(end := stream.read(_CHUNK_BYTES), 0, 4096)
        rest = iter(partial(stream.read, _CHUNK_BYTES), b"")
        # A long sheet that a spreadsheet program saved is taken at its word.
        if (
            stated
            and not is_stale
            and b"_FilterDatabase" not in archive.read("xl/workbook.xml")
            and next(rest, b"")
        ):
            return (
                is_filtered,
                False,
                int(stated[2]) * column_number(stated[1].decode()) > limits.WORKBOOK_CELLS,
            )
        for chunk in chain([end], rest):
            end = end[-(1 << 16) :] + chunk
            has_formulas = has_formulas or (b"f" in end and bool(_FORMULA.search(end)))
            letters.update(() if stated else _WIDE_COLUMN.findall(end))
    last = end.rfind(b"sheetData>")
    height = max(map(int, _ROW_NUMBER.findall(end[max(last - 4096, 0) : last])), default=0)
    if stated:  # but a span that ends above the last row is wrong
        letters.update(_WIDE_COLUMN.findall(end) if int(stated[2]) < height else [stated[1]])
    width = max(column_number(each.decode()) for each in letters)
    return is_filtered or b"filterColumn" in end[last:], has_formulas, height * width > limits.WORKBOOK_CELLS


def _elements(archive: zipfile.ZipFile, part: str, path: str) -> list[ElementTree.Element]:
    """There are none in any other kind of workbook."""
    try:
        return ElementTree.fromstring(archive.read(f"xl/{part}")).findall(path)
    except KeyError, ElementTree.ParseError:
        return []


def _part_of(archive: zipfile.ZipFile, sheet: str) -> str | None:
    """The name of the part that holds a sheet's cells."""
    named = (each for each in _elements(archive, "workbook.xml", "*/{*}sheet") if each.get("name") == sheet)
    ids = {value for each in named for key, value in each.items() if key.endswith("}id")}
    links = (link for link in _elements(archive, "_rels/workbook.xml.rels", "*") if link.get("Id") in ids)
    parts = (posixpath.join("xl", link.get("Target", "")).lstrip("/") for link in links)
    return next((part for part in parts if part in archive.namelist()), None)


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**at for at, letter in enumerate(reversed(letters)))
