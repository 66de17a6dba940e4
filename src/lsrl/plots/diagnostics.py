"""The data with its line, and the plots that show whether to trust it."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from lsrl.core.distributions import normal_quantiles
from lsrl.model.model import Model
from lsrl.plots.axis import Axis
from lsrl.plots.canvas import BLUE, GREY, INK, MOST_POINTS, add_legend, draw_points, dress, mark_means, panels
from lsrl.plots.scene import Scene, line_of, residual_axis
from lsrl.words.equation import dated_equation
from lsrl.words.predictions import level_text
from lsrl.words.sentences import shape_name
from lsrl.words.values import labelled


def plot_line(model: Model, scene: Scene, given: Any, *, bands: bool = False) -> Axes:
    (ax,) = panels(given)
    if bands and len(model.xs) == 1:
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
    draw_points(ax, scene, scene.x, scene.y)
    name = f"least-squares {shape_name(model)}" if len(model.xs) == 1 else "actual = predicted"
    ax.plot(scene.line_x, scene.line_y, color=INK, linewidth=1.6, zorder=4, label=name)
    if model.terms.is_plain_line and model.knows_centre:
        mark_means(ax, model, scene)
    dress(ax, scene.x_axis, scene.y_axis, dated_equation(model), note=_sample_note(scene))
    add_legend(ax)
    return ax


def plot_residuals(model: Model, scene: Scene, given: Any, *, against_predicted: bool = False) -> Axes:
    (ax,) = panels(given)
    axis, x = (
        (Axis(f"predicted {labelled(model.y)}"), scene.fitted)
        if against_predicted
        else (scene.x_axis, scene.x)
    )
    ax.axhline(0, color=INK, linewidth=1.2, zorder=4)
    draw_points(ax, scene, x, scene.residuals)
    dress(
        ax,
        axis,
        residual_axis(model),
        "Residuals: look for a bend, a fan or a stray point",
        note=_sample_note(scene),
    )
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
    survey = scene.survey
    return (
        f"The points are a sample of {int(scene.is_random.sum()):,} of {survey.n:,} rows."
        if survey and not survey.is_complete
        else ""
    )
