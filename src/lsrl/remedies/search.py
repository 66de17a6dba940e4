"""Tries the likeliest ideas, and keeps the first that the checks pass."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.polynomial.polynomial import polyval, polyvander

from lsrl.checks.cases import Cases, cases_of
from lsrl.checks.catalogue import GRAVITY, is_poor, run_checks
from lsrl.checks.finding import Remedy, Result
from lsrl.core.column import Ints
from lsrl.core.rows import categories_of
from lsrl.core.solution import SHORT
from lsrl.model.model import Model
from lsrl.model.survey import Survey
from lsrl.remedies.ideas import exclusion, ideas_for
from lsrl.remedies.trial import Trial

_SCREENED_ROWS = 2000
_MOST_TRIED = 10
_MOST_COEFFICIENTS = 60
_PRICE_OF_A_CHANGE = 3
# Of a place between the rows, over that of any row.
_MOST_LEVERAGE = 1.5
# These findings name their own remedy, so the plainest comes first, however it fits.
_NAMED = ("season", "reversal", "repeats", "chi_squared", "collinearity")
_Checked = tuple[Model, list[Result]] | None


def with_remedies(model: Model, survey: Survey, results: Sequence[Result]) -> list[Result]:
    checked: dict[Hashable, _Checked] = {}

    def check(trial: Trial) -> _Checked:
        """Once for each, since several findings may have the same idea."""
        key = (trial.terms, *(x.header for x in trial.xs), trial.weighting, trial.wish, trial.gone.tobytes())
        if key not in checked:
            fitted = trial.fitted(model, survey)
            checked[key] = fitted and (fitted[0], run_checks(*fitted))
        return checked[key]

    with np.errstate(all="ignore"):
        return [
            replace(each, remedy=_remedy(each, model, survey, results, check)) if each.flagged else each
            for each in results
        ]


def _remedy(
    result: Result,
    model: Model,
    survey: Survey,
    results: Sequence[Result],
    check: Callable[[Trial], _Checked],
) -> Remedy | None:
    """One that brings nothing new is preferred to one that brings something lesser."""
    if model.terms.parameters > _MOST_COEFFICIENTS:
        return None
    flagged, lesser = {each.kind for each in results if each.flagged}, None

    def tried(trial: Trial) -> Remedy | None:
        if not (found := check(trial)):
            return None
        better, theirs = found
        is_left = any(each.kind == result.kind and each.status != "clear" for each in theirs)
        if is_left or is_poor(better, theirs) > is_poor(model, results):
            return None
        new = tuple(each.kind for each in theirs if each.flagged and each.kind not in flagged)
        return replace(_record(trial, better, model, survey), brings=new)

    trials = _ranked(ideas_for(result, model, survey), result, model, survey, results)
    for trial in [
        *trials[: _MOST_TRIED if survey.n < _SCREENED_ROWS else 3],
        *exclusion(result, model, survey),
    ]:
        if not (remedy := tried(trial)):
            continue
        if lesser and _turns_needlessly(trial, survey):
            break
        if not (new := remedy.brings):
            plainer = map(tried, _of_lower_degree(trial, trials))
            return next((each for each in plainer if each and not each.brings), remedy)
        if not lesser and len(new) == 1 and GRAVITY.index(new[0]) > GRAVITY.index(result.kind):
            lesser = remedy
    return lesser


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


def _ranked(
    ideas: Iterable[Trial], result: Result, model: Model, survey: Survey, results: Sequence[Result]
) -> list[Trial]:
    """Those that fit better than the model does, the best first. Outliers have no say."""
    used = survey.is_random.copy()
    for each in results:
        used[each.indices if each.kind == "outlier" and result.kind != "curvature" else []] = False
    rows = np.flatnonzero(used)[:: int(used.sum()) // _SCREENED_ROWS + 1]
    now, scores = Trial.of(model, survey), []
    before = _cost(now, survey, rows)
    for trial in (each for each in ideas if not _is_loose(each, survey)):
        mine = rows[~trial.gone[rows]]
        gain = (before if len(mine) == len(rows) else _cost(now, survey, mine)) - _cost(trial, survey, mine)
        if result.kind in _NAMED:
            scores.append(((trial.changes, -gain), trial))
        elif gain > (0 if result.count else -_PRICE_OF_A_CHANGE * trial.changes):
            scores.append(((2 * _turns_needlessly(trial, survey) + (trial.terms.degree > 3), -gain), trial))
    return [trial for _, trial in sorted(scores, key=lambda each: each[0])]


def _cost(trial: Trial, survey: Survey, rows: Ints) -> float:
    """Minus twice the log likelihood on y's own scale, with a price on each coefficient and each change."""
    chosen, terms = trial.rows(survey)[rows], trial.terms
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


def _polynomial_of(trial: Trial, survey: Survey) -> Cases | None:
    terms = trial.terms
    if terms.degree == 1 or terms.categories or len(terms.scales) > 1 or not terms.is_hierarchical:
        return None
    return cases_of(trial.rows(survey)[~trial.gone][:: len(survey.ids) // _SCREENED_ROWS + 1], terms)


def _is_loose(trial: Trial, survey: Survey) -> bool:
    """Across a wide gap between the xs a cubic goes its own way, and no residual shows it."""
    if trial.terms.degree < 3 or not (cases := _polynomial_of(trial, survey)):
        return False
    x = cases.xs[:, 0]
    whitener = np.linalg.pinv(np.linalg.qr(polyvander(x, trial.terms.degree), "r"))
    between, at_the_rows = (
        np.square(polyvander(each, trial.terms.degree) @ whitener).sum(axis=1).max()
        for each in (np.linspace(x.min(), x.max(), 200), x)
    )
    return bool(between > _MOST_LEVERAGE * at_the_rows)


def _turns_needlessly(trial: Trial, survey: Survey) -> bool:
    """A polynomial can wiggle through data that only rises. That predicts badly, and cannot calibrate."""
    if not (cases := _polynomial_of(trial, survey)):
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


def _record(trial: Trial, better: Model, model: Model, survey: Survey) -> Remedy:
    change, cut = trial.change(model, survey), None
    is_alike = better.terms.response == model.terms.response and trial.weights is survey.rows.weights
    if is_alike and not trial.gone.any() and model.solution.error:
        same_rows = Trial.of(model, survey).fitted(model, survey) if not survey.is_complete else None
        cut = 1 - float(
            SHORT.divide(better.solution.error, (same_rows[0] if same_rows else model).solution.error)
        )
    return Remedy(model=better, change=change, arguments=trial.arguments(model, change), cut=cut)
