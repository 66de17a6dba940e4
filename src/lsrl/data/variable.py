"""A variable's name and unit, as its header gives them."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

from lsrl.data.values.units import looks_like_unit, standard_unit, units_conflict
from lsrl.exceptions import DataError

# Growth of 500%, say.
_LARGEST_FRACTION = 5
# Such as the 595 nm at which absorbance was read, but not 100 km or 1,000 people.
_CONDITION = re.compile(r"(?:at |@ ?)?(?![10][0,]* ?[^\d.])\d[\d.]* ?(?:°|[^\W\d])[^\d/]*")
_BRACKETED = re.compile(r"(.*\S)\s*(?:\(([^()]+)\)|\[([^\[\]]+)\])", re.DOTALL)
_FUNCTION = re.compile(r"(ln|log|log2|log10|sqrt) ?\(|(exp|abs|logit|log1p)\(", re.IGNORECASE)


@dataclass(frozen=True, slots=True, kw_only=True)
class Variable:
    name: str
    unit: str | None = None
    kind: str = "number"
    """Or "date", in days since 1970; "duration", in seconds; or "category"."""
    order: tuple[str, ...] = ()
    """A category's levels, where their order was declared."""
    baseline: str | None = None
    """The level that was asked for as such."""
    zone: str | None = None
    """Of dates that came with one. A date that is typed without one is by this clock."""


def split_brackets(header: str) -> tuple[str, str | None]:
    match = _BRACKETED.fullmatch(header) if header.endswith((")", "]")) and len(header) < 500 else None
    return (match[1], (match[2] or match[3]).strip()) if match else (header, None)


@lru_cache(maxsize=1024)
def split_unit(header: str) -> tuple[str, str | None]:
    """`Height (cm)` has a unit; `Weight (before)` and `log(count)` do not."""
    header = " ".join(header.split())
    name, inside = split_brackets(header)
    if is_transformed(header) or _CONDITION.fullmatch(inside or ""):
        return header, None
    if inside and (looks_like_unit(inside) or re.fullmatch(r"[a-z]{2,}[^sui]s", inside)):
        return name, inside
    return header, None


def require_same_unit(variable: Variable, unit: str | None, place: str, extent: float = math.inf) -> None:
    """`extent` is the size of the variable's largest value, which shows whether it may be a fraction."""
    if units_conflict(variable.unit, unit):
        raise DataError(f"The model has {variable.name!r} in {variable.unit}, but {place} has it in {unit}.")
    if standard_unit(unit) == "%" and not variable.unit and extent <= _LARGEST_FRACTION:
        raise DataError(
            f"The model has {variable.name!r} as small plain numbers, which may be fractions, but {place} "
            "has percentages. Write 13% as 0.13, or fit the model to percentages."
        )


def is_transformed(name: str) -> bool:
    return bool(_FUNCTION.match(name))
