"""Whether a coefficient's scores are alike within groups.

This is the score-variance test of MacKinnon, Nielsen and Webb (2023). It sets the sum of the squared group
totals against the sum of the squared scores. The spread of that difference is taken from random signs, so
it holds under unequal spread, and needs only sums of powers.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from lsrl.core.column import Floats, Ints
from lsrl.core.distributions import chi_squared_tail, f_test
from lsrl.core.label_sums import Keys, LabelSums, sums_by_code

# Clusters must multiply a variance by this much to count. In many rows, a trifle can be proven.
_LEAST_DESIGN_EFFECT = 1.2


class Likeness(NamedTuple):
    p_value: float
    strength: float
    """The statistic in standard deviations, which still ranks where a p-value is zero."""


@dataclass(frozen=True, slots=True)
class ScoreSums:
    """The first score is that of the mean, and the others are of coefficients."""

    by_label: LabelSums
    """The count, and each score's sum of first, second and fourth powers."""
    totals: Floats
    """A row of each score's sixth powers, and one of its squares times h / (1 - h)."""

    @staticmethod
    def of(keys: Keys, codes: Ints, scores: Floats, odds: Floats, most: int) -> ScoreSums:
        squares = scores * scores
        fourths = squares * squares
        add_up = partial(sums_by_code, [None, *scores, *squares, *fourths])
        totals = np.array([np.einsum("kn,kn->k", squares, fourths), squares @ odds])
        return ScoreSums(LabelSums.of(keys, codes, most, add_up), totals)

    def merge(self, other: ScoreSums) -> ScoreSums:
        return ScoreSums(self.by_label.merge(other.by_label), self.totals + other.totals)

    def likeness(self) -> Likeness:
        """Half the risk goes to the mean, and half to the coefficients."""
        table = self.by_label.sums[self.by_label.sums[:, 0] > 0]
        counts, (sums, squares, fourths) = table[:, 0], np.hsplit(table[:, 1:], 3)
        between, total = np.square(sums).sum(axis=0), np.maximum(squares.sum(axis=0), 1e-300)
        # A level for each group makes its residuals sum to zero, and so makes a slope's scores alike.
        is_absorbed = between[0] < 1e-6 * total[0]
        expected = total + self.totals[1] if is_absorbed else total
        variance = 2 * (np.square(squares) - fourths).sum(axis=0)
        third = 8 * ((squares**3 - 3 * squares * fourths).sum(axis=0) + 2 * self.totals[0])
        z = (between - expected) * total / expected / np.sqrt(np.maximum(variance, 1e-300))
        p = np.array(list(map(_tail, z, third / np.maximum(variance, 1e-100) ** 1.5)))
        if counts.std() < 1.2 * counts.mean():  # then the F test holds too, and is often keener
            explained = float(np.square(sums[:, 0]) @ (1 / counts))
            f = f_test(
                explained, len(counts) - 1, max(total[0] - explained, 0), int(counts.sum()) - len(counts)
            )
            p[0] = np.fmin(p[0], f.p_value)
        p[~(between > _LEAST_DESIGN_EFFECT * expected) | (variance < 1e-9 * total**2 / len(counts))] = 1
        chance = p[0] if len(p) == 1 else 2 * min(p[0], p[1:].min() * (len(p) - 1))
        return Likeness(min(float(chance), 1), float(np.where(p < 1, z, 0).max()))


def _tail(z: float, skewness: float) -> float:
    """By the χ² distribution that has the same three moments (Pearson, 1959)."""
    dof = 8 / max(skewness, 1e-3) ** 2
    return chi_squared_tail(max(dof + z * math.sqrt(2 * dof), 0), dof)
