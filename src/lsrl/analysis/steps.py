"""The one way to an analysis: a sequence of steps, each of which gives a fuller record."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from lsrl.analysis.analysis import Analysis, Step
from lsrl.analysis.checks.catalogue import is_poor, not_checked, run_checks
from lsrl.analysis.errors.choice import (
    LEAST_DOF,
    chosen_errors,
    dependence_in,
    named_errors,
    scatter_for,
    textbook_errors_for,
)
from lsrl.analysis.passes import AllRows
from lsrl.analysis.provenance import provenance_of
from lsrl.analysis.row_sample import RowBlock
from lsrl.analysis.sampling import SAMPLE_ROWS, sample_of_parts, samples_of_groups
from lsrl.core.surface import Surface
from lsrl.data.naming import listing
from lsrl.exceptions import DataError
from lsrl.model.errors import Errors
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.leverage import has_joint_limit
from lsrl.model.model import Model
lazy from lsrl.analysis.alternatives import alternatives_to
lazy from lsrl.analysis.excluded import excluded_rows
lazy from lsrl.analysis.observations import leave_one_out
lazy from lsrl.analysis.remedies.search import with_remedies


def started(model: Model, rows: FittedRows | None = None) -> Analysis:
    """With no step taken."""
    if rows is None:
        errors = model.errors or Errors(
            model.textbook, "asked" if model.error_options.is_textbook else "no rows"
        )
        model = model if model.stated is not None else model.having(errors=errors)
        results = not_checked(model, model.origin)
        return Analysis(
            model=model.having(is_poor=is_poor(model, results)), results=results, steps=~Step.ALTERNATIVES
        )
    return Analysis(model=model, provenance=provenance_of(rows), results=not_checked(model, "skipped"))


def analyse(analysis: Analysis, parts: Sequence[FittedRows], steps: Step) -> Analysis:
    """Takes those of the `steps` that have not been taken, and those that they rest on."""
    wanted = _with_their_needs(steps, analysis.model) & ~analysis.steps
    for step, take in _STEPS.items():
        if step in wanted:
            with np.errstate(all="ignore"):
                analysis = take(analysis, AllRows(analysis.model, parts, analysis.sample))
            analysis = replace(analysis, steps=analysis.steps | step)
    return analysis


def analyse_each(fits: Sequence[tuple[Model, FittedRows]], steps: Step) -> list[Analysis]:
    """Groups of one source share the pass for their samples."""
    analyses = [started(*each) for each in fits]
    if any(Step.SAMPLE in _with_their_needs(steps, model) for model, _ in fits):
        samples = samples_of_groups([model for model, _ in fits], [rows for _, rows in fits])
        analyses = [
            replace(each, sample=sample, steps=Step.SAMPLE) for each, sample in zip(analyses, samples)
        ]
    return [analyse(each, [rows], steps) for each, (_, rows) in zip(analyses, fits)]


def unchecked_steps(model: Model) -> Step:
    """For a caller who turned the checks off. Only errors that were asked for by name are worked out."""
    options = model.error_options
    return Step.ERRORS if options.is_named or options.is_textbook else Step(0)


def _with_their_needs(steps: Step, model: Model) -> Step:
    options = model.error_options
    if Step.ALTERNATIVES in steps:
        steps |= Step.REMEDIES
    if Step.REMEDIES in steps:
        steps |= Step.CHECKS
    if steps & (Step.CHECKS | Step.SCATTER):
        steps |= Step.ERRORS
    if Step.CHECKS in steps:
        steps |= Step.DEPENDENCE
    if Step.ERRORS in steps and not textbook_errors_for(model):
        if options.method in ("auto", "serial") and not options.cluster:
            steps |= Step.DEPENDENCE
        elif options.cluster or Step.SCATTER in steps or model.moments.n <= SAMPLE_ROWS:
            steps |= Step.SAMPLE
    return steps | Step.SAMPLE if Step.DEPENDENCE in steps else steps


def _sample(analysis: Analysis, rows: AllRows) -> Analysis:
    return replace(analysis, sample=sample_of_parts(rows.model, rows.parts))


def _leverage_limit(analysis: Analysis, rows: AllRows) -> Analysis:
    model = analysis.model
    if not has_joint_limit(model):
        return analysis
    try:
        limit = rows.total(partial(_largest_leverage, model.surface), max)
    except DataError:  # the rows have changed or gone, so the cut-off for a fit without rows applies
        return analysis
    return replace(analysis, model=model.having(leverage_limit=limit))


def _largest_leverage(surface: Surface, block: RowBlock) -> float:
    return float(surface.leverage(surface.design(block.rows.xs)).max())


def _dependence(analysis: Analysis, rows: AllRows) -> Analysis:
    dependence, sample = dependence_in(rows), analysis.sample
    if sample and dependence.order and (dependence.order.is_hinted or dependence.order.cause):
        sample = replace(sample, clock=dependence.order.clock)
    return replace(analysis, dependence=dependence, sample=sample)


def _errors(analysis: Analysis, rows: AllRows) -> Analysis:
    model, group = analysis.model, rows.parts[0].group_filter()
    errors = textbook_errors_for(model)
    try:
        if not errors and model.error_options.is_named:
            errors = named_errors(rows, analysis.dependence)
        elif not errors:
            assert analysis.dependence is not None
            errors = chosen_errors(rows, analysis.dependence)
    except DataError as error:
        if not group:
            raise
        raise DataError(t"In the group {listing(list(group.values()))}: {error.message}") from None
    return replace(analysis, model=model.having(errors=errors))


def _scatter(analysis: Analysis, rows: AllRows) -> Analysis:
    model, sample = analysis.model, analysis.sample
    if not (model.errors and sample) or model.covariance.matrices is None:
        return analysis
    if model.solution.dof_residual < LEAST_DOF:
        return analysis
    return replace(
        analysis, model=model.having(errors=replace(model.errors, scatter=scatter_for(model, sample)))
    )


def _checks(analysis: Analysis, rows: AllRows) -> Analysis:
    assert analysis.sample is not None and analysis.dependence is not None
    results = run_checks(analysis.model, analysis.sample, analysis.dependence)
    model = analysis.model.having(is_poor=is_poor(analysis.model, results))
    return replace(analysis, model=model, results=results)


def _remedies(analysis: Analysis, rows: AllRows) -> Analysis:
    return replace(analysis, results=with_remedies(analysis, rows.parts[0]))


def _excluded(analysis: Analysis, rows: AllRows) -> Analysis:
    return replace(analysis, excluded=excluded_rows(analysis.model, rows.parts[0]))


def _leave_one_out(analysis: Analysis, rows: AllRows) -> Analysis:
    return replace(analysis, leave_one_out=leave_one_out(analysis.model, rows.parts[0]))


def _alternatives(analysis: Analysis, rows: AllRows) -> Analysis:
    return replace(analysis, alternatives=alternatives_to(analysis, rows))


_STEPS: dict[Step, Callable[[Analysis, AllRows], Analysis]] = {
    Step.SAMPLE: _sample,
    Step.LEVERAGE_LIMIT: _leverage_limit,
    Step.DEPENDENCE: _dependence,
    Step.ERRORS: _errors,
    Step.SCATTER: _scatter,
    Step.CHECKS: _checks,
    Step.REMEDIES: _remedies,
    Step.EXCLUDED: _excluded,
    Step.LEAVE_ONE_OUT: _leave_one_out,
    Step.ALTERNATIVES: _alternatives,
}
