"""The rows that were excluded by choice, and the fit that keeps them, on the axes of the fit without them."""

from dataclasses import dataclass

import numpy as np
lazy from matplotlib.figure import Figure

from lsrl.analysis.analysis import Analysis
from lsrl.core.column import Floats, Ints
from lsrl.inference.prediction import Predictions, predict_at
from lsrl.model.model import Model
from lsrl.plots.scene import Scene, across_variable, line_of, x_axis_of
lazy from lsrl.plots.canvas import GREY, INK, add_legend, dress

_MOST_LABELS = 6


@dataclass(frozen=True, slots=True)
class Excluded:
    whole: Model
    """The same model, fitted to these rows as well."""
    row_word: str
    row_numbers: Ints
    predictions: Predictions
    """At these rows, by the fit without them."""
    x: Floats
    """Along the plot's axis. NaN where a row has no place there, as for a level that only it has."""
    y: Floats
    line: tuple[Floats, Floats] | None
    """Of `whole`, where it is one line."""


def excluded_of(analysis: Analysis) -> Excluded | None:
    if not analysis.excluded:
        return None
    model, whole, rows = analysis.model, analysis.excluded.whole, analysis.excluded.rows
    along, axis = across_variable(model), x_axis_of(model)
    made = predict_at(model, list(rows.xs))
    if along is None:
        x = made.predicted
    elif axis.levels:
        x = np.where((places := rows.xs[along].among(axis.levels)) < 0, np.nan, places)
    else:
        x = rows.xs[along].minus(axis.origin)
    line = None
    if along is not None and not model.terms.categories:
        line_x, heights = line_of(whole, axis, with_intervals=False)
        line = line_x, heights.predicted
    return Excluded(whole, analysis.row_word, analysis.excluded.row_numbers, made, x, rows.y.floats(), line)


def add_excluded(figure: Figure, scene: Scene, excluded: Excluded) -> Figure:
    """To a finished plot of the data, whichever view drew it."""
    ax, (legend,) = figure.axes[0], figure.legends
    handles, labels = list(legend.legend_handles), [text.get_text() for text in legend.get_texts()]
    legend.remove()
    handles += ax.plot(excluded.x, excluded.y, "o", color="white", markeredgecolor=INK, zorder=5)
    labels.append("left out")
    if excluded.line:
        handles += ax.plot(*excluded.line, "--", color=GREY, linewidth=1.6, zorder=4)
        labels.append("with no row left out")
    middle = np.mean(ax.get_xlim())
    for row, x, y in list(zip(excluded.row_numbers, excluded.x, excluded.y))[:_MOST_LABELS]:
        side, align = (-7, "right") if x > middle else (7, "left")
        label = f"{excluded.row_word} {row}"
        ax.annotate(label, (x, y), (side, 0), textcoords="offset points", ha=align, va="center", fontsize=8.5)
    add_legend(ax, handles, labels)
    # The axes may have grown, and need their ticks again.
    title = ax.get_title("left")
    dress(ax, scene.x_axis, scene.y_axis)
    ax.set_title(title, parse_math=False, loc="left", fontsize=10.5)
    return figure
