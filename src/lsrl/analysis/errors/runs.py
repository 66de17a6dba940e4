"""Looks for runs along every clock, and tries a bend and a step before it believes in them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from lsrl.analysis.dependence import PROOF_OF_RUNS, TimeOrder
from lsrl.analysis.errors.widening import LEAST_WIDENING, widening
from lsrl.analysis.passes import AllRows
from lsrl.analysis.row_sample import Clock, RowBlock
from lsrl.core.series import LEAST_TIMES, Runs, Series, runs_in
from lsrl.core.surface import Surface
from lsrl.inference.directions import y_coordinates
from lsrl.model.model import Model

# Logs of Bayes factors, tuned for coverage and false alarms on the designs of benchmarks/intervals.py.
_HINT, _STRONG_HINT = 0.35, 1.2
_PRICE_OF_A_BEND, _PRICE_OF_A_STEP = 7.0, 3.0
# A step that wins by less is reported, but the errors still allow for the runs that it may really be.
_CLEAR_WIN = 2.0
# A curve that removes this much of the squared error is one, whatever it leaves.
_PLAIN_SHARE = 0.95
_LEAST_SEGMENT, _LEAST_SHARE_OF_A_STEP = 0.08, 0.1


def find_runs(rows: AllRows, clocks: Sequence[Clock]) -> TimeOrder | None:
    """Along the clock that shows the most."""
    model, sample = rows.model, rows.sample
    if not clocks or sample is None:
        return None
    visit = partial(_series, model.surface, model.solution.residual_sd, clocks, not sample.is_complete)
    found = rows.total(visit, _merge_each, {name for clock in clocks for name, _ in clock.parts})
    usable = [
        (clock, series, runs_in(series, model.solution.residual_sd, model.solution.dof_residual))
        for clock, series in zip(clocks, found)
        if len(series.times) >= LEAST_TIMES and series.sums[:, 0].sum() > 0.8 * sample.n
    ]
    if not usable:
        return None
    orders = [TimeOrder(clock, runs, runs, _hint(clock, runs, model)) for clock, _, runs in usable]
    best = max(range(len(orders)), key=lambda at: (orders[at].is_hinted and round(orders[at].evidence), -at))
    return _explained(orders[best], usable[best][1], model)


def _hint(clock: Clock, runs: Runs, model: Model) -> float:
    """Least is asked where a slope is at stake, and most of a date that may be no clock at all."""
    is_doubtful = not (clock.is_predictor or clock.is_regular)
    if clock.shape == "shared" or runs.evidence < 0:
        return PROOF_OF_RUNS
    if widening(model, runs.covariance)[0] > LEAST_WIDENING:
        least = _STRONG_HINT if is_doubtful else _HINT
    else:
        least = PROOF_OF_RUNS if is_doubtful else _STRONG_HINT
    # A short series gives a hint by chance more often.
    return least + 0.035 * max(28 - runs.covariance.dof, 0)


def _series(
    surface: Surface, sd: float, clocks: Sequence[Clock], binned: bool, block: RowBlock
) -> list[Series]:
    design, residuals = surface.weighted(block.rows)
    z = surface.coordinates(design)
    return [Series.of(clock.times(block), z, residuals / sd, binned=binned) for clock in clocks]


def _merge_each(first: list[Series], second: list[Series]) -> list[Series]:
    return list(map(Series.merge, first, second))


def _explained(order: TimeOrder, series: Series, model: Model) -> TimeOrder:
    """Runs alone compete with each cause, with or without runs, by their marginal likelihoods."""
    if not (order.is_hinted and order.runs.evidence_of_runs > 0):
        return order
    best = of_runs = float(np.logaddexp(0, order.runs.evidence_of_runs))
    free = order.runs.covariance.dof
    for cause, wider, price, step_after in _causes(order.clock, series, model):
        added = (wider.sums.shape[1] - series.sums.shape[1]) // 2
        share = (series.squares - wider.squares) / model.solution.dof_residual
        if not added or free - added < 6 or (cause == "step" and share < _LEAST_SHARE_OF_A_STEP):
            continue
        gain = free / 2 * math.log(series.squares / max(wider.squares, 1e-12 * series.squares))
        left = _runs_beside(wider, series, added, model)
        score = gain - price - added / 2 * math.log(free) + float(np.logaddexp(0, left.evidence_of_runs))
        if cause == "bend":
            order = replace(order, bend_share=1 - wider.squares / series.squares)
        if score > best or (cause == "bend" and order.bend_share > _PLAIN_SHARE):
            if cause == "step" and score < of_runs + _CLEAR_WIN:
                left = order.runs
            best, order = score, replace(order, left=left, cause=cause, step_after=step_after)
    return order


def _causes(
    clock: Clock, series: Series, model: Model
) -> Iterator[tuple[Literal["bend", "step"], Series, float, float]]:
    counts, z = series.sums[:, 0], np.hsplit(series.sums[:, 2:], 2)[0]
    if model.terms.scales:
        along = series.times if clock.is_predictor else z @ y_coordinates(model.solution) / counts
        along = (along - along.mean()) / (along.std() or 1)
        degree = model.terms.degree if clock.is_predictor else 1
        square = series.with_term(along ** (degree + 1))
        yield "bend", square, _PRICE_OF_A_BEND, math.nan
        yield "bend", square.with_term(along ** (degree + 2)), _PRICE_OF_A_BEND, math.nan
    lengths = np.cumsum(counts) - np.square(np.cumsum(z, axis=0)).sum(axis=1)
    gains = np.square(np.cumsum(series.sums[:, 1])) / np.where(lengths > 1e-6, lengths, np.inf)
    least = max(round(_LEAST_SEGMENT * len(counts)), 3)
    last = least - 1 + int(gains[least - 1 : -least].argmax())
    stepped = series.with_term((np.arange(len(counts)) > last).astype(float))
    # The place of the step was chosen from all the times.
    yield "step", stepped, _PRICE_OF_A_STEP + math.log(len(counts)) / 2, float(series.times[last])


def _runs_beside(wider: Series, series: Series, added: int, model: Model) -> Runs:
    """In the model's own coordinates and unit."""
    dof, width = model.solution.dof_residual, model.terms.parameters
    variance = max(dof - series.squares + wider.squares, 1e-12) / (dof - added)
    sums = wider.sums.copy()
    sums[:, [1, *range(-width - added, 0)]] /= math.sqrt(variance)
    runs = runs_in(replace(wider, sums=sums), model.solution.residual_sd, dof - added)
    assert runs.covariance.matrices is not None
    matrices = runs.covariance.matrices[:, :width, :width] * variance
    within = runs.within[:width, :width] * variance
    return replace(runs, covariance=replace(runs.covariance, matrices=matrices), within=within)
