"""Splits text into words and numbers, each of which remembers where it was written."""

import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

RESPONSE = -1  # a token's `variable` is this for y, and otherwise the position of a predictor

_TOKEN = re.compile(
    r"(?P<date>\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)?)"
    r"|(?<![.,])\b(?P<feet>[1-9]\d?) ?(?:['’′]|f(?:oo|ee)?t\.?,?) ?(?:and )?"
    r"(?P<inches>(?:1[01]|\d)(?:\.\d+)?)(?!\d)"
    r"(?: ?in(?:ch(?:es)?)?\b|(?! ?[^\W\d]*(?:year|month|day)))"
    r"|\b(?P<large>\d\d?)(?::(?=\d\d)| ?(?:(?P<hours>h)(?:ou)?r|min(?:ute)?)s? (?:and )?(?=\d+ ?(?:sec|min)))"
    r"(?P<small>[0-5]?\d)(?!\d)(?: ?(?:sec|min)\w*)?"
    r"|\b(?:(?P<parts>an?|one|two|three|four|five|six|seven|eight|nine)[- ]"
    r"(?P<whole>third|quarter|fourth|fifth|tenth)s?(?= of)|half)\b(?P<fraction>(?: of)? an?\b|)"
    r"|(?P<r2>\br ?(?:²|\^ ?2|\*\*2|-? ?sq(?:uared?|rd)?\b)|\br2\b|coefficient of determination)"
    r"|(?P<hat>ŷ|y\u0302|\by[- _]?hat\b)"
    r"|(?P<sign>(?<![\w)%])[-+−–]|\b(?:negative|minus) (?=[\d.]))?(?P<money>[$€£¥₹])?(?P<late>(?<=[$€£])-)?"
    r"(?P<digits>[1-9]\d{0,2}(?:,\d{3})+(?!\d)(?:\.\d+)?|(?<![(\d])\d+,\d+(?![,.]\d|\d)|\d+(?:\.\d+)?"
    r"|(?<![^\W\d])\.\d+)(?:(?:e| ?[×x*] ?10\^)(?P<power>[-+]?\d{1,3}))?(?P<k>ks?\b)?"
    r"|(?P<word>b/c\b|and(?: a)? half\b|[^\W\d_²³]+\d*(?:['’][a-z]{1,2}\b)?)"
    r"|(?P<mark>(?<!\w)-|-(?![^\W\d])|[.,;:!?\n()~≠=≈+−–—×*/^²³√%°$€£¥₹<>±])",
    re.IGNORECASE,
)
# What is meant = the ways in which it is written
_SPELLINGS = (
    "-=− –; ==≈; *=×; ^=² ³; root=√ sqrt; %=percent pct; average=avg ave; about=approx abt ~; line=lsrl;"
    "can not=cannot cant can't; will not=won't wont; going to=gonna; that is=thats that's; it is=it's;"
    "there is=theres there's; because=bc cuz coz cos bcuz bcs becuz cus; correlation=corr; you=u; your=ur;"
    "variation=variability variance variations; residual=residuals resid; slope=gradient; people=ppl;"
    "with=w; i am=im; they are=theyre; you will=youll; you would=youd; it will=itll; negative=neg;"
    "positive=pos; though=tho; probably=prob prolly; definitely=def; predicted=pred; yes=yeah yep yea ya yup;"
    "no=nope nah; is not=aint ≠; does not=dosent doesent dosnt dosen't; kind of=kinda sorta; really=rly;"
    "relationship=relation; intercept=int; because=b/c; years old=yo; want to=wanna; have to=gotta;"
    "i would=id; should have=shouldve; probably=probly; predicted=est; linear=linearish lineal"
)
_SAME = {
    written: meant.strip()
    for meant, _, spellings in (entry.rpartition("=") for entry in _SPELLINGS.split(";"))
    for written in spellings.split()
}
_NEGATED = re.compile(r"(do|does|did|is|are|was|were|would|should|could|has|have|had|must|need)n'?t")
_ENDINGS = {"ll": " will", "re": " are", "d": " would", "ve": " have", "m": " am"}
_COUNTING = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
_COUNTING += "sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = dict(zip(_COUNTING.split(), [*range(20), *range(20, 100, 10)]))
_WHOLES = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "tenth": 10}
SCALES = {"hundred": 1e2, "thousand": 1e3, "grand": 1e3, "million": 1e6, "billion": 1e9}


@dataclass(slots=True)
class Token:
    word: str
    start: int
    end: int
    symbol: str  # what patterns see: the word, # for a number, X or Y for a variable, U for a unit of either
    value: float = math.nan
    precision: float = 0  # the value of the number's last written place
    is_signed: bool = False
    variable: int | None = None
    unit: str | None = None
    is_logged: bool = False


