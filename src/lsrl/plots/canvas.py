"""Figures, colours and labels that every plot shares. It uses no pyplot state."""

import io
import textwrap
import threading
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.dates import AutoDateLocator, ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from lsrl.core.column import Floats
from lsrl.data.writing import PathLike, as_path, replacing
from lsrl.exceptions import UsageError
from lsrl.model.model import Model
from lsrl.plots.axis import Axis
from lsrl.plots.scene import Scene
from lsrl.words.numbers import as_given
from lsrl.words.safety import printable

# Okabe and Ito's palette, which stays distinct with every common kind of colour blindness.
BLUE, ORANGE, GREEN, PINK, SKY, AMBER, INK = (
    "#0072B2",
    "#D55E00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#E69F00",
    "#222222",
)
COLOURS = (BLUE, ORANGE, GREEN, PINK, AMBER, SKY)
MARKERS = "os^DvPd<>p*h"
DASHES: tuple[Any, ...] = ("-", "--", "-.", ":")
GREY = "#8A8F98"
MOST_POINTS = 2000
_MOST_LABELS = 6
_LEGEND_WIDTH = 102  # characters
_FORMATS = ("png", "svg", "pdf")
_DENSITY = LinearSegmentedColormap.from_list("density", ["#CFE3F2", BLUE])
# Matplotlib's settings and font cache are shared by the whole process.
_drawing = threading.RLock()


