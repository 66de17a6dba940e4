"""Tries the likeliest ideas, and keeps the first that the checks pass."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander

from lsrl.analysis.analysis import Analysis
from lsrl.analysis.checks.cases import Cases, cases_of
from lsrl.analysis.checks.catalogue import GRAVITY, is_poor, run_checks
from lsrl.analysis.checks.curvature import check_curvature
from lsrl.analysis.checks.finding import Collinear, Remedy, Repeats, Result
from lsrl.analysis.dependence import Dependence
from lsrl.analysis.errors.runs import find_runs
from lsrl.analysis.passes import AllRows
from lsrl.analysis.remedies.ideas import exclusion, ideas_for
from lsrl.analysis.remedies.trial import Base, Trial
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Ints
from lsrl.core.rows import categories_of
from lsrl.core.solution import SHORT
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.model import Model

_SCREENED_ROWS = 2000
_MOST_TRIED = 10
_MOST_COEFFICIENTS = 60
_PRICE_OF_A_CHANGE = 3
_LEAST_DEFLATION, _LENIENCY = 4, 4
# Of a place between the rows, over that of any row.
_MOST_LEVERAGE = 1.5
# These findings name their own remedy, so the plainest comes first, however it fits.
_NAMED = ("season", "reversal", "repeats", "chi_squared", "collinearity")
_Checked = tuple[Model, RowSample, list[Result]] | None


def with_remedies(analysis: Analysis, rows: FittedRows) -> list[Result]:
    results = analysis.results
    assert analysis.sample is not None and analysis.dependence is not None
    base = Base(analysis.model, analysis.sample, analysis.dependence, rows)
    checked: dict[Hashable, _Checked] = {}

    def check(trial: Trial) -> _Checked:
        """Once for each, since several findings may have the same idea."""
        headers = tuple(x.header for x in trial.xs)
        key = (trial.terms, headers, trial.weighting, trial.error_options, trial.gone.tobytes())
        if key not in checked:
            fitted = trial.fitted(base)
            checked[key] = fitted and (*fitted, run_checks(*fitted, _dependence(base, *fitted)))
        return checked[key]

    return [
        replace(each, remedy=_remedy(each, base, results, check)) if each.flagged else each
        for each in results
    ]


def _dependence(base: Base, model: Model, sample: RowSample) -> Dependence:
    """Another shape may end a run, but leaves the rows the repeats that they were."""
    if model.error_options.cluster:
        return Dependence(Repeats(kind="repeats"))
    order = base.dependence.order
    if order and not model.is_perfect:
        return replace(base.dependence, order=find_runs(AllRows(model, (), sample), [order.clock]))
    return replace(base.dependence, order=None)


def _remedy(
    result: Result,
    base: Base,
    results: Sequence[Result],
    check: Callable[[Trial], _Checked],
) -> Remedy | None:
    """One that brings nothing new is preferred to one that brings something lesser."""
    model, sample = base.model, base.sample
    if model.terms.parameters > _MOST_COEFFICIENTS:
        return None
    flagged, lesser = {each.kind for each in results if each.flagged}, None

    def tried(trial: Trial) -> Remedy | None:
        if not (found := check(trial)):
            return None
        better, its_sample, theirs = found
        # No remedy makes a step. It shows once the season or the bend that hid it is gone.
        is_worse = is_poor(better, [each for each in theirs if each.kind != "step"]) > is_poor(model, results)
        if is_worse or _is_left(result, theirs, better, its_sample):
            return None
        new = tuple(each.kind for each in theirs if each.flagged and each.kind not in flagged)
        return replace(_record(trial, better, its_sample, base), brings=new)

    trials = _ranked(ideas_for(result, base), result, base, results)
    for trial in [
        *trials[: _MOST_TRIED if sample.n < _SCREENED_ROWS else 3],
        *exclusion(result, base),
    ]:
        if not (remedy := tried(trial)):
            continue
        if lesser and _turns_needlessly(trial, sample):
            break
        if not (new := remedy.brings):
            plainer = map(tried, _of_lower_degree(trial, trials))
            return next((each for each in plainer if each and not each.brings), remedy)
        if not lesser and len(new) == 1 and GRAVITY.index(new[0]) > GRAVITY.index(result.kind):
            lesser = remedy
    return lesser


def _is_left(result: Result, theirs: Sequence[Result], better: Model, sample: RowSample) -> bool:
    same = next((each for each in theirs if each.kind == result.kind), None)
    if isinstance(result, Collinear) and isinstance(same, Collinear):
        return same.flagged and same.inflation > result.inflation / _LEAST_DEFLATION
    if same and same.status != "clear":
        return True
    # More terms make a bend harder to prove, which is not to remove it.
    if result.kind == "curvature" and max(map(len, better.terms.terms)) > 1:
        return check_curvature(cases_of(sample.rows, better.terms), better.terms, _LENIENCY).flagged
    return False


def _of_lower_degree(trial: Trial, trials: Iterable[Trial]) -> list[Trial]:
    """On the same scales, the lowest first. A further power fits better, but may not be needed."""
    terms = trial.terms
    alike = (
        each
        for each in trials
        if (each.terms.scales, each.terms.response, each.terms.categories)
        == (terms.scales, terms.response, terms.categories)
    )
    return sorted(
        (each for each in alike if each.terms.degree < terms.degree), key=lambda each: each.terms.degree
    )


def _ranked(ideas: Iterable[Trial], result: Result, base: Base, results: Sequence[Result]) -> list[Trial]:
    """Those that fit better than the model does, the best first. Outliers have no say."""
    sample = base.sample
    used = sample.is_random.copy()
    for each in results:
        used[each.indices if each.kind == "outlier" and result.kind != "curvature" else []] = False
    rows = np.flatnonzero(used)[:: int(used.sum()) // _SCREENED_ROWS + 1]
    now, scores = Trial.of(base), []
    before = _cost(now, sample, rows)
    for trial in (each for each in ideas if not _is_loose(each, sample)):
        mine = rows[~trial.gone[rows]]
        gain = (before if len(mine) == len(rows) else _cost(now, sample, mine)) - _cost(trial, sample, mine)
        if result.kind in _NAMED:
            scores.append(((trial.changes, -gain), trial))
        elif gain > (0 if result.count else -_PRICE_OF_A_CHANGE * trial.changes):
            scores.append(((2 * _turns_needlessly(trial, sample) + (trial.terms.degree > 3), -gain), trial))
    return [trial for _, trial in sorted(scores, key=lambda each: each[0])]


def _cost(trial: Trial, sample: RowSample, rows: Ints) -> float:
    """Minus twice the log likelihood on y's own scale, with a price on each coefficient and each change."""
    chosen, terms = trial.rows(sample)[rows], trial.terms
    levels = (
        tuple(np.array(x.levels)[np.unique(x.values)].tolist()) for x in categories_of(chosen.xs, terms)
    )
    terms = replace(terms, levels=tuple(levels))
    cases = cases_of(chosen, terms)
    fit = cases.refit()
    if fit.dof < 3:
        return math.inf
    sd = max(math.sqrt(fit.error / len(rows)), cases.least_sd) * cases.y_scale
    y = chosen.y.floats()
    stretch = np.log(
        cases.root_weights * terms.y_transform.derivative(np.maximum(y, np.abs(y[y != 0]).min(initial=1) / 4))
    ).sum()
    cost = 2 * len(rows) * math.log(sd) - 2 * stretch + (len(rows) - fit.dof) * math.log(len(rows))
    return float(cost) + _PRICE_OF_A_CHANGE * trial.changes


