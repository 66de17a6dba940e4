"""The answers that honest rounding gives.

A student may round each figure on the way to two decimal places or three significant digits, or keep
more. Every formula here is monotonic in each figure, so its extremes lie at the ends of their spans.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product

from lsrl.model.model import Model
from lsrl.words.equation import printed_coefficients
from lsrl.words.numbers import places_for, rounded

# In sds of y. Far from x = 0 a short slope ruins a prediction, and that is no longer honest rounding.
_MOST_DRIFT = 0.25
# In sds of y. A gap this narrow between two honest answers is not worth telling from them.
_LEAST_GAP = 0.05


@dataclass(frozen=True, slots=True)
class Span:
    low: float
    high: float
    parts: tuple[Span, ...] = ()
    """In order, where it has gaps."""

    @property
    def pieces(self) -> tuple[Span, ...]:
        return self.parts or (self,)

    def __or__(self, other: Span) -> Span:
        return Span(min(self.low, other.low), max(self.high, other.high))

    def within(self, low: float, high: float) -> Span:
        return Span(min(max(self.low, low), high), max(min(self.high, high), low))

    def meets(self, value: float, margin: float) -> bool:
        slack = margin * (1 + 1e-9) + abs(value) * 1e-12
        return any(each.low - slack <= value <= each.high + slack for each in self.pieces)


def exactly(value: float) -> Span:
    return Span(value, value)


def any_of(spans: Iterable[Span], model: Model) -> Span:
    """These values of y, and not those between them."""
    gap, pieces = _LEAST_GAP * spread_of(model), list[Span]()
    for span in sorted(spans, key=lambda each: each.low):
        pieces.append(pieces.pop() | span if pieces and span.low - pieces[-1].high <= gap else span)
    return Span(pieces[0].low, pieces[-1].high, tuple(pieces) if len(pieces) > 1 else ())


def by_hand(figure: float | Span) -> Span:
    """The figure and its roundings."""
    ends = {figure.low, figure.high} if isinstance(figure, Span) else {figure}
    values = [each for end in ends for each in _roundings(end)]
    return Span(min(values), max(values))


def _roundings(value: float) -> set[float]:
    fewest = min(max(2, places_for(value, 2)), places_for(value, 3))
    # Some are taught to round a half up, and some to the even digit, so a half may go either way.
    sides = value * (1 - 1e-13), value * (1 + 1e-13)
    return {value, *(round(side, places) for side in sides for places in range(fewest, fewest + 4))}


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
        model, solution = self.model, self.model.solution
        # Three digits of a year are not its mean.
        is_coarse = self.mean_x.high - self.mean_x.low > solution.sd(1) / 10
        mean_x = exactly(solution.mean(1)) if is_coarse else self.mean_x
        centre = worked(lambda y, b, mean: y + b * (x - mean), self.mean_y, by_hand(self.slope), mean_x)
        losses = [a - solution.intercept for a in _roundings(solution.intercept)]
        from_means = [Span(centre.low + lost, centre.high + lost) for lost in losses]
        return any_of([*_near(from_means, exact, model), *from_equation(model, x, exact).pieces], model)


def from_equation(model: Model, x: float, exact: float) -> Span:
    """A prediction from rounded coefficients. Those of the printed equation are always allowed."""
    solution = model.solution
    rough = [exactly(a + b * x) for a, b in product(*map(_roundings, (solution.intercept, solution.slope)))]
    a, b = (float(rounded(*coefficient)) for coefficient in printed_coefficients(model))
    return any_of([*_near(rough, exact, model), exactly(a + b * x), exactly(exact)], model)


def spread_of(model: Model) -> float:
    """The sd of y or, for an equation, a quarter of its rise across the data."""
    if model.knows_centre:
        return model.solution.sd(2)
    low, high = model.x_range() or (0, 0)
    return abs(model.solution.slope) * (high - low) / 4


def _near(spans: Iterable[Span], exact: float, model: Model) -> list[Span]:
    drift = _MOST_DRIFT * spread_of(model)
    return [span.within(exact - drift, exact + drift) for span in spans if span.meets(exact, drift)]
