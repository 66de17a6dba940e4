"""A pass in which each of some groups gets its own rows."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from lsrl.core.moments import merged_by_key
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.data.values.numbering import find_groups
from lsrl.model.groups.keys import keys_of


def for_each[T](keys: pl.DataFrame, jobs: Sequence[Job[T]]) -> Job[dict[int, T]]:
    """One job for each key. They merge alike, and their results go by the key's position."""
    return Job(
        partial(_visit, keys, jobs), partial(merged_by_key, merge=jobs[0].merge), columns=jobs[0].columns
    )


def _visit[T](keys: pl.DataFrame, jobs: Sequence[Job[T]], batch: Batch) -> dict[int, T]:
    codes = find_groups(keys_of(batch), keys)
    chosen = np.flatnonzero(codes >= 0)
    chosen = chosen[np.argsort(codes[chosen].astype(np.min_scalar_type(len(keys))), kind="stable")]
    batch, codes = batch[chosen], codes[chosen]
    starts = np.flatnonzero(np.diff(codes, prepend=-1)).tolist()
    pieces = zip(codes[starts].tolist(), starts, [*starts[1:], len(codes)])
    return {code: jobs[code].visit(batch[start:end]) for code, start, end in pieces}