class Picture(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return rendered(self, "png")


def panels(given: Any, rows: int = 1, columns: int = 1, *, share_y: bool = True) -> list[Axes]:
    if given is None:
        figure = Picture(
            figsize=(6.8 if columns == 1 else 9.6, 4.4 if rows == 1 else 7), layout="constrained"
        )
        return list(figure.subplots(rows, columns, squeeze=False, sharey=share_y).flat)
    axes = list(np.ravel(given))
    if len(axes) != rows * columns:
        raise UsageError(f"This plot needs {rows * columns} axes in ax=, not {len(axes)}.")
    return axes


def wrapped(text: str, width: int, lines: int = 2) -> str:
    return textwrap.fill(printable(text), width, max_lines=lines, placeholder="…")


def dress(ax: Axes, x: Axis, y: Axis, title: str = "", width: int = 70, note: str = "") -> None:
    ax.set_xlabel(wrapped(x.label, width), parse_math=False)
    ax.set_ylabel(wrapped(y.label, 40, 3), parse_math=False)
    ax.set_title(
        wrapped(title, width, 3) + (note and "\n" + note), parse_math=False, loc="left", fontsize=10.5
    )
    ax.spines[["top", "right"]].set_visible(False)
    for axis, set_scale in ((x, ax.set_xscale), (y, ax.set_yscale)):
        if axis.is_log:
            set_scale("log")
    for side, axis, (low, high) in ((ax.xaxis, x, ax.get_xlim()), (ax.yaxis, y, ax.get_ylim())):
        if axis.levels:
            slant: dict[str, Any] = {"rotation": 35, "ha": "right"} if sum(map(len, axis.levels)) > 60 else {}
            side.set_ticks(
                range(len(axis.levels)),
                [wrapped(each, 16) for each in axis.levels],
                parse_math=False,
                **slant,
            )
        elif axis.is_log:
            ticks = axis.ticks(low, high, 7)
            side.set_ticks([at for at, _ in ticks], [label for _, label in ticks])
            side.set_minor_formatter(NullFormatter())
        elif axis.is_date:
            locator = AutoDateLocator(minticks=3, maxticks=7)  # type: ignore[no-untyped-call]
            side.set_major_locator(locator)
            side.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
        elif 1e-4 < (largest := max(abs(low), abs(high))) < 1e12:
            side.set_major_locator(
                MaxNLocator(4 if largest > 1e6 else 7, steps=[1, 2, 5, 10], integer=high - low > 2)
            )
            side.set_major_formatter(FuncFormatter(_large_tick if largest >= 10_000 else _tick))


def _tick(value: float, _: int) -> str:
    return as_given(round(value, 12))


def _large_tick(value: float, _: int) -> str:
    return f"{value:,.12g}"


def draw_points(
    ax: Axes,
    scene: Scene,
    x: Floats,
    y: Floats,
    *,
    colour: str = BLUE,
    flags: bool = True,
    logs: tuple[bool, bool] | None = None,
) -> None:
    """As density where they are too many to tell apart. Flagged points always stay."""
    flagged = scene.flagged & flags
    logs = logs or (scene.x_axis.is_log, scene.y_axis.is_log)
    if len(x) <= MOST_POINTS:
        size, alpha = (30, 0.85) if len(x) < 150 else (12, 0.55)
        ax.scatter(x[~flagged], y[~flagged], s=size, color=colour, alpha=alpha, linewidths=0, zorder=3)
    else:
        shown = scene.is_random & ~flagged
        ax.hexbin(
            x[shown],
            y[shown],
            gridsize=(70, 30),
            xscale="log" if logs[0] else "linear",
            yscale="log" if logs[1] else "linear",
            cmap=_DENSITY,
            mincnt=1,
            linewidths=0.2,
            rasterized=True,
        )
        ax.scatter(
            x[~shown & ~flagged],
            y[~shown & ~flagged],
            s=4,
            color=colour,
            alpha=0.4,
            linewidths=0,
            rasterized=True,
        )
    if flags:
        draw_flags(ax, scene, x, y)


def draw_flags(ax: Axes, scene: Scene, x: Floats, y: Floats) -> None:
    if (flagged := scene.flagged).any():
        many = bool(flagged.sum() > 200)
        ax.scatter(
            x[flagged],
            y[flagged],
            s=14 if many else 48,
            marker="X",
            color=ORANGE,
            linewidths=0,
            zorder=5,
            label="flagged",
            rasterized=many,
        )
        _label_points(ax, scene, x, y)


def draw_group(ax: Axes, at: int, x: Floats, y: Floats, line: tuple[Floats, Floats], count: int) -> Line2D:
    """Groups differ by marker as well as by colour. `count` is that of all their points."""
    colour, dashes = COLOURS[at % len(COLOURS)], DASHES[at // len(COLOURS)]
    ax.scatter(
        x,
        y,
        s=24 if count < 200 else 12,
        marker=MARKERS[at],
        color=colour,
        alpha=0.6,
        linewidths=0,
        rasterized=count > MOST_POINTS,
    )
    ax.plot(*line, dashes, color=colour, linewidth=1.8, zorder=4)
    return Line2D([], [], color=colour, marker=MARKERS[at], linestyle=dashes)


def mark_means(ax: Axes, model: Model, scene: Scene) -> tuple[float, float]:
    centre = float(model.moments.mean(1) - scene.x_axis.origin), model.solution.mean(-1)
    ax.plot(
        *centre, "D", color="white", markeredgecolor=INK, markersize=6.5, zorder=5, label="point of means"
    )
    return centre


def _label_points(ax: Axes, scene: Scene, x: Floats, y: Floats) -> None:
    across, up = ((values - values.min()) / (np.ptp(values) or 1) for values in (x, y))
    placed: list[int] = []
    for index in sorted(np.flatnonzero(scene.flagged).tolist(), key=lambda at: -abs(scene.residuals[at])):
        if all(
            abs(up[index] - up[other]) > 0.05 or abs(across[index] - across[other]) > 0.3 for other in placed
        ):
            side = -1 if across[index] > 0.6 else 1
            ax.annotate(
                printable(scene.name_of(index)),
                (x[index], y[index]),
                (7 * side, 0),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
                fontsize=8.5,
                parse_math=False,
                zorder=6,
            )
            placed.append(index)
        if len(placed) == _MOST_LABELS:
            break


def add_legend(
    ax: Axes, handles: Sequence[Any] | None = None, labels: Sequence[str] = (), columns: int = 3
) -> None:
    """Below the plot, where it cannot hide a point."""
    if handles is None:
        handles, labels = ax.get_legend_handles_labels()
    shown = [wrapped(label, 44) for label in labels]
    longest = max((len(line) for label in shown for line in label.splitlines()), default=0)
    style: dict[str, Any] = {
        "frameon": False,
        "fontsize": 9,
        "ncols": min(columns, _LEGEND_WIDTH // (longest + 7)),
    }
    figure = ax.get_figure(root=True)
    if isinstance(figure, Picture):
        legend = figure.legend(handles, shown, loc="outside lower center", **style)
    else:
        legend = ax.legend(handles, shown, **(style | {"ncols": 1}))
    for text in legend.get_texts():
        text.set_parse_math(False)


def figure_of(ax: Axes) -> Figure:
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def rendered(figure: Figure, form: str) -> bytes:
    stream = io.BytesIO()
    # In SVG, text stays text, so that the reader's own fonts can show any script.
    with (
        _drawing,
        matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "lsrl"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure.savefig(stream, format=form, dpi=150, metadata={"Date": None} if form == "svg" else None)
    return stream.getvalue()


def format_of(path: PathLike) -> str:
    form = as_path(path).suffix.lower().lstrip(".")
    if form not in _FORMATS:
        raise UsageError(f"A plot is saved as .png, .svg or .pdf, not as {Path(path).name!r}.")
    return form


def save_figure(figure: Figure, path: PathLike, inputs: Sequence[PathLike]) -> None:
    content = rendered(figure, format_of(path))
    with replacing(path, inputs) as stream:
        stream.write(content)
