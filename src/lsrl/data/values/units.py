"""Which texts are units, and which two mean the same."""

from __future__ import annotations

import re

_UNIT_WORDS = frozenset(
    """
    s ms us ns sec secs min mins h hr hrs d wk mo yr yrs second minute hour day week month year m km cm mm
    um nm in ft yd mi meter metre inch inches foot feet mile g kg mg ug ng t lb lbs oz gram pound ton l ml
    dl ul gal liter litre k c f degc degf deg degree celsius fahrenheit kelvin rad v mv kv a ma w kw mw volt
    amp ohm watt kwh mwh j kj cal kcal n kn pa kpa hpa mpa bar atm psi mmhg hz khz mhz db mol mmol umol ppm
    ppb ppt au mau rpm bpm mph kph mpg hp cc ha acre sqft percent pct usd eur gbp jpy cad aud chf inr dollar
    euro thousand million billion people count kb mb gb sekunden minuten stunden
    """.split()  # noqa: SIM905
)
# The first of each is the standard one. A final s is dropped before any of them is looked up.
_SAME_UNITS = (
    "mm millimeter millimetre, cm centimeter centimetre, m meter metre, km kilometer kilometre, "
    "in inch inche, ft foot feet, mi mile, mg milligram, g gram, kg kilogram, lb pound, oz ounce, "
    "l liter litre, ml, s sec second, min minute, h hr hour, day, week, month, yr year, "
    "°c celsiu, °f fahrenheit, $ usd dollar, € eur euro, £ gbp, % percent pct, "
    "ug µg μg mcg microgram, ng, dl, ms millisecond, mol, mmol, umol µmol μmol, ppm, ppb"
)
_SPELLINGS = {spelling: same.split()[0] for same in _SAME_UNITS.split(",") for spelling in same.split()}

_SCALED = re.compile(
    r"(?:in )?(?:(.+?) )??(thousand|million|billion|'?000|1,?000)s?(?: (?:of )?(.+))?", re.IGNORECASE
)
_SHORT_SCALES = {
    "k": "thousand",
    "m": "million",
    "mm": "million",
    "mn": "million",
    "b": "billion",
    "bn": "billion",
}

_METRIC = {
    prefix + base: (base, power)
    for prefix, power in {"k": 3, "d": -1, "c": -2, "m": -3, "u": -6, "n": -9}.items()
    for base in ("g", "l", "mol", "m", "s")
}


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
    if not first or not second:
        return False
    (first, scale), (second, other_scale) = split_scale(first), split_scale(second)
    mine, theirs = (
        [standard_unit(part.strip()) or "" for part in unit.split("/")] for unit in (first, second)
    )
    familiar = {*_SPELLINGS.values(), ""}
    if len(mine) != len(theirs) or {*mine, *theirs} == {"lb", "£"}:  # both are pounds
        return False
    if scale != other_scale:
        return {*mine, *theirs} <= familiar
    differing = any(a != b and {a, b} <= familiar for a, b in zip(mine, theirs))
    return differing and not (len(mine) == 2 and _ratio(*mine) == _ratio(*theirs))


def _ratio(above: str, below: str) -> tuple[str, str, int]:
    """The base units and the power of ten, so that mg/L is seen to be µg/mL."""
    (top, power), (bottom, other) = (_METRIC.get(unit, (unit, 0)) for unit in (above, below))
    return top, bottom, power - other


def split_scale(unit: str) -> tuple[str, str | None]:
    """`$000` is dollars by the thousand, and `£m` pounds by the million."""
    if (short := re.fullmatch(r"([$€£¥]) ?([a-z]{1,2})", unit.lower())) and short[2] in _SHORT_SCALES:
        return short[1], _SHORT_SCALES[short[2]]
    if scaled := _SCALED.fullmatch(re.sub(r"^([$€£])(?=[1'0])", r"\1 ", unit)):
        return scaled[1] or scaled[3] or "", scaled[2].lower() if scaled[2].isalpha() else "thousand"
    return unit, None


def standard_unit(unit: str | None) -> str | None:
    lower = (unit or "").lower()
    return _SPELLINGS.get(lower) or _SPELLINGS.get(lower.removesuffix("s")) or unit
