"""One pass over a source gives the moments of each fold."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lsrl.advice import option
from lsrl.core.folds import Folded, Folding, Hashes, hashes_of
from lsrl.core.moments import Moments
from lsrl.core.rows import UnusableValuesError
from lsrl.core.sums.cells import TooManyLevelsError
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.data.naming import quote
from lsrl.data.source import Source
from lsrl.data.values.categories import category_of
from lsrl.exceptions import DataError, UsageError
from lsrl.model.errors import ErrorOptions, OtherColumn
from lsrl.model.solving import too_many_levels


def fold_moments(
    source: Source, read: Callable[[Job[Folded]], Folded | None], folding: Folding, options: ErrorOptions
) -> list[Moments]:
    """`read` is the source's first pass, or a later one. A fold without rows is not listed."""
    if len(options.cluster) > 1:
        raise UsageError(
            t"Folds can keep the groups of one column together, so give {option('cluster')} one."
        )
    job = Job(partial(_visit, folding), folding.merge)
    if options.cluster:
        cluster = options.cluster[0]
        visit = partial(_visit_clusters, folding, cluster, source.request.options.missing)
        job = Job(visit, folding.merge, columns=frozenset([cluster.header]))
    try:
        return folding.finished(read(job) or {})
    except UnusableValuesError:
        raise DataError("Cannot search: the weights are too large for a double. Rescale them.") from None
    except TooManyLevelsError as error:
        names = [source.selection.table.headers[source.selection.xs[at]] for at in error.variables]
        raise too_many_levels(names, error.cells, error.rows) from None


def _visit(folding: Folding, batch: Batch) -> Folded:
    return folding.visit(batch.rows, _row_hashes(batch))


def _visit_clusters(folding: Folding, cluster: OtherColumn, markers: tuple[str, ...], batch: Batch) -> Folded:
    """A cluster's rows stay together, or each would be predicted from its own repeats."""
    table = batch.selection.table
    place = cluster.among(table.headers)
    if place is None:
        raise DataError(f"There is no column {quote(cluster.header)} in {table.name}.")
    labels = category_of(batch.cells(place), markers)
    if not labels.column.levels:
        return folding.by_hash(batch.rows, _row_hashes(batch))
    hashes = hashes_of([labels.column])
    if labels.gaps.any():  # a row with no label is a cluster by itself
        hashes = np.where(labels.gaps, _row_hashes(batch), hashes)
    return folding.by_hash(batch.rows, hashes)


def _row_hashes(batch: Batch) -> Hashes:
    """The predictors go by their headers, so that the order in which they were named changes nothing."""
    rows, selection = batch.rows, batch.selection
    headers = [selection.table.headers[index] for index in selection.xs]
    columns = [rows.xs[at] for at in sorted(range(len(headers)), key=headers.__getitem__)]
    columns.append(rows.y)
    if rows.weights is not None:
        columns.append(rows.weights)
    return hashes_of(columns)
