"""What a cell's text means, judged from its shape: the text with every digit turned into 9.

A column of a million cells has a few dozen shapes, so this can be thorough and still cost nothing.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from lsrl.data.values.units import looks_like_unit

VALUES = ("number", "date", "duration")
EXACT = "\ue000"
"""Marks a number that was stored as one among cells of text, so that it says nothing of their format."""
TO_SHAPE = bytes.maketrans(b"012345678", b"9" * 9)
GROUPING = " '’\u00a0\u202f\u2009"
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|SEK|NOK|DKK|kr\.?|zł|Rs\.?)"

MULTIPLE = re.compile(rf"({CURRENCY})?([kKMB]|bn|(?<=[$€£])m)")

_MISSING = re.compile(
    r"""|\.{1,3}|…|\?+|\*+|_+|/|-{2,}|:(\ [a-z]{1,3})?|[\[(][a-z]{1,2}[\])]|\(?n\.?/?\ ?[ad]\.?\)?|k\.\ ?a\.
    |-?nan|nat|<na>|null|none|nil|missing|unknown|no\ data|not\ available|\\n
    |\#(n/?a|nv|div/9!|value!|wert!|num!|ref!|null!|name\?)""",
    re.IGNORECASE | re.VERBOSE,
)
_DASH = re.compile(rf"(?P<before>{CURRENCY})?\s*[-–—−]\s*(?P<after>{CURRENCY})?")
_NUMBER = re.compile(
    rf"""(?:'|=")?(?P<before>(?:[-+−–(\s]|{CURRENCY})*)
    (?P<digits>(?P<mantissa>9(?:[9.,{GROUPING}]*[9.])?|[.,]9+)(?:[eE][-+−]?9+)?)
    (?P<after>[^9]*|\ ?[a-z/]+9)""",
    re.VERBOSE,
)
_UNIT = re.compile(rf"{CURRENCY}|%|‰|[°µμ]?[^\W\d_]{{0,12}}(?:/[^\W\d_]{{1,4}})?[²³]?")

_MONTH_NAMES = (
    "january januar janvier enero",
    "february februar février febrero",
    "march märz mrz mars marzo",
    "april avril abril",
    "may mai mayo",
    "june juni juin junio",
    "july juli juillet julio",
    "august août agosto",
    "september septembre septiembre",
    "october oktober octobre octubre",
    "november novembre noviembre",
    "december dezember décembre diciembre",
)
_MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for full in names.split()
    for name in (full, full[:4], *([] if full.startswith("jui") else [full[:3]]))
}
_TIME = (
    r"(?P<hour>99?):(?P<minute>99)(?::(?P<second>99)(?:[.,](?P<fraction>9{1,9}))?)?"
    r"(?:\s*(?P<half>[ap])\.?m\.?)?"
)
# Hours from UTC. CST and IST also name other places, but one wrong offset moves every row alike.
ZONES = {
    "z": 0, "utc": 0, "gmt": 0, "bst": 1, "cet": 1, "cest": 2, "mez": 1, "mesz": 2, "eet": 2, "eest": 3,
    "ist": 5.5, "sgt": 8, "hkt": 8, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13,
    "ast": -4, "adt": -3, "est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8,
    "pdt": -7, "hst": -10,
}  # fmt: skip
_ZONE = rf"\s*(?P<zone>{'|'.join(ZONES)})?(?:(?P<zone_sign>[+-])(?P<zone_hour>99?):?(?P<zone_minute>99)?)?"
_NAME, _DAY, _YEAR = r"(?P<name>[^\W\d]{3,10})\.?", r"(?P<day>99?)(?:st|nd|rd|th|\.)?", r"'?(?P<year>9999|99)"
_DATES = [
    rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{date}(?:(?:T|,? +){_TIME}{_ZONE})?"
    for date in (
        r"(?P<year>9999)[-/.年](?P<month>99?)[-/.月](?P<day>99?)日?",
        rf"(?P<first>99?)(?P<between>[-/.]) ?(?P<middle>99?)(?P=between) ?{_YEAR}",
        rf"{_DAY}[-/ ]?{_NAME}[-/, ]*{_YEAR}",
        rf"{_NAME}[-/ ]{_DAY}[-/, ]+{_YEAR}",
        rf"(?P<year>9999)[-/ ]{_NAME}(?:[-/ ]{_DAY})?",
        rf"{_NAME}[-/, ]+(?P<tick>')?(?P<year>9999|99?)",
        r"(?P<year>9999)[-/M](?P<month>99)",
        r"(?P<month>99?)[-/](?P<year>9999)",
        r"(?P<year>9999)[- ]?Q(?P<quarter>9)",
        r"Q(?P<quarter>9)[-/ ](?P<year>9999)",
    )
]
_COMPACT_DATES = (r"(?P<year>9999)\.?(?P<month>99)(?P<day>99)?", r"(?P<month>99?)\.(?P<year>9999)")
_DURATIONS = [
    r"(?P<minus>-)?(?P<leading>9{1,6}):(?P<trailing>99)(?:[.,](?P<fraction>9{1,9}))?",
    r"(?:(?P<days>9{1,5}) days?,? |(?P<minus>-))?" + _TIME.replace("99?", "9{1,6}", 1),
]
_WORDS = ("name", "half", "zone", "zone_sign", "minus", "between", "tick")


