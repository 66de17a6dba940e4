"""The values of x and of y as two lists, typed or pasted. A blank cell keeps its place."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from lsrl.data.naming import quote
from lsrl.data.sources.memory import MemoryTable
from lsrl.data.table import Block
from lsrl.data.values.spelling import VALUES, spelling_of
from lsrl.web import limits
from lsrl.web.form import FieldError, Form, UnfinishedError
from lsrl.words.numbers import counted

_THOUSANDS = re.compile(r"\D*[1-9]\d{0,2}(,\d{3})+(\.\d+)?\D*")


class Lists(MemoryTable):
    """Counted from 1, as on a calculator."""

    name = "your lists"
    first_row = 1

    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        return (replace(block, first_row=block.first_row + 1) for block in super().blocks(measured, others))


def lists_of(form: Form) -> Lists:
    xs, ys = _list(form, "list_x"), _list(form, "list_y")
    # Blanks at the end count only as far as the other list has values.
    count = max(at for cells in (xs, ys) for at, cell in enumerate(cells, start=1) if cell)
    xs, ys = xs[:count], ys[:count]
    if len(xs) != len(ys):
        blanks = "" if all(xs + ys) else ", counting blanks"
        raise FieldError(
            "list_x" if len(xs) < len(ys) else "list_y",
            f"x has {counted(len(xs), 'value')} and y has {len(ys):,}{blanks}. Each case needs one of each.",
        )
    return Lists(["x", "y"], [xs, ys])


def _list(form: Form, name: str) -> list[str]:
    cells = cells_of(form.values.get(name, ""))
    if not any(cells):
        raise UnfinishedError(name, "Type the values, with commas, spaces or line breaks between them.")
    if len(cells) > limits.LIST_VALUES:
        raise FieldError(name, f"A list takes {limits.LIST_VALUES:,} values. Paste more as a table.")
    for place, cell in enumerate(cells, start=1):
        if _kind(cell) not in (*VALUES, "missing"):
            raise FieldError(name, f"Value {place}, {quote(cell)}, is not a number.")
    return cells


def cells_of(text: str) -> list[str]:
    """What parts the values is decided once for the whole list, so a comma never has two meanings in it."""
    text = re.sub(r"\r\n?", "\n", text).removesuffix("\n").strip(" ").strip("{}[]")
    lines = text.split("\n")
    # A spreadsheet's column or row, or a list with semicolons: a comma or a space is then part of a value.
    for cells in (lines, re.split(r"[\t;]", text.strip("\n"))):
        cells = [cell.strip(" \t") for cell in cells]
        if len(cells) > 1 and all(map(_is_one_value, cells)):
            return cells
    pieces = [piece.strip() for piece in re.split(r"[\n\t;]|,(?=\s|$)", text)]
    are_commas_between = bool(re.search(r",(\s|$)", text))
    words = [word for piece in pieces for word in ([piece] if _is_one_value(piece) else piece.split())]
    values = list(filter(None, words))
    with_commas = [word for word in values if "," in word]
    are_commas_inside = (
        len(values) > 1
        and all(map(_is_one_value, with_commas))
        and (not are_commas_between or with_commas == values or all(map(_THOUSANDS.fullmatch, with_commas)))
    )
    if are_commas_inside and not are_commas_between:
        return values
    # Nothing between two commas is a blank, but a line may end in a comma.
    between = r",\s+|,$" if are_commas_inside else ","
    parts = (
        part.strip()
        for line in lines
        if line.strip()
        for part in re.split(between, line.strip().removesuffix(","))
    )
    return [cell for part in parts for cell in ([part] if _is_one_value(part) else re.split(r"[\s;]+", part))]


def _is_one_value(cell: str) -> bool:
    """With a space in it, only if it has words too, as 5 March 2024 has."""
    has_gap = bool(re.search(r"\s", cell))
    return (
        _kind(cell) in (*VALUES, "missing")
        and (not has_gap or any(map(str.isalpha, cell)))
        and cell[-1:] != ","
    )


def _kind(cell: str) -> str:
    return spelling_of(cell).kind if len(cell) < 100 else "text"
