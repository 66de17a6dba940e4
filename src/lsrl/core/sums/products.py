"""Cross-products of columns, in runs short enough to keep rounding small and BLAS on one thread."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lsrl.core.column import Floats

RUN = 512
# NumPy lets other threads work during vecdot only if it is given more than 500 runs.
RUNS_PER_BLOCK = 512
_ONES = np.ones(RUN)


def blocks(count: int, size: int) -> list[slice]:
    """Equal slices of whole runs, each from one to two times `size`; then one for the rows left over."""
    runs = count // RUN
    pieces = max(runs * RUN // size, 1)
    pieces -= pieces % 2 if pieces > 1 else 0  # an even number shares better among threads
    edges = [runs * piece // pieces * RUN for piece in range(pieces + 1)]
    return [slice(start, stop) for start, stop in pairwise([*edges, count]) if start < stop]


def stacked_products(columns: Floats) -> Floats:
    """The products of the rows of a matrix: for each pair, one sum per run."""
    runs = columns.reshape(len(columns), -1, min(RUN, columns.shape[1])).transpose(1, 0, 2)
    products: Floats = (runs @ runs.transpose(0, 2, 1)).transpose(1, 2, 0)
    return products


def paired_products(constant: Floats | None, columns: Sequence[Floats], run: int) -> Floats:
    """For a few columns, without copying them: the lower triangle's totals, row by row. None is all ones."""
    count = len(columns[0])
    length = count if count < RUN else run
    roots = _ONES[:length] if constant is None else constant.reshape(-1, length)
    runs = [column.reshape(-1, length) for column in columns]
    products = np.empty(((len(runs) + 1) * (len(runs) + 2) // 2, count // length))
    start = 1
    for i, mine in enumerate(runs):
        # A column's own square first, so that one column at a time comes from memory.
        for j in range(i, -1, -1):
            np.vecdot(mine, runs[j], out=products[start + j + 1])
        np.vecdot(mine, roots, out=products[start])
        start += i + 2
    products[0] = length if constant is None else np.vecdot(roots, roots)
    totals: Floats = np.add.reduce(products, axis=1)  # contiguous runs get NumPy's pairwise sum
    return totals
