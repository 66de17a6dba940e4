"""The same sums and solver for many groups at once, in doubles, with one entry per group."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.core.elimination import MOST_MAGNIFICATION, magnifications, orthogonalise
from lsrl.core.moments import add_multiple, symmetric
from lsrl.core.rows import Rows
from lsrl.core.sums.tallies import Tallies
from lsrl.core.sums.two_doubles import Pair, multiply, two_product, two_sum
from lsrl.core.terms import Terms

_BLOCK_ROWS = 1 << 16
_SEARCHED_ROWS = 1 << 18
_ACCUMULATORS = 1 << 14
# Shares of y's squares. Residuals are good to 1e-31 of y, and the rounding of a double leaves about 1e-16.
_LEAST_ERROR, _NOTHING = 1e-38, 1e-42


@dataclass(frozen=True, slots=True)
class GroupSums:
    counts: Ints
    origins: list[Column]
    """One of each group's own rows, on the fitted scale."""
    sums: list[list[Floats]]
    """About the origins; the lower triangle."""
    lanes: int
    """How many separate running sums each group's rows were dealt among."""

    def __getitem__(self, index: Ints) -> GroupSums:
        sums = [[entry[index] for entry in row] for row in self.sums]
        return GroupSums(self.counts[index], [origin[index] for origin in self.origins], sums, self.lanes)


@dataclass(frozen=True, slots=True)
class GroupEstimates:
    local: list[Floats]
    """The coefficients of the constant and the terms, about the origins."""
    error: Floats
    explained: Floats
    is_trusted: Mask
    """Whether doubles were enough."""


