"""What a scatterplot shows, as plain arrays, for the terminal, Matplotlib and the page alike."""

from __future__ import annotations

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.inference.analysis import Analysis
from lsrl.inference.prediction import Predictions, predict_at
from lsrl.model.model import Model
from lsrl.model.survey import Survey
from lsrl.plots.axis import Axis
from lsrl.words.numbers import as_given
from lsrl.words.values import fitted_name, labelled

_LINE_POINTS = 161


@dataclass(frozen=True, slots=True)
class Scene:
    """With several predictors, x is the predicted y, and the line is where the two agree."""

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
    survey: Survey | None

    def name_of(self, index: int) -> str:
        name = self.survey.name_of(index) if self.survey else None
        return f"row {self.row_numbers[index]}" + (f": {name[:24]}" if name else "")

    def thinned(self, most: int) -> Ints:
        """Evenly chosen rows, and those that were flagged."""
        random = np.flatnonzero(self.is_random)
        return np.union1d(random[:: math.ceil(len(random) / most) or 1], np.flatnonzero(self.flagged)[:50])


def scene_of(analysis: Analysis, x_axis: Axis | None = None) -> Scene:
    model, survey = analysis.model, analysis.survey
    x_axis, y_axis = x_axis or _x_axis(model), Axis(labelled(model.y))
    x = y = fitted = residuals = np.zeros(0)
    is_random, numbers = np.zeros(0, bool), np.zeros(0, np.int64)
    if survey and model.source:
        rows, is_random, numbers = survey.rows, survey.is_random, model.source.row_number(survey.ids)
        design = model.surface.design(rows.xs)
        fitted, residuals = model.surface.fitted(design), model.surface.residuals(design, rows.y)
        residuals = residuals if rows.weights is None else residuals * np.sqrt(rows.weights.floats())
        # Rounding noise, blown up to fill a plot, would look like a pattern.
        residuals = np.zeros(len(residuals)) if model.is_perfect else residuals
        fitted, y = model.terms.y_transform.invert(fitted), rows.y.floats()
        x = rows.xs[0].minus(x_axis.origin) if len(model.xs) == 1 else fitted
    if len(model.xs) == 1:
        line_x, along = line_of(model, x_axis, with_intervals=False)
        line_y = along.predicted
    else:
        line_x = line_y = np.array([x.min(), x.max()]) if len(x) else x
    flagged = np.zeros(len(x), bool)
    for result in analysis.results:
        flagged[result.indices] = True
    return Scene(x_axis, y_axis, x, y, fitted, residuals, line_x, line_y, flagged, is_random, numbers, survey)


def line_of(model: Model, axis: Axis, *, with_intervals: bool) -> tuple[Floats, Predictions]:
    """Across the data and no further."""
    mean, sd = model.solution.mean(1), model.solution.sd(1)
    unknown = (mean - 2 * sd, mean + 2 * sd) if model.knows_centre else (0, 10)
    low, high = model.moments.ranges[0] if model.moments.ranges else map(Fraction, unknown)
    values: NDArray[Any] = (np.geomspace if model.terms.transform_of(0) == "log" else np.linspace)(
        float(low), float(high), _LINE_POINTS
    )
    if 2**52 < abs(axis.origin) < 2**62:
        values = np.linspace(0, float(high - low), _LINE_POINTS).astype(np.int64) + int(low)
    x = Column(values)
    return x.minus(axis.origin), predict_at(model, [x], with_intervals=with_intervals)


def residual_axis(model: Model) -> Axis:
    has_unit = not (model.terms.response or model.weighting)
    name = labelled(model.y) if has_unit else fitted_name(model.y, model.terms.response)
    return Axis(f"{'weighted ' if model.weighting else ''}residual of {name}")


def _x_axis(model: Model) -> Axis:
    if len(model.xs) > 1:
        return Axis(f"predicted {labelled(model.y)}")
    x, ranges = model.xs[0], model.moments.ranges
    if x.kind != "date" and ranges and (ranges[0][1] - ranges[0][0]) * 10**6 < abs(ranges[0][0]):
        return Axis(f"{labelled(x)} minus {as_given(ranges[0][0])}", origin=ranges[0][0])
    return Axis(labelled(x), x.kind == "date")
