"""Further passes over a model's rows, which notice if the rows have changed."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from lsrl.core.moments import Moments
from lsrl.core.summarise import summarise
from lsrl.core.terms import Terms
from lsrl.data.batch import Batch
from lsrl.data.part import Job
from lsrl.errors import DataError
from lsrl.fitting.model import Model

T = TypeVar("T")

NO_ROWS = {
    "summary": "a fit from summary numbers has no rows",
    "equation": "a line given by its equation has no rows",
    "saved": "a saved model keeps no rows",
    "merged": "a merged fit keeps no rows",
    "stream": "the source could be read only once",
}


def revisit(
    model: Model, visit: Callable[[Batch], T], merge: Callable[[T, T], T], *, wants_labels: bool = False
) -> T:
    if model.source is None:
        raise DataError(f"This needs the rows of the data, and {NO_ROWS[model.origin]}.")
    job = Job(
        partial(_with_moments, model.terms, visit), partial(_merge_both, merge), wants_labels=wants_labels
    )
    result: tuple[Moments, T] | None = model.source.reread(job)
    if result is None or not model.moments.agrees_with(result[0]):
        raise DataError("The data has changed since it was fitted. Fit it again, or fit a copy.")
    return result[1]


def _with_moments(terms: Terms, visit: Callable[[Batch], T], batch: Batch) -> tuple[Moments, T]:
    return summarise(batch.rows, terms), visit(batch)


def _merge_both(
    merge: Callable[[T, T], T], first: tuple[Moments, T], second: tuple[Moments, T]
) -> tuple[Moments, T]:
    return first[0].merge(second[0]), merge(first[1], second[1])
