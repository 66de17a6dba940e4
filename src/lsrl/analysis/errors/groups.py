"""Finds the columns whose rows are repeats, from their values alone."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from lsrl.analysis.checks.finding import Repeats
from lsrl.analysis.errors.clocks import rows_per_label
from lsrl.analysis.errors.labels import BLANK, LabelRule
from lsrl.analysis.errors.residuals import Residuals
from lsrl.analysis.errors.score_test import ScoreSums
from lsrl.analysis.errors.trends import Curve, Trend, curve_in, follows, numbers_in, trend_in
from lsrl.analysis.errors.within import chance_of_no_runs
from lsrl.analysis.passes import AllRows
from lsrl.analysis.row_sample import RowBlock
from lsrl.core.column import Floats
from lsrl.core.label_sums import LabelSums, sums_by_code
from lsrl.core.surface import Surface
from lsrl.inference.directions import coefficient_directions, mean_direction
from lsrl.model.model import Model

LEAST_GROUPS = 8
# Of the rows. A larger one is the zero of some measurement.
_LARGEST_GROUP = 1 / 3
# Over all the columns. It is what idle columns can cost, and was tuned on benchmarks/intervals.py.
_RISK = 0.012
# For a column of numbers to take the place of groups that nest in it.
_OUTER_RISKS = {"code": 0.2, "measurement": 0.01}
FLAG_RISK = 0.005
_MOST_LABELS = 4096
_MOST_COEFFICIENTS = 8
_SLIGHT_LEVERAGE = 0.001
_CELL_BITS = 20
_CELLS_OF_A_LARGE_GROUP = 64


@dataclass(frozen=True, slots=True)
class _Candidate:
    rule: LabelRule
    groups: int
    look: Literal["label", "code", "measurement"]
    """Text, or whole numbers in groups of like size; other whole numbers in a row; any other numbers."""
    trend: Trend | None


@dataclass(frozen=True, slots=True)
class _Scorer:
    surface: Surface
    sd: float
    directions: Floats
    curve: Curve | None
    usual_leverage: float | None
    """Where the rows are so many that each one's own leverage, which is dear, makes no difference."""

    def scores(self, block: RowBlock, candidates: Sequence[_Candidate]) -> Iterator[tuple[Floats, Floats]]:
        """For each candidate, the scores and h / (1 - h)."""
        design, residuals = self.surface.weighted(block.rows)
        weights, residuals = self.directions @ self.surface.orthonormal @ design, residuals / self.sd
        if self.usual_leverage and not self.curve and not any(each.trend for each in candidates):
            odds = np.full(len(residuals), self.usual_leverage / (1 - self.usual_leverage))
            yield from [(weights * residuals, odds)] * len(candidates)
            return
        z = self.surface.coordinates(design)
        if self.curve:
            residuals -= self.curve.at(design, z)
        leverage = np.minimum(np.einsum("in,in->n", z, z), 0.99)
        for each in candidates:
            trend = each.trend.at(block.labels[each.rule.name], z, weights) if each.trend else 0
            yield weights * (residuals - trend), leverage / (1 - leverage)


