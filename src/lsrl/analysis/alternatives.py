"""The other analyses that a careful reader would ask to see."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from lsrl.analysis.analysis import Analysis, OtherAnalysis
from lsrl.analysis.errors.choice import LEAST_DOF
from lsrl.analysis.errors.runs import find_runs
from lsrl.analysis.errors.sandwiches import clustered_covariance, robust_covariance
from lsrl.analysis.passes import AllRows
from lsrl.analysis.remedies.trial import Base, Trial
from lsrl.core.solution import DependentTermsError, solve
from lsrl.core.terms import Terms
from lsrl.inference.predictors import Subject, lead_of
from lsrl.model.errors import Errors
from lsrl.model.model import Model


def alternatives_to(analysis: Analysis, rows: AllRows) -> list[OtherAnalysis]:
    """Another fit has the same kind of errors, so that only one thing changes at a time."""
    model, subject = analysis.model, lead_of(analysis.model)
    if subject is None or model.is_perfect or model.solution.dof_residual < 2:
        return []
    found = [OtherAnalysis("errors", model.having(errors=each)) for each in _other_errors(analysis, rows)]
    if analysis.sample and analysis.dependence:
        base = Base(model, analysis.sample, analysis.dependence, rows.parts[0])
        found += _without_flagged_rows(analysis, base)
        remedies = {str(each.remedy.change): each.remedy for each in analysis.results if each.remedy}
        for remedy in remedies.values():
            if remedy.change.keys() - {"exclude", "cluster", "errors"}:
                better = _with_errors_of(analysis, AllRows(remedy.model, (), remedy.sample))
                found.append(OtherAnalysis("remedy", better, remedy))
    if alone := unadjusted(model, subject):
        found.append(OtherAnalysis("unadjusted", _with_errors_of(analysis, replace(rows, model=alone))))
    return found


def unadjusted(model: Model, subject: Subject) -> Model | None:
    """The model with no other predictor, from the sums that are made already."""
    terms = model.terms
    own = tuple(term for term in terms.terms if all(factor.scale in subject.scales for factor in term))
    if not own or len(own) == len(terms.terms):
        return None
    fewer = Terms(
        own,
        terms.intercept or bool(terms.categories),
        terms.response,
        (subject.levels,) if subject.levels else (),
    )
    try:
        solution = solve(model.moments.restricted(terms, fewer), fewer)
    except DependentTermsError:
        return None
    return replace(model, solution=solution, errors=None, leverage_limit=None)


def _other_errors(analysis: Analysis, rows: AllRows) -> Iterator[Errors]:
    model, dependence, kind = analysis.model, analysis.dependence, analysis.model.covariance.kind
    if model.covariance.matrices is not None:
        yield Errors(model.textbook, "asked")
    if not dependence or model.solution.dof_residual < LEAST_DOF:
        return
    # In very many rows, an even spread is beyond doubt.
    if kind == "classical" and rows.sample and rows.sample.is_complete:
        yield Errors(robust_covariance(rows), "asked")
    if kind != "clustered" and dependence.repeats.columns:
        covariance, clusters = clustered_covariance(rows, dependence.repeats.columns)
        yield Errors(covariance, "asked", clusters=clusters)
    if kind != "serial" and dependence.order and dependence.order.is_hinted:
        yield Errors(dependence.order.left.covariance, "asked", dependence.order.clock.name)


def _without_flagged_rows(analysis: Analysis, base: Base) -> list[OtherAnalysis]:
    gone = np.zeros(len(base.sample.ids), bool)
    for result in analysis.results:
        gone[result.indices] = True
    fitted = replace(Trial.of(base), gone=gone).fitted(base) if gone.any() else None
    if not fitted:
        return []
    model = _with_errors_of(analysis, AllRows(fitted[0], (), fitted[1]))
    return [OtherAnalysis("rows", model, rows_left_out=int(gone.sum()))]


def _with_errors_of(analysis: Analysis, rows: AllRows) -> Model:
    model, errors = rows.model, analysis.model.errors
    if not errors or errors.covariance.matrices is None or model.is_perfect or not rows.sample:
        return model.having(errors=Errors(model.textbook, "asked"))
    if errors.clusters:
        covariance = clustered_covariance(rows, [each.column for each in errors.clusters])[0]
    elif errors.time and analysis.dependence and analysis.dependence.order:
        order = find_runs(rows, [analysis.dependence.order.clock])
        covariance = order.runs.covariance if order else model.textbook
    else:
        covariance = robust_covariance(rows)
    return model.having(errors=replace(errors, covariance=covariance, scatter=None))
