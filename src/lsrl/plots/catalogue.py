"""The plots by name."""

from typing import Any

lazy from matplotlib.figure import Figure

from lsrl.exceptions import DataError, UsageError
from lsrl.model.model import NO_ROWS, Model
from lsrl.plots.scene import Scene
lazy from lsrl.plots import adjusted, canvas, diagnostics, lessons

KINDS = (
    "line",
    "residuals",
    "residuals-vs-predicted",
    "residuals-vs-time",
    "normal",
    "added-variable",
    "adjusted",
    "coefficients",
    "series",
    "squares",
    "means",
    "both-lines",
    "r-squared",
)
_LESSONS = KINDS[-4:]


def draw(kind: str, model: Model, scene: Scene, ax: Any = None, *, bands: bool = False) -> Figure:
    if kind not in KINDS:
        raise UsageError(f"There is no plot called {kind!r}. The plots are: {', '.join(KINDS)}.")
    is_of_the_model = kind in ("adjusted", "coefficients") and model.moments.ranges
    if not len(scene.x) and not is_of_the_model and (kind != "line" or not len(scene.line_x)):
        raise DataError(f"This plot needs the rows of the data, and {NO_ROWS[model.origin]}.")
    if kind in _LESSONS and (not model.terms.is_plain_line or model.weighting):
        raise UsageError(
            f"The {kind} plot explains a straight line with an intercept, and no logs or weights."
        )
    if kind == "line":
        drawn = diagnostics.plot_line(model, scene, ax, bands=bands)
    elif kind.startswith("residuals"):
        drawn = diagnostics.plot_residuals(model, scene, ax, kind.partition("-vs-")[2])
    else:
        others = {
            "normal": diagnostics.plot_normal,
            "added-variable": diagnostics.plot_added_variables,
            "adjusted": adjusted.plot_adjusted,
            "coefficients": adjusted.plot_coefficients,
            "series": adjusted.plot_series,
            "squares": lessons.plot_squares,
            "means": lessons.plot_means,
            "both-lines": lessons.plot_both_lines,
            "r-squared": lessons.plot_r_squared,
        }
        drawn = others[kind](model, scene, ax)
    return canvas.figure_of(drawn)