def find_repeats(rows: AllRows, residuals: Residuals, excluded: Collection[str]) -> Repeats:
    """Of nested groups it takes the outer, and of crossed ones two."""
    model, sample = rows.model, residuals.sample
    curve = curve_in(residuals)
    leverage = model.terms.parameters / sample.n
    usual = leverage if not sample.is_complete and leverage < _SLIGHT_LEVERAGE else None
    scorer = _Scorer(model.surface, model.solution.residual_sd, _directions(model), curve, usual)
    if curve:
        weighted = model.surface.weighted(sample.rows)[0]
        residuals = replace(residuals, values=residuals.values - curve.at(weighted, residuals.z))
    names = sorted(sample.labels.keys() - set(excluded))
    candidates = [each for name in names if (each := _candidate(name, residuals, scorer.directions))]
    if not candidates:
        return Repeats(kind="repeats", reason="no subjects")
    most = max(_MOST_LABELS, len(sample.ids)) if sample.is_complete else _MOST_LABELS
    sums = rows.total(partial(_score_sums, scorer, candidates, most), _merge_each, _names(candidates))
    tests = {each.rule.name: total.likeness() for each, total in zip(candidates, sums)}
    if sample.clock and sample.clock.shape == "panel":
        for each in candidates:
            name = each.rule.name
            if name in sample.others.categories and name not in dict(sample.clock.parts):
                p = chance_of_no_runs(each.rule.row_keys(sample.block), residuals.values, sample.times)
                tests[name] = tests[name]._replace(p_value=min(tests[name].p_value, p))
    passed = [each for each in candidates if tests[each.rule.name].p_value * len(candidates) < _RISK]
    if not passed:
        return Repeats(kind="repeats")
    passed.sort(key=lambda each: (each.look == "measurement", -round(tests[each.rule.name].strength, 6)))
    first = _outermost(passed, rows, scorer, sample.block)
    crossed = [each for each in passed if each.look != "measurement" and not _nest(each, first, sample.block)]
    beyond = _beyond(first, crossed, rows, scorer)
    second = [each for each in crossed if beyond[each.rule.name] * len(candidates) < _RISK][:1]
    chance = min(each.p_value for each in tests.values()) * len(candidates)
    return Repeats(
        kind="repeats",
        flagged=chance < FLAG_RISK,
        columns=_names([first, *second]),
        is_term=first.rule.name in sample.others.categories,
    )


def _names(candidates: Iterable[_Candidate]) -> tuple[str, ...]:
    return tuple(each.rule.name for each in candidates)


def _directions(model: Model) -> Floats:
    """Rows: the mean, and then the coefficients, slopes first. Each gives the rows weights of about 1."""
    columns = model.terms.columns
    order = sorted(range(model.terms.intercept, len(columns)), key=lambda at: not columns[at].monomial)
    coefficients = coefficient_directions(model.solution)[:, order[:_MOST_COEFFICIENTS]]
    return np.vstack([mean_direction(model), coefficients.T]) * math.sqrt(model.moments.n)


def _candidate(name: str, residuals: Residuals, directions: Floats) -> _Candidate | None:
    sample = residuals.sample
    labels, share = sample.labels[name], len(sample.ids) / sample.n
    distinct = labels.n_unique()
    # In a very long table, a sample can miss every pair. It does not, where 7 or more are expected.
    shows_pairs = sample.is_complete or len(labels) * share > 28
    if distinct < LEAST_GROUPS or (shows_pairs and distinct == len(labels)):
        return None
    rule = LabelRule.of(sample, name)
    keys = rule.row_keys(sample.block)
    counts = np.unique(keys[keys != BLANK], return_counts=True)[1]
    if len(counts) < LEAST_GROUPS or counts.max() > _LARGEST_GROUP * counts.sum():
        return None
    if shows_pairs and rows_per_label(counts, share) < 1.75:
        return None
    if sample.is_complete and (counts > 1).sum() < LEAST_GROUPS:
        return None
    values = numbers_in(labels.filter(keys != BLANK))
    if not np.isfinite(values).all() or name in sample.others.times.keys() & sample.others.categories:
        return _Candidate(rule, len(counts), "label", None)
    if follows(values, sample.rows.y.floats()[keys != BLANK]):
        return None
    is_whole = bool((values == np.rint(values)).all())
    if is_whole and counts.var() < counts.mean() * (1.25 - share):  # more even than chance would leave them
        return _Candidate(rule, len(counts), "label", None)
    # A number that was left out of the model makes residuals alike too, but smoothly.
    trend = trend_in(labels, residuals, directions @ residuals.z, len(counts))
    if is_whole and counts.std() < counts.mean() / 2:
        return _Candidate(rule, len(counts), "label", trend)
    is_code = is_whole and len(counts) > 0.8 * np.ptp(values)
    if not is_code and len(counts) > sample.n / 2:
        return None
    return _Candidate(rule, len(counts), "code" if is_code else "measurement", trend)


