"""The answers that honest rounding gives.

A student may round each figure on the way to two decimal places or three significant digits, or keep
more. Every formula here is monotonic in each figure, so its extremes lie at the ends of their spans.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from lsrl.model.model import Model
from lsrl.words.equation import printed_coefficients
from lsrl.words.numbers import places_for, rounded

# In sds of y. Far from x = 0 a short slope ruins a prediction, and that is no longer honest rounding.
_MOST_DRIFT = 0.25


@dataclass(frozen=True, slots=True)
class Span:
    low: float
    high: float

    def __or__(self, other: Span) -> Span:
        return Span(min(self.low, other.low), max(self.high, other.high))

    def within(self, low: float, high: float) -> Span:
        return Span(min(max(self.low, low), high), max(min(self.high, high), low))

    def meets(self, value: float, margin: float) -> bool:
        slack = margin * (1 + 1e-9) + abs(value) * 1e-12
        return self.low - slack <= value <= self.high + slack


def exactly(value: float) -> Span:
    return Span(value, value)


def by_hand(figure: float | Span) -> Span:
    """The figure and its roundings."""
    values = list({figure.low, figure.high}) if isinstance(figure, Span) else [figure]
    for value in tuple(values):
        fewest = min(max(2, places_for(value, 2)), places_for(value, 3))
        # Some are taught to round a half up, and some to the even digit, so a half may go either way.
        sides = value * (1 - 1e-13), value * (1 + 1e-13)
        values += [round(side, places) for side in sides for places in range(fewest, fewest + 4)]
    return Span(min(values), max(values))


def worked(formula: Callable[..., float], *figures: Span) -> Span:
    results = [formula(*ends) for ends in product(*({span.low, span.high} for span in figures))]
    return Span(min(results), max(results))


class Routes:
    """A line's figures, by every usual route: a calculator's, the formulas', and the printed equation's."""

    def __init__(self, model: Model) -> None:
        self.model, solution = model, model.solution
        # What an exercise prints is used as it stands.
        figure = by_hand if model.origin == "data" else exactly
        self.mean_x, self.mean_y = figure(solution.mean(1)), figure(solution.mean(2))
        self.sd_x, self.sd_y = figure(solution.sd(1)), figure(solution.sd(2))
        covariance = model.r * solution.sd(1) * solution.sd(2)
        from_sums = worked(lambda sx, sy: covariance / (sx * sy), self.sd_x, self.sd_y)
        self.r = (from_sums | exactly(model.r)).within(-1, 1)
        self.rounded_r = figure(model.r)
        self.slope = self.rescaled(self.sd_y, self.sd_x) | exactly(solution.slope)

    def rescaled(self, above: Span, below: Span) -> Span:
        """r times a ratio of standard deviations."""
        ratio = by_hand(worked(lambda a, b: a / b, above, below))
        return worked(lambda r, by: r * by, self.rounded_r, ratio)

    @property
    def intercept(self) -> Span:
        from_means = worked(lambda y, b, x: y - b * x, self.mean_y, by_hand(self.slope), self.mean_x)
        return from_means | exactly(self.model.solution.intercept)

    def prediction(self, x: float, exact: float) -> Span:
        intercept = self.model.solution.intercept
        lost = worked(lambda a: a - intercept, by_hand(intercept))
        figures = self.mean_y, by_hand(self.slope), self.mean_x, lost
        from_means = worked(lambda y, b, mean, error: y + b * (x - mean) + error, *figures)
        return _near(from_means, exact, self.model) | from_equation(self.model, x, exact)


def from_equation(model: Model, x: float, exact: float) -> Span:
    """A prediction from rounded coefficients. Those of the printed equation are always allowed."""
    solution = model.solution
    rough = worked(lambda a, b: a + b * x, by_hand(solution.intercept), by_hand(solution.slope))
    a, b = (float(rounded(*coefficient)) for coefficient in printed_coefficients(model))
    return _near(rough, exact, model) | exactly(a + b * x) | exactly(exact)


def spread_of(model: Model) -> float:
    """The sd of y or, for an equation, a quarter of its rise across the data."""
    if model.knows_centre:
        return model.solution.sd(2)
    low, high = model.x_range() or (0, 0)
    return abs(model.solution.slope) * (high - low) / 4


def _near(span: Span, exact: float, model: Model) -> Span:
    drift = _MOST_DRIFT * spread_of(model)
    return span.within(exact - drift, exact + drift)
