"""Several fits on one pair of axes."""

from collections.abc import Sequence
from typing import Any

from matplotlib.figure import Figure

from lsrl.plots.canvas import (
    COLOURS,
    DASHES,
    GREY,
    INK,
    add_legend,
    draw_group,
    draw_points,
    dress,
    figure_of,
    panels,
)
from lsrl.plots.scene import Scene

_MOST_POINTS = 600


def plot_groups(
    overall: Scene, members: Sequence[tuple[str, Scene]], title: str, given: Any = None
) -> Figure:
    (ax,) = panels(given)
    handles, count = [], sum(len(scene.x) for _, scene in members)
    for at, (_, scene) in enumerate(members):
        shown = scene.thinned(_MOST_POINTS)
        handles.append(
            draw_group(ax, at, scene.x[shown], scene.y[shown], (scene.line_x, scene.line_y), count)
        )
    handles += ax.plot(overall.line_x, overall.line_y, ":", color=INK, linewidth=1.8, zorder=4)
    dress(ax, overall.x_axis, overall.y_axis, title)
    add_legend(ax, handles, [*(label[:22] for label, _ in members), "all rows"], columns=4)
    return figure_of(ax)


def plot_compared(scenes: Sequence[tuple[str, Scene]], given: Any = None) -> Figure:
    """On one pair of axes where the fits share their variables, and otherwise side by side."""
    first = scenes[0][1]
    if len({(scene.x_axis.label, scene.y_axis.label) for _, scene in scenes}) == 1:
        (ax,) = panels(given)
        fullest = max((scene for _, scene in scenes), key=lambda scene: len(scene.x))
        draw_points(ax, fullest, fullest.x, fullest.y, colour=GREY, flags=False)
        for at, (label, scene) in enumerate(scenes):
            ax.plot(
                scene.line_x,
                scene.line_y,
                DASHES[at % 4],
                color=COLOURS[at % 6],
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
