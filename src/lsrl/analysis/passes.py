"""Further passes over a model's rows, which notice if the rows have changed."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from lsrl.analysis.other_columns import block_of
from lsrl.analysis.row_sample import OtherColumns, RowBlock, RowSample
from lsrl.core.moments import Moments
from lsrl.core.sums.summarise import summarise
from lsrl.core.terms import Terms
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.data.source import data_changed
from lsrl.model.fitted_rows import FittedRows, on_own_rows
from lsrl.model.model import Model

_MOST_CELLS = 1 << 20


def revisit[T](rows: FittedRows, job: Job[T], width: int) -> T:
    return revisit_groups([rows], [job], width)[0]


def revisit_groups[T](groups: Sequence[FittedRows], jobs: Sequence[Job[T]], width: int) -> list[T]:
    """One model, or several groups of one source, in one pass. A visit builds `width` values for a row."""
    checked = [
        Job(
            partial(_with_moments, rows.terms, job, width),
            partial(_merge_both, job.merge),
            screens_itself=True,
            columns=job.columns,
        )
        for rows, job in zip(groups, jobs)
    ]
    found = on_own_rows(groups[0].source.reread, groups, checked)
    if not all(each and rows.moments.agrees_with(each[0]) for rows, each in zip(groups, found)):
        raise data_changed()
    return [each[1] for each in found if each]


@dataclass(frozen=True, slots=True)
class AllRows:
    """Every row of a model. A sample that has them all spares the pass."""

    model: Model
    parts: Sequence[FittedRows]
    """One, or those of fits that are being merged."""
    sample: RowSample | None = None

    def total[T](
        self, visit: Callable[[RowBlock], T], merge: Callable[[T, T], T], columns: Collection[str] = ()
    ) -> T:
        """`columns` are among the other columns of the sample."""
        if self.sample and self.sample.is_complete:
            return visit(self.sample.block)
        others = self.sample.others if self.sample else None
        headers = frozenset(others.places[name].header for name in columns) if others else frozenset()
        job = Job(partial(_visit_block, visit, others, columns), merge, columns=headers)
        return reduce(merge, (revisit(part, job, len(self.model.terms.basis)) for part in self.parts))


def _visit_block[T](
    visit: Callable[[RowBlock], T], others: OtherColumns | None, columns: Collection[str], batch: Batch
) -> T:
    return visit(block_of(others, columns, batch) if others else RowBlock(batch.rows, {}, {}))


def _with_moments[T](terms: Terms, job: Job[T], width: int, batch: Batch) -> tuple[Moments, T]:
    moments = summarise(batch.held, terms, batch.gaps)
    return moments, reduce(job.merge, map(job.visit, batch.pieces(_MOST_CELLS // width)))


def _merge_both[T](
    merge: Callable[[T, T], T], first: tuple[Moments, T], second: tuple[Moments, T]
) -> tuple[Moments, T]:
    return first[0].merge(second[0]), merge(first[1], second[1])
