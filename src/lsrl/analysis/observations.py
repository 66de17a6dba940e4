"""One row per case: predicted value, residual, leverage and influence."""

from functools import partial
from operator import add

import numpy as np

from lsrl.analysis.passes import revisit
from lsrl.core.column import Floats, Ints
from lsrl.core.rows import Rows
from lsrl.core.solution import Solution
from lsrl.core.surface import Surface
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.inference.comparison import LeaveOneOut
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.model import Model


def observations(model: Model, rows: FittedRows) -> tuple[Ints, Rows, dict[str, Floats]]:
    """Each case's id, its values, and what the model makes of them."""
    parts = revisit(rows, Job(partial(_visit, model.surface, model.solution), add), len(model.terms.basis))
    measures = {name: np.concatenate([part[2][name] for part in parts]) for name in parts[0][2]}
    return (
        np.concatenate([part[0] for part in parts]),
        Rows.concatenate([part[1] for part in parts]),
        measures,
    )


def _visit(surface: Surface, solution: Solution, batch: Batch) -> list[tuple[Ints, Rows, dict[str, Floats]]]:
    rows, weights = batch.rows, batch.rows.weight_values
    design = surface.design(rows.xs)
    predicted, residuals = surface.fitted(design), surface.residuals(design, rows.y)
    leverage = np.minimum(surface.leverage(design, weights), 1)
    with np.errstate(all="ignore"):
        # A row with a leverage of 1 is fitted exactly, and so has no standardised residual.
        remaining = np.where(leverage < 1 - 1e-12, 1 - leverage, np.nan)
        sd = np.nan if solution.is_perfect else solution.residual_sd
        standardised = residuals / sd * np.sqrt((1 if weights is None else weights) / remaining)
        influence = standardised**2 * leverage / remaining / solution.terms.parameters
    if solution.terms.response:
        predicted = solution.terms.y_transform.invert(predicted)
        residuals = rows.y.floats() - predicted
    measures = {
        "predicted": predicted,
        "residual": residuals,
        "standardised": standardised,
        "leverage": leverage,
        "influence": influence,
    }
    return [(batch.ids(), rows, measures)]


def leave_one_out(model: Model, rows: FittedRows) -> LeaveOneOut:
    return revisit(rows, Job(partial(_errors, model.surface), LeaveOneOut.merge), len(model.terms.basis))


def _errors(surface: Surface, batch: Batch) -> LeaveOneOut:
    residuals, leverage = surface.residuals_and_leverage(batch.rows)
    y = batch.rows.y.floats() + 0.0
    with np.errstate(all="ignore"):
        missed = residuals / np.where(leverage < 1 - 1e-12, 1 - leverage, np.nan)
        if surface.terms.response:
            transform = surface.terms.y_transform
            missed = y - transform.invert(transform.apply(y) - missed)
        left_out, mean, total = (
            float(np.einsum("i,i", missed, missed)),
            float(y.mean()),
            float(y.var() * len(y)),
        )
    # Counted from the first row of data, so that a file and the same rows in memory agree.
    rows = (batch.ids() - batch.selection.table.first_row).view(np.uint64)
    mixed = (y.view(np.uint64) ^ (rows * np.uint64(0x9E3779B97F4A7C15))) * np.uint64(0xBF58476D1CE4E5B9)
    return LeaveOneOut(len(y), left_out, mean, total, int((mixed ^ (mixed >> np.uint64(29))).sum()))
