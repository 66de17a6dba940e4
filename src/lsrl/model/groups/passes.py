"""The passes over a source that give each group's sums."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.moments import Moments
from lsrl.core.sums.grouped import GroupSums, group_sums, merge_groups
from lsrl.core.terms import Terms
from lsrl.data.batch import Batch, among
from lsrl.data.job import Job
from lsrl.data.source import Source
from lsrl.data.values.numbering import find_groups, number_groups
from lsrl.exceptions import DataError
from lsrl.model.fitting import batch_moments, moments_job
from lsrl.model.groups.keys import keys_of
from lsrl.model.groups.splitting import for_each

_PARTS_PER_MERGE = 8
_CHANGED = "The data changed while it was being fitted."


Exact = dict[tuple[object, ...], Moments]


@dataclass(slots=True)
class KeyedSums:
    keys: pl.DataFrame
    sums: GroupSums
    is_spoilt: Mask
    missing: Ints
    """How many of each group's rows had no usable value."""

    def __getitem__(self, index: Ints) -> KeyedSums:
        return KeyedSums(self.keys[index], self.sums[index], self.is_spoilt[index], self.missing[index])


@dataclass(slots=True)
class _FirstPass:
    parts: list[KeyedSums]
    overall: Moments


def first_pass(source: Source, terms: Terms) -> tuple[KeyedSums, Moments] | None:
    """Every group, and all rows together."""
    found = source.read(Job(partial(_first_visit, terms), partial(_merge_passes, terms), screens_itself=True))
    return found and (_merged(found.parts, terms), found.overall)


def residual_pass(source: Source, terms: Terms, groups: KeyedSums, trend: list[Floats]) -> GroupSums:
    sums = source.reread(Job(partial(_residual_visit, terms, groups.keys, groups.sums, trend), _add_sums))
    if sums is None or not np.array_equal(sums.counts, groups.sums.counts):
        raise DataError(_CHANGED)
    return sums


def exact_pass(source: Source, terms: Terms, groups: KeyedSums) -> Exact:
    exact = _by_key(groups.keys, source.reread(_exact_job(terms, groups.keys)) or {})
    if [exact[key].n for key in groups.keys.iter_rows() if key in exact] != groups.sums.counts.tolist():
        raise DataError(_CHANGED)
    return exact


def _first_visit(terms: Terms, batch: Batch) -> _FirstPass:
    overall = batch_moments(terms, batch, exact=True)
    dropped = [(reason, among(range(batch.block.count), rows)) for reason, rows in batch.dropped]
    keys = pl.concat(
        [keys_of(batch), *(keys_of(batch, positions) for _, positions in dropped)],
        how="vertical_relaxed",
    )
    groups, codes = number_groups(keys)
    sums = group_sums(batch.rows, codes[: len(batch)], len(groups), terms)
    is_present, is_spoilt, start = sums.counts > 0, np.zeros(len(groups), bool), len(batch)
    for reason, positions in dropped:
        theirs = codes[start : start + len(positions)]
        is_present[theirs] = True
        is_spoilt[theirs] |= reason == "unusable"
        start += len(positions)
    present, missing = np.flatnonzero(is_present), np.bincount(codes[len(batch) :], minlength=len(groups))
    return _FirstPass([KeyedSums(groups, sums, is_spoilt, missing)[present]], overall)


def _merge_passes(terms: Terms, first: _FirstPass, second: _FirstPass) -> _FirstPass:
    parts = first.parts + second.parts
    # Waiting until the newcomers outnumber what is merged keeps the total work linear.
    if len(parts) >= _PARTS_PER_MERGE and sum(len(part.keys) for part in parts[1:]) >= len(parts[0].keys):
        parts = [_merged(parts, terms)]
    return _FirstPass(parts, first.overall.merge(second.overall))


def _merged(parts: list[KeyedSums], terms: Terms) -> KeyedSums:
    if len(parts) == 1:
        return parts[0]
    groups, codes = number_groups(pl.concat([part.keys for part in parts], how="vertical_relaxed"))
    sums = merge_groups([part.sums for part in parts], codes, len(groups), terms)
    is_spoilt = np.bincount(codes, np.concatenate([part.is_spoilt for part in parts]), len(groups)) > 0
    present = np.flatnonzero(np.bincount(codes))
    missing = np.bincount(codes, np.concatenate([part.missing for part in parts]), len(groups))
    return KeyedSums(groups, sums, is_spoilt, missing.astype(np.int64))[present]


def _residual_visit(
    terms: Terms, keys: pl.DataFrame, base: GroupSums, trend: list[Floats], batch: Batch
) -> GroupSums:
    return group_sums(batch.rows, find_groups(keys_of(batch), keys), len(keys), terms, base, trend)


def _add_sums(first: GroupSums, second: GroupSums) -> GroupSums:
    sums = [[a + b for a, b in zip(mine, theirs)] for mine, theirs in zip(first.sums, second.sums)]
    return GroupSums(first.counts + second.counts, first.origins, sums, min(first.lanes, second.lanes))


def _exact_job(terms: Terms, keys: pl.DataFrame) -> Job[dict[int, Moments]]:
    return for_each(keys, [moments_job(terms, exact=True)] * len(keys))


def _by_key(keys: pl.DataFrame, found: dict[int, Moments]) -> Exact:
    return dict(zip(keys[list(found)].iter_rows(), found.values()))
