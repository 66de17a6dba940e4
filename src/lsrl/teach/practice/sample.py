"""A table as it is printed, and the fit of exactly those figures."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from lsrl.analysis.analysis import Analysis, Step
from lsrl.analysis.checks.finding import Result, UnusualRows
from lsrl.analysis.steps import analyse, started
from lsrl.data.variable import Variable
from lsrl.inference.new_values import new_values
from lsrl.inference.prediction import Predictions, predict
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.fitting import fit_model
from lsrl.model.model import Model
from lsrl.model.specification import Specification
from lsrl.teach.practice.dice import Dice
from lsrl.words.numbers import places_for, rounded
from lsrl.words.values import case_text, labelled, value_text


@dataclass(frozen=True, slots=True)
class DataTable:
    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class Sample:
    table: DataTable
    xs: list[float]
    ys: list[float]
    model: Model
    rows: FittedRows

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(started(self.model, self.rows), [self.rows], Step.CHECKS)

    @property
    def results(self) -> Sequence[Result]:
        return self.analysis.results

    @property
    def flagged(self) -> dict[str, Result]:
        return {result.kind: result for result in self.results if result.flagged}

    @property
    def remark(self) -> str | None:
        """On the points that the checks let pass, but that the fit still mentions."""
        misses = [each for each in self.results if isinstance(each, UnusualRows)]
        rows = sorted({at for each in misses for at in (each.nearest, *each.beyond_two) if at is not None})
        return f"Possibly unusual, though it may be chance: {self.cases_text(rows)}." if rows else None

    def cases_text(self, rows: Sequence[int]) -> str:
        points = (point_text(self.model, self.xs[at], self.ys[at]) for at in rows[:3])
        return "; ".join(f"the case with {each}" for each in points)

    def x_inside(self, dice: Dice) -> float:
        """A round value within the data and, where there is room, not one of them."""
        low, high = min(self.xs), max(self.xs)
        tries = [self._round_x(low + (high - low) * dice.between(0.1, 0.9)) for _ in range(6)]
        inside = [x for x in tries if low <= x <= high] or self.xs
        return next((x for x in inside if x and x not in self.xs), inside[0])

    def x_far_outside(self, dice: Dice) -> float:
        low, high = min(self.xs), max(self.xs)
        far = high + (high - low) * dice.between(0.6, 0.8)
        return float(rounded(far, places_for((high - low) / 3, 1)))

    def _round_x(self, value: float) -> float:
        recorded = max(-int(Decimal(x).as_tuple().exponent) for x, _ in self.table.rows)
        return float(rounded(value, min(recorded, places_for(self.model.solution.sd(1), 2))))


def sample_of(rows: Sequence[tuple[str, str]], x: Variable, y: Variable) -> Sample:
    xs, ys = [float(row[0]) for row in rows], [float(row[1]) for row in rows]
    model, fitted = fit_model(Specification(x=xs, y=ys, errors="classical"))
    return Sample(
        DataTable((labelled(x), labelled(y)), tuple(rows)), xs, ys, replace(model, xs=(x,), y=y), fitted
    )


def point_text(model: Model, x: float, y: float) -> str:
    return f"{case_text(model, [x])} and {model.y.name} = {value_text(model.y, y)}"


def prediction_at(model: Model, x: float) -> Predictions:
    return predict(model, new_values(model, x), extrapolate=False, with_intervals=False)
