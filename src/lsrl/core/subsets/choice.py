"""Which size to take, from each fold's squared error at each size."""

import math

import numpy as np

from lsrl.core.column import Floats


def chosen_size(missed: Floats, shares: Floats, noise: float) -> int:
    """The fewest terms, but at least one, that do within a standard error of the best size.

    `shares` are each fold's of the rows. Differences below `noise` are the work of rounding.
    """
    best = 1 + int(missed[:, 1:].sum(axis=0).argmin())
    return next(size for size in range(1, best + 1) if not is_worse(missed, shares, noise, size, best))


def is_worse(missed: Floats, shares: Floats, noise: float, size: int, other: int) -> bool:
    """By more than the standard error of the difference, which is taken fold by fold."""
    gaps = missed[:, size] - missed[:, other]
    scatter = gaps - gaps.sum() * shares / shares.sum()
    return bool(gaps.sum() > noise + math.sqrt(scatter @ scatter * len(gaps) / (len(gaps) - 1)))


def missed_with_choice(missed: Floats, shares: Floats, noise: float) -> float:
    """The chosen size's own error is flattered by the choice, so each fold takes the size that the others
    choose. It is never put below that size's own."""
    total = 0.0
    for fold, errors in enumerate(missed):
        total += errors[chosen_size(np.delete(missed, fold, axis=0), np.delete(shares, fold), noise)]
    return float(max(total, missed[:, chosen_size(missed, shares, noise)].sum()))
