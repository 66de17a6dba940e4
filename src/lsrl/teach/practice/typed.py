"""Picks a numeric answer out of what a student typed: working, units, other figures and all."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise, takewhile
from typing import NamedTuple

from lsrl.teach.review.passage import Passage
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.rubrics.residual import sides_in
from lsrl.teach.review.rubrics.shared import has_foreign_unit, has_unrelated_unit

_LABELS = {
    "slope": "slope|b|b1|m",
    "intercept": "intercept|a|b0",
    "r": "r|correlation",
    "r2": "r2",
    "residual": "residual",
    "t": "t",
}
_NAMED = ("r", "r2", "slope", "intercept", "residual", "constant", "coefficient")
_OPERATORS = "+|-|*|/|^|root"
_BESIDE_AN_INTERVAL = (
    *("df|n|se|error|freedom|me|margin =|is|of|:? #", "t *? =|is #", "# df|degrees_of|V_of_freedom"),
    *("# %", "per #"),
)
_STANDS_FOR = "=|:|is|represents|means|stands_for|being the|predicted?2"


class Typed(NamedTuple):
    readings: list[Decimal]
    """In the key's unit. There are none if its own unit cannot be turned into that."""
    digits: list[Decimal]
    """As written, whatever the unit."""


def _without_units(passage: Passage, *, keeps_x: bool) -> Passage:
    """In "$23,648 - $1,611 per year (age)", a unit would pass for the variable that its number multiplies."""
    dropped: set[int] = set()
    for hit in passage.find("# V|%?2"):
        units = takewhile(
            lambda at: passage.tokens[at].unit or passage.tokens[at].symbol == "%",
            range(hit.first + 1, hit.last + 1),
        )
        own = [at for at in units if not keeps_x or passage.tokens[at].symbol != "X"]
        dropped.update(own)
        if rate := passage.starting(max([hit.first, *own]) + 1, "per|/ V"):
            dropped.update((rate.first, rate.last))
    return Passage(passage.text, [token for at, token in enumerate(passage.tokens) if at not in dropped])


def left_side(reading: Reading) -> str | None:
    """The symbol of what an equation sets equal to its numbers."""
    passage = _without_units(reading.passage, keeps_x=True)
    for hit in passage.find("= -|(?2 # )? +|-|*|(|#|V"):
        before = [
            each.symbol for each in passage.tokens[: hit.at] if each.symbol not in ("(", ")", "^", "hat")
        ]
        return before[-1] if before else None
    return None


def is_swapped(reading: Reading) -> bool:
    """Whether an equation gives x from y, outright or by what it says that its letters stand for."""
    passage = reading.passage
    for hit in passage.find(f"@X|Y|predicted {_STANDS_FOR} @X|Y"):
        letter, name = (passage.tokens[at] for at in hit.marks)
        if letter.word in ("x", "y", "predicted") and (letter.word == "x") != (name.symbol == "X"):
            return True
    return left_side(reading) == "X" and reading.has("# V? )? *|(?2 Y")


def equation_in(reading: Reading) -> dict[str, Decimal]:
    """The slope and the intercept of a line that is written out, in either order."""
    # Where x is called by its unit, as in "50 + 4 hours", that word is the variable.
    return _line_in(_without_units(reading.passage, keeps_x=False)) or _line_in(
        _without_units(reading.passage, keeps_x=True)
    )


def _line_in(passage: Passage) -> dict[str, Decimal]:
    for pattern, names in (
        ("@# )? +|-? (? @# )? *|(?2 V", ("intercept", "slope")),
        ("@# )? *|(?2 V V|)?3 +|-? (? @#", ("slope", "intercept")),
    ):
        for hit in passage.find(pattern):
            second = hit.marks[1]
            is_sum = passage.tokens[second].is_signed or passage.follows(second, "+|- (?")
            if is_sum and not passage.starting(hit.last + 1, "V? = #"):
                return {name: _signed(passage, at) for name, at in zip(names, hit.marks)}
    return {}


