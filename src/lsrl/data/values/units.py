"""Which texts are units, and which two mean the same."""

import re
from functools import lru_cache

from lsrl.data.values.unit_table import UNITS, plural_of

_SPELLINGS = {
    spelling: (*unit.symbols, *unit.names)[0]
    for unit in UNITS
    for spelling in (*unit.symbols, *unit.names, *map(plural_of, unit.names))
}
# These mark a unit too, but are too vague or too rare to be compared with another.
_UNIT_WORDS = _SPELLINGS.keys() | set(
    """
    us ns d um nm t ton ul k c f degc degf deg degree kelvin rad v mv kv a ma w kw mw volt amp ohm watt kwh
    mwh j kj cal kcal n kn pa kpa hpa mpa bar atm psi mmhg hz khz mhz db ppt au mau rpm bpm mph kph mpg hp cc
    ha acre sqft cad aud chf thousand million billion people count kb mb gb sekunden minuten stunden
    """.split()  # noqa: SIM905
)

# Each of these differs from all the others, and from the units above.
_OTHERS = {"mph": "mi/h", "kph": "km/h", "hectare": "ha", "cc": "ml", "cm³": "ml", "dm³": "l"} | {
    unit: unit
    for unit in """
    ha acre nm pa kpa hpa mpa bar atm psi mmhg kw hp kwh mwh kj kcal hz khz mhz mv kv kb mb gb r$
    """.split()  # noqa: SIM905
}
_POWERS = {
    "²": re.compile(r"(?:sq\.?|square) ?(\w+)\.?|([^\W\d]+?) ?(?:²|\^?2|sq\.?)"),
    "³": re.compile(r"(?:cu\.?|cubic) ?(\w+)\.?|([^\W\d]+?) ?(?:³|\^?3)"),
}
_FAMILIAR = {
    "",
    *_OTHERS.values(),
    *(unit + power for unit in _SPELLINGS.values() for power in ("", *_POWERS)),
}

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
    if standard_unit(text) in _FAMILIAR - {""}:
        return True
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
        [standard_unit(part.strip()) or "" for part in (standard_unit(unit) or "").split("/")]
        for unit in (first, second)
    )
    if len(mine) != len(theirs) or {*mine, *theirs} == {"lb", "£"}:  # both are pounds
        return False
    if scale != other_scale:
        return {*mine, *theirs} <= _FAMILIAR
    differing = any(a != b and {a, b} <= _FAMILIAR for a, b in zip(mine, theirs))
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


@lru_cache(maxsize=1024)
def standard_unit(unit: str | None) -> str | None:
    lower = (unit or "").lower()
    for power, pattern in _POWERS.items():
        match = pattern.fullmatch(lower)
        if match and (match[1] or match[2]) in _SPELLINGS:
            raised = _SPELLINGS[match[1] or match[2]] + power
            return _OTHERS.get(raised, raised)
    for spelling in (lower, lower.removesuffix("s")):
        if standard := _SPELLINGS.get(spelling) or _OTHERS.get(spelling):
            return standard
    return unit
