"""The working: each step as its formula, the numbers put in, and the result."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lsrl.analysis.prediction import Predictions
from lsrl.core.solution import decimal
from lsrl.errors import UsageError
from lsrl.fitting.model import Model
from lsrl.fitting.survey import Survey
from lsrl.words.numbers import fixed, places_for, rounded, significant
from lsrl.words.safety import printable
from lsrl.words.values import change_text

NOTATIONS = ("a+bx", "b0+b1x")
_MOST_LISTED = 8
# From here on a number is written with a power of ten, and has no decimal places to round to.
_HUGE = 1e21
# Formulas are written once, in LaTeX, and these turn them into plain text.
_SYMBOLS = {
    r"\\bar x": "x̄",
    r"\\bar y": "ȳ",
    r"\\hat y": "ŷ",
    r"\\sum ?": "Σ",
    r"\\times": "×",
    r"\^2(?!\d)": "²",
    "_0": "₀",
    "_1": "₁",
    "s_([xy])": r"s\1",
    r"\\text\{([^{}]*)\}": r"\1",
}
_FRACTION = re.compile(r"\\frac\{([^{}]*)\}\{([^{}]*)\}")
_ROOT = re.compile(r"\\sqrt\{([^{}]*)\}")


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    lines: tuple[str, ...]
    latex: tuple[str, ...]
    value: float
    note: str | None = None


def working_of(
    model: Model, survey: Survey | None, made: Predictions | None, observed: Sequence[float], notation: str
) -> list[Step]:
    if notation not in NOTATIONS:
        raise UsageError(f"notation must be {' or '.join(NOTATIONS)}, not {notation!r}.")
    if not model.terms.is_line or model.weighting:
        raise UsageError(
            "The working is shown for a line with one predictor and an intercept, without weights."
        )
    return list(_Working(model, survey, notation).steps(made, observed))


def latex_of(steps: Sequence[Step]) -> str:
    """For a document that loads amsmath."""
    blocks = []
    for step in steps:
        lines = " \\\\\n".join("  " + (line.replace("=", "&=", 1)) for line in step.latex)
        note = f"\n{_escaped(step.note)}" if step.note else ""
        blocks.append(
            f"\\paragraph{{{_escaped(step.name)}}}\n\\begin{{align*}}\n{lines}\n\\end{{align*}}{note}"
        )
    return "\n\n".join(blocks) + "\n"


class _Working:
    def __init__(self, model: Model, survey: Survey | None, notation: str) -> None:
        self.model, solution = model, model.solution
        self.a, self.b = ("a", "b") if notation == "a+bx" else ("b_0", "b_1")
        self.slope, self.intercept = solution.slope, solution.intercept
        self.means, self.sds = (solution.mean(1), solution.mean(2)), (solution.sd(1), solution.sd(2))
        self.names = [
            f"ln({v.name})" if logged else v.name
            for v, logged in ((model.xs[0], model.terms.log_x), (model.y, model.terms.log_y))
        ]
        self.values = (
            [column.floats() for column in survey.rows.on_scale_of(model.terms).variables] if survey else []
        )
        # Subtracting a far-off mean cancels digits, so more are shown.
        self.extra = max(0, round(math.log10(abs(self.means[0]) / self.sds[0] + 1) - 1))

    def steps(self, made: Predictions | None, observed: Sequence[float]) -> Iterator[Step]:
        model = self.model
        if model.knows_centre:
            yield from self._given() if model.origin == "summary" else self._summaries()
            yield from self._line()
        yield self._equation()
        if not model.knows_centre and not math.isnan(model.r):
            yield self._r_from_its_square()
        yield from self._prediction(made, observed)
        if not math.isnan(model.r):
            yield from self._r_squared()
        if model.knows_centre:
            yield from self._facts()
        if model.origin == "summary" and model.r:
            yield self._rearranged()

    def _given(self) -> Iterator[Step]:
        (mean_x, mean_y), (sd_x, sd_y) = self.means, self.sds
        given = [
            rf"\bar x = {_n(mean_x)}",
            f"s_x = {_n(sd_x)}",
            rf"\bar y = {_n(mean_y)}",
            f"s_y = {_n(sd_y)}",
            f"r = {_n(self.model.r)}",
        ]
        key = "" if self.names == ["x", "y"] else f", with x for {self.names[0]} and y for {self.names[1]}"
        yield _step(f"The summary{key}", given, self.model.r)

    def _summaries(self) -> Iterator[Step]:
        moments, n = self.model.moments, self.model.moments.n
        for at, letter in enumerate("xy"):
            total = _n(float(moments.sums[0][at + 1]))
            listed = (
                " + ".join(map(_term, self.values[at].tolist()))
                if self.values and n <= _MOST_LISTED
                else None
            )
            numbers = [rf"= \frac{{{listed}}}{{{n}}}"] if listed else []
            lines = [
                rf"\bar {letter} = \frac{{\sum {letter}}}{{n}}",
                *numbers,
                rf"= \frac{{{total}}}{{{n}}} = {_n(self.means[at])}",
            ]
            yield _step(f"Mean of {self.names[at]} ({letter})", lines, self.means[at])
        for at, letter in enumerate("xy"):
            squares = _n(float(decimal(moments.centred(at + 1, at + 1))))
            formula = rf"s_{letter} = \sqrt{{\frac{{\sum ({letter} - \bar {letter})^2}}{{n - 1}}}}"
            yield _step(
                f"Standard deviation of {self.names[at]}",
                [formula, rf"= \sqrt{{\frac{{{squares}}}{{{n - 1}}}}} = {_n(self.sds[at])}"],
                self.sds[at],
            )
        if not math.isnan(r := self.model.r):
            products = _n(float(decimal(moments.centred(1, 2))))
            divisor = rf"{n - 1} \times {_term(self.sds[0])} \times {_term(self.sds[1])}"
            numbers = [rf"= \frac{{{products}}}{{{divisor}}} = {_n(r)}"]
            yield _step(
                "Correlation", [r"r = \frac{\sum (x - \bar x)(y - \bar y)}{(n - 1)\,s_x\,s_y}", *numbers], r
            )

    def _line(self) -> Iterator[Step]:
        (mean_x, mean_y), (sd_x, sd_y), r = self.means, self.sds, self.model.r
        if math.isnan(r):
            yield _step(
                "Slope", [f"{self.b} = 0"], 0, "y does not vary, so the line is flat and r is undefined."
            )
        else:
            lines = [
                rf"{self.b} = r \times \frac{{s_y}}{{s_x}}",
                rf"= {_n(r)} \times \frac{{{_n(sd_y)}}}{{{_n(sd_x)}}} = {_n(self.slope)}",
            ]
            rough = _by_hand(r), _by_hand(sd_y), _by_hand(sd_x)
            yield _step(
                "Slope",
                lines,
                self.slope,
                _hand_note("{} × {} / {}", rough, rough[0] * rough[1] / rough[2], self.slope, "the slope"),
            )
        numbers = f"= {_n(mean_y)} - {self._slope_times(mean_x)} = {_n(self.intercept)}"
        rough = _by_hand(mean_y), _by_hand(self.slope), _by_hand(mean_x)
        note = _hand_note(
            "{} - {} × {}", rough, rough[0] - rough[1] * rough[2], self.intercept, "the intercept"
        )
        yield _step("Intercept", [rf"{self.a} = \bar y - {self.b}\,\bar x", numbers], self.intercept, note)

    def _equation(self) -> Step:
        sign = "-" if self.slope < 0 else "+"
        note = "x is in days from 1970-01-01." if self.model.xs[0].kind == "date" else None
        return _step(
            "The line",
            [
                rf"\hat y = {self.a} + {self.b}x",
                f"= {_n(self.intercept)} {sign} {_term(abs(self.slope), self.extra)}x",
            ],
            self.slope,
            note,
        )

    def _prediction(self, made: Predictions | None, observed: Sequence[float]) -> Iterator[Step]:
        terms, cases = self.model.terms, list[tuple[float, float]]()
        for index in np.flatnonzero(np.isfinite(made.predicted)).tolist() if made else ():
            assert made is not None
            y = observed[index] if observed else math.nan
            y = (math.log(y) if y > 0 else math.nan) if terms.log_y else y
            cases.append((float(terms.scale_x(made.new.xs)[0].floats()[index]), y))
        if made is None and self.values:
            nearest = int(np.abs(self.values[0] - self.means[0]).argmin())
            cases = [(float(self.values[0][nearest]), float(self.values[1][nearest]))]
        elif made is None and self.model.knows_centre:
            cases = [(self.means[0] + self.sds[0] / 2, math.nan)]
        for x, y in cases:
            predicted = self.means[1] + self.slope * (x - self.means[0])
            numbers = f"= {_n(self.intercept)} + {self._slope_times(x)} = {_n(predicted)}"
            rough = _by_hand(self.intercept), _by_hand(self.slope), x
            note = _hand_note("{} + {} × {}", rough, rough[0] + rough[1] * x, predicted, "the prediction")
            yield _step(
                f"Prediction at x = {_n(x)}", [rf"\hat y = {self.a} + {self.b}x", numbers], predicted, note
            )
            if not math.isnan(y):
                residual = 0 if abs(y - predicted) < 1e-12 * abs(y) else y - predicted
                side = "on" if not residual else "above" if residual > 0 else "below"
                lines = [r"\text{residual} = y - \hat y", f"= {_n(y)} - {_term(predicted)} = {_n(residual)}"]
                yield _step(
                    f"Residual of the point ({_n(x)}, {_n(y)})",
                    lines,
                    residual,
                    f"The point lies {side} the line.",
                )

    def _r_from_its_square(self) -> Step:
        r, sign = self.model.r, "-" * (self.model.r < 0)
        lines = [rf"r = {sign}\sqrt{{r^2}}", rf"= {sign}\sqrt{{{_n(self.model.r_squared)}}} = {_n(r)}"]
        return _step("r, from r²", lines, r, "r² has no sign, so r takes the slope's.")

    def _rearranged(self) -> Step:
        """An exercise may have given the slope, and left out any one of the others."""
        r, b, sd_x, sd_y = map(_term, (self.model.r, self.slope, *self.sds))
        shapes = [
            ("r", (self.b, "s_x", "s_y"), (b, sd_x, sd_y), self.model.r),
            ("s_x", ("r", "s_y", self.b), (r, sd_y, b), self.sds[0]),
            ("s_y", (self.b, "s_x", "r"), (b, sd_x, r), self.sds[1]),
        ]
        form = r"{} \times \frac{{{}}}{{{}}}".format
        lines = [
            f"{name} = {form(*letters)} = {form(*put)} = {_n(value)}" for name, letters, put, value in shapes
        ]
        return _step("Any one of r, sx and sy, from the slope and the other two", lines, self.model.r)

    def _r_squared(self) -> Iterator[Step]:
        model, solution = self.model, self.model.solution
        yield _step(
            "r², by squaring r", [f"r^2 = {_term(model.r)}^2 = {_n(model.r_squared)}"], model.r_squared
        )
        if not model.knows_centre:
            return
        formula = r"r^2 = \frac{\sum (\hat y - \bar y)^2}{\sum (y - \bar y)^2}"
        explained, total, error = (
            _n(float(each)) for each in (solution.explained, solution.total, solution.error)
        )
        note = f"Always guessing the mean leaves a squared error of {total}. The line leaves {error}."
        if not model.moments.n:  # the sums of such a summary are its variances
            formula += rf" = \frac{{({self.b}\,s_x)^2}}{{s_y^2}}"
            note = "Each sum is n - 1 times a variance, so n cancels."
        lines = [formula, rf"= \frac{{{explained}}}{{{total}}} = {_n(model.r_squared)}"]
        yield _step("r², from sums of squares", lines, model.r_squared, note)

    def _facts(self) -> Iterator[Step]:
        (mean_x, mean_y), (sd_x, sd_y), r = self.means, self.sds, self.model.r
        if not math.isnan(r):
            lines = [
                rf"{self.b}\,s_x = {_term(self.slope)} \times {_term(sd_x)} = {_n(r * sd_y)}",
                rf"r\,s_y = {_term(r)} \times {_term(sd_y)} = {_n(r * sd_y)}",
            ]
            amount = significant(r * sd_y) if self.model.terms.log_y else change_text(self.model.y, r * sd_y)
            note = (
                f"An increase of one standard deviation in {self.names[0]} goes with "
                f"a change of {amount} in the predicted {self.names[1]}."
            )
            yield _step("One sd of x goes with r sds of ŷ", lines, r * sd_y, note)
        numbers = rf"{self.a} + {self.b}\,\bar x = {_n(self.intercept)} + {self._slope_times(mean_x)}"
        yield _step("The line passes through the means", [numbers, rf"= {_n(mean_y)} = \bar y"], mean_y)

    def _slope_times(self, x: float) -> str:
        return rf"{_term(self.slope, self.extra)} \times {_term(x, self.extra)}"


def _step(name: str, latex: list[str], value: float, note: str | None = None) -> Step:
    powered = (re.sub(r"× 10\^(-?\d+)", r"\\times 10^{\1}", line) for line in latex)
    return Step(name, tuple(map(_as_text, latex)), tuple(powered), value, note)


def _as_text(line: str) -> str:
    for pattern, symbol in _SYMBOLS.items():
        line = re.sub(pattern, symbol, line)
    line = _FRACTION.sub(lambda match: " / ".join(map(_grouped, match.groups())), line)
    return _ROOT.sub(r"√(\1)", line).replace(r"\,", " ")


def _grouped(part: str) -> str:
    return f"({part})" if re.search(r" |\\,", re.sub(r"\([^()]*\)", "", part)) else part


def _n(value: float, extra: int = 0) -> str:
    """Four decimal places, and five digits at least."""
    usual = places_for(value, 5) if abs(value) >= _HUGE else max(places_for(value, 5), 4)
    places = min(usual + extra, places_for(value, 15))
    return fixed(value, places, commas=False)


def _term(value: float, extra: int = 0) -> str:
    text = _n(value, extra)
    return f"({text})" if value < 0 or " " in text else text


def _by_hand(value: float) -> float:
    return float(rounded(value, max(2, places_for(value, 2))))


def _hand_note(formula: str, rough: Sequence[float], result: float, exact: float, name: str) -> str | None:
    places = max(2, places_for(exact, 2))
    if rounded(result, places) == rounded(exact, places) or max(map(abs, [exact, *rough])) >= _HUGE:
        return None
    return (
        f"With figures rounded by hand, {formula.format(*map(_term, rough))} is {fixed(result, places)}; "
        f"{name} is {fixed(exact, places)}. Round only at the end."
    )


def _escaped(text: str) -> str:
    special = {
        "\\": r"\textbackslash{}",
        "^": r"\^{}",
        "~": r"\~{}",
        "²": "$^2$",
        "×": r"$\times$",
        "ŷ": r"$\hat y$",
        "<": "$<$",
        ">": "$>$",
    }
    return re.sub(
        r"[\\^~²×ŷ<>&%$#_{}]",
        lambda match: special.get(match[0], "\\" + match[0]),
        printable(" ".join(text.split())),
    )
