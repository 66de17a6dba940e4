"""Finds the values that cannot go into the sums. Clean data in memory never comes here."""

from functools import reduce

import numpy as np

from lsrl.advice import option
from lsrl.core.column import Column, Mask
from lsrl.core.transforms import TRANSFORMS
from lsrl.data.batch import Batch
from lsrl.data.naming import quote
from lsrl.data.request import Request
from lsrl.data.rows.evidence import Evidence
from lsrl.exceptions import DataError

_MOST_NAMED = 10


def screen(batch: Batch, request: Request, evidence: Evidence) -> Batch:
    """Leaves out missing values and weights of zero; anything else that is wrong is an error."""
    selection = batch.selection
    names = [quote(selection.table.headers[index]) for index in selection.fitted]

    def reject(mask: Mask, message: str) -> Batch:
        if not request.is_tolerant:
            _refuse(batch, mask, message)
        return _drop(batch, mask, "unusable", evidence)

    def columns() -> list[Column]:
        rows = batch.rows
        return [*rows.variables, *([] if rows.weights is None else [rows.weights])][: len(names)]

    finite = [np.isfinite(column.values) for column in columns() if not column.is_integer]
    if odd := [each for each in finite if not each.all()]:
        gaps = ~reduce(np.logical_and, odd)
        found = np.flatnonzero(gaps)
        if any(np.isinf(column.values[found]).any() for column in columns()):
            # A row with a gap is left out whatever else it holds, as it is by sums that step over it.
            batch = _drop(
                batch, np.any([np.isnan(column.values) for column in columns()], axis=0), "missing", evidence
            )
            for slot, name in enumerate(names):
                batch = reject(np.isinf(columns()[slot].values), f"{name} is infinite in {{}}.")
        else:
            batch = _drop(batch, gaps, "missing", evidence)
    if selection.weight_power and (weights := batch.rows.weights) is not None:
        base = names[0 if selection.weights is None else -1]
        message = f"Weights of {request.weights} need {base} above zero, which it is not in {{}}."
        batch = reject(weights.values < 0, message)
    elif selection.weights is not None:
        batch = reject(columns()[-1].values < 0, f"A weight cannot be negative, but {names[-1]} is in {{}}.")
        batch = _drop(batch, columns()[-1].values == 0, "zero weight", evidence)
    for at, name in request.transforms:
        slot, transform = at % (len(selection.xs) + 1), TRANSFORMS[name]
        if columns()[slot].levels is None:
            message = f"Cannot take the {transform.noun} of {names[slot]}: it is {transform.fault} in {{}}."
            batch = reject(~np.isfinite(transform.of(columns()[slot]).values), message)
    return batch


def _drop(batch: Batch, found: Mask, reason: str, evidence: Evidence) -> Batch:
    if not found.any():
        return batch
    evidence.leave_out(reason, batch.tally(found))
    return batch.without(found, reason)


def _refuse(batch: Batch, mask: Mask, message: str) -> None:
    if not mask.any():
        return
    found = np.flatnonzero(mask)
    table = batch.selection.table
    numbers = [str(batch.block.first_row + int(batch.positions[index])) for index in found[:_MOST_NAMED]]
    where = batch.place(int(found[0]))
    if len(found) > 1:
        listed = ", ".join(numbers) + (" and more" if len(found) > _MOST_NAMED else "")
        where = where.replace(f"{table.row_word} {numbers[0]}", f"{table.row_word}s {listed}", 1)
    before, _, after = message.rpartition("{}")
    raise DataError(t"{before}{where}{after} Correct such rows, or leave them out with {option('exclude')}.")
