"""The steps from the data, or from an exercise's figures, to the line and what follows from it."""

import math
from collections.abc import Iterator, Sequence
from decimal import Decimal
from operator import mul, sub, truediv

import numpy as np

from lsrl.analysis.analysis import Analysis
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Column
from lsrl.core.rows import Rows
from lsrl.exceptions import UsageError
from lsrl.inference.prediction import Predictions
from lsrl.model.model import Model
from lsrl.teach.working.figures import figure, hand_note, hand_rounded, operand, put_in
from lsrl.teach.working.step import Step, step
from lsrl.teach.working.summaries import summary_steps
from lsrl.words.equation import printed_origins
from lsrl.words.numbers import significant
from lsrl.words.values import change_text, date_text, fitted_name

NOTATIONS = ("a+bx", "b0+b1x")


def working_of(analysis: Analysis, notation: str) -> list[Step]:
    model = analysis.model
    if notation not in NOTATIONS:
        raise UsageError(f"notation must be {' or '.join(NOTATIONS)}, not {notation!r}.")
    if not model.terms.is_line or model.weighting:
        raise UsageError(
            "The working is shown for a line with one predictor and an intercept, without weights."
        )
    return list(_Working(model, analysis.sample, notation).steps(analysis.predictions, analysis.observed))


class _Working:
    def __init__(self, model: Model, sample: RowSample | None, notation: str) -> None:
        self.model, solution = model, model.solution
        self.a, self.b = ("a", "b") if notation == "a+bx" else ("b_0", "b_1")
        self.slope, self.intercept = solution.slope, solution.intercept
        self.means, self.sds = (solution.mean(1), solution.mean(2)), (solution.sd(1), solution.sd(2))
        self.origin = printed_origins(model)[0]
        if self.origin:
            self.means = float(model.moments.mean(1) - self.origin), self.means[1]
            self.intercept = self.means[1] - self.slope * self.means[0]
        self.names = [
            fitted_name(model.xs[0], model.terms.transform_of(0)),
            fitted_name(model.y, model.terms.response),
        ]
        self.values = (
            [column.floats() for column in sample.rows.on_scale_of(model.terms).variables] if sample else []
        )
        if model.xs[0].kind == "date":
            self.names[0] = f"days from {date_text(self.origin)}"
            self.values[:1] = [each - float(self.origin) for each in self.values[:1]]
        # Subtracting a far-off mean cancels digits, so more are shown.
        self.extra = max(0, round(math.log10(abs(self.means[0]) / self.sds[0] + 1) - 1))

    def steps(self, made: Predictions | None, observed: Sequence[float]) -> Iterator[Step]:
        model = self.model
        if model.knows_centre:
            yield from (
                self._given()
                if model.origin == "summary"
                else summary_steps(model, self.names, self.values, self.origin)
            )
            yield from self._line()
        yield self._equation()
        if not model.knows_centre and not math.isnan(model.r):
            yield self._r_from_its_square()
        yield from self._prediction(made, observed)
        if not math.isnan(model.r):
            yield from self._r_squared()
        if model.solution.dof_residual:
            yield self._residual_sd()
        if model.knows_centre:
            yield from self._facts()
        if model.origin == "summary" and model.r:
            yield self._rearranged()

    def _given(self) -> Iterator[Step]:
        (mean_x, mean_y), (sd_x, sd_y) = self.means, self.sds
        given = [
            rf"\bar x = {figure(mean_x)}",
            f"s_x = {figure(sd_x)}",
            rf"\bar y = {figure(mean_y)}",
            f"s_y = {figure(sd_y)}",
            f"r = {figure(self.model.r)}",
        ]
        key = "" if self.names == ["x", "y"] else f", with x for {self.names[0]} and y for {self.names[1]}"
        yield step(f"The summary{key}", given, self.model.r)

    def _line(self) -> Iterator[Step]:
        (mean_x, mean_y), (sd_x, sd_y), r = self.means, self.sds, self.model.r
        if math.isnan(r):
            yield step(
                "Slope", [f"{self.b} = 0"], 0, "y does not vary, so the line is flat and r is undefined."
            )
        else:
            lines = [
                rf"{self.b} = r \times \frac{{s_y}}{{s_x}}",
                put_in(r"= # \times \frac{#}{#}", _rescaled, [r, sd_y, sd_x], self.slope),
            ]
            rough = hand_rounded(r), hand_rounded(sd_y), hand_rounded(sd_x)
            yield step(
                "Slope",
                lines,
                self.slope,
                hand_note("{} × {} / {}", rough, rough[0] * rough[1] / rough[2], self.slope, "the slope"),
            )
        numbers = put_in(
            r"= # - ? \times ?", lambda y, b, x: y - b * x, [mean_y, self.slope, mean_x], self.intercept
        )
        rough = hand_rounded(mean_y), hand_rounded(self.slope), hand_rounded(mean_x)
        note = hand_note(
            "{} - {} × {}", rough, rough[0] - rough[1] * rough[2], self.intercept, "the intercept"
        )
        yield step("Intercept", [rf"{self.a} = \bar y - {self.b}\,\bar x", numbers], self.intercept, note)

    def _equation(self) -> Step:
        sign = "-" if self.slope < 0 else "+"
        note = f"x is in {self.names[0]}." if self.model.xs[0].kind == "date" else None
        return step(
            "The line",
            [
                rf"\hat y = {self.a} + {self.b}x",
                f"= {figure(self.intercept)} {sign} {operand(abs(self.slope), self.extra)}x",
            ],
            self.slope,
            note,
        )

    def _prediction(self, made: Predictions | None, observed: Sequence[float]) -> Iterator[Step]:
        for x, y in self._cases(made, observed):
            predicted = self.means[1] + self.slope * (x - self.means[0])
            numbers = f"= {self._line_at(x, predicted)}"
            rough = hand_rounded(self.intercept), hand_rounded(self.slope), x
            note = hand_note("{} + {} × {}", rough, rough[0] + rough[1] * x, predicted, "the prediction")
            note = note if made else f"This x is only an example. {note or ''}".strip()
            yield step(
                f"Prediction at x = {figure(x)}",
                [rf"\hat y = {self.a} + {self.b}x", numbers],
                predicted,
                note,
            )
            if self.model.terms.response == "log" and predicted < 700:
                lines = [put_in(r"e^{\hat y} = e^{#}", Decimal.exp, [predicted], math.exp(predicted))]
                note = "The line predicts the log, so e is raised to that power."
                yield step(f"The predicted {self.model.y.name} itself", lines, math.exp(predicted), note)
            if math.isfinite(y):
                residual = 0 if abs(y - predicted) < 1e-12 * abs(y) else y - predicted
                side = "on" if not residual else "above" if residual > 0 else "below"
                lines = [
                    r"\text{residual} = y - \hat y",
                    put_in("= # - ?", sub, [y, predicted], residual),
                ]
                name, note = (
                    f"Residual of the point ({figure(x)}, {figure(y)})",
                    f"The point lies {side} the line.",
                )
                is_logged = self.model.terms.response == "log"
                note += f" This residual is in {self.names[1]}, the scale of the fit." * is_logged
                yield step(name, lines, residual, note)
                if is_logged and max(y, predicted) < 700:
                    yield self._residual_in_y(math.exp(y), math.exp(predicted if residual else y))

    def _residual_in_y(self, actual: float, predicted: float) -> Step:
        name, residual = self.model.y.name, actual - predicted
        lines = [
            r"\text{residual} = e^{y} - e^{\hat y}",
            put_in("= # - ?", sub, [actual, predicted], residual),
        ]
        note = f"This is the actual {name} minus the predicted one, with the log undone for both."
        return step(f"The residual in {name} itself", lines, residual, note)

    def _cases(self, made: Predictions | None, observed: Sequence[float]) -> list[tuple[float, float]]:
        """Each x and y on the fitted scale: those that were asked about, or else one near the middle."""
        if made is not None:
            ys = Column(np.array(observed or [math.nan] * len(made)))
            x, y = (each.floats() for each in Rows(made.new.xs, ys).on_scale_of(self.model.terms).variables)
            answered = np.isfinite(made.predicted)
            return list(zip((x[answered] - float(self.origin)).tolist(), y[answered].tolist()))
        if self.values:
            nearest = int(np.abs(self.values[0] - self.means[0]).argmin())
            return [(float(self.values[0][nearest]), float(self.values[1][nearest]))]
        return [(self.means[0] + self.sds[0] / 2, math.nan)] if self.model.knows_centre else []

    def _r_from_its_square(self) -> Step:
        r, sign = self.model.r, "-" * (self.model.r < 0)
        lines = [
            rf"r = {sign}\sqrt{{r^2}}",
            put_in(rf"= {sign}\sqrt{{#}}", lambda share: share.sqrt().copy_sign(Decimal(r)), [r * r], r),
        ]
        return step("r, from r²", lines, r, "r² has no sign, so r takes the slope's.")

    def _rearranged(self) -> Step:
        """An exercise may have given the slope, and left out any one of the others."""
        r, b, sd_x, sd_y = self.model.r, self.slope, *self.sds
        shapes = [
            ("r", (self.b, "s_x", "s_y"), (b, sd_x, sd_y), self.model.r),
            ("s_x", ("r", "s_y", self.b), (r, sd_y, b), self.sds[0]),
            ("s_y", (self.b, "s_x", "r"), (b, sd_x, r), self.sds[1]),
        ]
        form = r"{} \times \frac{{{}}}{{{}}}".format
        lines = [
            put_in(f"{name} = {form(*letters)} = {form(*'???')}", _rescaled, put, value)
            for name, letters, put, value in shapes
        ]
        return step("Any one of r, sx and sy, from the slope and the other two", lines, self.model.r)

    def _r_squared(self) -> Iterator[Step]:
        model, solution = self.model, self.model.solution
        yield step(
            "r², by squaring r",
            [put_in("r^2 = ?^2", lambda r: r * r, [model.r], model.r_squared)],
            model.r_squared,
        )
        if not model.knows_centre:
            return
        formula = r"r^2 = \frac{\sum (\hat y - \bar y)^2}{\sum (y - \bar y)^2}"
        explained, total, error = map(float, (solution.explained, solution.total, solution.error))
        note = f"Always guessing the mean leaves a squared error of {figure(total)}. "
        note += f"The line leaves {figure(error)}."
        if not model.moments.n:  # the sums of such a summary are its variances
            formula += rf" = \frac{{({self.b}\,s_x)^2}}{{s_y^2}}"
            note = "Each sum is n - 1 times a variance, so n cancels."
        lines = [formula, put_in(r"= \frac{#}{#}", truediv, [explained, total], model.r_squared)]
        yield step("r², from sums of squares", lines, model.r_squared, note)

    def _residual_sd(self) -> Step:
        solution = self.model.solution
        values = [float(solution.error), solution.dof_residual]
        lines = [
            r"s = \sqrt{\frac{\sum (y - \hat y)^2}{n - 2}}",
            put_in(
                r"= \sqrt{\frac{#}{#}}", lambda error, dof: (error / dof).sqrt(), values, solution.residual_sd
            ),
        ]
        return step("Standard deviation of the residuals", lines, solution.residual_sd)

    def _facts(self) -> Iterator[Step]:
        (mean_x, mean_y), (sd_x, sd_y), r = self.means, self.sds, self.model.r
        if not math.isnan(r):
            lines = [
                put_in(rf"{self.b}\,s_x = ? \times ?", mul, [self.slope, sd_x], r * sd_y),
                put_in(r"r\,s_y = ? \times ?", mul, [r, sd_y], r * sd_y),
            ]
            amount = (
                significant(r * sd_y) if self.model.terms.response else change_text(self.model.y, r * sd_y)
            )
            note = (
                f"An increase of one standard deviation in {self.names[0]} goes with "
                f"a change of {amount} in the predicted {self.names[1]}."
            )
            yield step("One sd of x goes with r sds of ŷ", lines, r * sd_y, note)
        numbers, _, result = self._line_at(mean_x, mean_y).rpartition(" = ")
        lines = [rf"{self.a} + {self.b}\,\bar x = {numbers}", rf"= {result} = \bar y"]
        yield step("The line passes through the means", lines, mean_y)

    def _line_at(self, x: float, y: float) -> str:
        return put_in(r"# + ? \times ?", lambda a, b, x: a + b * x, [self.intercept, self.slope, x], y)


def _rescaled(value: Decimal, above: Decimal, below: Decimal) -> Decimal:
    return value * above / below
