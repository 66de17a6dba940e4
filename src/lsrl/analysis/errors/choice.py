"""The choice of errors: the textbook's, unless the residuals show that those would mislead."""

import math
from dataclasses import replace

import numpy as np

from lsrl.advice import option
from lsrl.analysis.checks.finding import Repeats
from lsrl.analysis.dependence import PROOF_OF_RUNS, Dependence, TimeOrder
from lsrl.analysis.errors.clocks import clocks_in
from lsrl.analysis.errors.groups import find_repeats
from lsrl.analysis.errors.labels import LabelRule
from lsrl.analysis.errors.residuals import Residuals
from lsrl.analysis.errors.runs import find_runs
from lsrl.analysis.errors.sandwiches import clustered_covariance, robust_covariance
from lsrl.analysis.errors.unevenness import chance_of_evenness, scatter_in
from lsrl.analysis.errors.widening import LEAST_WIDENING, widening, widening_of_slopes
from lsrl.analysis.passes import AllRows
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Floats
from lsrl.core.covariance import Covariance
from lsrl.core.distributions import f_test
from lsrl.core.scatter import Scatter
from lsrl.core.series import LEAST_TIMES, Runs
from lsrl.exceptions import DataError
from lsrl.model.errors import Errors
from lsrl.model.model import Model

LEAST_DOF = 10
# A hint is enough to leave the textbook where that would widen an interval; otherwise it takes proof.
# These were tuned for coverage, and for leaving clean data alone, on benchmarks/intervals.py.
_HINT_OF_SPREAD, _PROOF_OF_SPREAD = 0.04, 0.0125
_LEAST_WIDENING_OF_A_MEAN = 1.25
_MANY_ROWS = 2000


def textbook_errors_for(model: Model) -> Errors | None:
    """Where the rows need not be seen."""
    options = model.error_options
    if options.is_textbook:
        return Errors(model.textbook, "asked")
    is_short = model.solution.dof_residual < LEAST_DOF and not options.is_named
    if model.is_perfect or not model.residual_sd > 0 or is_short:
        return Errors(model.textbook, "few rows")
    return None


def dependence_in(rows: AllRows) -> Dependence:
    model, sample = rows.model, rows.sample
    assert sample is not None
    options = model.error_options
    if options.cluster:
        return Dependence(Repeats(kind="repeats"))
    if model.is_perfect or not model.residual_sd > 0:
        return Dependence(Repeats(kind="repeats", reason="no scatter"))
    clocks = clocks_in(sample, options)
    if not options.time and options.method != "serial":
        clocks = [
            each
            for each in clocks
            if each.shape in ("series", "panel") or (each.shape == "shared" and each.is_predictor)
        ]
    order = find_runs(rows, clocks)
    if not sample.labels:
        return Dependence(Repeats(kind="repeats", reason="no subjects"), order)
    is_series = order is not None and order.clock.shape == "series"
    residuals = Residuals.of(model, sample)
    repeats = find_repeats(rows, residuals, dict(order.clock.parts) if order and is_series else ())
    if order and is_series and repeats.columns and _are_stretches_of_a_run(repeats, order, residuals):
        repeats = Repeats(kind="repeats")
    return Dependence(repeats, order)


def _are_stretches_of_a_run(repeats: Repeats, order: TimeOrder, residuals: Residuals) -> bool:
    """The years of a series are alike within because neighbours are, and then neighbours in two years are
    alike too. Subjects that were measured one after another start afresh."""
    if not (order.is_hinted or order.cause):
        return False
    block = residuals.sample.block
    by_time = np.argsort(order.clock.times(block), kind="stable")
    keys = LabelRule.of(residuals.sample, repeats.columns[0]).row_keys(block)[by_time]
    is_within, jumps = keys[1:] == keys[:-1], np.square(np.diff(residuals.values[by_time]))
    if is_within.mean() < 0.4:
        return False
    test = f_test(
        float(jumps[~is_within].sum()),
        int((~is_within).sum()),
        float(jumps[is_within].sum()),
        int(is_within.sum()),
    )
    return order.cause == "step" or not test.p_value < 0.01


