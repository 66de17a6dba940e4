"""Which size to take, from each fold's squared error at each size."""

import math

import numpy as np

from lsrl.core.column import Floats


def chosen_size(missed: Floats, shares: Floats, noise: float) -> int:
    """The fewest terms, but at least one, that do within a standard error of the best size.

    `shares` are each fold's of the rows. Differences below `noise` are the work of rounding.
    """
    best = 1 + int(missed[:, 1:].sum(axis=0).argmin())
    for size in range(1, best):
        gap, std_error = _gap(missed, shares, size, best)
        if gap <= std_error + noise:
            return size
    return best


def beats_no_terms(missed: Floats, shares: Floats, size: int) -> bool:
    """By two standard errors. The size was chosen for its error, so noise would often pass one."""
    gap, std_error = _gap(missed, shares, 0, size)
    return gap > 2 * std_error


def _gap(missed: Floats, shares: Floats, size: int, other: int) -> tuple[float, float]:
    """How much more one size misses than another, and the standard error of that, taken fold by fold."""
    gaps = missed[:, size] - missed[:, other]
    scatter = gaps - gaps.sum() * shares / shares.sum()
    return float(gaps.sum()), math.sqrt(scatter @ scatter * len(gaps) / (len(gaps) - 1))


def missed_with_choice(missed: Floats, shares: Floats, noise: float) -> float:
    """The chosen size's own error is flattered by the choice, so each fold takes the size that the others
    choose. It is never put below that size's own."""
    total = 0.0
    for fold, errors in enumerate(missed):
        total += errors[chosen_size(np.delete(missed, fold, axis=0), np.delete(shares, fold), noise)]
    return float(max(total, missed[:, chosen_size(missed, shares, noise)].sum()))
