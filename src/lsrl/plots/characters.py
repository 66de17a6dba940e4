"""The scatterplot in characters."""

import numpy as np

from lsrl.core.column import Floats, Ints
from lsrl.plots.axis import spaced
from lsrl.plots.scene import Scene

_HEIGHT = 13
_CROWDED = 500
_LETTERS = "abcdefghijkl"


def character_plot(scene: Scene, width: int) -> list[str]:
    curves = [(each.x, each.y) for each in scene.levels] or [(scene.line_x, scene.line_y)]
    left, right = scene.x_axis.ends(scene.x, *(x for x, _ in curves))
    bottom, top = scene.y_axis.ends(scene.y, *(y for _, y in curves))
    y_ticks = scene.y_axis.ticks(bottom, top, 6)
    margin = max((len(label) for _, label in y_ticks), default=0)
    columns = max(width - margin - 2, 10)

    def across(x: Floats | float) -> Ints:
        return np.asarray(np.clip(scene.x_axis.share(x, (left, right)) * columns, 0, columns - 1), np.int64)

    def down(y: Floats | float) -> Ints:
        return np.asarray(
            np.clip((1 - scene.y_axis.share(y, (bottom, top))) * _HEIGHT, 0, _HEIGHT - 1), np.int64
        )

    counts = np.zeros((_HEIGHT, columns), np.int64)
    np.add.at(counts, (down(scene.y), across(scene.x)), 1)
    is_crowded = len(scene.x) > _CROWDED
    marks = np.where(counts > np.median(counts[counts > 0]), "▓", "░") if is_crowded else "●"
    grid = np.where(counts > 0, marks, " ")
    for letter, level in zip(_LETTERS, () if is_crowded else scene.levels):
        grid[down(scene.y[level.rows]), across(scene.x[level.rows])] = letter
    for x, y in curves:
        along = spaced(scene.x_axis.is_log, x[0], x[-1], 2 * columns)
        if scene.x_axis.levels:  # a short dash at each level
            along = np.add.outer(x, np.linspace(-0.3, 0.3, columns)).ravel()
        line = down(np.interp(np.rint(along) if scene.x_axis.levels else along, x, y)), across(along)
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
    if scene.levels and len(scene.x) <= _CROWDED:
        key = "   ".join(
            [*(f"{letter} {each.name[:20]}" for letter, each in zip(_LETTERS, scene.levels)), f"· {shape}"]
        )
    key += "   (log scale)" * (scene.x_axis.is_log or scene.y_axis.is_log)
    return key + ("   X flagged" if scene.flagged.any() else "")
