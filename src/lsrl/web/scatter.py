"""The charts of an analysis: the data with its lines, the groups, and the residuals."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lsrl.analysis.analysis import Analysis
from lsrl.core.column import Column, Floats, Ints
from lsrl.inference.prediction import OK, predict_at
from lsrl.model.model import Model
from lsrl.plots.axis import Axis
from lsrl.plots.excluded import Excluded
from lsrl.plots.scene import Scene, across_variable, residual_axis
from lsrl.report.groups import GroupsView
from lsrl.web import limits
from lsrl.web.chart import Chart, Curve, Marker, Point
from lsrl.web.form import FieldError
from lsrl.words.comparison import labels_for
from lsrl.words.equation import dated_equation
from lsrl.words.groups import group_name
from lsrl.words.values import case_text, value_text, y_text

# Past so many widths of the data, a prediction is marked at the edge, to keep the data legible.
_FARTHEST = 4


def require_plottable(model: Model) -> Model:
    if any(abs(end) >= limits.LARGEST for ends in model.moments.ranges or () for end in ends):
        raise FieldError("x", limits.TOO_GREAT)
    if abs(model.solution.mean(-1)) + model.solution.sd(-1) >= limits.LARGEST:
        raise FieldError("y", limits.TOO_GREAT)
    return model


def points_of(model: Model, scene: Scene, indices: Ints, style: str = "", group: str = "") -> list[Point]:
    if scene.sample is None or not len(indices):
        return []
    cases, points = predict_at(model, list(scene.sample.rows[indices].xs)), []
    for place, at in enumerate(indices.tolist()):
        y, row = float(scene.y[at]), int(scene.row_numbers[at])
        label = _label(
            model, f"{scene.sample.row_word} {row}", group or scene.sample.name_of(at), cases.at(place), y
        )
        points.append(
            Point(float(scene.x[at]), y, row, label, f"{style} {'flagged' * int(scene.flagged[at])}".strip())
        )
    return points


def _label(model: Model, place: str, name: str | None, xs: Sequence[Any], y: float) -> str:
    return (
        f"{place.capitalize()}{f' ({name[:40]})' if name else ''}: "
        f"{case_text(model, xs)}, {model.y.name} = {value_text(model.y, y)}"
    )


def _points_left_out(excluded: Excluded | None) -> list[Point]:
    if excluded is None:
        return []
    cases = zip(
        range(limits.PLOTTED_POINTS), excluded.x.tolist(), excluded.y.tolist(), excluded.row_numbers.tolist()
    )
    return [
        Point(
            x,
            y,
            row,
            _label(excluded.whole, f"{excluded.row_word} {row}", None, excluded.predictions.at(at), y),
            "out",
        )
        for at, x, y, row in cases
        if np.isfinite(x)
    ]


def _group_style(at: int) -> str:
    return f"group-{at % 6} shape-{(at + at // 6) % 3}"


def _curves(axis: Axis, x: Floats, y: Floats, label: str, style: str = "") -> list[Curve]:
    """Levels have no order, so each gets a short stroke of its own."""
    if not axis.levels:
        return [Curve(x, y, label, style)]
    strokes = enumerate(zip(x.tolist(), y.tolist()))
    return [
        Curve(np.array([at - 0.3, at + 0.3]), np.full(2, top), label * (not n), style)
        for n, (at, top) in strokes
    ]


def line_chart(analysis: Analysis, scene: Scene, excluded: Excluded | None) -> Chart:
    model, shown = analysis.model, scene.thinned(limits.PLOTTED_POINTS)
    points, curves = list[Point](), list[Curve]()
    for at, level in enumerate(scene.levels):
        points += points_of(model, scene, shown[level.rows[shown]], _group_style(at))
        curves += _curves(scene.x_axis, level.x, level.y, level.name, _group_style(at))
    if not scene.levels:
        label = "actual = predicted" if across_variable(model) is None else dated_equation(model)
        label = "predicted" if model.terms.categories and across_variable(model) is not None else label
        points, curves = (
            points_of(model, scene, shown),
            _curves(scene.x_axis, scene.line_x, scene.line_y, label),
        )
    note = _thinning_note(len(points), model.n or 0)
    if excluded and excluded.line:
        all_rows, kept = labels_for([excluded.whole, model])
        curves = [
            replace(curves[0], label=f"{kept}: {curves[0].label}"),
            Curve(*excluded.line, f"{all_rows}: {dated_equation(excluded.whole)}", "before"),
        ]
    chart = _framed(scene.x_axis, scene.y_axis, points + _points_left_out(excluded), curves, note)
    return _with_prediction(chart, analysis, scene)


def groups_chart(
    view: GroupsView, overall: Scene, scenes: dict[int, Scene], excluded: Excluded | None
) -> Chart:
    points, curves, axis = list[Point](), list[Curve](), overall.x_axis
    for at, (index, scene) in enumerate(scenes.items()):
        name, shown = group_name(view.groups, index), scene.thinned(limits.PLOTTED_POINTS // len(scenes))
        points += points_of(view.members[index].model, scene, shown, _group_style(at), name)
        curves += _curves(axis, scene.line_x, scene.line_y, name, _group_style(at))
    note = _thinning_note(len(points), int(view.groups.counts.sum()))
    curves += _curves(axis, overall.line_x, overall.line_y, "all groups together", "before")
    return _framed(axis, overall.y_axis, points + _points_left_out(excluded), curves, note)


def unfitted_chart(whole: Model, scene: Scene, excluded: Collection[int]) -> Chart:
    out = np.flatnonzero(np.isin(scene.row_numbers, list(excluded)))[: limits.PLOTTED_POINTS]
    kept = np.setdiff1d(scene.thinned(limits.PLOTTED_POINTS), out)
    points = points_of(whole, scene, kept) + points_of(whole, scene, out, "out")
    curves = _curves(scene.x_axis, scene.line_x, scene.line_y, "all rows", "before")
    return _framed(scene.x_axis, scene.y_axis, points, curves, "")


def residual_chart(model: Model, scene: Scene) -> Chart:
    shown = scene.thinned(limits.PLOTTED_POINTS)
    heights = scene.residuals[shown]
    points = [replace(point, y=y) for point, y in zip(points_of(model, scene, shown), heights.tolist())]
    zero = Curve(np.array([scene.x.min(), scene.x.max()]), np.zeros(2), "")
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
    model, y = analysis.model, float(made.predicted[0])
    along = across_variable(model)
    if along is None:
        x = y
    elif scene.x_axis.levels:
        x = float(made.new.xs[along].among(scene.x_axis.levels)[0])
    else:
        x = float(made.new.xs[along].minus(scene.x_axis.origin)[0])
    if made.status[0] == OK:
        return replace(chart, marker=Marker(x, y, y_text(model, y), "predicted"))
    if along is None or model.terms.categories:  # no one line can be drawn on
        return chart
    asked = value_text(model.xs[0], made.at(0)[0])
    low, high = float(scene.line_x[0]), float(scene.line_x[-1])
    margin = _FARTHEST * (high - low)
    is_near = low - margin <= x <= high + margin and (x > low / 1e4 or not chart.x_axis.is_log)
    x = (
        x
        if is_near
        else high + margin / 8
        if x > high
        else low / 2
        if chart.x_axis.is_log
        else low - margin / 8
    )
    chart = replace(chart, x_ends=chart.x_axis.ends(np.array([*chart.x_ends, x])), covered=(low, high))
    text = f"Refused at {asked}" if analysis.has_refusal else f"{y_text(model, y)}, extrapolated"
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
