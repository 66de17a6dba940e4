"""Numbers as people write them."""

import re

import numpy as np
import polars as pl

from lsrl.core.column import Column, Mask
from lsrl.data.values.cells import is_wide
from lsrl.data.values.spelling import GROUPING, MULTIPLE, Spelling
from lsrl.data.values.text_cells import TextCells

_MOST_UNITS = 20

Masks = dict[tuple[str, str], Mask]


def number_signs(cells: TextCells) -> Masks:
    """What the cells show of the column's format."""
    signs: Masks = {}
    for mark in ("point", "comma"):
        signs["mark", mark] = cells.each(lambda spelling, mark=mark: spelling.marks == (mark,))  # type: ignore[misc]
    if cells.any(lambda spelling: len(spelling.marks) == 2):
        either = cells.each(lambda spelling: len(spelling.marks) == 2)
        # Nobody writes 0,981 for nine hundred and eighty-one.
        below_one = either & cells.piece("digits").str.starts_with("0").to_numpy()
        for character, mark in ((".", "point"), (",", "comma")):
            has_it = either & cells.shaped(lambda shape, part=f"9{character}9": part in shape)  # type: ignore[misc]
            signs["mark", mark] |= has_it & below_one
            signs["either", character] = has_it & ~below_one
        hundreds = cells.shaped(lambda shape: bool(re.fullmatch(r"[^9.,]*999[^9.,]*", shape)))
        signs["hundreds", ""] = hundreds
        # 870 and 950 lead up to 1,234, but 100 lies among 98,125 and 101,016. Whoever writes 800 with no
        # decimals does not pad 2,4 to 2,400.
        if (
            hundreds.any()
            and hundreds.sum() + (either & cells.piece("digits").str.ends_with("00").to_numpy()).sum() // 2
            > 1
        ):
            sizes = np.abs(number_values(cells, "comma").values)
            signs["thousands", ""] = hundreds & (sizes > 3 * sizes[signs["either", ","]].max(initial=0))
    for unit in {spelling.unit for spelling in cells.spellings}:
        if multiple := MULTIPLE.fullmatch(unit):
            signs["multiple", multiple[2][0].upper()] = cells.each(lambda s, unit=unit: s.unit == unit)  # type: ignore[misc]
    signs["colon", ""] = cells.shaped(lambda shape: shape.startswith(":"))
    return signs


def unit_signs(cells: TextCells, values: Column, *, has_multiples: bool) -> Masks:
    def unit_of(spelling: Spelling) -> str | None:
        if has_multiples and (multiple := MULTIPLE.fullmatch(spelling.unit)):
            return multiple[1] or ""
        return spelling.unit if spelling.kind == "number" or spelling.unit else None

    signs: Masks = {}
    units = [unit for unit in dict.fromkeys(map(unit_of, cells.spellings)) if unit is not None]
    order = {unit: at for at, unit in enumerate(units[:_MOST_UNITS])}
    found = cells.each(lambda s: -1 if (unit := unit_of(s)) is None else order.get(unit, -1), np.int8)
    for unit, at in order.items():
        signs["unit", unit] = found == at
    if ("unit", "") in signs:
        signs["unit", ""] &= values.values != 0  # zero is the same in any unit
    return signs


def number_values(cells: TextCells, decimal: str, *, has_multiples: bool = False) -> Column:
    """Zero where a cell is not a number."""
    digits = cells.piece("digits")
    used = set(
        "".join(
            shape[slice(*s.spans.get("digits", (0, 0)))] for shape, s in zip(cells.shapes, cells.spellings)
        )
    )
    if odd := {character: "-" if character == "−" else "" for character in used & {*GROUPING, "−"}}:
        digits = digits.str.replace_many(odd)
    has_comma = cells.each(lambda s: s.marks == ("comma",) or (len(s.marks) == 2 and decimal == "comma"))
    with_point = digits.str.replace_all(",", "", literal=True) if "," in used else digits
    if has_comma.any():
        with_comma = digits.str.replace_all(".", "", literal=True) if "." in used else digits
        with_point = with_comma.str.replace(",", ".", literal=True).zip_with(pl.Series(has_comma), with_point)
    if has_multiples:  # as a power of ten, because 1.1 × 1000 is not 1100 in doubles
        with_point += pl.Series(cells.each(_exponent, str))
    values = with_point.cast(pl.Float64, strict=False).fill_null(0).to_numpy()
    if np.abs(values).max() >= 2**53:
        is_unsigned = values.max() >= 2**63 and not is_wide(values[(digits != "").to_numpy()])
        is_unsigned &= not cells.any(lambda spelling: spelling.negative)
        whole = with_point.replace("", "0").cast(pl.UInt64 if is_unsigned else pl.Int64, strict=False)
        values = values if whole.has_nulls() else whole.to_numpy()
    if cells.any(lambda spelling: spelling.negative):
        values = np.where(cells.each(lambda spelling: spelling.negative), -values, values)
    return Column(values)


def _exponent(spelling: Spelling) -> str:
    multiple = MULTIPLE.fullmatch(spelling.unit)
    return {"K": "e3", "M": "e6", "B": "e9"}[multiple[2][0].upper()] if multiple else ""