def group_sums(
    rows: Rows,
    codes: Ints,
    groups: int,
    terms: Terms,
    base: GroupSums | None = None,
    trend: list[Floats] | None = None,
) -> GroupSums:
    """With `base` and `trend`, y is replaced by its residual from an earlier fit, to refine that fit."""
    rows = rows.on_scale_of(terms)
    origins = base.origins if base else _origins(rows.variables, codes, groups, terms)
    width = terms.design.width
    pairs = [(i, j) for i in range(width) for j in range(i + 1)]
    # The error of a running sum grows with its length, so a large group gets many.
    lanes = max(min(_ACCUMULATORS, len(rows) // 16) // groups, 1)
    offsets = np.arange(min(_BLOCK_ROWS, len(rows))) % lanes * groups
    tallies = Tallies(len(pairs) + (rows.weights is not None), lanes * groups, len(offsets))
    with np.errstate(all="ignore"):
        for start in range(0, len(rows), _BLOCK_ROWS):  # on one thread, since two slow np.add.at down
            at, part = codes[start : start + _BLOCK_ROWS], rows[start : start + _BLOCK_ROWS]
            columns = _columns(part, at, origins, terms, trend)
            weights = part.weight_values
            weighted = columns if weights is None else [column * weights for column in columns]
            # The count comes first. Without weights it is the constant's own sum.
            factors = [(1.0, 1.0)] * (weights is not None) + [(weighted[i], columns[j]) for i, j in pairs]
            tallies.add(at + offsets[: len(at)] if lanes > 1 else at, factors)
    flat = np.ascontiguousarray(tallies.totals().reshape(-1, lanes, groups).transpose(0, 2, 1)).sum(axis=2)
    entries = iter(flat[rows.weights is not None :])
    lower = [[next(entries) for _ in range(i + 1)] for i in range(width)]
    return GroupSums(flat[0].astype(np.int64), origins, lower, lanes)


def merge_groups(parts: list[GroupSums], codes: Ints, groups: int, terms: Terms) -> GroupSums:
    """`codes` gives the merged group of each part's groups, one part after another."""
    counts = np.concatenate([part.counts for part in parts])
    own = [Column.concatenate(each) for each in zip(*(part.origins for part in parts))]
    filled = np.flatnonzero(counts)
    origins = _origins([origin[filled] for origin in own], codes[filled], groups, terms)
    sums = symmetric(
        [[np.concatenate(entries) for entries in zip(*rows)] for rows in zip(*(part.sums for part in parts))]
    )
    with np.errstate(all="ignore"):
        *x_gaps, y_gap = (
            np.where(counts, _gaps(mine, origin, codes), 0) for mine, origin in zip(own, origins)
        )
        for predictor, gap in enumerate(x_gaps):
            for to, source in terms.design.shift_steps(predictor):
                add_multiple(sums, to, source, gap)
        add_multiple(sums, len(sums) - 1, 0, y_gap)
    merged = [
        [np.asarray(np.bincount(codes, entry, groups), float) for entry in row[: i + 1]]
        for i, row in enumerate(sums)
    ]
    return GroupSums(
        np.bincount(codes, counts, groups).astype(np.int64),
        origins,
        merged,
        min(part.lanes for part in parts),
    )


def estimate_groups(groups: GroupSums, terms: Terms, earlier: GroupEstimates | None = None) -> GroupEstimates:
    """`earlier` is the fit whose residuals were summed in place of y."""
    first = 0 if terms.intercept else 1
    products = [row[first:] for row in groups.sums[first:]]
    with np.errstate(all="ignore"):
        multipliers, pivots = orthogonalise(products, lambda _, left: left)
        norms = [np.sqrt(row[-1]) for row in products]
        magnification = magnifications(norms, multipliers, pivots)
        is_exact = groups.counts == terms.parameters
        pivots[-1], magnification[-1] = (
            np.where(is_exact, 0, pivots[-1]),
            np.where(is_exact, 1, magnification[-1]),
        )
        limit = MOST_MAGNIFICATION / np.maximum(np.sqrt(groups.counts / groups.lanes) / 4, 1)
        trusts = [
            (each > 0) & (each < limit) & (norm > 1e-100) & (norm < 1e100)
            for each, norm in zip(magnification, norms)
        ]
        is_sound = np.all(trusts[:-1], axis=0)
        is_trusted = is_sound & trusts[-1]
        local = [np.zeros(len(norms[0]))] * first + [-b for b in multipliers[-1]]
        if earlier is None:
            overlaps = [
                sum((b * p for b, p in zip(row, products[-1])), products[-1][j])
                for j, row in enumerate(multipliers[:-1])
            ]
            explained = sum(overlaps[j] ** 2 / pivots[j] for j in range(terms.intercept, terms.parameters))
            return GroupEstimates(local, pivots[-1], np.asarray(explained), is_trusted)
        # The earlier slopes' own rounding is in what was summed. If nothing else is, the fit is exact.
        is_perfect = np.abs(pivots[-1]) <= np.minimum(products[-1][-1] * 1e-12, earlier.explained * _NOTHING)
        is_perfect &= earlier.explained > 1e-150
        is_trusted = (is_trusted & (pivots[-1] > earlier.explained * _LEAST_ERROR)) | (is_perfect & is_sound)
        error = np.where(is_perfect, 0, pivots[-1])
        return GroupEstimates(
            [a + b for a, b in zip(earlier.local, local)], error, earlier.explained, is_trusted
        )


def raw_coefficients(local: list[Floats], origins: list[Column], terms: Terms) -> list[Floats]:
    row = list(local)
    with np.errstate(all="ignore"):
        for predictor, origin in enumerate(origins[:-1]):
            for to, source in reversed(list(terms.design.shift_steps(predictor))):
                row[source] = row[source] - origin.floats() * row[to]
        row[0] = row[0] + origins[-1].floats()
    return row


def _origins(variables: list[Column], codes: Ints, groups: int, terms: Terms) -> list[Column]:
    if not terms.intercept or not len(codes):
        return [Column(np.zeros(groups)) for _ in variables]
    member = np.full(groups, -1)
    for start in range(
        0, len(codes), step := max(_SEARCHED_ROWS, groups)
    ):  # unless the rows are sorted, the first show every group
        some = codes[start : start + step]
        member[some] = np.arange(start, start + len(some))
        if member.min() >= 0:
            break
    return [variable[member] for variable in variables]


def _columns(
    rows: Rows, codes: Ints, origins: list[Column], terms: Terms, trend: list[Floats] | None
) -> list[Any]:
    *xs, y = (_gaps(variable, origin, codes) for variable, origin in zip(rows.variables, origins))
    if trend:
        y = _residuals(rows, codes, origins, terms, trend)
    return [1.0, *terms.design.build(xs, np.multiply), y]


def _residuals(rows: Rows, codes: Ints, origins: list[Column], terms: Terms, trend: list[Floats]) -> Floats:
    """To 32 digits of y, so that they are right however close the fit is."""
    *xs, (high, low) = (
        _exact_gaps(variable, origin, codes) for variable, origin in zip(rows.variables, origins)
    )
    columns = [(np.ones(len(codes)), None), *terms.design.build(list[Pair](xs), multiply)]
    for column, coefficients in zip(columns, trend):
        product, its_error = multiply(column, (-coefficients.take(codes), None))
        high, error = two_sum(high, product)
        low = low + (error + its_error)
    return high + low


def _exact_gaps(values: Column, origins: Column, codes: Ints) -> tuple[Floats, Floats]:
    if not (values.is_integer and origins.is_integer and values.ticks == origins.ticks):
        return two_sum(values.floats(), -origins[codes].floats())
    # The last bits of a long integer go by themselves, so that both parts are exact as doubles.
    mine, theirs = (
        each.astype(each.dtype.kind + "8") for each in (values.values, origins.values.take(codes))
    )
    high, low = two_sum((mine - mine % 2048).astype(float), -(theirs - theirs % 2048).astype(float))
    high, low = two_sum(high, low + mine % 2048 - theirs % 2048)
    product, error = two_product(quotient := high / values.ticks, np.full(len(high), float(values.ticks)))
    return quotient, (high - product - error + low) / values.ticks


def _gaps(values: Column, origins: Column, codes: Ints) -> Floats:
    if values.is_integer and origins.is_integer and values.ticks == origins.ticks and len(values):
        mine, theirs = (
            values.values.astype(np.int64, copy=False),
            origins.values.take(codes).astype(np.int64, copy=False),
        )
        gaps = mine - theirs
        if (
            values.values.dtype == np.uint64 or not (((mine ^ theirs) & (mine ^ gaps)) < 0).any()
        ):  # no overflow
            return gaps / values.ticks
    return values.floats() - Column(origins.values.take(codes), origins.ticks).floats()
