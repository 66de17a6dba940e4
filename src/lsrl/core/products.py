"""Cross-products of columns, in runs short enough to keep rounding small and BLAS on one thread."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lsrl.core.column import Floats

RUN = 512


def blocks(count: int, size: int) -> list[slice]:
    """Slices of at most `size` rows: whole runs, then one for the rows left over."""
    whole = count - count % RUN
    pieces = -(-whole // size)
    pieces += pieces % 2 if pieces > 1 else 0  # an even number shares better among threads
    edges = [whole // RUN * piece // pieces * RUN for piece in range(pieces)]
    edges += [whole, count] if whole < count else [count]
    return [slice(start, stop) for start, stop in pairwise(edges) if start < stop]


def stacked_products(columns: Floats) -> Floats:
    """The products of the rows of a matrix: for each pair, one sum per run."""
    runs = columns.reshape(len(columns), -1, min(RUN, columns.shape[1])).transpose(1, 0, 2)
    products: Floats = (runs @ runs.transpose(0, 2, 1)).transpose(1, 2, 0)
    return products


def paired_products(columns: Sequence[Floats | None], count: int) -> Floats:
    """The same for a few columns, without copying them. None is a column of ones."""
    length = min(RUN, count)
    runs = [_ONES[:length] if column is None else column.reshape(-1, length) for column in columns]
    products = np.empty((len(runs), len(runs), count // length))
    for i, left in enumerate(runs):
        for j in range(i, -1, -1):
            if left.ndim == 1:
                products[i, j] = length
            else:
                products[j, i] = np.vecdot(left, runs[j], out=products[i, j])
    return products


_ONES = np.ones(RUN)