def interval_in(passage: Passage) -> list[float]:
    """The numbers that are offered as an interval: from the last step of any working, with ± worked out."""
    hits = [hit for hit in passage.find(*_BESIDE_AN_INTERVAL) if not passage.starting(hit.last, "# V? to|±")]
    asides = {at for hit in hits for at in range(hit.first, hit.last + 1)}
    passage = Passage(passage.text, [token for at, token in enumerate(passage.tokens) if at not in asides])
    starts = [0, *(hit.at for hit in passage.find("=|so|gives"))]
    for start, stop in reversed(list(pairwise([*starts, len(passage)]))):
        places = [hit.at for hit in passage.find("#", within=range(start, stop))]
        if len(places) < 2:
            continue
        centre, *others = (passage.tokens[at].value for at in places)
        if not passage.has("±|+_/|+_-|plus_or_minus", within=range(places[0], places[1])):
            return [centre, *others]
        if len(others) <= 2:
            margin = abs(math.prod(others))
            return [centre - margin, centre + margin]
        return [centre, *others][-2:]
    return []


def answers_in(reading: Reading, figure: str, givens: Sequence[float]) -> list[Typed]:
    """The numbers that are offered as `figure`, each with the ways in which it can be read."""
    passage = reading.passage
    if (line := equation_in(reading)) and figure in line:
        return [Typed([line[figure]], [])]
    numbers = [each for each in reading.quantities if each.precision and not _is_working(reading, each)]
    numbers = [each for each in numbers if passage.tokens[each.at].word != "one"]
    for hit in passage.find(f"{_LABELS[figure]} =|is|:|of") if figure in _LABELS else ():
        named = next((each for each in numbers if each.at > hit.last), None)
        if named and not named.is_of_x and (named.role == figure or named.role not in ("r2", "step")):
            numbers = [each for each in numbers if each is named or passage.follows(each.at, "or")]
            break
    for is_aside in (
        lambda each: each.role == "step" or passage.follows(each.at, "per|/"),
        lambda each: abs(each.value) in map(abs, givens),
        lambda each: each.role in _NAMED and each.role != figure,
        lambda each: passage.follows(each.at, "X =|is|of"),
        lambda each: not passage.follows(each.at, "= -?") and not reading.has("or"),
    ):
        numbers = [each for each in numbers if not is_aside(each)] or numbers
    return [_typed(reading, each, figure) for each in numbers]


def _typed(reading: Reading, quantity: Quantity, figure: str) -> Typed:
    digits = _readings(reading, quantity, figure)
    if figure not in ("prediction", "residual", "intercept"):
        return Typed(digits, [])
    if quantity.unit and (has_foreign_unit(reading, quantity) or has_unrelated_unit(reading, quantity)):
        return Typed([], digits)
    factors = reading.factors_of_y(quantity)
    readings = [each if by == 1 else Decimal(f"{float(each) * by:.4g}") for each in digits for by in factors]
    return Typed(readings, digits)


def _is_working(reading: Reading, quantity: Quantity) -> bool:
    passage, at = reading.passage, quantity.at
    if passage.follows(at, f"#|)|V {_OPERATORS} (?") or passage.follows(at, "root|*|^ (?"):
        return True
    is_first = passage.starting(at + 1, "V? )? +|-|*|/ (? #", ")? ^", "( # )")
    return bool(
        is_first or (passage.follows(at, "# (") and passage.starting(at + 1, ")") and reading.has("="))
    )


def _signed(passage: Passage, at: int) -> Decimal:
    """A minus may stand apart from its number."""
    value = Decimal(repr(passage.tokens[at].value))
    return -value if passage.follows(at, "- (?") else value


def _readings(reading: Reading, quantity: Quantity, figure: str) -> list[Decimal]:
    passage, value = reading.passage, _signed(reading.passage, quantity.at)
    if value > 0 and not passage.tokens[quantity.at].is_signed:
        # The sign may be given in words.
        sides = [sign for sign, _ in sides_in(reading)] if figure == "residual" else []
        is_low = (
            reading.has("below|negative")
            if figure == "residual"
            else passage.starting(quantity.last + 1, "(? negative")
        )
        value *= -1 if (sides[0] < 0 if sides else is_low) else 1
    if figure == "r2" or (figure == "r" and quantity.unit == "%"):
        return [value / 100 if quantity.unit == "%" or abs(value) > 1 else value]
    values = [value]
    if re.search(r"(?<![\d,])\d{1,3},\d{3}(?![\d,.]*\d)", reading.words(quantity)):
        values.append(value / 1000)  # the comma may be a decimal one
    return values
