"""Numbers and row numbers, as people type them into a field."""

import re
from collections.abc import Callable
from typing import Any

from lsrl.data.naming import quote
from lsrl.data.request import rows_in
from lsrl.data.values.typed import typed_number
from lsrl.exceptions import LsrlError
from lsrl.web import limits
from lsrl.web.form import FieldError, Form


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
        raise FieldError(name, error) from None
