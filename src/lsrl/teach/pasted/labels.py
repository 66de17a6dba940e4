"""Figures that follow a label: r², r, S, n, and a calculator's letters."""

import re
from decimal import Decimal

from lsrl.data.naming import quote
from lsrl.exceptions import DataError
from lsrl.teach.pasted.reading import Printout, number, several_terms
from lsrl.teach.pasted.text import NUMBER

_FLAGS = re.IGNORECASE | re.MULTILINE
_R_SQUARED = r"r[-_. ]?(?:sq(?:uared?)?\.?|\^ ?2|\*\*2|2)"
_ADJUSTED = r"(?:adj[a-z]{0,6}|pred(?:icted)?)\.?"
# The first label to match wins, so each comes before any shorter one that it contains.
_LABELS = {
    "ignored": rf"{_ADJUSTED}[-_.\s]?(?:multiple )?{_R_SQUARED}|{_R_SQUARED}[-_ ]?\(?{_ADJUSTED}\)?"
    r"|(?:se|sd|error)(?: of(?: the)?)?[ _](?:slope|intercept|b_?[01]|[abm])",
    "r_squared": rf"(?:multiple )?{_R_SQUARED}|coefficient of determination",
    "size_of_r": r"multiple r",
    "r": r"r(?: \(correlation coefficient\))?|correlation(?: coefficient)?",
    "residual_sd": r"s|s_e|residual s(?:d|tandard (?:error|deviation))|^standard error(?= \S+$)"
    r"|root mean square error|estimate of error standard deviation",
    "n": r"n|(?:no\. )?observations(?: \(or sum wgts\))?|sample size",
    "freedom": r"df",
    "t": r"^t(?= ?=)",
    "slope": r"slope|b_?1",
    "intercept": r"(?:y-)?intercept|b_?0",
    **{letter: letter for letter in "abcm"},
}
_COEFFICIENTS = ("slope", "intercept", *"abcm")
_ANY = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _LABELS.items())
LABEL = re.compile(rf"(?<![\w'’^-])(?:{_ANY})(?P<link> ?[=:] ?| is | of | )(?=[-+.0-9])", _FLAGS)
# The number must end where a word could. It must not start a sum such as 1.2 x 10^3.
_VALUE = re.compile(
    rf"(?P<number>{NUMBER})(?P<percent> ?%)?(?=[.,;)$]*(?:\s|$)|[,;][^\W\d])(?! ?[-+*/^x] ?[.0-9(]| [.0-9])"
)
# Digits that follow with no label or word of their own may be the rest of a number that was broken.
_REMNANT = re.compile(
    r"\.?(?!,? (?:on|at|in|of|for|and|to|[0-9]+%) )(?:[\s,]+[^\s0-9]{0,3}){1,3}?\.?[0-9]", _FLAGS
)
_FREEDOM = re.compile(r"\b([0-9]{1,15}) degrees of freedom", _FLAGS)
_ANOVA_ROW = re.compile(r"^(regression|(?:residual )?error|residuals?|total) ([0-9]{1,15}) ", _FLAGS)
_TERMS = re.compile(r"(?:\bon ([0-9]{1,15}) and [0-9]+ df|df model: ([0-9]{1,15}))\b", _FLAGS)


def read_labels(text: str, reading: Printout, *, has_table: bool) -> None:
    for label in LABEL.finditer(text):
        name = next(name for name in _LABELS if label[name])
        is_bare = label["link"] == " " and label.start() > 0 and text[label.start() - 1] != "\n"
        # In a sentence, "a 5" or "n 8" is no label; and a table has already given the coefficients.
        if name == "ignored" or (is_bare and name != "r_squared") or (has_table and name in _COEFFICIENTS):
            continue
        value = _VALUE.match(text, label.end())
        if value and not _is_broken(text, value.end()):
            _note(name, value, label[name], reading)
        elif label["link"] != " " or name == "r_squared":
            line = text[label.start() : label.end() + 30].partition("\n")[0]
            raise DataError(f"Cannot read the number in {quote(line)}.")
    _read_freedom(text, reading)


def _is_broken(text: str, end: int) -> bool:
    remnant = _REMNANT.match(text, end)
    if not remnant or re.search("[=:(]", remnant[0]):
        return False
    label = LABEL.search(text, end)
    return not label or label.start() >= remnant.end()


def _note(name: str, match: re.Match[str], label: str, reading: Printout) -> None:
    value = number(match["number"])
    if match["percent"] and name not in ("r_squared", "r"):
        raise DataError(f"Cannot use a percentage for {label}: {quote(match[0])}.")
    # Minitab's R-Sq is always a percentage, even where the sign has been lost in copying.
    if match["percent"] or (label.lower() == "r-sq" and value > 1):
        value = value.scaleb(-2)
    if name == "freedom":
        name, value = "n", value + 2
    reading.note(name, value)


def _read_freedom(text: str, reading: Printout) -> None:
    """A line has one degree of freedom, and leaves n - 2."""
    terms = [int(first or second) for first, second in _TERMS.findall(text)]
    for freedom in _FREEDOM.findall(text):
        reading.note("n", Decimal(freedom) + 2)
    if re.search(r"^(?:source )?df ", text, _FLAGS):
        for source, freedom in _ANOVA_ROW.findall(text):
            if source.lower() == "regression":
                terms.append(int(freedom))
            else:
                reading.note("n", Decimal(freedom) + (1 if source.lower() == "total" else 2))
    if any(count != 1 for count in terms):
        raise several_terms()
