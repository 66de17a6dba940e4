"""The charts of an analysis: the data with its lines, the groups, and the residuals."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from lsrl.core.column import Column, Ints
from lsrl.inference.analysis import Analysis
from lsrl.inference.prediction import OK, predict_at
from lsrl.model.model import Model
from lsrl.plots.axis import Axis
from lsrl.plots.scene import Scene, residual_axis
from lsrl.report.groups import GroupsView
from lsrl.web import limits
from lsrl.web.chart import Chart, Curve, Marker, Point
from lsrl.web.form import FieldError
from lsrl.words.comparison import labels_for
from lsrl.words.equation import dated_equation
from lsrl.words.groups import group_name
from lsrl.words.rows import row_word
from lsrl.words.values import case_text, value_text, y_text

# Past so many widths of the data, a prediction is marked at the edge, to keep the data legible.
_FARTHEST = 4


@dataclass(frozen=True, slots=True)
class Whole:
    """The fit with no row left out, and the rows that are."""

    model: Model
    scene: Scene
    excluded: Collection[int]

    def points(self) -> list[Point]:
        indices = np.flatnonzero(np.isin(self.scene.row_numbers, list(self.excluded)))
        return points_of(self.model, self.scene, indices[: limits.PLOTTED_POINTS], "out")


def require_plottable(model: Model) -> Model:
    solution = model.solution
    for name, at in (("x", 1), ("y", -1)):
        if abs(solution.mean(at)) + solution.sd(at) >= limits.LARGEST:
            raise FieldError(name, limits.TOO_GREAT)
    return model


def points_of(model: Model, scene: Scene, indices: Ints, style: str = "", group: str = "") -> list[Point]:
    def point(at: int) -> Point:
        x, y, row = float(scene.x[at]), float(scene.y[at]), int(scene.row_numbers[at])
        name = group or (scene.survey.name_of(at) if scene.survey else None)
        exact_x = scene.x_axis.origin + int(x) if x.is_integer() else float(scene.x_axis.origin) + x
        label = (
            f"{row_word(model).capitalize()} {row}{f' ({name[:40]})' if name else ''}: "
            f"{case_text(model, [exact_x])}, {model.y.name} = {value_text(model.y, y)}"
        )
        return Point(x, y, row, label, "flagged" if scene.flagged[at] and not style else style)

    return list(map(point, indices.tolist()))


def line_chart(analysis: Analysis, scene: Scene, whole: Whole | None) -> Chart:
    model = analysis.model
    points = points_of(model, scene, scene.thinned(limits.PLOTTED_POINTS))
    note = _thinning_note(len(points), model.n or 0)
    curves = [Curve(scene.line_x, scene.line_y, dated_equation(model))]
    if whole:
        all_rows, kept = labels_for([whole.model, model])
        points += whole.points()
        curves = [
            replace(curves[0], label=f"{kept}: {curves[0].label}"),
            Curve(
                whole.scene.line_x, whole.scene.line_y, f"{all_rows}: {dated_equation(whole.model)}", "before"
            ),
        ]
    return _with_prediction(_framed(scene.x_axis, scene.y_axis, points, curves, note), analysis, scene)


def groups_chart(view: GroupsView, overall: Scene, scenes: dict[int, Scene], whole: Whole | None) -> Chart:
    points, curves = list[Point](), list[Curve]()
    for at, (index, scene) in enumerate(scenes.items()):
        name, style = group_name(view.groups, index), f"group-{at % 6} shape-{(at + at // 6) % 3}"
        shown = scene.thinned(limits.PLOTTED_POINTS // len(scenes))
        points += points_of(view.members[index].model, scene, shown, style, name)
        curves.append(Curve(scene.line_x, scene.line_y, name, style))
    note = _thinning_note(len(points), int(view.groups.counts.sum()))
    curves.append(Curve(overall.line_x, overall.line_y, "all groups together", "before"))
    return _framed(overall.x_axis, overall.y_axis, points + (whole.points() if whole else []), curves, note)


def residual_chart(model: Model, scene: Scene) -> Chart:
    shown = scene.thinned(limits.PLOTTED_POINTS)
    heights = scene.residuals[shown]
    points = [replace(point, y=y) for point, y in zip(points_of(model, scene, shown), heights.tolist())]
    zero = Curve(scene.line_x[[0, -1]], np.zeros(2), "")
    return _framed(
        scene.x_axis, residual_axis(model), points, [zero], _thinning_note(len(points), model.n or 0)
    )


def bare_chart(scene: Scene) -> Chart:
    """The points alone, for a question that asks about them."""
    cases = zip(scene.x.tolist(), scene.y.tolist(), scene.row_numbers.tolist())
    return _framed(scene.x_axis, scene.y_axis, [Point(x, y, row, "") for x, y, row in cases], [], "")


def _framed(x_axis: Axis, y_axis: Axis, points: Sequence[Point], curves: Sequence[Curve], note: str) -> Chart:
    xs = [np.array([point.x for point in points]), *(curve.x for curve in curves)]
    ys = [np.array([point.y for point in points]), *(curve.y[np.isfinite(curve.y)] for curve in curves)]
    return Chart(
        x_axis=x_axis,
        y_axis=y_axis,
        x_ends=x_axis.ends(*xs),
        y_ends=y_axis.ends(*ys),
        points=sorted(points, key=lambda point: (point.x, point.row)),
        curves=curves,
        note=note,
    )


def _with_prediction(chart: Chart, analysis: Analysis, scene: Scene) -> Chart:
    made = analysis.predictions
    if made is None:
        return chart
    x, y = float(made.new.xs[0].minus(scene.x_axis.origin)[0]), float(made.predicted[0])
    asked = value_text(analysis.model.xs[0], made.at(0)[0])
    if made.status[0] == OK:
        return replace(chart, marker=Marker(x, y, y_text(analysis.model, y), "predicted"))
    low, high = float(scene.line_x[0]), float(scene.line_x[-1])
    reach = _FARTHEST * (high - low)
    is_near = low - reach <= x <= high + reach and (x > low / 1e4 or not chart.x_axis.is_log)
    x = (
        x
        if is_near
        else high + reach / 8
        if x > high
        else low / 2
        if chart.x_axis.is_log
        else low - reach / 8
    )
    chart = replace(chart, x_ends=chart.x_axis.ends(np.array([*chart.x_ends, x])), covered=(low, high))
    text = f"Refused at {asked}" if analysis.has_refusal else f"{y_text(analysis.model, y)}, extrapolated"
    if not is_near or not abs(y) < 1e300:
        return replace(chart, marker=Marker(x, None, text + " (off the plot)" * (not is_near), "refused"))
    return replace(
        chart,
        y_ends=chart.y_axis.ends(np.array([*chart.y_ends, y])),
        curves=[*chart.curves, _extension(analysis, scene, high if x > high else low, x)],
        marker=Marker(x, y, text, "extrapolated"),
    )


def _extension(analysis: Analysis, scene: Scene, start: float, end: float) -> Curve:
    x = np.linspace(start, end, 60)
    along = predict_at(analysis.model, [Column(x + float(scene.x_axis.origin))])
    return Curve(x, along.predicted, "", "beyond")


def _thinning_note(shown: int, count: int) -> str:
    return f"The plot shows {shown:,} of the {count:,} rows." if shown < count else ""