@dataclass(frozen=True, slots=True)
class Spelling:
    kind: str
    """One of VALUES, or "missing", "dash", "text", or "mistyped" for text that starts like a number."""
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)
    """Where each run of digits starts and ends."""
    words: dict[str, str] = field(default_factory=dict)
    marks: tuple[str, ...] = ()
    """The decimal marks under which a number can be read, where the mark matters."""
    negative: bool = False
    unit: str = ""
    month: int = 0
    may_be_label: bool = False
    """Of a number with letters after it that need be no unit, as in 1Fam, 2 BHK or 3A."""
    is_label: bool = False
    """Of such a number, where even a whole column with the same letters holds no amounts."""


def spelling_of(cell: str) -> Spelling:
    return spelling_of_shape(shape_of(cell.strip())) if len(cell) < 500 else Spelling("text")


def count_spellings(cells: Iterable[str]) -> list[tuple[Spelling, int]]:
    """Far quicker than asking of each cell, since few of them differ in shape."""
    shapes = Counter(shape_of("\0".join(cells)).split("\0"))
    return [(spelling_of(shape), count) for shape, count in shapes.items()]


def are_labels(counted: Sequence[tuple[Spelling, int]]) -> bool:
    """Whether a column's cells that start with a digit are names, since none of them is plainly a number."""
    values = [spelling for spelling, _ in counted if spelling.kind in VALUES]
    if not values or not all(spelling.may_be_label for spelling in values):
        return False
    endings = {spelling.unit for spelling in values}
    if len(endings) > 1:
        return not all(map(MULTIPLE.fullmatch, endings))
    return all(spelling.is_label for spelling in values)


def shape_of(text: str) -> str:
    return text.encode(errors="replace").translate(TO_SHAPE).decode()  # quicker than str.translate


