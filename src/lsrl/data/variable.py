"""A variable's name and unit, as its header gives them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

_BRACKETED = re.compile(r"(.*\S)\s*(?:\(([^()]+)\)|\[([^\[\]]+)\])", re.DOTALL)
_UNIT_WORDS = frozenset(
    """
    s ms us ns sec secs min mins h hr hrs d wk mo yr yrs second minute hour day week month year
    m km cm mm um nm in ft yd mi meter metre inch foot feet mile g kg mg ug ng t lb lbs oz gram pound ton
    l ml dl ul gal liter litre k c f degc degf deg degree celsius fahrenheit kelvin rad v mv kv a ma w kw mw
    volt amp ohm watt kwh mwh j kj cal kcal n kn pa kpa hpa mpa bar atm psi mmhg hz khz mhz db mol mmol umol
    ppm ppb ppt au mau rpm bpm mph kph mpg hp cc ha acre sqft percent pct usd eur gbp jpy cad aud chf inr
    dollar euro thousand million billion people count kb mb gb sekunden minuten stunden
    """.split()  # noqa: SIM905
)

# The first of each is the standard one. A final s is dropped before any of them is looked up.
_SAME_UNITS = (
    "mm millimeter millimetre, cm centimeter centimetre, m meter metre, km kilometer kilometre, "
    "in inch inche, ft foot feet, mi mile, mg milligram, g gram, kg kilogram, lb pound, oz ounce, "
    "l liter litre, ml, s sec second, min minute, h hr hour, day, week, month, yr year, "
    "°c celsiu, °f fahrenheit, $ usd dollar, € eur euro, £ gbp"
)
_SPELLINGS = {spelling: same.split()[0] for same in _SAME_UNITS.split(",") for spelling in same.split()}


@dataclass(frozen=True, slots=True, kw_only=True)
class Variable:
    name: str
    unit: str | None = None
    kind: str = "number"
    """Or "date", in days since 1970, or "duration", in seconds."""


def looks_like_unit(text: str) -> bool:
    text = text.strip().lower()
    if len(text) > 30:
        return False
    words = re.findall(r"[^\W\d_]+", text)
    known = [word in _UNIT_WORDS or word.removesuffix("s") in _UNIT_WORDS for word in words]
    # "in" and "a" are units only when they stand alone.
    return bool(re.search(r"[%°$€£¥₹²³µμΩ]|^\w{1,4}/\w{1,4}$|:(mm|ss)", text)) or any(
        is_known and (len(word) > 2 or all(known)) for word, is_known in zip(words, known)
    )


def units_conflict(first: str | None, second: str | None) -> bool:
    """Only where both are familiar, since "cm" and "centimetres" differ as text."""
    return len({standard_unit(first), standard_unit(second)} & set(_SPELLINGS.values())) > 1


def standard_unit(unit: str | None) -> str | None:
    lower = (unit or "").lower()
    return _SPELLINGS.get(lower) or _SPELLINGS.get(lower.removesuffix("s")) or unit


def split_brackets(header: str) -> tuple[str, str | None]:
    match = _BRACKETED.fullmatch(header) if header.endswith((")", "]")) and len(header) < 500 else None
    return (match[1], (match[2] or match[3]).strip()) if match else (header, None)


@lru_cache(maxsize=1024)
def split_unit(header: str) -> tuple[str, str | None]:
    """`Height (cm)` has a unit; `Weight (before)` does not."""
    header = " ".join(header.split())
    name, inside = split_brackets(header)
    if inside and (looks_like_unit(inside) or re.fullmatch(r"[a-z]{2,}[^sui]s", inside)):
        return name, inside
    return header, None
