"""The pass that gives robust or clustered errors. A survey that has every row spares it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.covariance import Covariance, ErrorKind, mixing
from lsrl.core.rows import Rows
from lsrl.core.sandwich import MOST_IN_QUARTIC, Sandwich, of_clusters, of_rows
from lsrl.core.sums.tallies import Tallies
from lsrl.core.surface import Surface
from lsrl.core.threads import share
from lsrl.data.batch import Batch
from lsrl.data.naming import quote
from lsrl.data.part import Job
from lsrl.errors import DataError
from lsrl.inference.directions import all_directions, coefficient_directions, term_directions
from lsrl.model.errors import Named
from lsrl.model.model import Model
from lsrl.model.revisit import revisit, revisit_all
from lsrl.model.survey import SAMPLE_ROWS, Survey, survey_of

if TYPE_CHECKING:
    import polars as pl

T = TypeVar("T")
Clusters = list[tuple["pl.DataFrame", Floats]]
"""Keys, each with its column of sums: the lower triangle of G, then the score."""

_BLOCK_CELLS = 1 << 16
_MOST_CLUSTER_CELLS = 20_000_000


def robust_covariance(model: Model, survey: Survey | None) -> Covariance:
    surface, sd, probes = model.surface, model.solution.residual_sd, _probes(model)
    if model.moments.n <= SAMPLE_ROWS:
        design, residuals = surface.weighted((survey or survey_of(model)).rows)
        sandwich = of_rows(surface.coordinates(design), residuals / sd, probes, is_whole=True)
    else:
        sandwich = revisit(model, partial(_visit_rows, surface, sd, probes), Sandwich.merge)
    return _covariance("robust", model, sandwich, probes, model.solution.dof_residual)


def clustered_covariance(model: Model, column: Named) -> tuple[Covariance, int]:
    """With the number of clusters. Rows that name none count as one more."""
    visit = partial(_visit_clusters, model.surface, model.solution.residual_sd, column)
    (parts,) = revisit_all([model], [Job(visit, _gather, columns=(column.header,))])
    sums = _merged(parts)[1]
    width, probes = model.terms.parameters, _probes(model)
    if (count := sums.shape[1]) < 2:
        raise DataError(f"Clustered errors need several clusters, but {quote(column.header)} has one value.")
    products, (first, second) = np.empty((count, width, width)), np.tril_indices(width)
    products[:, first, second] = products[:, second, first] = sums[:-width].T
    sandwich = of_clusters(products, sums[-width:].T, probes)
    return _covariance(
        "clustered", model, sandwich, probes, min(count - 1, model.solution.dof_residual)
    ), count


def _probes(model: Model) -> Floats | None:
    if model.terms.parameters <= MOST_IN_QUARTIC:
        return None
    tested = (
        each @ mixing(each.shape[1])
        for each in (*term_directions(model.solution), all_directions(model.solution))
        if each.size
    )
    return np.column_stack([coefficient_directions(model.solution), *tested])


def _covariance(
    kind: ErrorKind, model: Model, sandwich: Sandwich, probes: Floats | None, dof: int
) -> Covariance:
    return Covariance(
        kind=kind,
        sd=model.solution.residual_sd,
        dof=dof,
        matrices=sandwich.meat[None],
        quartic=sandwich.inverse_dofs if probes is None else None,
        probes=None if probes is None else np.column_stack([probes.T, sandwich.inverse_dofs]),
    )


def _in_blocks(
    surface: Surface, sd: float, rows: Rows, size: int, work: Callable[[slice, Floats, Floats], T]
) -> list[T]:
    """Each block's coordinates and residuals, while they are in the cache."""
    found: dict[int, T] = {}

    def draw(blocks: Iterator[int]) -> None:
        for block in blocks:
            design, residuals = surface.weighted(rows[piece := slice(block * size, (block + 1) * size)])
            found[block] = work(piece, surface.coordinates(design), residuals / sd)

    share(draw, -(-len(rows) // size))
    return [found[block] for block in sorted(found)]


def _visit_rows(surface: Surface, sd: float, probes: Floats | None, batch: Batch) -> Sandwich:
    size = max(_BLOCK_CELLS // len(surface.orthonormal), 4096)
    return reduce(
        Sandwich.merge, _in_blocks(surface, sd, batch.rows, size, lambda _, z, e: of_rows(z, e, probes))
    )


def _visit_clusters(surface: Surface, sd: float, column: Named, batch: Batch) -> Clusters:
    from lsrl.data.values.labels import untrimmed_labels
    from lsrl.data.values.numbering import number_groups

    if (index := column.within(batch.selection.table)) is None:
        raise DataError(f"There is no column {quote(column.header)} in {batch.selection.table.name}.")
    keys, codes = number_groups(untrimmed_labels(batch.cells(index)).alias("cluster").to_frame())
    width = len(surface.orthonormal)
    _require_room(len(keys), width * (width + 3) // 2)

    def work(piece: slice, z: Floats, residuals: Floats) -> Floats:
        pairs = [*((z[a], z[b]) for a, b in zip(*np.tril_indices(width))), *((row, residuals) for row in z)]
        tallies = Tallies(len(pairs), len(keys), len(residuals))
        tallies.add(codes[piece].astype(np.intp, copy=False), pairs)
        return tallies.totals()

    sums = np.sum(_in_blocks(surface, sd, batch.rows, max(_BLOCK_CELLS, 4 * len(keys)), work), axis=0)
    present = np.flatnonzero(np.bincount(codes))
    return [(keys[present], sums[:, present])]


def _gather(first: Clusters, second: Clusters) -> Clusters:
    parts = first + second
    # Waiting until the newcomers outnumber what is merged keeps the total work linear.
    return (
        [_merged(parts)]
        if len(parts) > 4 and sum(len(keys) for keys, _ in parts[1:]) >= len(parts[0][0])
        else parts
    )


def _merged(parts: Clusters) -> tuple[pl.DataFrame, Floats]:
    import polars as pl

    from lsrl.data.values.numbering import number_groups

    if len(parts) == 1:
        return parts[0]
    keys, codes = number_groups(pl.concat([keys for keys, _ in parts], how="vertical_relaxed"))
    present = np.flatnonzero(np.bincount(codes))
    _require_room(len(present), len(parts[0][1]))
    return keys[present], np.array(
        [np.bincount(codes, row)[present] for row in np.hstack([sums for _, sums in parts])]
    )


def _require_room(clusters: int, sums: int) -> None:
    if clusters * sums > _MOST_CLUSTER_CELLS:
        raise DataError(
            f"There are more than {_MOST_CLUSTER_CELLS // sums:,} clusters, which is the limit for a model "
            "of this size."
        )
