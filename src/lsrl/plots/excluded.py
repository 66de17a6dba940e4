"""The rows that were excluded by choice, and the fit that keeps them, on the axes of the fit without them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from operator import add
from typing import TYPE_CHECKING

import numpy as np

from lsrl.core.column import Floats, Ints
from lsrl.core.rows import Rows
from lsrl.data.batch import Batch
from lsrl.data.source import Source
from lsrl.errors import LsrlError
from lsrl.inference.prediction import Predictions, predict_at
from lsrl.model.fitting import moments_job
from lsrl.model.model import Model
from lsrl.model.revisit import revisit
from lsrl.model.solving import solve_or_explain
from lsrl.plots.axis import Axis
from lsrl.plots.scene import Scene, across_variable, line_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LABELS = 6


@dataclass(frozen=True, slots=True)
class Excluded:
    whole: Model
    """The same model, fitted to these rows as well."""
    row_numbers: Ints
    predictions: Predictions
    """At these rows, by the fit without them."""
    x: Floats
    """Along the plot's axis. NaN where a row has no place there, as for a level that only it has."""
    y: Floats
    line: tuple[Floats, Floats] | None
    """Of `whole`, where it is one line."""


def excluded_of(model: Model, axis: Axis) -> Excluded | None:
    """None where no row was excluded, or where none of them can be fitted."""
    source = model.source
    if not source or "excluded" not in model.left_out or model.group is not None:
        return None
    if not source.files and source.first_rows is not source.selection:  # a Dask frame is not read twice more
        return None
    try:
        whole = _with_every_row(model, source)
        found = revisit(whole, partial(_among, sorted(source.request.exclude)), add)
    except LsrlError:
        return None
    if not found:
        return None
    rows, along = Rows.concatenate([rows for rows, _ in found]), across_variable(model)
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
    return Excluded(whole, np.concatenate([ids for _, ids in found]), made, x, rows.y.floats(), line)


def _with_every_row(model: Model, source: Source) -> Model:
    # Pinned, or a word in an excluded row could turn a column of numbers into a category.
    request = replace(source.selection.pinned(source.request), exclude=frozenset())
    # A row that was excluded because it cannot be fitted must not hide the others.
    request = replace(request, is_lenient=True, is_tolerant=True)
    every = Source(source.files or source.selection.table, request)
    moments, left_out = every.read(moments_job(model.terms)), every.left_out()
    solution = solve_or_explain(moments, model.terms, model.xs, left_out)
    return replace(model, solution=solution, source=every, left_out=left_out, errors=None)


def _among(numbers: list[int], batch: Batch) -> list[tuple[Rows, Ints]]:
    ids = batch.ids(np.arange(len(batch)))
    places = np.flatnonzero(np.isin(ids, numbers))
    return [(batch.rows[places], ids[places])] if len(places) else []


def add_excluded(figure: Figure, scene: Scene, excluded: Excluded, row_word: str) -> Figure:
    """To a finished plot of the data, whichever view drew it."""
    from lsrl.plots.canvas import GREY, INK, add_legend, dress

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
        label = f"{row_word} {row}"
        ax.annotate(label, (x, y), (side, 0), textcoords="offset points", ha=align, va="center", fontsize=8.5)
    add_legend(ax, handles, labels)
    # The axes may have grown, and need their ticks again.
    title = ax.get_title("left")
    dress(ax, scene.x_axis, scene.y_axis)
    ax.set_title(title, parse_math=False, loc="left", fontsize=10.5)
    return figure
