"""One pass over one file, partition or table. It can run here or on a worker."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from lsrl.core.rows import UnusableValuesError
from lsrl.data.batch import Batch
from lsrl.data.progress import report_progress
from lsrl.data.request import Request
from lsrl.data.rows.cleaning import Cleaning
from lsrl.data.rows.evidence import Evidence, Plan
from lsrl.data.rows.screening import screen
from lsrl.data.selection import Selection
from lsrl.exceptions import DataError
from lsrl.forks import require_working_polars


@dataclass(frozen=True, slots=True)
class Job[T]:
    """Something to work out from each batch, and how two results join, the earlier first."""

    visit: Callable[[Batch], T]
    merge: Callable[[T, T], T]
    screens_itself: bool = False
    """It raises UnusableValuesError on a bad value, so clean rows need not be searched first."""
    columns: frozenset[str] = frozenset()
    """The headers of other columns that it would like to see."""


type Outcome[T] = tuple[T | None, Evidence]


def join[T](job: Job[T], first: Outcome[T], second: Outcome[T]) -> Outcome[T]:
    return _merged(job, first[0], second[0]), first[1].absorb(second[1])


def cleanings(
    selection: Selection, request: Request, plan: Plan | None, part: int, extra: list[int]
) -> Iterator[Cleaning]:
    table = selection.table
    if table.is_file:
        require_working_polars()
    others = [*selection.categories, *selection.by, *selection.where, *extra]
    for block in table.blocks(
        selection.measured, others + selection.total_labels if table.may_hold_totals else others
    ):
        if block.count:
            yield Cleaning(block, selection, request, plan, part)
            report_progress(block.share)


def run_part[T](
    job: Job[T], selection: Selection, request: Request, plan: Plan | None, part: int
) -> Outcome[T]:
    result, evidence = None, None
    extra = [at for at, header in enumerate(selection.table.headers) if header in job.columns]
    for cleaning in cleanings(selection, request, plan, part, extra):
        batch = cleaning.batch()
        if len(batch):
            result = _merged(job, result, _visit(job, batch, request, cleaning.evidence))
        evidence = evidence.absorb(cleaning.evidence) if evidence else cleaning.evidence
    return result, evidence or Evidence()


def _visit[T](job: Job[T], batch: Batch, request: Request, evidence: Evidence) -> T | None:
    if job.screens_itself:
        try:
            found = job.visit(batch)
        except UnusableValuesError:
            pass
        else:
            if batch.holes:
                evidence.leave_out("missing", batch.tally_of_holes())
            return found
    result = None
    for piece in batch.pieces():
        if len(piece) and len(clean := screen(piece, request, evidence)):
            try:
                result = _merged(job, result, job.visit(clean))
            except UnusableValuesError:
                raise DataError(
                    "Cannot fit: the values or their weights are too large for a double."
                ) from None
    return result


def _merged[T](job: Job[T], first: T | None, second: T | None) -> T | None:
    return second if first is None else first if second is None else job.merge(first, second)