def tokens_of(text: str) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        for token in _read(match):
            # In "$2 million" the scale belongs to the number, which was put before its sign.
            back = 2 if tokens and tokens[-1].unit and token.word in SCALES else 1
            whole = [each for each in tokens[-2:] if each.symbol in ("#", "a", "an")][-1:]
            if whole and token.word in ("andahalf", "andhalf"):  # "two and a half", "a minute and a half"
                value = whole[0].value if whole[0].symbol == "#" else 1
                whole[0].symbol, whole[0].value, whole[0].precision = "#", value + 0.5, 0.5
            elif not (tokens and _absorbs(tokens[-back], token)):
                tokens.append(token)
            elif token.word in SCALES:
                _share_scale(tokens, SCALES[token.word])
    return tokens


def _share_scale(tokens: list[Token], scale: float) -> None:
    """In "between 2 and 3 thousand", both are thousands."""
    if len(tokens) < 3 or tokens[-2].symbol not in ("and", "to") or tokens[-3].symbol != "#":
        return
    first, second = tokens[-3], tokens[-1]
    if abs(first.value) * math.sqrt(scale) < abs(second.value):
        first.value, first.precision = first.value * scale, first.precision * scale


def _read(match: re.Match[str]) -> Iterator[Token]:
    start, end = match.span()
    if match["date"]:
        yield _date(match["date"], start, end)
    elif match["feet"] or match["large"]:
        base, unit = (12, "inches") if match["feet"] else (60, "minutes" if match["hours"] else "seconds")
        value = base * int(match["feet"] or match["large"]) + float(match["inches"] or match["small"])
        yield from (Token("#", start, end, "#", value, 1), Token(unit, start, end, unit))
    elif match["fraction"] is not None:
        parts, whole = ((match[name] or "").lower() for name in ("parts", "whole"))
        yield Token("fraction", start, end, "#", _NUMBER_WORDS.get(parts, 1) / _WHOLES.get(whole, 2), 0.1)
    elif match["digits"]:
        yield _number(match)
        if match["money"]:
            yield Token(match["money"], start, end, match["money"], unit=match["money"])
    else:
        words = "r2" if match["r2"] else "predicted" if match["hat"] else _spelt_out(match[0])
        for word in words.split(" "):
            count = _NUMBER_WORDS.get(word)
            yield Token(word, start, end, word) if count is None else Token(word, start, end, "#", count, 1)


def _spelt_out(written: str) -> str:
    word = written.casefold().replace("’", "'")
    word = word if word in _SAME else unicodedata.normalize("NFKC", word).casefold().replace(" ", "")
    if negated := _NEGATED.fullmatch(word):
        return f"{negated[1]} not"
    stem, _, ending = word.partition("'")
    return _SAME.get(word) or stem + _ENDINGS.get(ending, "")


def _number(match: re.Match[str]) -> Token:
    digits = match["digits"]
    digits = digits.replace(",", "" if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", digits) else ".")
    scale = float(f"1e{int(match['power'] or 0) + 3 * bool(match['k'])}")
    sign = match["sign"] or match["late"]
    value = float(digits) * scale * (-1 if sign and sign != "+" else 1)
    precision = 10.0 ** -len(digits.partition(".")[2]) * scale
    symbol = "#" if abs(value) < 1e150 else "huge"
    return Token(digits + "k" * bool(match["k"]), *match.span(), symbol, value, precision, bool(sign))


def _date(written: str, start: int, end: int) -> Token:
    try:
        days = float(np.datetime64(written.upper().replace(" ", "T"), "ms").astype(np.int64)) / 86_400_000
    except ValueError:
        return Token("date", start, end, "date")
    return Token("date", start, end, "#", days)


def _absorbs(last: Token, token: Token) -> bool:
    """Joins "2 thousand", "sixty four" and "per cent" into one token each."""
    if last.symbol == "#" and token.word in SCALES:
        last.value, last.precision = last.value * SCALES[token.word], last.precision * SCALES[token.word]
    elif last.word.endswith("ty") and last.symbol == "#" and token.word in _NUMBER_WORDS:
        last.value += token.value
    elif last.word in ("a", "per", "each", "every", "extra", "additional") and token.word in SCALES:
        token.symbol, token.value, token.precision = "#", SCALES[token.word], 1
        return False
    elif last.symbol == "#" and token.word == "ish":
        pass
    elif f"{last.word} {token.word}" in ("per cent", "percentage point", "percentage points"):
        last.word = last.symbol = "%"
    else:
        return False
    last.end = token.end
    return True
