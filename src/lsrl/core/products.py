"""Cross-products of columns, in runs short enough to keep rounding small and BLAS on one thread."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lsrl.core.column import Floats

RUN = 512
# NumPy lets other threads work during vecdot only if it is given more than 500 runs.
RUNS_PER_BLOCK = 512
_HEAD_START = 55


def blocks(count: int, size: int) -> list[slice]:
    """Equal slices of whole runs, each from one to two times `size`; then one for the rows left over."""
    runs = count // RUN
    pieces = max(runs * RUN // size, 1)
    pieces -= pieces % 2 if pieces > 1 else 0  # an even number shares better among threads
    edges = [runs * piece // pieces * RUN for piece in range(pieces + 1)]
    if pieces == 2:  # the second thread starts later, by about the time that so many runs take
        edges[1] += min(_HEAD_START, (runs - edges[1] // RUN) - size // RUN) * RUN
    return [slice(start, stop) for start, stop in pairwise([*edges, count]) if start < stop]


def stacked_products(columns: Floats) -> Floats:
    """The products of the rows of a matrix: for each pair, one sum per run."""
    runs = columns.reshape(len(columns), -1, min(RUN, columns.shape[1])).transpose(1, 0, 2)
    products: Floats = (runs @ runs.transpose(0, 2, 1)).transpose(1, 2, 0)
    return products


def paired_products(constant: Floats | None, columns: Sequence[Floats], run: int) -> Floats:
    """The same for a few columns, without copying them; the lower triangle only. None is a column of ones."""
    count = len(columns[0])
    length = count if count < RUN else run
    roots = None if constant is None else constant.reshape(-1, length)
    runs = {at: column.reshape(-1, length) for at, column in enumerate(columns, start=1)}
    products = np.zeros((len(runs) + 1, len(runs) + 1, count // length))
    products[0, 0] = length if roots is None else np.vecdot(roots, roots)
    for i in runs:
        # A column's own square first, so that one column at a time comes from memory.
        for j in range(i, 0, -1):
            np.vecdot(runs[i], runs[j], out=products[i, j])
        if roots is None:
            np.einsum("ij->i", runs[i], out=products[i, 0])
        else:
            np.vecdot(runs[i], roots, out=products[i, 0])
    return products
