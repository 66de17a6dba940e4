"""Runs every reader over the text, and makes a model of what they agree on."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from lsrl.exceptions import DataError, UsageError
from lsrl.model.model import USUAL_LEVEL, Model
from lsrl.model.specification import check_level
from lsrl.model.summary import Background, equation_model
from lsrl.teach.pasted.calculator import assign_letters, take_forms
from lsrl.teach.pasted.equation import take_equations
from lsrl.teach.pasted.labels import read_labels
from lsrl.teach.pasted.layouts import in_plain_layout
from lsrl.teach.pasted.other_models import has_other_errors, require_least_squares
from lsrl.teach.pasted.reading import Printout, rounding_of
from lsrl.teach.pasted.table import read_table
from lsrl.teach.pasted.text import tidy

MOST_CHARACTERS = 100_000
_FIGURES = ("slope", "intercept", "r", "r_squared", "residual_sd", "slope_error", "intercept_error")
_RESPONSE = re.compile(
    r"formula = ([^~\n]+?) ?~|^regression analysis: (.+) versus "
    r"|^(?:a\. )?dependent variable(?: is)?:? (.+?)(?= AIC:|$)"
    r"|^dep\. variable: (.+) r-squared",
    re.IGNORECASE | re.MULTILINE,
)


def output_model(text: str, background: Background, level: float = USUAL_LEVEL) -> Model:
    check_level(level)
    reading = _read(text)
    figures, n = reading.figures, background.n
    if "n" in figures:
        if n is not None and n != figures["n"]:
            raise DataError(f"n is given as {n!r}, but the output has n = {figures['n']}.")
        if not 2 <= figures["n"] < 10**15 or figures["n"] % 1:
            raise DataError(f"The output gives n = {figures['n']}, which cannot be a number of cases.")
        n = int(figures["n"])
    given = {name: _as_float(figures[name]) for name in _FIGURES if name in figures}
    if "size_of_r" in figures and "r_squared" not in given:  # Excel's Multiple R, which has no sign
        given["r_squared"] = _as_float(figures["size_of_r"] ** 2)
    _require_plain_r_squared(figures, n)
    if "slope_error" not in given and (error := _error_from_t(given, figures.get("t"), n)):
        given["slope_error"] = error
    if not given["slope"] and given.get("r_squared") and "r" not in given:
        raise DataError("The slope is rounded to 0, so r's sign cannot be known. Give more of its digits.")
    x, y = background.variables(reading.x or "x", reading.y or "y")
    return replace(
        equation_model(given, Background(n=n, x_range=background.x_range)), xs=(x,), y=y, level=level
    )


def _read(text: str) -> Printout:
    if not isinstance(text, str):
        raise UsageError(f"Give the output itself, as text, not {type(text).__name__}.")
    if len(text) > MOST_CHARACTERS:
        raise DataError(
            f"The text is too long to be one regression: the limit is {MOST_CHARACTERS:,} characters."
        )
    pasted, reading = tidy(text), Printout()
    require_least_squares(pasted)
    text = in_plain_layout(pasted)
    if named := _RESPONSE.search(text):
        reading.y = next(name for name in named.groups() if name)
    has_table = read_table(text, reading)
    text, slope_letters = take_forms(text)
    read_labels(take_equations(text, reading, has_table=has_table), reading, has_table=has_table)
    assign_letters(reading, slope_letters)
    for name in ("slope_error", "intercept_error", "t") if has_other_errors(pasted) else ():
        reading.figures.pop(name, None)
    if absent := [name for name in ("slope", "intercept") if name not in reading.figures]:
        raise DataError(
            f"Found no {' or '.join(absent)} in the text. Paste a calculator's LinReg screen, the output of "
            "a statistics program with its headings, or an equation such as y = 53.85 + 1.64x."
        )
    return reading


def _error_from_t(given: Mapping[str, float], t: Decimal | None, n: int | None) -> float | None:
    """A calculator gives t = slope / error. It must agree with r, or it may be t* or another test's."""
    share = given.get("r_squared", given.get("r", math.nan) ** 2)
    if not t or not isinstance(n, int) or n < 3:
        return None
    error, implied = given["slope"] / _as_float(t), float(t * t / (t * t + n - 2))
    return error if error > 0 and abs(implied - share) < 0.011 else None


def _require_plain_r_squared(figures: Mapping[str, Decimal], n: int | None) -> None:
    """t and n give both kinds of r², which shows up an adjusted one whose label was damaged."""
    if not isinstance(n, int) or n < 3 or "r_squared" not in figures or "t" not in figures:
        return
    t, share = figures["t"], figures["r_squared"]
    plain = t * t / (t * t + n - 2)
    adjusted = 1 - (1 - plain) * (n - 1) / (n - 2)
    if abs(share - adjusted) + 2 * rounding_of(share) < (plain - adjusted) / 4:
        raise DataError(
            f"The r² of {share} seems to be the adjusted one. Check that the text was copied whole."
        )


def _as_float(value: Decimal) -> float:
    if value and not float(value):
        raise DataError(f"The number {value} is too small to use.")
    return float(value)