@lru_cache(maxsize=1 << 14)
def spelling_of_shape(shape: str, compact_date: bool = False) -> Spelling:
    if len(shape) > 500:
        return Spelling("text")
    if shape.startswith(EXACT):
        return Spelling("number", {"digits": (1, len(shape))}, {"exact": EXACT})
    if _MISSING.fullmatch(shape):
        return Spelling("missing")
    if dash := _DASH.fullmatch(shape):
        return Spelling("dash", unit=dash["before"] or dash["after"] or "")
    if "9" not in shape or re.fullmatch(r"9(st|nd|rd|th)", shape):  # 1st class
        return Spelling(
            "mistyped" if re.fullmatch(r"[-+]?(inf(inity)?|∞)|#+", shape, re.IGNORECASE) else "text"
        )
    for pattern in _COMPACT_DATES if compact_date else ():
        if match := re.fullmatch(pattern, shape):
            return _timely("date", match)
    # Compiling the patterns of dates takes longer than reading a small table of plain numbers.
    if not re.fullmatch(r"[-+]?9*[.,]?9+", shape) and (timely := _date_or_duration(shape)):
        return timely
    starts_as_number = re.match(rf"(?:[-+−–(<>≤≥~.,\s]|{CURRENCY})*9", shape)
    letters = sum(map(str.isalpha, shape))
    return _number(shape) or Spelling(
        "mistyped" if starts_as_number and letters < (4 if shape[0] == "(" else 8) else "text"
    )


def is_currency(unit: str | None) -> bool:
    return bool(unit and re.search(CURRENCY + "|dollar|euro", unit))


def _date_or_duration(shape: str) -> Spelling | None:
    shape = re.sub(r"[\u00a0\u202f\u2009]", " ", shape)
    for kind, patterns in (("date", _DATES), ("duration", _DURATIONS)):
        for pattern in patterns:
            match = re.fullmatch(pattern, shape, re.IGNORECASE)
            if match and (match.groupdict().get("name") or "may").lower() in _MONTHS:
                return _timely(kind, match)
    return None


def _timely(kind: str, match: re.Match[str]) -> Spelling:
    found = {name: text for name, text in match.groupdict().items() if text}
    words = {name: text.lower() for name, text in found.items() if name in _WORDS}
    spans = {name: match.span(name) for name in found if name not in _WORDS}
    return Spelling(
        kind, spans, words, negative="minus" in words, month=_MONTHS.get(words.get("name", ""), 0)
    )


def _number(shape: str) -> Spelling | None:
    match = _NUMBER.fullmatch(shape)
    if not match:
        return None
    before, after = match["before"], match["after"].removesuffix('"' if shape.startswith('="') else "")
    opened, closed = before.count("("), after.count(")")
    signs = len(re.findall("[-−–]", before)) + opened + after.endswith("-")
    units = [*re.findall(CURRENCY, before), after.removesuffix("-").replace(")", "").strip()]
    units = [unit for unit in units if unit]
    if (
        opened != closed
        or signs + before.count("+") > 1
        or (len(units) > 1 and not MULTIPLE.fullmatch("".join(units)))
        or not all(map(_UNIT.fullmatch, units))
    ):
        return None
    if opened and units and units[0].isalpha() and not is_currency(units[0]):
        return None  # "(5 rows)" is a remark, not a debt
    marks = tuple(mark for mark in ("point", "comma") if _reads_with(mark, match["mantissa"]))
    if not marks:
        return None
    if not re.search("[.,]", match["mantissa"]):
        marks = ()
    unit = "".join(units)
    is_word = not before and unit.isalpha() and not is_currency(unit)
    is_unfamiliar = is_word and not looks_like_unit(unit) and not MULTIPLE.fullmatch(unit)
    return Spelling(
        "number",
        {"digits": match.span("digits")},
        marks=marks,
        negative=bool(signs),
        unit=unit,
        may_be_label=is_unfamiliar or bool(re.fullmatch(r"99?[A-Za-z]", shape)),
        is_label=bool(re.fullmatch(r"9[A-Z]", shape) or (is_unfamiliar and re.match(r"[9.]+[A-Z]", shape))),
    )


def _reads_with(mark: str, mantissa: str) -> bool:
    decimals, group = (r"\.9*", ",") if mark == "point" else (",9+", r"\.")
    lakhs = "|99?(,99)+,999" if mark == "point" else ""
    whole = rf"9*|9{{1,3}}({group}999)+|9{{1,3}}([{GROUPING}]999)+{lakhs}"
    return bool(re.fullmatch(rf"({whole})({decimals})?", mantissa))
