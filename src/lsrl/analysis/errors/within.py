"""A level for each unit takes out only its mean. Its rows may still run in time."""

import math

import numpy as np

from lsrl.core.column import Floats, Ints
from lsrl.core.label_sums import Keys

_LEAST_CORRELATION = 0.1


def chance_of_no_runs(keys: Keys, residuals: Floats, times: Floats) -> float:
    """The p-value of the units' lag correlations. By chance each is -1 over the unit's size."""
    distinct, moments = np.unique(times, return_inverse=True)
    if len(distinct) <= len(times) / 4:  # what all the units share at one time is not their own
        residuals = _less_means(moments, residuals)
    order = np.lexsort((times, keys))
    codes = np.unique(keys[order], return_inverse=True)[1]
    sizes, gaps = np.bincount(codes), _less_means(codes, residuals[order])
    lagged = np.bincount(codes[1:], gaps[1:] * gaps[:-1] * (codes[1:] == codes[:-1]), len(sizes))
    squares = np.bincount(codes, gaps * gaps)
    can_tell = (sizes > 2) & (squares > 1e-9)
    sizes = sizes[can_tell]
    excess = sizes @ (lagged[can_tell] / squares[can_tell] + 1 / sizes)
    if excess <= _LEAST_CORRELATION * sizes.sum():
        return 1
    return math.erfc(excess / math.sqrt(2 * ((sizes - 2) ** 2 / (sizes - 1)).sum())) / 2


def _less_means(codes: Ints, values: Floats) -> Floats:
    return values - (np.bincount(codes, values) / np.bincount(codes))[codes]
