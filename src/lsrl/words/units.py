"""A number with its unit: "1 inch", "$1,429", "2 percentage points"."""

from __future__ import annotations

import re

_CURRENCIES = {"usd": "$", "dollar": "$", "dollars": "$", "eur": "€", "euro": "€", "euros": "€", "gbp": "£"}
_IRREGULAR = {
    "inch": "inches",
    "foot": "feet",
    "person": "people",
    "child": "children",
    "calorie": "calories",
    "movie": "movies",
}
_SINGULAR = {plural: singular for singular, plural in _IRREGULAR.items()}
_REGULAR = re.compile(
    r"(kilo|centi|milli|micro)?(second|met(er|re)|gram|lit(er|re)|watt|volt)|minute|hour|day|week|month|year"
    r"|mile|yard|pound|ounce|ton|tonne|gallon|degree|point|unit|cup|acre|cent|item"
)
_SCALED = re.compile(
    r"(?:in )?(?:(.+?) )??(thousand|million|billion|'?000|1,?000)s?(?: (?:of )?(.+))?", re.IGNORECASE
)


def with_unit(number: str, unit: str | None, *, is_difference: bool = False) -> str:
    if not unit or not number[-1].isdigit():
        return number
    if unit.lower() in ("%", "percent", "per cent", "pct"):
        return (
            f"{number} percentage point{'' if number.lstrip('+-') == '1' else 's'}"
            if is_difference
            else number + "%"
        )
    if scaled := _SCALED.fullmatch(re.sub(r"^([$€£])(?=[1'0])", r"\1 ", unit)):
        scale, base = scaled[2].lower() if scaled[2].isalpha() else "thousand", scaled[1] or scaled[3] or ""
        symbol = _CURRENCIES.get(base.lower(), base)
        return (
            f"{with_unit(number, symbol)} {scale}"
            if symbol in tuple("$€£¥")
            else f"{number} {scale} {base}".rstrip()
        )
    unit = unit.removeprefix("in ")
    if money := re.fullmatch(r"([$€£¥₹]|usd|dollars?|eur|euros?|gbp)((?:/| per ).+)?", unit, re.IGNORECASE):
        digits = number.lstrip("+-")
        digits += "0" if re.search(r"\.\d$", digits) else ""
        digits = f"{digits[0]},{digits[1:]}" if re.match(r"\d{4}(\.|$)", digits) else digits
        sign, symbol = number[0] if number[0] in "+-" else "", _CURRENCIES.get(money[1].lower(), money[1])
        return f"{sign}{symbol}{digits}{money[2] or ''}"
    return number + unit if unit == "°" else f"{number} {_inflected(unit, is_one=number.lstrip('+-') == '1')}"


def _inflected(unit: str, *, is_one: bool) -> str:
    """Changes the noun that is counted: the "miles" of "miles per hour", the "feet" of "square feet"."""
    head = re.split(r" (?:per|of) |/", unit, maxsplit=1)[0]
    words = head.split(" ")
    at = 0 if words[0].lower().startswith("degree") else -1
    word = words[at]
    if not is_one:
        words[at] = _IRREGULAR.get(word) or (word + "s" if _REGULAR.fullmatch(word) else word)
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