def _polynomial_of(trial: Trial, sample: RowSample) -> Cases | None:
    terms = trial.terms
    if terms.degree == 1 or terms.categories or len(terms.scales) > 1 or not terms.is_hierarchical:
        return None
    return cases_of(trial.rows(sample)[~trial.gone][:: len(sample.ids) // _SCREENED_ROWS + 1], terms)


def _is_loose(trial: Trial, sample: RowSample) -> bool:
    """Across a wide gap between the xs a cubic goes its own way, and no residual shows it."""
    if trial.terms.degree < 3 or not (cases := _polynomial_of(trial, sample)):
        return False
    x = cases.xs[:, 0]
    whitener = np.linalg.pinv(np.linalg.qr(polyvander(x, trial.terms.degree), "r"))
    between, at_the_rows = (
        np.square(polyvander(each, trial.terms.degree) @ whitener).sum(axis=1).max()
        for each in (np.linspace(x.min(), x.max(), 200), x)
    )
    return bool(between > _MOST_LEVERAGE * at_the_rows)


def _turns_needlessly(trial: Trial, sample: RowSample) -> bool:
    """A polynomial can wiggle through data that only rises. That predicts badly, and cannot calibrate."""
    if not (cases := _polynomial_of(trial, sample)):
        return False
    x = cases.xs[:, 0]
    means = [
        part.mean()
        for part in np.array_split(cases.y[np.argsort(x, kind="stable")], min(len(np.unique(x)), 8))
    ]
    curve = polyval(np.linspace(x.min(), x.max(), 200), cases.refit().coefficients)
    return _is_steady(means) and not _is_steady(curve)


def _is_steady(values: Any) -> bool:
    return bool(abs(np.sign(np.diff(values)).mean()) == 1)


def _record(trial: Trial, better: Model, its_sample: RowSample, base: Base) -> Remedy:
    model, sample, change, cut = base.model, base.sample, trial.change(base), None
    is_alike = better.terms.response == model.terms.response and trial.weights is sample.rows.weights
    if is_alike and not trial.gone.any() and model.solution.error:
        same_rows = Trial.of(base).fitted(base) if not sample.is_complete else None
        cut = 1 - float(
            SHORT.divide(better.solution.error, (same_rows[0] if same_rows else model).solution.error)
        )
    return Remedy(
        model=better, sample=its_sample, change=change, arguments=trial.arguments(base, change), cut=cut
    )
