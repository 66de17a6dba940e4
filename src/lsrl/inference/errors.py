"""The choice of errors: the textbook's, unless the residuals show that those would mislead."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from lsrl.advice import option
from lsrl.checks.repeats import FLAG_RISK, check_repeats
from lsrl.checks.residuals import Residuals
from lsrl.checks.unevenness import chance_of_evenness, scatter_in
from lsrl.core.covariance import Covariance
from lsrl.core.distributions import t_critical, t_criticals
from lsrl.core.sandwich import of_rows
from lsrl.core.series import LEAST_TIMES
from lsrl.data.naming import listing
from lsrl.errors import DataError
from lsrl.inference.directions import coefficient_directions
from lsrl.inference.sandwiches import clustered_covariance, robust_covariance
from lsrl.model.errors import Errors, Named
from lsrl.model.model import Model
from lsrl.model.survey import Survey, survey_of

LEAST_DOF = 10
# A hint is enough to leave the textbook where that would widen an interval; otherwise it takes proof.
_HINT_OF_SPREAD, _PROOF_OF_SPREAD = 0.04, 0.0125
_HINT_OF_RUNS, _PROOF_OF_RUNS = 0.35, 3.0
_HINT_OF_REPEATS = 0.025
_LEAST_WIDENING = 1.1


def with_errors(model: Model, survey: Survey | None = None) -> Model:
    """Without a survey, only errors that were asked for by name are worked out, and no scatter."""
    if model.errors or model.stated is not None:
        return model
    try:
        with np.errstate(all="ignore"):
            return model.having(errors=_errors(model, survey))
    except DataError as error:
        if model.group is None:
            raise
        raise DataError(
            f"In the group {listing(list(map(str, model.group.row(0))))}: " + error.message
        ) from None


def _errors(model: Model, survey: Survey | None) -> Errors:
    wish, textbook = model.wish, model.textbook
    is_named = wish.is_named
    if wish.method == "classical" or (wish.sigma and not is_named):
        return Errors(textbook, "asked")
    if not model.source:
        return Errors(textbook, "no rows")
    if (
        model.is_perfect
        or not model.residual_sd > 0
        or (model.solution.dof_residual < LEAST_DOF and not is_named)
    ):
        return Errors(textbook, "few rows")
    survey = survey or (survey_of(model) if wish.method == "serial" else None)
    residuals = Residuals.of(model, survey) if survey else None
    chance = chance_of_evenness(residuals) if residuals and model.solution.dof_residual >= LEAST_DOF else 1
    errors = (
        _named(model, residuals)
        if is_named
        else _found(residuals, chance)
        if residuals
        else Errors(textbook, "skipped")
    )
    is_uneven = chance < (_HINT_OF_SPREAD if errors.covariance.kind == "robust" else _PROOF_OF_SPREAD)
    return (
        replace(errors, scatter=scatter_in(residuals))
        if residuals and is_uneven and errors.basis != "clean"
        else errors
    )


def _named(model: Model, residuals: Residuals | None) -> Errors:
    if column := model.wish.cluster:
        covariance, count = clustered_covariance(model, column)
        return Errors(covariance, "asked", column.header, count)
    if model.wish.method == "robust":
        return Errors(robust_covariance(model, residuals.survey if residuals else None), "asked")
    if not residuals or not residuals.survey.clock:
        raise DataError(
            "Errors that allow for runs need the rows' time, and no column gives it. Name one with "
            + option("time")
            + "."
        )
    if not residuals.runs:
        raise DataError(
            f"Errors that allow for runs need {LEAST_TIMES} different times, and a time in most rows."
        )
    if residuals.runs.evidence == -math.inf:
        raise DataError(
            "The model has a term for each time, which leaves no runs to see. For a panel, name its units "
            "with " + option("cluster") + "."
        )
    return Errors(residuals.runs.covariance, "asked", residuals.survey.clock.name)


def _found(residuals: Residuals, chance: float) -> Errors:
    model = residuals.model
    if (repeats := check_repeats(residuals, _HINT_OF_REPEATS)) and repeats.flagged and model.source:
        column = Named(repeats.column, model.source.selection.table.headers.index(repeats.column))
        covariance, count = clustered_covariance(model, column)
        if (
            repeats.chance < FLAG_RISK
            or _widening(model, covariance, of_slopes=repeats.is_term) > _LEAST_WIDENING
        ):
            clustered = Errors(covariance, "found", column.header, count)
            # A panel's units may also share what happens at each time, which clusters by unit would miss.
            if (
                repeats.is_term
                and (others := _without_repeats(residuals, chance)).covariance.kind == "serial"
            ):
                return max(
                    clustered, others, key=lambda each: _widening(model, each.covariance, of_slopes=True)
                )
            return clustered
    return _without_repeats(residuals, chance)


def _without_repeats(residuals: Residuals, chance: float) -> Errors:
    model, survey = residuals.model, residuals.survey
    robust, widening = None, 0.0
    if chance < _HINT_OF_SPREAD:
        rough = robust_covariance(model, survey) if survey.is_complete else _from_sample(residuals)
        widening = _widening(model, rough)
        is_proven = chance < _PROOF_OF_SPREAD and (survey.n < 2000 or _matters(residuals, widening))
        if is_proven or widening > _LEAST_WIDENING:
            robust = rough if survey.is_complete else robust_covariance(model, survey)
    if (runs := residuals.runs) and survey.clock and runs.evidence > _hint_of_runs(runs.covariance.dof):
        serial = _with_spread(runs.covariance, robust) if robust else runs.covariance
        wider = _widening(model, runs.covariance)
        if wider > _LEAST_WIDENING or (
            runs.evidence > _PROOF_OF_RUNS and wider < 1 / _LEAST_WIDENING and not robust
        ):
            return Errors(serial, "found", survey.clock.name)
    return Errors(robust, "found") if robust else Errors(model.textbook, "clean")


def _hint_of_runs(dof: float) -> float:
    """A short series gives a hint by chance more often."""
    return _HINT_OF_RUNS + 0.035 * max(28 - dof, 0)


def _widening(model: Model, covariance: Covariance, *, of_slopes: bool = False) -> float:
    """Of the slope or difference whose interval grows most."""
    slopes = [at for at, column in enumerate(model.terms.columns) if column.monomial] if of_slopes else []
    chosen = slopes or slice(model.terms.intercept, None)
    variances, dofs = covariance.spread(coefficient_directions(model.solution)[:, chosen])
    return float((np.sqrt(variances) * t_criticals(0.95, dofs)).max()) / t_critical(0.95, model.textbook.dof)


def _matters(residuals: Residuals, widening: float) -> bool:
    """In many rows, a trifling change of spread can be proven."""
    return widening < 1 / _LEAST_WIDENING or bool(np.ptp(scatter_in(residuals).logs) > 0.6)


def _from_sample(residuals: Residuals) -> Covariance:
    model, z = residuals.model, residuals.z
    meat = of_rows(z, residuals.values, z[:, :0]).meat
    whiten = np.linalg.pinv(z @ z.T, hermitian=True)
    scale = z.shape[1] / residuals.survey.n / np.mean(residuals.values**2)
    return replace(model.textbook, kind="robust", matrices=(whiten @ meat @ whiten * scale)[None])


def _with_spread(serial: Covariance, robust: Covariance) -> Covariance:
    """Runs and unequal spread together: each stretches what the other leaves."""
    assert serial.matrices is not None and robust.matrices is not None
    sizes, vectors = np.linalg.eigh(robust.matrices[0])
    stretch = vectors * np.sqrt(np.maximum(sizes, 1)) @ vectors.T
    return replace(serial, matrices=stretch @ serial.matrices @ stretch)
