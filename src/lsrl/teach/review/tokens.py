"""Splits text into words and numbers, each of which remembers where it was written."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

RESPONSE = -1
"""A token's `variable` is this for y, and otherwise the position of a predictor."""

_TOKEN = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)?)"
    r"|(?P<r2>\br ?(?:²|\^ ?2|\*\*2|-? ?sq(?:uared?|rd)?\b)|\br2\b|coefficient of determination)"
    r"|(?P<hat>ŷ|y\u0302|\by[- _]?hat\b)"
    r"|(?P<sign>(?<![\w)%])[-+−–]|\b(?:negative|minus) (?=[\d.]))?(?P<money>[$€£¥₹])?(?P<late>(?<=[$€£])-)?"
    r"(?P<digits>[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|(?<![(\d])\d+,\d{1,2}(?![\d,.]\d|\d)|\d+(?:\.\d+)?"
    r"|(?<![^\W\d])\.\d+)(?:(?:e| ?[×x*] ?10\^)(?P<power>[-+]?\d{1,3}))?(?P<k>k\b)?"
    r"|(?P<word>[^\W\d_²³]+\d*(?:['’][a-z]{1,2}\b)?)"
    r"|(?P<mark>(?<!\w)-|-(?![^\W\d])|[.,;:!?\n()=≈+−–—×*/^²³√%°$€£¥₹<>±])",
    re.IGNORECASE,
)
_SAME = {
    "−": "-", "–": "-", "≈": "=", "×": "*", "²": "^", "³": "^", "√": "root", "sqrt": "root", "percent": "%",
    "pct": "%", "avg": "average", "approx": "about", "cannot": "can not", "cant": "can not",
    "can't": "can not", "won't": "will not", "wont": "will not", "gonna": "going to", "thats": "that is",
    "it's": "it is", "that's": "that is", "there's": "there is", "theres": "there is", "bc": "because",
    "lsrl": "line", "corr": "correlation", "variability": "variation", "variance": "variation",
    "variations": "variation", "residuals": "residual", "resid": "residual", "gradient": "slope",
}  # fmt: skip
_NEGATED = re.compile(r"(do|does|did|is|are|was|were|would|should|could|has|have|had|must|need)n'?t")
_ENDINGS = {"ll": " will", "re": " are", "d": " would", "ve": " have", "m": " am"}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
_NUMBER_WORDS = {word: value for value, word in enumerate(_COUNTING.split())}
_NUMBER_WORDS |= {"fifteen": 15, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
_NUMBER_WORDS |= {"seventy": 70, "eighty": 80, "ninety": 90}
SCALES = {"hundred": 1e2, "thousand": 1e3, "grand": 1e3, "million": 1e6, "billion": 1e9}


@dataclass(slots=True)
class Token:
    word: str
    start: int
    end: int
    symbol: str
    """What patterns see: the word, # for a number, X or Y for a variable, or U for a unit of either."""
    value: float = math.nan
    precision: float = 0
    """The value of the number's last written place."""
    is_signed: bool = False
    is_date: bool = False
    variable: int | None = None
    unit: str | None = None


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        for token in _read(match):
            # In "$2 million" the scale belongs to the number, which was put before its sign.
            back = 2 if tokens and tokens[-1].unit and token.word in SCALES else 1
            if not (tokens and _absorbs(tokens[-back], token)):
                tokens.append(token)
    return tokens


def _read(match: re.Match[str]) -> Iterator[Token]:
    start, end = match.span()
    if match["date"]:
        yield _date(match["date"], start, end)
    elif match["digits"]:
        yield _number(match)
        if match["money"]:
            yield Token(match["money"], start, end, match["money"], unit=match["money"])
    elif match["r2"] or match["hat"]:
        word = "r2" if match["r2"] else "predicted"
        yield Token(word, start, end, word)
    else:
        for word in _spelt_out(match[0]).split(" "):
            if word in _NUMBER_WORDS:
                yield Token(word, start, end, "#", _NUMBER_WORDS[word], 1)
            else:
                yield Token(word, start, end, word)


def _spelt_out(written: str) -> str:
    word = written.casefold().replace("’", "'")
    word = word if word in _SAME else unicodedata.normalize("NFKC", word).casefold().replace(" ", "")
    if negated := _NEGATED.fullmatch(word):
        return f"{negated[1]} not"
    stem, _, ending = word.partition("'")
    return _SAME.get(word) or stem + _ENDINGS.get(ending, "")


def _number(match: re.Match[str]) -> Token:
    digits = match["digits"]
    digits = digits.replace(",", "." if re.fullmatch(r"\d+,\d{1,2}", digits) else "")
    scale = float(f"1e{int(match['power'] or 0) + 3 * bool(match['k'])}")
    sign = match["sign"] or match["late"]
    value = float(digits) * scale * (-1 if sign and sign != "+" else 1)
    precision = 10.0 ** -len(digits.partition(".")[2]) * scale
    symbol = "#" if abs(value) < 1e150 else "huge"
    return Token(digits, *match.span(), symbol, value, precision, bool(sign))


def _date(written: str, start: int, end: int) -> Token:
    try:
        days = float(np.datetime64(written.upper().replace(" ", "T"), "ms").astype(np.int64)) / 86_400_000
    except ValueError:
        return Token("date", start, end, "date")
    return Token("date", start, end, "#", days, is_date=True)


def _absorbs(last: Token, token: Token) -> bool:
    """Joins "2 thousand", "sixty four" and "per cent" into one token each."""
    if last.symbol == "#" and token.word in SCALES:
        last.value, last.precision = last.value * SCALES[token.word], last.precision * SCALES[token.word]
    elif last.word.endswith("ty") and last.symbol == "#" and token.word in _NUMBER_WORDS:
        last.value += token.value
    elif last.word in ("a", "per", "each", "every", "extra", "additional") and token.word in SCALES:
        token.symbol, token.value, token.precision = "#", SCALES[token.word], 1
        return False
    elif f"{last.word} {token.word}" in ("per cent", "percentage point", "percentage points"):
        last.word = last.symbol = "%"
    else:
        return False
    last.end = token.end
    return True
