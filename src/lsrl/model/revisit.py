"""Further passes over a model's rows, which notice if the rows have changed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, TypeVar

from lsrl.core.moments import Moments
from lsrl.core.sums.summarise import summarise
from lsrl.core.terms import Terms
from lsrl.data.batch import Batch
from lsrl.data.part import Job
from lsrl.errors import DataError
from lsrl.model.model import Model

T = TypeVar("T")
_MOST_CELLS = 1 << 20

NO_ROWS = {
    "summary": "a fit from summary numbers has no rows",
    "equation": "a line given by its equation has no rows",
    "saved": "a saved model keeps no rows",
    "merged": "a merged fit keeps no rows",
    "stream": "the source could be read only once",
}


def revisit(model: Model, visit: Callable[[Batch], T], merge: Callable[[T, T], T]) -> T:
    return revisit_all([model], [Job(visit, merge)])[0]


def revisit_all(models: Sequence[Model], jobs: Sequence[Job[T]], *, is_lean: bool = False) -> list[T]:
    """One model, or several groups of one source, in one pass. A lean job builds no row for a level."""
    if (source := models[0].source) is None:
        raise DataError(f"This needs the rows of the data, and {NO_ROWS[models[0].origin]}.")
    checked = [
        Job(
            partial(_with_moments, model.terms, job, is_lean),
            partial(_merge_both, job.merge),
            screens_itself=True,
            columns=job.columns,
        )
        for model, job in zip(models, jobs)
    ]
    found = on_own_rows(source.reread, models, checked)
    if not all(each and model.moments.agrees_with(each[0]) for model, each in zip(models, found)):
        raise DataError("The data has changed since it was fitted. Fit it again, or fit a copy.")
    return [each[1] for each in found if each]


def on_own_rows(
    run: Callable[[Job[Any]], Any], models: Sequence[Model], jobs: Sequence[Job[T]]
) -> list[T | None]:
    if models[0].group is None:
        return [run(jobs[0])]
    import polars as pl

    from lsrl.model.groups.splitting import for_each

    found = run(for_each(pl.concat(model.group for model in models if model.group is not None), jobs)) or {}
    return list(map(found.get, range(len(jobs))))


def _with_moments(terms: Terms, job: Job[T], is_lean: bool, batch: Batch) -> tuple[Moments, T]:
    # A visit builds the design, which may be far wider than the rows.
    return summarise(batch.held, terms, batch.gaps), reduce(
        job.merge,
        map(
            job.visit,
            batch.pieces(_MOST_CELLS // (len(terms.design.monomials) if is_lean else len(terms.basis))),
        ),
    )


def _merge_both(
    merge: Callable[[T, T], T], first: tuple[Moments, T], second: tuple[Moments, T]
) -> tuple[Moments, T]:
    return first[0].merge(second[0]), merge(first[1], second[1])
