"""Decides, from all that a column shows, how its ambiguous cells are read."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from lsrl.advice import option
from lsrl.data.naming import quote
from lsrl.data.request import ReadOptions, Request
from lsrl.data.values.spelling import is_currency
from lsrl.errors import DataError

Signs = Mapping[tuple[str, str], str]
"""What has been seen, such as ("mark", "comma"), each with the first cell and row that showed it."""

_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


@dataclass(frozen=True, slots=True)
class Setting:
    """What bears on a column's format beyond its own cells."""

    header: str
    unit: str | None
    request: Request
    separator: str | None
    table_decimal: str | None

    @property
    def options(self) -> ReadOptions:
        return self.request.options


def seen(signs: Signs, topic: str) -> dict[str, str]:
    return {value: example for (key, value), example in signs.items() if key == topic}


def decimal_mark(signs: Signs, setting: Setting) -> str | None:
    """None where the evidence does not say."""
    marks, either = seen(signs, "mark"), seen(signs, "either")
    if mark := setting.options.decimal or next(iter(marks), None) or setting.table_decimal:
        return mark
    units = [*seen(signs, "unit"), setting.unit or ""]
    if len(either) > 1 or any("€" in unit for unit in units):
        return None
    if setting.separator == "," or any(re.search("[$£¥₹]", unit) for unit in units):
        return "point"
    if "." in either:
        # 1.200 beside 950 may well be twelve hundred.
        is_doubtful = setting.separator == ";" or setting.request.doubts_points or ("hundreds", "") in signs
        return None if is_doubtful else "point"
    # 1,234 beside 950 is far likelier to be a thousand and more than a little over one.
    return "point" if ("hundreds", "") in signs else None


def date_order(signs: Signs, setting: Setting) -> str | None:
    possible = _possible_orders(signs, setting)
    return possible[0] if len(possible) == 1 else None


def _possible_orders(signs: Signs, setting: Setting) -> list[str]:
    if order := setting.options.date_order:
        return [order]
    if stated := re.search(r"dd.?mm.?yy|mm.?dd.?yy|yy.?mm.?dd", setting.header.lower()):
        return [stated[0][0] + ("my" if stated[0][0] == "d" else "dy" if stated[0][0] == "m" else "md")]
    possible = [order for order in _ORDERS if ("not", order) not in signs]
    if len(possible) > 1 and ("year first", "") not in signs:
        possible = [order for order in possible if order != "ymd"]
    return ["dmy"] if "dmy" in possible and ("dotted", "") in signs and "ymd" not in possible else possible


def clock(signs: Signs, setting: Setting) -> str | None:
    """What a time in two parts, such as 12:30, stands for."""
    if setting.options.clock:
        return setting.options.clock
    stated = f"{setting.header} {setting.unit or ''}".lower()
    if re.search(r"h:mm(?!:)|\b(h|hrs?|hours?|clock|time of day)\b", stated):
        return "hh:mm"
    if re.search(r"m:ss|\b(min|mins|minutes?|pace)\b", stated):
        return "mm:ss"
    return next(iter(seen(signs, "clock")), None)


def unit_of(signs: Signs) -> str | None:
    return next((unit for unit in _units(signs) if unit), None)


def _units(signs: Signs) -> dict[str, str]:
    units = seen(signs, "unit")
    if ("colon", "") in signs and "" in units:
        # Eurostat, which writes ":" for a missing value, puts letters after some values as footnotes.
        return {
            unit: example for unit, example in units.items() if not re.fullmatch("[bcdefnprsuz]{1,3}", unit)
        }
    return units


def settle(signs: Signs, setting: Setting) -> dict[str, str]:
    """The readings for a whole column, or an error where its cells disagree or leave two readings."""
    column = quote(setting.header)
    _require_agreement(signs, setting)
    readings = {}
    if either := seen(signs, "either"):
        readings["decimal"] = decimal_mark(signs, setting) or _ask(
            f"In {column}, {next(iter(either.values()))} could have a decimal mark or a thousands separator. "
            f"Say which decimal mark the table uses: " + option("decimal", "point", "comma") + "."
        )
    if example := signs.get(("order matters", "")):
        possible = _possible_orders(signs, setting)
        if not possible:
            _ask(
                f"The dates in {column} are not all in one order: see "
                f"{' and '.join(set(seen(signs, 'not').values()))}."
            )
        readings["order"] = date_order(signs, setting) or _ask(
            f"The dates in {column}, such as {example}, could be "
            f"{' or '.join(_ORDERS[o] for o in possible)}. Choose with "
            + option("date_order", *possible)
            + "."
        )
    if example := signs.get(("two parts", "")):
        readings["clock"] = clock(signs, setting) or _ask(
            f"In {column}, {example} could be hours and minutes, or minutes and seconds. "
            f"Choose with " + option("clock", "hh:mm", "mm:ss") + "."
        )
    if (example := signs.get(("day or year", ""))) and not (
        setting.options.date_order or "year" in setting.header.lower()
    ):
        _ask(
            f"In {column}, {example} could be a month and a day, or a month and a year. Write the year in "
            f"full or, if these are years, give " + option("date_order", "mdy") + "."
        )
    if (example := signs.get(("midnight", ""))) and setting.request.needs_y:
        _ask(
            f"In {column}, the times pass midnight at {example}, and would start again from 0. Give each "
            "its date."
        )
    is_money = any(map(is_currency, [*seen(signs, "unit"), setting.unit]))
    if (example := signs.get(("dash", ""))) and is_money and not setting.options.dash:
        _ask(
            f"In {column}, {example} could be missing, or zero as accounting formats write it. "
            f"Choose with " + option("dash", "zero", "missing") + "."
        )
    return readings


def _require_agreement(signs: Signs, setting: Setting) -> None:
    column = quote(setting.header)
    marks = seen(signs, "mark")
    if chosen := setting.options.decimal:
        for mark in marks.keys() - {chosen}:
            _ask(f"In {column}, {marks[mark]} is not a number with a decimal {chosen}.")
    if len(marks) > 1:
        _ask(
            f"{column} mixes a decimal point, in {marks['point']}, with a decimal comma, in {marks['comma']}."
        )
    if len(kinds := seen(signs, "kind")) > 1:
        _ask(
            f"{column} mixes "
            + " with ".join(f"a {kind}, {example}," for kind, example in kinds.items())[:-1]
            + "."
        )
    units = _units(signs)
    if "" in units and all(is_currency(unit) for unit in units if unit):
        del units[""]  # accountants put the sign on the first row only
    if len(units) > 1:
        first, second = sorted(units, key=lambda unit: not unit)[:2]
        _ask(
            f"In {column}, {units[first]} is not written like {units[second]}. "
            "Give every value in the same unit, or leave rows out with " + option("exclude") + "."
        )


def _ask(message: str) -> str:
    raise DataError(message)