def _score_sums(scorer: _Scorer, candidates: list[_Candidate], most: int, block: RowBlock) -> list[ScoreSums]:
    found = []
    for each, (scores, odds) in zip(candidates, scorer.scores(block, candidates)):
        keys, codes = each.rule.keys(block)
        if (keys == BLANK).any():
            is_labelled = keys[codes] != BLANK
            codes, scores, odds = codes[is_labelled], scores[:, is_labelled], odds[is_labelled]
        found.append(ScoreSums.of(keys, codes, scores, odds, most))
    return found


def _merge_each[T: (ScoreSums, LabelSums)](first: list[T], second: list[T]) -> list[T]:
    return [mine.merge(theirs) for mine, theirs in zip(first, second)]


def _outermost(passed: list[_Candidate], rows: AllRows, scorer: _Scorer, block: RowBlock) -> _Candidate:
    first = passed[0]
    for each in sorted(passed, key=lambda each: -each.groups):
        if each.groups >= first.groups or not _lies_within(first, each, block):
            continue
        if (
            each.look == "label"
            or _beyond(first, [each], rows, scorer)[each.rule.name] < _OUTER_RISKS[each.look]
        ):
            first = each
    return first


def _nest(first: _Candidate, second: _Candidate, block: RowBlock) -> bool:
    return _lies_within(first, second, block) or _lies_within(second, first, block)


def _lies_within(inner: _Candidate, outer: _Candidate, block: RowBlock) -> bool:
    """Whether nearly every two rows that share the inner label share the outer one."""
    mine, theirs = inner.rule.row_keys(block), outer.rule.row_keys(block)
    known = (mine != BLANK) & (theirs != BLANK)
    mine, theirs = mine[known], theirs[known]
    both = len(np.unique(mine * np.uint64(3) + theirs))
    return len(mine) - both >= 0.98 * (len(mine) - len(np.unique(mine))) > 0


def _beyond(first: _Candidate, others: list[_Candidate], rows: AllRows, scorer: _Scorer) -> dict[str, float]:
    """P-values for what each other column adds, from the same test on the totals of its cells with the
    first. Otherwise any column would inherit some of the first one's likeness."""
    if not others:
        return {}
    is_complete = rows.sample is not None and rows.sample.is_complete
    visit = partial(
        _cell_sums, scorer, first, others, 1 << _CELL_BITS if is_complete else _CELLS_OF_A_LARGE_GROUP
    )
    found = {}
    totals = rows.total(visit, _merge_each, _names([first, *others]))
    for each, cells in zip(others, totals):
        count = len(cells.keys)
        keys = cells.keys >> np.uint64(_CELL_BITS)
        sums = ScoreSums.of(keys, np.arange(count), cells.sums.T, np.zeros(count), count)
        found[each.rule.name] = sums.likeness().p_value
    return found


def _cell_sums(
    scorer: _Scorer, first: _Candidate, others: list[_Candidate], cells: int, block: RowBlock
) -> list[LabelSums]:
    inner, found = first.rule.row_keys(block) % np.uint64(cells), []
    groups = _MOST_LABELS if cells == _CELLS_OF_A_LARGE_GROUP else 1 << 40
    for each, (scores, _) in zip(others, scorer.scores(block, others)):
        outer = each.rule.row_keys(block)
        keys = (outer % np.uint64(groups) << np.uint64(_CELL_BITS) | inner)[outer != BLANK]
        add_up = partial(sums_by_code, scores[:, outer != BLANK])
        found.append(LabelSums.of(keys, np.arange(len(keys)), groups * cells, add_up))
    return found
