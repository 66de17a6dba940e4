"""What a scatterplot shows, as plain arrays, for the terminal, Matplotlib and the page alike."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.analysis.analysis import Analysis
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.inference.prediction import Predictions, predict_at
from lsrl.model.model import Model
from lsrl.plots.axis import Axis, spaced
from lsrl.words.numbers import as_given
from lsrl.words.values import fitted_name, labelled

_LINE_POINTS = 161
_MOST_LINES = 12


@dataclass(frozen=True, slots=True)
class LevelLine:
    name: str
    rows: Mask
    x: Floats
    y: Floats


@dataclass(frozen=True, slots=True)
class Scene:
    """Where no one variable can be x, that is the predicted y, and the line is where the two agree."""

    x_axis: Axis
    y_axis: Axis
    x: Floats
    y: Floats
    fitted: Floats
    residuals: Floats
    """On the fitted scale, and weighted."""
    line_x: Floats
    line_y: Floats
    flagged: Mask
    is_random: Mask
    row_numbers: Ints
    sample: RowSample | None
    levels: Sequence[LevelLine]
    """A line for each level of the categories that are not on the axis. The first is also `line_y`."""

    def name_of(self, index: int) -> str:
        name = self.sample.name_of(index) if self.sample else None
        return f"row {self.row_numbers[index]}" + (f": {name[:24]}" if name else "")

    def thinned(self, most: int) -> Ints:
        """Evenly chosen rows, and those that were flagged."""
        random = np.flatnonzero(self.is_random)
        return np.union1d(random[:: math.ceil(len(random) / most) or 1], np.flatnonzero(self.flagged)[:50])


def scene_of(analysis: Analysis, x_axis: Axis | None = None) -> Scene:
    model, sample = analysis.model, analysis.sample
    x_axis, y_axis = x_axis or x_axis_of(model), Axis(labelled(model.y), is_log=model.terms.response == "log")
    along = across_variable(model)
    x = y = fitted = residuals = np.zeros(0)
    is_random, numbers = np.zeros(0, bool), np.zeros(0, np.int64)
    if sample:
        rows, is_random, numbers = sample.rows, sample.is_random, sample.row_numbers
        design = model.surface.design(rows.xs)
        fitted, residuals = model.surface.fitted(design), model.surface.residuals(design, rows.y)
        residuals = residuals if rows.weights is None else residuals * np.sqrt(rows.weights.floats())
        # Rounding noise, blown up to fill a plot, would look like a pattern.
        residuals = np.zeros(len(residuals)) if model.is_perfect else residuals
        fitted, y = model.terms.y_transform.invert(fitted), rows.y.floats()
        x = fitted if along is None else _placed(rows.xs[along], x_axis)
    levels = []
    if along is None:
        line_x = line_y = np.array([x.min(), x.max()]) if len(x) else x
    elif model.terms.categories:
        levels = list(_level_lines(model, along, x_axis, sample.rows.xs if sample else None))
        line_x, line_y, levels = levels[0].x, levels[0].y, levels * (len(levels) > 1)
    else:
        line_x, made = line_of(model, x_axis, with_intervals=False)
        line_y = made.predicted
    flagged = np.zeros(len(x), bool)
    for result in analysis.results:
        flagged[result.indices] = True
    return Scene(
        x_axis, y_axis, x, y, fitted, residuals, line_x, line_y, flagged, is_random, numbers, sample, levels
    )


def across_variable(model: Model) -> int | None:
    """The one that can be the x axis, with a line for each level of the rest."""
    terms = model.terms
    along = terms.numbers[0] if terms.numbers else 0
    others = [
        (each, levels) for each, levels in zip(terms.categories, terms.levels) if each.variable != along
    ]
    are_few = math.prod(len(levels) for _, levels in others) <= _MOST_LINES
    is_narrow = bool(terms.numbers) or len(terms.levels[0]) <= 2 * _MOST_LINES
    return (
        along
        if len(terms.numbers) < 2
        and are_few
        and is_narrow
        and all(each.transform == "factor" for each, _ in others)
        else None
    )


def _placed(x: Column, axis: Axis) -> Floats:
    """The points of one level are spread a little, so that they do not hide one another."""
    return (
        x.among(axis.levels) + (np.arange(len(x)) * 0.618 % 1 - 0.5) * 0.3
        if axis.levels
        else x.minus(axis.origin)
    )


def _level_lines(model: Model, along: int, axis: Axis, xs: Sequence[Column] | None) -> Iterator[LevelLine]:
    """Each across its own rows, where those are known."""
    terms = model.terms
    others = {
        each.variable: levels
        for each, levels in zip(terms.categories, terms.levels)
        if each.variable != along
    }
    for cell in product(*others.values()):
        rows = np.ones(len(xs[0]) if xs else 0, bool)
        for variable, level in zip(others, cell):
            rows &= xs[variable].among([level]) == 0 if xs else True
        if xs and not rows.any():
            continue
        if axis.levels:
            x = Column(np.arange(len(axis.levels)), levels=axis.levels)
        elif xs and any(each.variable == along for each in terms.categories):  # a season has steps
            x = Column(np.unique(xs[along].values[rows]), xs[along].ticks)
        else:
            ends = xs[along].floats()[rows] if xs else np.array(model.x_range(along))
            x = Column(spaced(axis.is_log, ends.min(), ends.max(), _LINE_POINTS))
        fixed = {at: Column(np.zeros(len(x), int), levels=(level,)) for at, level in zip(others, cell)}
        made = predict_at(model, [fixed.get(at, x) for at in range(len(model.xs))])
        yield LevelLine(
            ", ".join(cell), rows, x.floats() if axis.levels else x.minus(axis.origin), made.predicted
        )


def line_of(model: Model, axis: Axis, *, with_intervals: bool) -> tuple[Floats, Predictions]:
    """Across the data and no further."""
    mean, sd = model.solution.mean(1), model.solution.sd(1)
    unknown = (mean - 2 * sd, mean + 2 * sd) if model.knows_centre else (0, 10)
    low, high = model.moments.ranges[0] if model.moments.ranges else map(Fraction, unknown)
    values: NDArray[Any] = spaced(model.terms.transform_of(0) == "log", float(low), float(high), _LINE_POINTS)
    if 2**52 < abs(axis.origin) < 2**62:
        values = np.linspace(0, float(high - low), _LINE_POINTS).astype(np.int64) + int(low)
    x = Column(values)
    return x.minus(axis.origin), predict_at(model, [x], with_intervals=with_intervals)


def predicted_axis(model: Model) -> Axis:
    return Axis(f"predicted {labelled(model.y)}", is_log=model.terms.response == "log")


def residual_axis(model: Model) -> Axis:
    has_unit = not (model.terms.response or model.weighting)
    name = labelled(model.y) if has_unit else fitted_name(model.y, model.terms.response)
    return Axis(f"{'weighted ' if model.weighting else ''}residual of {name}")


def x_axis_of(model: Model) -> Axis:
    if (along := across_variable(model)) is None:
        return predicted_axis(model)
    x, (low, high) = (
        model.xs[along],
        model.moments.ranges[along] if model.moments.ranges else (Fraction(0), Fraction(0)),
    )
    if x.kind == "category":
        return Axis(labelled(x), levels=model.terms.levels[0])
    if x.kind != "date" and (high - low) * 10**6 < abs(low):
        return Axis(f"{labelled(x)} minus {as_given(low)}", origin=low)
    return Axis(labelled(x), x.kind == "date", is_log=model.terms.transform_of(along) == "log")
