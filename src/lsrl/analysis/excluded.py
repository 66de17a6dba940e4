"""The rows that were excluded by choice, and the fit that keeps them."""

from dataclasses import replace
from functools import partial
from operator import add

import numpy as np

from lsrl.analysis.analysis import ExcludedRows
from lsrl.core.column import Ints
from lsrl.core.rows import Rows
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.data.source import Source
from lsrl.exceptions import LsrlError
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.fitting import moments_job
from lsrl.model.model import Model
from lsrl.model.solving import solve_or_explain


def excluded_rows(model: Model, rows: FittedRows) -> ExcludedRows | None:
    """None where no row was excluded, or where none of them can be fitted."""
    source = rows.source
    if "excluded" not in model.left_out or rows.group is not None:
        return None
    if not source.files and source.first_rows is not source.selection:  # a Dask frame is not read twice more
        return None
    # Pinned, or a word in an excluded row could turn a column of numbers into a category.
    request = replace(source.selection.pinned(source.request), exclude=frozenset())
    # A row that was excluded because it cannot be fitted must not hide the others.
    request = replace(request, is_lenient=True, is_tolerant=True)
    try:
        every = Source(source.files or source.selection.table, request)
        moments, left_out = every.read(moments_job(model.terms)), every.left_out()
        solution = solve_or_explain(moments, model.terms, model.xs, left_out)
        found = every.reread(Job(partial(_among, sorted(source.request.exclude)), add))
    except LsrlError:
        return None
    if not found:
        return None
    whole = replace(model, solution=solution, left_out=left_out, errors=None, leverage_limit=None)
    return ExcludedRows(
        whole, Rows.concatenate([each for each, _ in found]), np.concatenate([ids for _, ids in found])
    )


def _among(numbers: list[int], batch: Batch) -> list[tuple[Rows, Ints]]:
    ids = batch.ids(np.arange(len(batch)))
    places = np.flatnonzero(np.isin(ids, numbers))
    return [(batch.rows[places], ids[places])] if len(places) else []
