"""The plots by name."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from lsrl.errors import DataError, UsageError
from lsrl.model.model import Model
from lsrl.model.revisit import NO_ROWS
from lsrl.plots.scene import Scene

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = (
    "line",
    "residuals",
    "residuals-vs-predicted",
    "normal",
    "added-variable",
    "squares",
    "means",
    "both-lines",
    "r-squared",
)
_LESSONS = KINDS[5:]


def draw(kind: str, model: Model, scene: Scene, ax: Any = None, *, bands: bool = False) -> Figure:
    if kind not in KINDS:
        raise UsageError(f"There is no plot called {kind!r}. The plots are: {', '.join(KINDS)}.")
    if not len(scene.x) and (kind != "line" or not len(scene.line_x)):
        raise DataError(f"This plot needs the rows of the data, and {NO_ROWS[model.origin]}.")
    if kind in _LESSONS and (not model.terms.is_plain_line or model.weighting):
        raise UsageError(
            f"The {kind} plot explains a straight line with an intercept, and no logs or weights."
        )
    from lsrl.plots import canvas, diagnostics, lessons

    if kind == "line":
        drawn = diagnostics.plot_line(model, scene, ax, bands=bands)
    elif kind.startswith("residuals"):
        drawn = diagnostics.plot_residuals(model, scene, ax, against_predicted=kind != "residuals")
    else:
        others = {
            "normal": diagnostics.plot_normal,
            "added-variable": diagnostics.plot_added_variables,
            "squares": lessons.plot_squares,
            "means": lessons.plot_means,
            "both-lines": lessons.plot_both_lines,
            "r-squared": lessons.plot_r_squared,
        }
        drawn = others[kind](model, scene, ax)
    return canvas.figure_of(drawn)
