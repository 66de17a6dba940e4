"""The data with its line, and the plots that show whether to trust it."""

import math
from collections import Counter
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lsrl.advice import option
from lsrl.analysis.checks.cases import cases_of
from lsrl.core.distributions import normal_quantiles
from lsrl.core.terms import Product
from lsrl.exceptions import DataError, UsageError
from lsrl.model.model import Model
from lsrl.plots.axis import Axis
from lsrl.plots.canvas import (
    BLUE,
    GREY,
    INK,
    MOST_POINTS,
    add_legend,
    draw_flags,
    draw_group,
    draw_points,
    dress,
    mark_means,
    panels,
)
from lsrl.plots.scene import Scene, across_variable, line_of, predicted_axis, residual_axis
from lsrl.words.equation import column_names, dated_equation
from lsrl.words.numbers import significant
from lsrl.words.sentences import shape_name
from lsrl.words.values import fitted_name, level_text

_MOST_PANELS = 6
_MOST_JOINED = 500


def plot_line(model: Model, scene: Scene, given: Any, *, bands: bool = False) -> Axes:
    (ax,) = panels(given)
    if bands and len(model.xs) == 1 and not model.terms.categories:
        x, along = line_of(model, scene.x_axis, with_intervals=True)
        for prefix, alpha, name in (("", 0.12, "one new case"), ("mean_", 0.25, "the average")):
            low, high = along.intervals[prefix + "low"], along.intervals[prefix + "high"]
            if np.isfinite(low).any():
                ax.fill_between(
                    x,
                    low,
                    high,
                    color=GREY,
                    alpha=alpha,
                    linewidth=0,
                    label=f"{level_text(model)} band for {name}",
                )
    if (sigma := model.error_options.sigma) and scene.sample and len(scene.x) <= _MOST_JOINED:
        weights = scene.sample.rows.weight_values
        sds = sigma / np.sqrt(1 if weights is None else weights)
        ax.vlines(
            scene.x, scene.y - sds, scene.y + sds, color=GREY, linewidth=1, zorder=2, label="± 1 stated sd"
        )
    title = dated_equation(model) if model.terms.count < 4 else f"The least-squares {shape_name(model)}"
    if scene.levels:
        handles = []
        for at, level in enumerate(scene.levels):
            shown = np.flatnonzero(level.rows & ~scene.flagged)[:: len(scene.x) // MOST_POINTS + 1]
            handles.append(
                draw_group(ax, at, scene.x[shown], scene.y[shown], (level.x, level.y), len(scene.x))
            )
        draw_flags(ax, scene, scene.x, scene.y)
        add_legend(ax, handles, [level.name[:22] for level in scene.levels], columns=4)
    else:
        draw_points(ax, scene, scene.x, scene.y)
        name = (
            "actual = predicted" if across_variable(model) is None else f"least-squares {shape_name(model)}"
        )
        if scene.x_axis.levels:
            ax.plot(
                scene.line_x,
                scene.line_y,
                "_",
                color=INK,
                markersize=30,
                markeredgewidth=2,
                zorder=4,
                label="predicted",
            )
        else:
            ax.plot(scene.line_x, scene.line_y, color=INK, linewidth=1.6, zorder=4, label=name)
        if model.terms.is_plain_line and model.knows_centre:
            mark_means(ax, model, scene)
        add_legend(ax)
    dress(ax, scene.x_axis, scene.y_axis, title, note=_sample_note(scene))
    return ax


def plot_added_variables(model: Model, scene: Scene, given: Any) -> Axes:
    """A panel's slope is the coefficient, and its residuals are the model's."""
    assert scene.sample is not None
    terms, cases = model.terms, cases_of(scene.sample.rows, model.terms)
    shown = [
        at
        for at, each in enumerate(terms.columns)
        if each.monomial and not any(_divides(each, other) for other in terms.columns)
    ][:_MOST_PANELS]
    if not shown:
        raise UsageError("An added-variable plot needs a predictor that is a number.")
    columns = 2 if len(shown) in (2, 4) else min(len(shown), 3)
    axes, whitener = panels(given, -(-len(shown) // columns), columns, share_y=False), cases.refit().whitener
    residuals = cases.residuals(cases.refit()) * cases.y_scale
    for ax, at in zip(axes, shown):
        row, size = (
            whitener @ whitener[at],
            math.prod(cases.x_scales[each] for each in terms.columns[at].monomial),
        )
        x, slope = cases.design @ row / row[at] * size, model.solution.coefficients[at]
        draw_points(ax, scene, x, slope * x + residuals, logs=(False, False))
        ends = np.array([x.min(), x.max()])
        ax.plot(ends, slope * ends, color=INK, linewidth=1.6, zorder=4)
        x_axis = Axis(f"{column_names(model)[at]}, given the rest")
        dress(
            ax,
            x_axis,
            Axis(f"{fitted_name(model.y, terms.response)}, given the rest"),
            f"slope {significant(slope)}",
            90 // columns,
        )
    for ax in axes[len(shown) :]:
        ax.set_visible(False)
    return axes[0]


def _divides(column: Product, other: Product) -> bool:
    """The coefficient of such a column depends on where the origin is, so it has no plot of its own."""
    return (
        Counter(column.monomial) <= Counter(other.monomial)
        and set(column.cell) <= set(other.cell)
        and len(other.monomial) > len(column.monomial)
    )


def plot_residuals(model: Model, scene: Scene, given: Any, against: str = "x") -> Axes:
    (ax,), sample = panels(given), scene.sample
    axis, x = (predicted_axis(model), scene.fitted) if against == "predicted" else (scene.x_axis, scene.x)
    if against == "time":
        if not (sample and sample.clock):
            raise DataError(t"No column gives the rows' time. Name one with {option('time')}.")
        axis, x = Axis(sample.clock.name, sample.clock.is_date), sample.times
        if len(x) <= _MOST_JOINED:
            ax.plot(
                x[order := np.argsort(x, kind="stable")], scene.residuals[order], color=GREY, linewidth=0.6
            )
    ax.axhline(0, color=INK, linewidth=1.2, zorder=4)
    draw_points(ax, scene, x, scene.residuals, logs=(axis.is_log, False))
    sought = "runs or a season" if against == "time" else "a bend, a fan or a stray point"
    dress(ax, axis, residual_axis(model), f"Residuals: look for {sought}", note=_sample_note(scene))
    return ax


def plot_normal(model: Model, scene: Scene, given: Any) -> Axes:
    (ax,) = panels(given)
    ordered = np.sort(scene.residuals[scene.is_random])
    expected = normal_quantiles((np.arange(len(ordered)) + 0.625) / (len(ordered) + 0.25))
    first, third = np.quantile(ordered, [0.25, 0.75])
    quartile = normal_quantiles(np.array([0.75]))[0]
    ends = expected[[0, -1]]
    ax.plot(ends, (first + third) / 2 + ends * (third - first) / (2 * quartile), color=INK, linewidth=1.2)
    size = 30 / math.sqrt(max(len(ordered) / 50, 1)) + 3
    ax.scatter(
        expected, ordered, s=size, color=BLUE, linewidths=0, zorder=3, rasterized=len(ordered) > MOST_POINTS
    )
    dress(
        ax,
        Axis("normal quantile"),
        residual_axis(model),
        "Normal residuals would stay near the line",
        note=_sample_note(scene),
    )
    return ax


def _sample_note(scene: Scene) -> str:
    sample = scene.sample
    return (
        f"The points are a sample of {int(scene.is_random.sum()):,} of {sample.n:,} rows."
        if sample and not sample.is_complete
        else ""
    )
