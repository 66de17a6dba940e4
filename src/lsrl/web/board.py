"""The Fit it yourself view. The browser moves things and sums squares; fits and equations are made here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import lsrl
from lsrl.analysis.analysis import Step
from lsrl.data.variable import Variable
from lsrl.exceptions import UsageError
from lsrl.model.model import Model
from lsrl.plots.axis import padded
from lsrl.plots.scene import scene_of
from lsrl.web import limits
from lsrl.web.chart import Chart
from lsrl.web.scatter import points_of, require_plottable
from lsrl.words.equation import equation, equation_notes
from lsrl.words.numbers import correlation, fixed, places_for

# Shares of the data's width and height that are left around it, to drag a point into.
_ROOM = 0.12, 0.2


@dataclass(frozen=True, slots=True)
class Board:
    chart: Chart
    start: dict[str, Any]
    """What the script sends back to `appraise`, once it has moved the points or the line."""
    appraisal: dict[str, Any]


def board_of(fit: lsrl.Fit) -> Board:
    model = fit.model
    if model.terms.categories:
        raise UsageError("A line that can be dragged needs numbers for x. Choose another column.")
    require_plottable(model)
    scene = scene_of(fit.analysed(Step.SAMPLE))
    shown = scene.thinned(limits.DRAGGED_POINTS)
    x, y = scene.x[shown], scene.y[shown]
    is_thinned = len(shown) < (model.n or 0)
    chart = Chart(
        x_axis=scene.x_axis,
        y_axis=scene.y_axis,
        x_ends=_widened(padded(x), _ROOM[0]),
        y_ends=_widened(padded(y), _ROOM[1]),
        points=points_of(model, scene, shown),
        note=f"This view uses {len(shown)} of the {model.n:,} rows." if is_thinned else "",
    )
    start = {
        "x": x.tolist(),
        "y": y.tolist(),
        "x_name": f"({scene.x_axis.label})" if scene.x_axis.origin else model.xs[0].name,
        "y_name": model.y.name,
        "is_date": scene.x_axis.is_date,
        "x_ends": chart.x_ends,
        "y_ends": chart.y_ends,
        # The first guess ignores x, so its total is the variation that r² is a share of.
        "heights": [model.solution.mean(-1)] * 2,
    }
    return Board(chart, start, appraise(start))


def appraise(state: object) -> dict[str, Any]:
    """`heights` are those of the user's line at the two `x_ends`. The best line is returned the same way."""
    if not isinstance(state, Mapping):
        raise UsageError("Send the points and the line as a JSON object.")
    x, y = (_numbers(state, name, range(2, limits.DRAGGED_POINTS + 1)) for name in "xy")
    (left, right), (first, last) = (_numbers(state, name, range(2, 3)) for name in ("x_ends", "heights"))
    if not left < right:
        raise UsageError("x_ends must be the left end and then the right.")
    best = _named(lsrl.fit(x=np.array(x), y=np.array(y)).model, state)
    slope = (last - first) / (right - left)
    line = lsrl.from_equation(slope=slope, intercept=first - slope * left, x_range=(min(x), max(x)))
    guess = _named(line.model, state)
    least = 0.0 if best.is_perfect else float(best.solution.error)
    places = min(max(places_for(least or float(best.solution.explained), 4), 0), 20)
    centre_x, centre_y = best.solution.mean(1), best.solution.mean(-1)
    return {
        "yours": " ".join([equation(guess), *(f"({note})" for note in equation_notes(guess))]),
        "best": equation(best),
        "r": correlation(best.r, best.is_perfect),
        "heights": [centre_y + best.solution.slope * (end - centre_x) for end in (left, right)],
        "least": least,
        "least_text": fixed(least, places),
        "places": places,
    }


def _named(model: Model, state: Mapping[str, object]) -> Model:
    x = Variable(name=str(state.get("x_name", "x")), kind="date" if state.get("is_date") else "number")
    return replace(model, xs=(x,), y=Variable(name=str(state.get("y_name", "y"))))


def _numbers(state: Mapping[str, object], name: str, lengths: range) -> list[float]:
    values = state.get(name)
    if not isinstance(values, list | tuple) or len(values) not in lengths:
        raise UsageError(f"{name} must be a list of {lengths[0]} to {lengths[-1]} numbers.")
    if not all(isinstance(value, int | float) and abs(value) < limits.LARGEST for value in values):
        raise UsageError(limits.TOO_GREAT)
    return list(map(float, values))


def _widened(ends: tuple[float, float], share: float) -> tuple[float, float]:
    room = (ends[1] - ends[0]) * share
    return ends[0] - room, ends[1] + room
