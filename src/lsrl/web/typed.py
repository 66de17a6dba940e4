"""Numbers, lists and row numbers, as people type them into a field."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lsrl.data.naming import quote
from lsrl.data.request import rows_in
from lsrl.data.sources.memory import MemoryTable
from lsrl.data.table import Block
from lsrl.data.values.spelling import VALUES, spelling_of
from lsrl.data.values.typed import typed_number
from lsrl.errors import LsrlError
from lsrl.web import limits
from lsrl.web.form import FieldError, Form
from lsrl.words.numbers import counted


class Lists(MemoryTable):
    """Counted from 1, as on a calculator."""

    name = "your lists"
    first_row = 1

    def blocks(self, measured: Sequence[int], others: Sequence[int]) -> Iterator[Block]:
        return (replace(block, first_row=block.first_row + 1) for block in super().blocks(measured, others))


def lists_of(form: Form) -> Lists:
    xs, ys = _list(form, "list_x"), _list(form, "list_y")
    if len(xs) != len(ys):
        raise FieldError(
            "list_x" if len(xs) < len(ys) else "list_y",
            f"x has {counted(len(xs), 'value')} and y has {len(ys):,}. Each case needs one of each.",
        )
    return Lists(["x", "y"], [xs, ys])


def _list(form: Form, name: str) -> list[str]:
    cells = _split(form[name].strip("{}[]"))
    if not cells:
        raise FieldError(name, "Type the values, with commas, spaces or line breaks between them.")
    if len(cells) > limits.LIST_VALUES:
        raise FieldError(name, f"A list takes {limits.LIST_VALUES:,} values. Paste more as a table.")
    for place, cell in enumerate(cells, start=1):
        if _kind(cell) not in (*VALUES, "missing"):
            raise FieldError(name, f"Value {place}, {quote(cell)}, is not a number.")
    return cells


def _split(text: str) -> list[str]:
    """A comma or a space may also lie inside a value, as in 1,5 or 5 March 2024."""
    words = []
    for piece in re.split(r"[\r\n\t;]", text):
        piece = piece.strip(" ,")
        is_one_value = _kind(piece) in VALUES and any(map(str.isalpha, piece))
        words += [piece] if is_one_value else [word.strip(",") for word in piece.split()]
    is_alone = len(words) == 1
    parts = (word.split(",") if is_alone or _kind(word) not in VALUES else [word] for word in words)
    return [cell for part in parts for cell in part if cell]


def _kind(cell: str) -> str:
    return spelling_of(cell).kind if len(cell) < 100 else "text"


def value_of(form: Form, name: str, read: Callable[[str], Any]) -> Any:
    try:
        value = read(form[name])
    except LsrlError as error:
        raise FieldError(name, error) from None
    if value is None:
        raise FieldError(name, f"This takes a value, not {quote(form[name])}.")
    if isinstance(value, int | float) and abs(value) >= limits.LARGEST:
        raise FieldError(name, limits.TOO_GREAT)
    return value


def number_of(form: Form, name: str) -> float | None:
    return value_of(form, name, typed_number) if form[name] else None


def whole_number_of(form: Form, name: str) -> int | None:
    if form[name] and not re.fullmatch(r"[0-9]{1,12}", form[name]):
        raise FieldError(name, f"This takes a whole number, not {quote(form[name])}.")
    return int(form[name]) if form[name] else None


def rows_of(form: Form, name: str) -> set[int]:
    try:
        return set(rows_in(form[name], limits.EXCLUDED_ROWS))
    except LsrlError as error:
        raise FieldError(name, str(error)) from None
