"""Runs every reader over the text, and makes a model of what they agree on."""

from __future__ import annotations

import re
from dataclasses import replace
from decimal import Decimal

from lsrl.errors import DataError, UsageError
from lsrl.fitting.model import Model
from lsrl.fitting.summary import Background, equation_model
from lsrl.teach.pasted.calculator import assign_letters, take_forms
from lsrl.teach.pasted.equation import take_equations
from lsrl.teach.pasted.labels import read_labels, with_columns_labelled
from lsrl.teach.pasted.reading import Reading
from lsrl.teach.pasted.table import read_table
from lsrl.teach.pasted.text import tidy

MOST_CHARACTERS = 100_000
_FIGURES = ("slope", "intercept", "r", "r_squared", "residual_sd")
# Their output looks much like a line's, and its figures mean something else.
_OTHER_MODELS = {
    r"\b(?:quad|cubic|quart|exp|ln|log|pwr|power|sin) ?reg\b": "a curve",
    r"\bmed-med\b|\bmedian-median\b": "a median-median line",
    r"\b(?:glm|rlm|nls|lmer)\(|\bz[- ]value\b|\bdeviance\b|\blogistic reg|\blogit reg": "another model",
    r"\bweighted (?:residuals|analysis)\b|\bwls reg|^weights \w": "a weighted fit",
    r"\bcoded coefficients\b": "a fit to coded values of x",
}
_RESPONSE = re.compile(
    r"formula = ([^~\n]+?) ?~|^regression analysis: (.+) versus |^dependent variable(?: is)?:? (.+)"
    r"|^dep\. variable: (.+) r-squared",
    re.IGNORECASE | re.MULTILINE,
)


def output_model(text: str, background: Background) -> Model:
    reading = _read(text)
    figures, n = reading.figures, background.n
    if "n" in figures:
        if n is not None and n != figures["n"]:
            raise DataError(f"n is given as {n!r}, but the output has n = {figures['n']}.")
        if not 2 <= figures["n"] < 10**15 or figures["n"] % 1:
            raise DataError(f"The output gives n = {figures['n']}, which cannot be a number of cases.")
        n = int(figures["n"])
    given = {name: _as_float(figures[name]) for name in _FIGURES if name in figures}
    # Excel's Multiple R has no sign.
    if "size_of_r" in figures and "r_squared" not in given:
        given["r_squared"] = _as_float(figures["size_of_r"] ** 2)
    if not given["slope"] and given.get("r_squared") and "r" not in given:
        raise DataError("The slope is rounded to 0, so r's sign cannot be known. Give more of its digits.")
    x, y = background.variables(reading.x or "x", reading.y or "y")
    return replace(equation_model(given, Background(n=n, x_range=background.x_range)), xs=(x,), y=y)


def _read(text: str) -> Reading:
    if not isinstance(text, str):
        raise UsageError(f"Give the output itself, as text, not {type(text).__name__}.")
    if len(text) > MOST_CHARACTERS:
        raise DataError(
            f"The text is too long to be one regression: the limit is {MOST_CHARACTERS:,} characters."
        )
    text, reading = with_columns_labelled(tidy(text)), Reading()
    for pattern, what in _OTHER_MODELS.items():
        if re.search(pattern, text, re.IGNORECASE | re.MULTILINE):
            raise DataError(f"This is the output of {what}, not of an ordinary least-squares line.")
    if named := _RESPONSE.search(text):
        reading.y = next(name for name in named.groups() if name)
    has_table = read_table(text, reading)
    text, slope_letters = take_forms(text)
    read_labels(take_equations(text, reading, has_table=has_table), reading, has_table=has_table)
    assign_letters(reading, slope_letters)
    if absent := [name for name in ("slope", "intercept") if name not in reading.figures]:
        raise DataError(
            f"Found no {' or '.join(absent)} in the text. Paste a calculator's LinReg screen, the output of "
            "Minitab, R or Excel with its headings, or an equation such as y = 53.85 + 1.64x."
        )
    return reading


def _as_float(value: Decimal) -> float:
    if value and not float(value):
        raise DataError(f"The number {value} is too small to use.")
    return float(value)
