"""The one rule for when two spellings are the same level: of a category, of `by` or of `where`.

Spaces around a label never count. In a text file or sheet, which people type, neither do the letter case of
ordinary words or the zeros of 2.0. All else counts: 1.1 and 1.10 may be two sections, and Aa and aa are
two genotypes.
"""

import re
from collections.abc import Sequence

from lsrl.data.values.spelling import spelling_of

# A column with more holds identifiers, in which every character counts.
MOST_SPELLINGS = 1000
_GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE)
_TRUTHS = {"true": "1", "false": "0"}


def respellings(labels: Sequence[str]) -> dict[str, str]:
    """The labels of a typed column that stand for an earlier one."""
    firsts: dict[str, str] = {}
    found = {label: firsts.setdefault(spelling_key(label), label) for label in labels[: MOST_SPELLINGS + 1]}
    return {a: b for a, b in found.items() if a != b} if len(labels) <= MOST_SPELLINGS else {}


def find_level(text: str, levels: Sequence[str]) -> str | None:
    """The level that a user names: the one spelt so, or else the only one that is near enough."""
    if (text := text.strip()) in levels:
        return text
    near = [level for level in levels if _loose(level) == _loose(text)]
    return near[0] if len(near) == 1 else None


def in_order(levels: Sequence[str], declared: Sequence[str] = ()) -> list[str]:
    """As declared; otherwise numbers by value, and words as a dictionary has them."""
    places = {level: at for at, level in enumerate(declared)}
    values = list(map(_loose, levels))
    keys = values if all(isinstance(value, float) for value in values) else map(str.casefold, levels)
    ranked = zip((places.get(level, len(places)) for level in levels), keys, levels)
    return [level for *_, level in sorted(ranked)]


def numbers_among(levels: Sequence[str]) -> list[str]:
    return [level for level in levels if spelling_of(level).kind == "number"]


def spelling_key(label: str) -> str:
    words = re.split(r"[\s_-]+", label)
    is_ordinary = all(
        word.isdecimal() or (word.isalpha() and word in (word.lower(), word.upper(), word.title()))
        for word in words
    )
    if is_ordinary and len(label) > 1 and not _GENOTYPE.fullmatch(label):
        return " ".join(label.casefold().split())
    return re.sub(r"^(-?\d+)\.0$", r"\1", label)


def _loose(label: str) -> str | float:
    text = " ".join(label.casefold().split())
    text = _TRUTHS.get(text, text)
    return float(text) if re.fullmatch(r"[-+]?(\d{1,15}\.?\d*|\.\d+)(e[-+]?\d{1,2})?", text) else text
