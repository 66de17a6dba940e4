"""Decides, from all that a column shows, how its ambiguous cells are read."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from lsrl.advice import Message, option
from lsrl.data.naming import quote
from lsrl.data.request import ReadOptions, Request
from lsrl.data.values.spelling import is_currency
from lsrl.data.values.units import standard_unit
from lsrl.data.variable import split_unit
from lsrl.exceptions import DataError

Signs = Mapping[tuple[str, str], str]
"""What has been seen, such as ("mark", "comma"), each with the first cell and row that showed it."""

# Where two digits of a year turn from 20xx to 19xx.
CENTURY_PIVOT = 50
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
    """None where the evidence does not say. Other columns can cast doubt on a reading, but never give one."""
    marks, either = seen(signs, "mark"), seen(signs, "either")
    if mark := setting.options.decimal or next(iter(marks), None):
        return mark
    units = "".join([*seen(signs, "unit"), setting.unit or ""])
    has_points = bool(re.search("[$£¥₹]", units)) and "R$" not in units
    if len(either) > 1:
        return None
    if (
        setting.separator == ";" and not has_points
    ):  # which is used for the sake of decimal commas, but not only
        mark = "comma" if setting.table_decimal else None
    elif "R$" in units or ("€" in units and setting.separator != ","):
        mark = None
    elif setting.separator == "," or has_points:
        mark = "point"
    elif "." in either:
        # 1.200 beside 950 may well be twelve hundred.
        mark = None if setting.request.doubts_points or ("hundreds", "") in signs else "point"
    else:
        mark = "point" if ("thousands", "") in signs else None
    return mark if setting.table_decimal in (None, mark) else None


def scale(signs: Signs) -> str:
    """K beside M is a thousand. By itself, it may be kelvins."""
    return "multiples" if len(seen(signs, "multiple")) > 1 else "units"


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


def choices(signs: Signs, readings: Mapping[str, str]) -> list[tuple[str, str]]:
    """The readings, and whatever else was taken in a way that a user may not expect."""
    made = [*readings.items(), *(key for key in (("unit", "%"), ("compact", "")) if key in signs)]
    made += [("decimal", "comma")] * (("mark", "comma") in signs)
    made += [
        ("grouping", mark)
        for mark in seen(signs, "either")
        if (mark == ",") == (readings.get("decimal") == "point")
    ]
    unit = unit_of(signs) or ""
    if len(unit) == 1 and unit.isalpha():  # 10A may as well name a class
        made.append(("letter", unit))
    topics = {topic for topic, _ in signs}
    return made + [("century", "")] * ("short year" in topics) + [("zone", "")] * ("zone" in topics)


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


def stray_units(signs: Signs, counts: Counter[str]) -> frozenset[str]:
    """Those of a few cells in a column of plain numbers, such as "30 acres" among square feet."""
    if 2 * counts[""] <= counts.total():
        return frozenset()
    return frozenset(unit for unit in _units(signs) if unit and not is_currency(unit))


def settle(signs: Signs, setting: Setting) -> dict[str, str]:
    """The readings for a whole column, or an error where its cells disagree or leave two readings."""
    column = quote(setting.header)
    _require_agreement(signs, setting)
    readings = {}
    if either := seen(signs, "either"):
        readings["decimal"] = decimal_mark(signs, setting) or _ask(
            t"In {column}, {next(iter(either.values()))} could have a decimal mark or a thousands "
            t"separator. Say which decimal mark the table uses: {option('decimal', 'point', 'comma')}."
        )
    if seen(signs, "multiple"):
        readings["scale"] = scale(signs)
    if example := signs.get(("order matters", "")):
        possible = _possible_orders(signs, setting)
        if not possible:
            _ask(
                f"The dates in {column} are not all in one order: see "
                f"{' and '.join(set(seen(signs, 'not').values()))}."
            )
        readings["order"] = date_order(signs, setting) or _ask(
            t"The dates in {column}, such as {example}, could be "
            t"{' or '.join(_ORDERS[o] for o in possible)}. Choose with {option('date_order', *possible)}."
        )
    if example := signs.get(("two parts", "")):
        readings["clock"] = clock(signs, setting) or _ask(
            t"In {column}, {example} could be hours and minutes, or minutes and seconds. Choose with "
            t"{option('clock', 'hh:mm', 'mm:ss')}."
        )
    if (example := signs.get(("day or year", ""))) and not (
        setting.options.date_order or "year" in setting.header.lower()
    ):
        _ask(
            t"In {column}, {example} could be a month and a day, or a month and a year. Write the year in "
            t"full or, if these are years, give {option('date_order', 'mdy')}."
        )
    if (
        (example := signs.get(("span of years", "")))
        and ("month of a year", "") not in signs
        and setting.request.needs_y
    ):
        _ask(f"In {column}, {example} could be a month or a span of two years. Write one year, or a date.")
    is_cycle = re.search("time.?of.?day", setting.header.lower()) or not setting.request.needs_y
    if (example := signs.get(("midnight", ""))) and not is_cycle:
        _ask(
            f"In {column}, the times pass midnight at {example}, and would start again from 0. Give each "
            "its date or, if they should start again, name the column 'time of day'."
        )
    _require_one_century(signs, setting)
    is_money = any(map(is_currency, [*seen(signs, "unit"), setting.unit]))
    if (example := signs.get(("dash", ""))) and is_money and not setting.options.dash:
        _ask(
            t"In {column}, {example} could be missing, or zero as accounting formats write it. Choose with "
            t"{option('dash', 'zero', 'missing')}."
        )
    return readings


def _require_one_century(signs: Signs, setting: Setting) -> None:
    """45 beside 55 is ten years from it, and not ninety."""
    years = sorted(
        ((int(year) - CENTURY_PIVOT) % 100, cell) for year, cell in seen(signs, "short year").items()
    )
    for (earlier, first), (later, second) in pairwise(years):
        if later - earlier > 100 - (years[-1][0] - years[0][0]):
            _ask(
                f"In {quote(setting.header)}, the century of {first} or {second} is in doubt. "
                "Write the years in full."
            )


def require_alike(columns: Mapping[str, tuple[Signs, Setting]]) -> None:
    """The same column of several files, by their names."""
    kinds, units = dict[str, str](), dict[str | None, str]()
    for name, (signs, setting) in columns.items():
        kinds.setdefault(next(iter(seen(signs, "kind")), "number"), name)
        units.setdefault(standard_unit(unit_of(signs) or setting.unit), name)
    if "%" not in units:  # a plain number may be a fraction
        units.pop(None, None)
    for found in (
        {f"a {kind}": name for kind, name in kinds.items()},
        {f"in {unit or 'no unit'}": name for unit, name in units.items()},
    ):
        if len(found) > 1:
            ways = " but ".join(f"{way} in {name}" for way, name in found.items())
            _ask(f"{quote(split_unit(setting.header)[0])} is {ways}. Convert one, or fit them apart.")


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
            t"In {column}, {units[first]} is not written like {units[second]}. Give every value in the same "
            t"unit, or leave rows out with {option('exclude')}."
        )


def _ask(message: Message) -> str:
    raise DataError(message)
