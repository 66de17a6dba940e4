"""A number with its unit: "1 inch", "$1,429", "2 percentage points"."""

import re

from lsrl.data.values.unit_table import IRREGULAR_PLURALS, UNITS, plural_of
from lsrl.data.values.units import split_scale
from lsrl.words.numbers import Number, fixed

_CURRENCIES = {
    spelling: unit.symbols[0]
    for unit in UNITS
    if unit.dimension == "money" and unit.symbols
    for spelling in (*unit.symbols, *unit.names, *map(plural_of, unit.names))
}
_MONEY = re.compile(rf"({'|'.join(map(re.escape, _CURRENCIES))})((?:/| per ).+)?", re.IGNORECASE)
_SINGULAR = {plural: singular for singular, plural in IRREGULAR_PLURALS.items()}
_COUNTED = {name for unit in UNITS for name in unit.names} | {
    *IRREGULAR_PLURALS, "microsecond", "watt", "kilowatt", "volt", "millivolt", "ton", "tonne", "degree",
    "point", "unit", "cup", "acre", "item",
}  # fmt: skip


def with_unit(number: str, unit: str | None, *, is_difference: bool = False) -> str:
    if not unit or not number[-1].isdigit():
        return number
    if unit.lower() in ("%", "percent", "per cent", "pct"):
        return (
            f"{number} percentage point{'' if number.lstrip('+-') == '1' else 's'}"
            if is_difference
            else number + "%"
        )
    if unit.startswith("per "):  # "per million" is no scale
        return f"{number} {unit}"
    base, scale = split_scale(unit)
    if scale and number == "0":
        return with_unit(number, base)
    if scale:
        symbol = _CURRENCIES.get(base.lower(), base)
        return (
            f"{with_unit(number, symbol)} {scale}"
            if symbol in tuple("$€£¥")
            else f"{number} {scale} {base}".rstrip()
        )
    unit = re.sub(r"^(\w+)\.$", r"\1", unit.removeprefix("in "))  # its stop would double a sentence's own
    unit = "inch" if unit == "in" else unit
    if money := _MONEY.fullmatch(unit):
        digits = number.lstrip("+-")
        digits += "0" if re.search(r"\.\d$", digits) else ""
        digits = f"{digits[0]},{digits[1:]}" if re.match(r"\d{4}(\.|$)", digits) else digits
        sign, symbol = number[0] if number[0] in "+-" else "", _CURRENCIES.get(money[1].lower(), money[1])
        return f"{sign}{symbol}{digits}{money[2] or ''}"
    return number + unit if unit == "°" else f"{number} {_inflected(unit, is_one=number.lstrip('+-') == '1')}"


def amount(value: Number, places: int, unit: str | None, *, is_difference: bool = False) -> str:
    """Money has no one decimal place: $12.30 would misstate $12.34."""
    is_money = bool(_MONEY.fullmatch(split_scale(unit or "")[0].removeprefix("in ")))
    return with_unit(
        fixed(value, 2 if places == 1 and is_money else places), unit, is_difference=is_difference
    )


def _inflected(unit: str, *, is_one: bool) -> str:
    """Changes the noun that is counted: the "miles" of "miles per hour", the "feet" of "square feet"."""
    head = re.split(r" (?:per|of) |/", unit, maxsplit=1)[0]
    words = head.split(" ")
    at = 0 if words[0].lower().startswith("degree") else -1
    word = words[at]
    if not is_one:
        words[at] = plural_of(word) if word in _COUNTED else word
    elif word in _SINGULAR:
        words[at] = _SINGULAR[word]
    elif re.fullmatch(r"[A-Za-z][a-z]+[^siu]s|(hr|yr|lb)s", word) and word.lower() not in (
        "siemens",
        "kbps",
        "mbps",
        "species",
    ):
        words[at] = (
            re.sub(r"(?<=[^aeiou])ies$", "y", word)
            if word.endswith("ies")
            else re.sub(r"(?<=ch|sh|ss)es$|(?<=x)es$|s$", "", word)
        )
    return " ".join(words) + unit[len(head) :]
