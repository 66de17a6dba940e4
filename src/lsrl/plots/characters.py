"""The scatterplot in characters."""

from __future__ import annotations

import numpy as np

from lsrl.core.column import Floats, Ints
from lsrl.plots.axis import padded
from lsrl.plots.scene import Scene

_HEIGHT = 13
_CROWDED = 500


def character_plot(scene: Scene, width: int) -> list[str]:
    (left, right), (bottom, top) = padded(scene.x, scene.line_x), padded(scene.y, scene.line_y)
    y_ticks = scene.y_axis.ticks(bottom, top, 6)
    margin = max((len(label) for _, label in y_ticks), default=0)
    columns = max(width - margin - 2, 10)

    def across(x: Floats | float) -> Ints:
        return np.asarray(np.clip((x - left) / (right - left) * columns, 0, columns - 1), np.int64)

    def down(y: Floats | float) -> Ints:
        return np.asarray(np.clip((top - y) / (top - bottom) * _HEIGHT, 0, _HEIGHT - 1), np.int64)

    counts = np.zeros((_HEIGHT, columns), np.int64)
    np.add.at(counts, (down(scene.y), across(scene.x)), 1)
    is_crowded = len(scene.x) > _CROWDED
    marks = np.where(counts > np.median(counts[counts > 0]), "▓", "░") if is_crowded else "●"
    grid = np.where(counts > 0, marks, " ")
    along = np.linspace(scene.line_x[0], scene.line_x[-1], 2 * columns)
    line = down(np.interp(along, scene.line_x, scene.line_y)), across(along)
    grid[line] = "━" if is_crowded else np.where(counts[line] > 0, grid[line], "·")
    grid[down(scene.y[scene.flagged]), across(scene.x[scene.flagged])] = "X"

    labels = {int(down(value)): label for value, label in y_ticks}
    lines = [
        f"{labels.get(row, ''):>{margin}} {'┤' if row in labels else '│'}{''.join(cells)}".rstrip()
        for row, cells in enumerate(grid)
    ]
    axis, under = ["─"] * columns, ""
    for value, label in scene.x_axis.ticks(left, right, max(columns // 9, 2)):
        at = int(across(value))
        start = min(max(margin + 2 + at - len(label) // 2, 0), width - len(label))
        if start > len(under) or not under:
            axis[at], under = "┬", under.ljust(start) + label
    return [*lines, f"{'':>{margin}} └{''.join(axis)}", under]


def character_key(scene: Scene, shape: str) -> str:
    key = f"░▓ data   ━ {shape}" if len(scene.x) > _CROWDED else f"● data   · {shape}"
    return key + ("   X flagged" if scene.flagged.any() else "")
