"""The passes that give robust and clustered errors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce

import numpy as np
lazy import polars as pl

from lsrl.analysis.errors.labels import BLANK, LabelRule
from lsrl.analysis.passes import AllRows
from lsrl.analysis.row_sample import RowBlock
from lsrl.core.column import Floats, Ints
from lsrl.core.covariance import Covariance, ErrorKind, signature
from lsrl.core.label_sums import Keys, LabelSums
from lsrl.core.rows import Rows
from lsrl.core.sandwich import MOST_IN_QUARTIC, Sandwich, Tested, of_clusters, of_rows
from lsrl.core.sums.tallies import Tallies
from lsrl.core.surface import Surface
from lsrl.core.threads import share
from lsrl.data.naming import quote
from lsrl.exceptions import DataError
from lsrl.inference.directions import all_directions, coefficient_directions, mean_direction, term_directions
from lsrl.model.errors import Clusters
from lsrl.model.model import Model

_BLOCK_CELLS = 1 << 16
_MOST_CLUSTER_CELLS = 1 << 21
_LEAST_KEPT_CLUSTERS = 1024
_MOST_TALLIED_TERMS = 12


def robust_covariance(rows: AllRows) -> Covariance:
    model, tested = rows.model, _tested(rows.model)
    is_whole = rows.sample is not None and rows.sample.is_complete
    visit = partial(_visit_rows, model.surface, model.solution.residual_sd, tested, is_whole)
    return _covariance(
        "robust", model, rows.total(visit, Sandwich.merge), tested, model.solution.dof_residual
    )


def clustered_covariance(rows: AllRows, names: Sequence[str]) -> tuple[Covariance, tuple[Clusters, ...]]:
    """By one column, or by two as in Cameron, Gelbach and Miller (2011)."""
    model, tested, width = rows.model, _tested(rows.model), rows.model.terms.parameters
    assert rows.sample is not None
    rules = [LabelRule.of(rows.sample, name) for name in names]
    most = max(_MOST_CLUSTER_CELLS // (width * (width + 3) // 2), _LEAST_KEPT_CLUSTERS)
    visit = partial(_visit_clusters, model.surface, model.solution.residual_sd, rules, most)
    ways = rows.total(visit, _merge_ways, names)
    clusters = tuple(
        Clusters(name, len(sums.keys), blanks, sums.is_pooled) for name, (sums, blanks) in zip(names, ways)
    )
    for each in clusters:
        if each.groups < 2 or each.blanks == model.moments.n:
            held = "no values" if each.blanks else "one value"
            raise DataError(f"Clustered errors need several clusters, but {quote(each.column)} has {held}.")
    sandwiches, exact = zip(*(of_clusters(sums.sums, width, tested) for sums, _ in ways))
    fewest = min(range(len(clusters)), key=lambda at: clusters[at].groups)
    sandwich = sandwiches[fewest]
    if len(names) > 1:
        # Each way adds what it has beyond their cells, and never less than nothing.
        cells = sandwiches[2].meat
        sandwich = replace(
            sandwich, meat=cells + sum(_positive(each.meat - cells) for each in sandwiches[:2])
        )
    dof = min(clusters[fewest].groups - 1, model.solution.dof_residual)
    covariance = _covariance("clustered", model, sandwich, tested, dof)
    # Where most clusters are fitted exactly, the model has a level for each, and those compare them as such.
    lonely = [rows for rows, each in zip(exact, clusters) if 0 < len(rows) < (each.groups - each.blanks) / 2]
    if lonely:
        covariance = replace(covariance, unsupported=np.linalg.qr(np.vstack(lonely).T)[0].T)
    return covariance, clusters


def _positive(matrix: Floats) -> Floats:
    sizes, vectors = np.linalg.eigh(matrix)
    return vectors * np.maximum(sizes, 0) @ vectors.T


def _tested(model: Model) -> Tested:
    hypotheses = [each for each in term_directions(model.solution) if each.size]
    if len(hypotheses) > 1:
        hypotheses.append(all_directions(model.solution))
    probes = None
    if model.terms.parameters > MOST_IN_QUARTIC:
        singles = [each for each in hypotheses if each.shape[1] == 1]
        probes = np.column_stack([coefficient_directions(model.solution), mean_direction(model), *singles])
    return Tested(probes, [each for each in hypotheses if each.shape[1] > 1])


def _covariance(kind: ErrorKind, model: Model, sandwich: Sandwich, tested: Tested, dof: int) -> Covariance:
    hypotheses = []
    for each, variance in zip(tested.hypotheses, sandwich.joint.tolist()):
        count = each.shape[1]
        hypotheses.append([*signature(each), min(count * (count + 1) / max(variance, 1e-300), dof)])
    probes = tested.probes
    return Covariance(
        kind=kind,
        sd=model.solution.residual_sd,
        dof=dof,
        matrices=sandwich.meat[None],
        quartic=sandwich.inverse_dofs if probes is None else None,
        probes=None if probes is None else np.column_stack([probes.T, sandwich.inverse_dofs]),
        hypotheses=np.array(hypotheses) if hypotheses else None,
    )


def _visit_rows(surface: Surface, sd: float, tested: Tested, is_whole: bool, block: RowBlock) -> Sandwich:
    """A piece at a time, while it is in the cache."""
    rows, found = block.rows, dict[int, Sandwich]()
    size = len(rows) if is_whole else max(_BLOCK_CELLS // len(surface.orthonormal), 4096)

    def work(pieces: Iterator[int]) -> None:
        for at in pieces:
            design, residuals = surface.weighted(rows[at * size : (at + 1) * size])
            found[at] = of_rows(surface.coordinates(design), residuals / sd, tested, is_whole=is_whole)

    share(work, -(-len(rows) // size))
    return reduce(Sandwich.merge, (found[at] for at in sorted(found)))


def _visit_clusters(
    surface: Surface, sd: float, rules: list[LabelRule], most: int, block: RowBlock
) -> list[tuple[LabelSums, int]]:
    """For each column and then for their cells: the sums, and the number of rows with no label."""
    design, residuals = surface.weighted(block.rows)
    z, residuals = surface.coordinates(design), residuals / sd
    ways, blanks = [], []
    for rule in rules:
        keys, codes = rule.keys(block)
        is_blank = keys[codes] == BLANK
        blanks.append(int(is_blank.sum()))
        if blanks[-1]:
            keys, codes = np.where(is_blank, _own_keys(block.rows), keys[codes]), np.arange(len(codes))
        ways.append((keys, codes))
    if len(ways) > 1:
        first, second = (keys[codes] for keys, codes in ways)
        ways.append((first * np.uint64(3) + second, np.arange(len(first))))
    add_up = partial(_cluster_sums, z, residuals)
    return [(LabelSums.of(*way, most, add_up), count) for way, count in zip(ways, [*blanks, 0])]


def _own_keys(rows: Rows) -> Keys:
    """A row with no label is a cluster with none but its exact copies."""
    columns = [
        pl.Series(each.levels).gather(each.values) if each.levels else pl.Series(each.floats())
        for each in rows.variables
    ]
    return pl.DataFrame([each.alias(str(at)) for at, each in enumerate(columns)]).hash_rows().to_numpy()


def _cluster_sums(z: Floats, residuals: Floats, codes: Ints, count: int) -> Floats:
    """For each cluster, the lower triangle of G and then the score."""
    lower = np.tril_indices(len(z))
    if len(z) <= _MOST_TALLIED_TERMS:
        pairs = [*((z[a], z[b]) for a, b in zip(*lower)), *((row, residuals) for row in z)]
        tallies = Tallies(len(pairs), count, len(residuals))
        tallies.add(codes.astype(np.intp, copy=False), pairs)
        return tallies.totals().T
    sums, order = np.empty((count, len(lower[0]) + len(z))), np.argsort(codes, kind="stable")
    for row, mine in zip(sums, np.split(order, np.cumsum(np.bincount(codes, minlength=count))[:-1])):
        own = z[:, mine]
        row[:] = np.concatenate([(own @ own.T)[lower], own @ residuals[mine]])
    return sums


def _merge_ways(
    first: list[tuple[LabelSums, int]], second: list[tuple[LabelSums, int]]
) -> list[tuple[LabelSums, int]]:
    return [(mine.merge(theirs), blanks + more) for (mine, blanks), (theirs, more) in zip(first, second)]
