"""What a scatterplot shows, as plain arrays, for the terminal, Matplotlib and the page alike."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.analysis.new_values import NewValues
from lsrl.analysis.prediction import Predictions, predict
from lsrl.checks.finding import Result
from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.fitting.model import Model
from lsrl.fitting.survey import Survey
from lsrl.words.numbers import as_given, fixed
from lsrl.words.values import date_text, labelled

_LINE_POINTS = 161


@dataclass(frozen=True, slots=True)
class Axis:
    label: str
    is_date: bool = False
    origin: Fraction = Fraction(0)
    """Subtracted from values that differ only in their last digits."""

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        """Round values between the ends, with their labels."""
        span = high - low
        if self.is_date and span > 800:
            years = Axis("").ticks(1970 + low / 365.2425, 1970 + high / 365.2425, min(most, int(span / 365)))
            return [
                (float(np.datetime64(int(year) - 1970, "Y").astype("M8[D]").astype(int)), str(int(year)))
                for year, _ in years
            ]
        if self.is_date:
            steps = [size / 86400 for size in (0.001, 0.1, 1, 5, 15, 60, 300, 900, 3600, 10800, 21600)] + [
                1,
                2,
                7,
                14,
                28,
                56,
                91,
                182,
                364,
            ]
            step = next((size for size in steps if span / size <= max(most // 2, 2)), steps[-1])
            return [
                (at * step, date_text(at * step))
                for at in range(math.ceil(low / step), math.floor(high / step) + 1)
            ]
        power = math.floor(math.log10(span / most))
        step = next(size * 10.0**power for size in (1, 2, 5, 10) if span / (size * 10.0**power) <= most)
        values = [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
        return [
            (value, fixed(float(f"{value:.14g}"), -power, commas=max(-low, high) >= 10_000))
            for value in values
        ]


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


def scene_of(
    model: Model, survey: Survey | None, results: Sequence[Result] = (), x_axis: Axis | None = None
) -> Scene:
    x_axis, y_axis = x_axis or _x_axis(model), Axis(labelled(model.y))
    x = y = fitted = residuals = np.zeros(0)
    is_random, numbers = np.zeros(0, bool), np.zeros(0, np.int64)
    if survey and model.source:
        rows, is_random, numbers = survey.rows, survey.is_random, model.source.row_number(survey.ids)
        design = model.surface.design(rows.xs)
        fitted, residuals = model.surface.fitted(design), model.surface.residuals(design, rows.y)
        residuals = residuals if rows.weights is None else residuals * np.sqrt(rows.weights.floats())
        fitted, y = np.exp(fitted) if model.terms.log_y else fitted, rows.y.floats()
        x = rows.xs[0].minus(x_axis.origin) if len(model.xs) == 1 else fitted
    if len(model.xs) == 1:
        line_x, along = line_of(model, x_axis, with_intervals=False)
        line_y = along.predicted
    else:
        line_x = line_y = np.array([x.min(), x.max()]) if len(x) else x
    flagged = np.zeros(len(x), bool)
    for result in results:
        flagged[result.indices] = True
    return Scene(x_axis, y_axis, x, y, fitted, residuals, line_x, line_y, flagged, is_random, numbers, survey)


def line_of(model: Model, axis: Axis, *, with_intervals: bool) -> tuple[Floats, Predictions]:
    """Across the data and no further."""
    mean, sd = model.solution.mean(1), model.solution.sd(1)
    unknown = (mean - 2 * sd, mean + 2 * sd) if model.knows_centre else (0, 10)
    low, high = model.moments.ranges[0] if model.moments.ranges else map(Fraction, unknown)
    values: NDArray[Any] = (np.geomspace if model.terms.log_x else np.linspace)(
        float(low), float(high), _LINE_POINTS
    )
    if 2**52 < abs(axis.origin) < 2**62:
        values = np.linspace(0, float(high - low), _LINE_POINTS).astype(np.int64) + int(low)
    new = NewValues([Column(values)], np.zeros(len(values), bool))
    return new.xs[0].minus(axis.origin), predict(model, new, extrapolate=True, with_intervals=with_intervals)


def padded(*values: Floats) -> tuple[float, float]:
    """Ends for an axis, a little beyond the values and never equal."""
    joined = np.concatenate(values)
    low, high = float(np.nanmin(joined)), float(np.nanmax(joined))
    margin = max((high - low) * 0.04, abs(low) * 1e-13) if high > low else abs(low) * 0.1 or 1
    return low - margin, high + margin


def _x_axis(model: Model) -> Axis:
    if len(model.xs) > 1:
        return Axis(f"predicted {labelled(model.y)}")
    x, ranges = model.xs[0], model.moments.ranges
    if x.kind != "date" and ranges and (ranges[0][1] - ranges[0][0]) * 10**6 < abs(ranges[0][0]):
        return Axis(f"{labelled(x)} minus {as_given(ranges[0][0])}", origin=ranges[0][0])
    return Axis(labelled(x), x.kind == "date")
