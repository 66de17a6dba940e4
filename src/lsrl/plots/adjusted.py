"""Plots of the model itself: each predictor with the others averaged, the comparisons, and a series."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lsrl.advice import option
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.rows import level_codes
from lsrl.exceptions import DataError, UsageError
from lsrl.inference.adjusted import difference, mean_at
from lsrl.inference.combinations import Point
from lsrl.inference.contrasts import range_where
from lsrl.inference.predictors import (
    Subject,
    focus_of,
    is_indicator,
    leading,
    partners_in,
    predictors_in,
    usual_values,
)
from lsrl.inference.sensitivity import Answer
from lsrl.model.model import Model
from lsrl.plots.axis import Axis, spaced
from lsrl.plots.canvas import (
    BLUE,
    COLOURS,
    GREY,
    INK,
    MOST_POINTS,
    add_legend,
    draw_points,
    dress,
    panels,
    wrapped,
)
from lsrl.plots.scene import Scene
from lsrl.words.answer import comparisons_of, subject_name
from lsrl.words.values import labelled, level_text, value_text

_MOST_PANELS = 6
_CURVE_POINTS = 61
_MOST_LINES = 6


def plot_adjusted(model: Model, scene: Scene, given: Any) -> Axes:
    """The points are partial residuals: the adjusted prediction at each row's value, plus its residual."""
    focus, subjects = focus_of(model), predictors_in(model.terms)
    if focus:
        subjects = [focus]
    elif len(subjects) > _MOST_PANELS:
        subjects = list(dict.fromkeys([*(each for each, _ in leading(model)), *subjects]))[:_MOST_PANELS]
    columns = 2 if len(subjects) in (2, 4) else min(len(subjects), 3)
    axes = panels(given, -(-len(subjects) // columns), columns)
    for at, (ax, subject) in enumerate(zip(axes, subjects)):
        axis, handles = _axis(model, subject), _draw_subject(ax, model, scene, subject)
        y_axis = replace(scene.y_axis, label="") if at % columns else scene.y_axis
        heading = f"Adjusted prediction, with its {level_text(model)} interval" if len(subjects) == 1 else ""
        dress(ax, axis, y_axis, heading, 90 // columns)
        if handles:
            legend = ax.legend(
                handles.values(), [wrapped(each, 24) for each in handles], frameon=False, fontsize=8.5
            )
            for text in legend.get_texts():
                text.set_parse_math(False)
    for ax in axes[len(subjects) :]:
        ax.set_visible(False)
    return axes[0]


def _axis(model: Model, subject: Subject) -> Axis:
    x = model.xs[subject.variable]
    if subject.levels:
        return Axis(subject_name(model, subject), levels=subject.levels if len(subject.levels) <= 24 else ())
    if is_indicator(model, subject):
        return Axis(x.name, levels=("0", "1"))
    return Axis(labelled(x), x.kind == "date", is_log=subject.scales[0].transform == "log")


def _draw_subject(ax: Axes, model: Model, scene: Scene, subject: Subject) -> dict[str, Any]:
    """A line for each level of a category that it interacts with, or at three values of a number."""
    partner = next(
        (each for each in partners_in(model.terms, subject) if len(each.levels) <= _MOST_LINES), None
    )
    settings: Sequence[Any] = usual_values(model, partner) if partner else [None]
    nearest = _nearest(model, scene, partner, settings)
    handles = {}
    for at, setting in enumerate(settings):
        point = partner.at(setting) if partner else {}
        shift = 0.5 * ((at + 0.5) / len(settings) - 0.5)
        colour = COLOURS[at] if partner else BLUE
        line = _draw_line(ax, model, scene, subject, point, nearest == at, colour, shift)
        if partner:
            handles[f"{subject_name(model, partner)} = {value_text(model.xs[partner.variable], setting)}"] = (
                line
            )
    return handles


def _nearest(model: Model, scene: Scene, partner: Subject | None, settings: Sequence[Any]) -> Ints:
    if not partner or not scene.sample:
        return np.zeros(len(scene.x), np.int64)
    values = _values(model, scene.sample, partner)
    return (
        values.astype(np.int64)
        if partner.levels
        else np.abs(values[:, None] - np.array(settings, float)).argmin(axis=1)
    )


def _values(model: Model, sample: RowSample, subject: Subject) -> Floats:
    if subject.levels:
        return level_codes(sample.rows.xs, model.terms)[
            model.terms.categories.index(subject.scales[0])
        ].astype(float)
    return sample.rows.xs[subject.variable].floats()


def _draw_line(
    ax: Axes,
    model: Model,
    scene: Scene,
    subject: Subject,
    point: Point,
    rows: Mask,
    colour: str,
    shift: float,
) -> Any:
    is_discrete = bool(subject.levels) or is_indicator(model, subject)
    grid: Sequence[Any] = subject.levels or (0, 1)
    x = np.arange(len(grid), dtype=float)
    if not is_discrete:
        low, high = map(float, range_where(model, subject.variable, point))
        x = spaced(subject.scales[0].transform == "log", low, high, _CURVE_POINTS)
        grid = x.tolist()
    means = [mean_at(model, {**point, **subject.at(each)}) for each in grid]
    centre, low_ends, high_ends = np.array([(each.mean, each.low, each.high) for each in means]).T
    if scene.sample:
        shown = np.flatnonzero(rows)[:: len(rows) // MOST_POINTS + 1]
        sample = scene.sample[shown]
        values = _values(model, sample, subject)
        residuals = model.surface.residuals(model.surface.design(sample.rows.xs), sample.rows.y)
        heights = np.interp(values, x, [each.test.estimate for each in means]) + residuals
        if model.is_binary:
            heights = sample.rows.y.floats()
        if is_discrete:
            values = values + shift + (np.arange(len(values)) * 0.618 % 1 - 0.5) * (0.15 if point else 0.35)
        size = 20 if len(rows) < 150 else 9
        ax.scatter(
            values,
            model.terms.y_transform.invert(heights),
            s=size,
            color=colour,
            alpha=0.35,
            linewidths=0,
            rasterized=len(rows) > 500,
        )
    ink = colour if point else INK
    if not is_discrete:
        ax.fill_between(x, low_ends, high_ends, color=colour, alpha=0.18, linewidth=0)
        return ax.plot(x, centre, color=ink, linewidth=1.8)[0]
    ax.vlines(x + shift, low_ends, high_ends, color=ink, linewidth=2)
    ax.set_xlim(-0.6, len(x) - 0.4)
    return ax.plot(x + shift, centre, "o-" if point else "o", color=ink, markersize=6, linewidth=1)[0]


def plot_coefficients(model: Model, scene: Scene, given: Any) -> Axes:
    """Numbers go by steps of about one standard deviation, so that they can be compared."""
    (ax,), rows = panels(given), []
    unfocused = model.having(focus=None)
    for subject in predictors_in(model.terms):
        for label, level, versus in () if subject.is_blocks else comparisons_of(unfocused, subject):
            answer = Answer.of(difference(model, subject, level, versus), model, model)
            rows.append((f"{subject_name(model, subject)}: {label}", answer))
    if not rows:
        raise UsageError("This plot needs a number, or a category with few levels.")
    labels, answers = zip(*rows[:40])
    places, (estimates, lows, highs, _) = -np.arange(len(labels)), np.array(answers).T
    ax.axvline(0, color=GREY, linewidth=1)
    ax.hlines(places, lows, highs, color=BLUE, linewidth=2)
    ax.plot(estimates, places, "o", color=INK, markersize=5)
    unit = " (%)" if model.terms.response == "log" else ""
    axis = Axis(f"predicted difference in {model.y.name if unit else labelled(model.y)}{unit}")
    dress(ax, axis, Axis(""), f"Each comparison, with its {level_text(model)} interval")
    ax.set_yticks(places, [wrapped(each, 36, 1) for each in labels], parse_math=False, fontsize=9)
    return ax


def plot_series(model: Model, scene: Scene, given: Any) -> Axes:
    (ax,), sample = panels(given), scene.sample
    if not (sample and sample.clock):
        raise DataError(t"No column gives the rows' time. Name one with {option('time')}.")
    order = np.argsort(sample.times, kind="stable")
    draw_points(ax, scene, sample.times, scene.y, logs=(False, scene.y_axis.is_log))
    ax.plot(sample.times[order], scene.fitted[order], color=INK, linewidth=1.1, zorder=4, label="predicted")
    add_legend(ax)
    dress(ax, Axis(sample.clock.name, sample.clock.is_date), scene.y_axis)
    return ax
