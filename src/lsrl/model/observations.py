"""One row per case: predicted value, residual, leverage and influence."""

from __future__ import annotations

from functools import partial
from operator import add

import numpy as np

from lsrl.core.column import Floats, Ints
from lsrl.core.rows import Rows
from lsrl.core.solution import Solution
from lsrl.core.surface import Surface
from lsrl.data.batch import Batch
from lsrl.model.model import Model
from lsrl.model.revisit import revisit


def observations(model: Model) -> tuple[Ints, Rows, dict[str, Floats]]:
    """Each case's id, its values, and what the model makes of them."""
    parts = revisit(model, partial(_visit, model.surface, model.solution), add)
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
