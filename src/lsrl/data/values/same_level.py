"""The one rule for when two spellings are the same level: of a category, of `by` or of `where`.

Spaces around a label never count, nor does the way that an accent is stored. Unless the column's type
declares its levels, neither do the letter case of ordinary words or the zeros of 2.0. All else counts: 1.1
and 1.10 may be two sections, and Aa and aa are two genotypes.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from lsrl.data.values.spelling import are_labels, count_spellings, spelling_of

# A column with more holds identifiers, in which every character counts.
MOST_SPELLINGS = 1000
_GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.IGNORECASE)
_TRUTHS = {"true": "1", "false": "0"}
_MOST_RARE_ROWS = 2
# But not the point of 1.1, nor the sign of -1 or of the grade A-.
_PUNCTUATION = re.compile(r"""[\s,;:!?_/()'’"]|\.(?!\d)|(?<=\w)[-–](?=[^\W\d])""")


def respellings(counts: Mapping[str, int]) -> dict[str, str]:
    """The labels that stand for another, which is the commonest of its spellings."""
    if len(counts) > MOST_SPELLINGS:
        return {}
    ranked = sorted(counts, key=lambda label: (-counts[label], len(label), label.isupper(), label))
    usual: dict[str, str] = {}
    found = {label: usual.setdefault(spelling_key(label), label) for label in ranked}
    return {label: level for label, level in found.items() if label != level}


def lookalikes(counts: Mapping[str, int], respelt: Mapping[str, str]) -> dict[str, str]:
    """The rare levels that differ from a common one only in punctuation or width, and so may be slips."""
    if len(counts) > MOST_SPELLINGS:
        return {}
    sizes: Counter[str] = Counter()
    for label in sorted(counts):
        sizes[respelt.get(label, label)] += counts[label]
    commonest: dict[str, str] = {}
    found = {}
    for level, size in sizes.most_common():
        other = commonest.setdefault(_letters(level).casefold(), level)
        if size <= _MOST_RARE_ROWS < sizes[other] and level.casefold() != other.casefold():
            found[level] = other
    return found


def _letters(label: str) -> str:
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", label)) or label


def find_level(text: str, levels: Sequence[str]) -> str | None:
    """The level that a user names: the one spelt so, or else the only one that is near enough."""
    text = unicodedata.normalize("NFC", text.strip())
    if text in levels:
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
    if are_labels(count_spellings(levels)):
        return []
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
