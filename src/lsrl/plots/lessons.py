"""Plots that explain the method on the user's own data."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from lsrl.core.column import Floats
from lsrl.model.model import Model
from lsrl.plots.axis import Axis, padded
from lsrl.plots.canvas import (
    AMBER,
    BLUE,
    GREY,
    INK,
    ORANGE,
    add_legend,
    draw_points,
    dress,
    mark_means,
    panels,
)
from lsrl.plots.scene import Scene
from lsrl.words.numbers import percent, significant

_MOST_DRAWN = 150
_SHAPE = 0.62


def plot_squares(model: Model, scene: Scene, given: Any) -> Axes:
    (ax,) = panels(given)
    drawn = scene.thinned(_MOST_DRAWN)
    x, y, fitted = scene.x[drawn], scene.y[drawn], scene.fitted[drawn]
    (left, right), (bottom, top) = padded(x, scene.line_x), padded(y, scene.line_y)
    # The box has a fixed shape, so that a side in x can be made as long on the page as one in y.
    heights = np.abs(y - fitted) / (top - bottom) * _SHAPE
    sides = np.where(x > (left + right) / 2, -1, 1)
    for at, start, end, width in zip(x, fitted, y, heights * sides * (right - left)):
        ax.add_patch(
            Rectangle((at, start), width, end - start, facecolor=AMBER + "44", edgecolor=AMBER, linewidth=0.8)
        )
    ax.scatter(x, y, s=24, color=BLUE, linewidths=0, zorder=3)
    ax.plot(scene.line_x, scene.line_y, color=INK, linewidth=1.6)
    ax.set(xlim=(left, right), ylim=(bottom, top), box_aspect=_SHAPE)
    total = significant(float(model.solution.error), 4)
    dress(
        ax,
        scene.x_axis,
        scene.y_axis,
        f"The squares total {total}; any other line makes them larger{_some(scene)}",
    )
    return ax


def plot_means(model: Model, scene: Scene, given: Any) -> Axes:
    axes = panels(given, 2, 2)
    x, y = _conditional_means(scene.x[scene.is_random], scene.y[scene.is_random])
    titles = (
        "1. The cloud",
        "2. The mean of y in each slice of x",
        "3. The line runs close to the means",
        "4. The line on the cloud",
    )
    for at, (ax, title) in enumerate(zip(axes, titles)):
        if at != 2:
            draw_points(ax, scene, scene.x, scene.y, colour=GREY if at == 1 else BLUE, flags=False)
        if at in (1, 2):
            ax.scatter(x, y, s=46, marker="D", color=ORANGE, zorder=5)
        if at >= 2:
            ax.plot(scene.line_x, scene.line_y, color=INK, linewidth=1.6, zorder=4)
        ax.set(xlim=padded(scene.x), ylim=padded(scene.y, scene.line_y))
        dress(ax, scene.x_axis, scene.y_axis if at % 2 == 0 else Axis(""), title, 48)
    return axes[0]


def plot_both_lines(model: Model, scene: Scene, given: Any) -> Axes:
    (ax,) = panels(given)
    x, y, solution = model.xs[0], model.y, model.solution
    draw_points(ax, scene, scene.x, scene.y, flags=False)
    ax.plot(
        scene.line_x,
        scene.line_y,
        color=INK,
        linewidth=1.6,
        zorder=4,
        label=f"predicts {y.name} from {x.name}",
    )
    centre = mark_means(ax, model, scene)
    if solution.total:
        heights = np.array([scene.y.min(), scene.y.max()])
        reverse = float(model.moments.centred(1, 2) / model.moments.centred(2, 2))
        label = f"predicts {x.name} from {y.name}"
        ax.plot(
            centre[0] + reverse * (heights - centre[1]),
            heights,
            "--",
            color=ORANGE,
            linewidth=1.8,
            zorder=4,
            label=label,
        )
    dress(
        ax,
        scene.x_axis,
        scene.y_axis,
        "Two different lines, which cross at the means",
    )
    add_legend(ax, columns=2)
    return ax


def plot_r_squared(model: Model, scene: Scene, given: Any) -> Axes:
    axes = panels(given, 1, 2)
    solution, drawn = model.solution, scene.thinned(_MOST_DRAWN)
    mean = solution.mean(-1)
    total, error = significant(float(solution.total), 4), significant(float(solution.error), 4)
    views = (
        (
            np.full(len(drawn), mean),
            np.full(len(scene.line_x), mean),
            f"Guess the mean: squared errors total {total}{_some(scene)}",
        ),
        (
            scene.fitted[drawn],
            scene.line_y,
            f"Use the line: {error}, which is {percent(model.r_squared, model.is_perfect)} less (r²)",
        ),
    )
    for ax, (guesses, line, title) in zip(axes, views):
        ax.vlines(scene.x[drawn], guesses, scene.y[drawn], color=ORANGE, linewidth=1.2)
        ax.scatter(scene.x[drawn], scene.y[drawn], s=24, color=BLUE, linewidths=0, zorder=3)
        ax.plot(scene.line_x, line, color=INK, linewidth=1.6)
        ax.set_ylim(*padded(scene.y[drawn], scene.line_y))
        dress(ax, scene.x_axis, scene.y_axis if ax is axes[0] else Axis(""), title, 52)
    return axes[0]


def _some(scene: Scene) -> str:
    drawn = len(scene.thinned(_MOST_DRAWN))
    return f" ({drawn} rows are drawn)" if drawn < len(scene.x) else ""


def _conditional_means(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """At each x if it takes few values; otherwise in slices that hold about as many rows each."""
    distinct, slices = np.unique(x, return_inverse=True)
    count = int(np.clip(round(np.sqrt(len(x))), 2, 12))
    if len(distinct) > max(count, min(len(x) / 2, 20)):
        slices = np.searchsorted(np.quantile(x, np.linspace(0, 1, count + 1)[1:-1]), x)
    sizes = np.bincount(slices)
    filled = sizes > 0
    return np.bincount(slices, x)[filled] / sizes[filled], np.bincount(slices, y)[filled] / sizes[filled]
