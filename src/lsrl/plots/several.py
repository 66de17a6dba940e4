"""Several fits on one pair of axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lsrl.plots.canvas import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PINK,
    SKY,
    add_legend,
    draw_points,
    dress,
    figure_of,
    panels,
)
from lsrl.plots.scene import Scene

_COLOURS = (BLUE, ORANGE, GREEN, PINK, AMBER, SKY)
_MARKERS = "os^DvPX<>p*h"
_DASHES: tuple[Any, ...] = ("-", "--", "-.", ":")
_MOST_POINTS = 600


def plot_groups(
    overall: Scene, members: Sequence[tuple[str, Scene]], title: str, given: Any = None
) -> Figure:
    """Groups differ by marker as well as by colour."""
    (ax,) = panels(given)
    handles, count = [], sum(len(scene.x) for _, scene in members)
    for at, (_, scene) in enumerate(members):
        colour, dashes = _COLOURS[at % len(_COLOURS)], _DASHES[at // len(_COLOURS)]
        shown = scene.thinned(_MOST_POINTS)
        size = 24 if count < 200 else 12
        ax.scatter(
            scene.x[shown],
            scene.y[shown],
            s=size,
            marker=_MARKERS[at],
            color=colour,
            alpha=0.6,
            linewidths=0,
            rasterized=count > 2000,
        )
        ax.plot(scene.line_x, scene.line_y, dashes, color=colour, linewidth=1.8, zorder=4)
        handles.append(Line2D([], [], color=colour, marker=_MARKERS[at], linestyle=dashes))
    handles += ax.plot(overall.line_x, overall.line_y, ":", color=INK, linewidth=1.8, zorder=4)
    dress(ax, overall.x_axis, overall.y_axis, title)
    add_legend(ax, handles, [*(label[:22] for label, _ in members), "all rows"], columns=4)
    return figure_of(ax)


def plot_compared(scenes: Sequence[tuple[str, Scene]], given: Any = None) -> Figure:
    """On one pair of axes where the fits share their variables, and otherwise side by side."""
    first = scenes[0][1]
    if len({(scene.x_axis, scene.y_axis) for _, scene in scenes}) == 1:
        (ax,) = panels(given)
        fullest = max((scene for _, scene in scenes), key=lambda scene: len(scene.x))
        draw_points(ax, fullest, fullest.x, fullest.y, colour=GREY, flags=False)
        for at, (label, scene) in enumerate(scenes):
            ax.plot(
                scene.line_x,
                scene.line_y,
                _DASHES[at % 4],
                color=_COLOURS[at % 6],
                linewidth=1.8,
                zorder=4,
                label=" " + label,
            )
        dress(ax, first.x_axis, first.y_axis)
        add_legend(ax, columns=2)
        return figure_of(ax)
    scenes = scenes[:6]
    columns = 2 if len(scenes) in (2, 4) else 3
    axes = panels(
        given, -(-len(scenes) // columns), columns, share_y=len({scene.y_axis for _, scene in scenes}) == 1
    )
    for ax, (label, scene) in zip(axes, scenes):
        draw_points(ax, scene, scene.x, scene.y, flags=False)
        ax.plot(scene.line_x, scene.line_y, color=INK, linewidth=1.6, zorder=4)
        dress(ax, scene.x_axis, scene.y_axis, label, 90 // columns)
    for ax in axes[len(scenes) :]:
        ax.set_visible(False)
    return figure_of(axes[0])