def named_errors(rows: AllRows, dependence: Dependence | None) -> Errors:
    options = rows.model.error_options
    if options.cluster and rows.sample:
        covariance, clusters = clustered_covariance(
            rows, list(map(rows.sample.others.name_of, options.cluster))
        )
        return Errors(covariance, "asked", clusters=clusters)
    if options.method == "robust":
        return Errors(robust_covariance(rows), "asked")
    if not rows.sample or not rows.sample.clock:
        raise DataError(
            t"Errors that allow for runs need the rows' time, and no column gives it. Name one with "
            t"{option('time')}."
        )
    if not dependence or not dependence.order:
        raise DataError(
            f"Errors that allow for runs need {LEAST_TIMES} different times, and a time in most rows."
        )
    if dependence.order.runs.evidence == -math.inf:
        raise DataError(
            t"The model has a term for each time, which leaves no runs to see. For a panel, name its units "
            t"with {option('cluster')}."
        )
    return Errors(dependence.order.runs.covariance, "asked", dependence.order.clock.name)


def chosen_errors(rows: AllRows, dependence: Dependence) -> Errors:
    model, repeats, order = rows.model, dependence.repeats, dependence.order
    if not repeats.columns:
        robust = _robust_errors(rows)
        return _serial_errors(model, order, robust) or robust or Errors(model.textbook, "clean")
    covariance, clusters = clustered_covariance(rows, repeats.columns)
    clustered = Errors(covariance, "found" if repeats.flagged else "hint", clusters=clusters)
    if not order or order.left.evidence_of_runs <= max(
        order.hint, 0 if order.clock.shape == "series" else PROOF_OF_RUNS
    ):
        return clustered
    is_of_units = not set(repeats.columns) <= dict(order.clock.parts).keys()
    if is_of_units and order.clock.is_predictor and order.bend_share > 0.5:  # they share a curve of growth
        return clustered
    # What a panel's units share may run in time, which clusters would miss.
    serial = _serial_errors(model, order, _robust_errors(rows))
    if serial and widening_of_slopes(model, serial.covariance) > widening_of_slopes(model, covariance):
        return serial
    return clustered


def _robust_errors(rows: AllRows) -> Errors | None:
    model = rows.model
    assert rows.sample is not None
    residuals = Residuals.of(model, rows.sample)
    if model.is_binary:
        return Errors(robust_covariance(rows), "binary")
    chance = chance_of_evenness(residuals)
    if chance >= _HINT_OF_SPREAD:
        return None
    covariance = robust_covariance(rows)
    # In many rows, a trifling change of spread can be proven.
    if chance < _PROOF_OF_SPREAD and (
        model.moments.n < _MANY_ROWS
        or widening(model, covariance)[0] < 1 / LEAST_WIDENING
        or np.ptp(scatter_in(residuals).logs) > 0.6
    ):
        return Errors(covariance, "found")
    if _widens(model, covariance):
        return Errors(covariance, "found" if chance < _PROOF_OF_SPREAD else "hint")
    return None


def _serial_errors(model: Model, order: TimeOrder | None, robust: Errors | None) -> Errors | None:
    if not order or not order.is_hinted:
        return None
    covariance = order.left.covariance
    if robust:
        covariance = _with_spread(order.left, robust.covariance)
        matters = _widens(model, covariance, np.maximum(widening(model, robust.covariance), 1))
    else:
        # Residuals that alternate make an interval narrower.
        narrows = order.is_proven and not order.cause and widening(model, covariance)[0] < 1 / LEAST_WIDENING
        matters = narrows or _widens(model, covariance)
    return Errors(covariance, "found" if order.is_proven else "hint", order.clock.name) if matters else None


def _widens(model: Model, covariance: Covariance, already: Floats | float = 1) -> bool:
    of_coefficients, of_means = np.divide(widening(model, covariance), already)
    return bool(of_coefficients > LEAST_WIDENING or of_means > _LEAST_WIDENING_OF_A_MEAN)


def scatter_for(model: Model, sample: RowSample) -> Scatter | None:
    """For the interval of one new case, where the spread is uneven."""
    residuals = Residuals.of(model, sample)
    risk = _HINT_OF_SPREAD if model.covariance.kind == "robust" else _PROOF_OF_SPREAD
    return scatter_in(residuals) if chance_of_evenness(residuals) < risk else None


def _with_spread(runs: Runs, robust: Covariance) -> Covariance:
    """Runs and unequal spread together: each stretches what the other leaves."""
    assert runs.covariance.matrices is not None and robust.matrices is not None
    sizes, vectors = np.linalg.eigh(robust.matrices[0])
    stretch = vectors * np.sqrt(np.maximum(sizes, 1)) @ vectors.T
    return replace(
        runs.covariance, matrices=stretch @ (runs.covariance.matrices - runs.within) @ stretch + runs.within
    )
