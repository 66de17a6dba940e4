"""The rows, with what has been found so far taken out of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from lsrl.analysis.checks.cases import Cases
from lsrl.analysis.checks.outliers import find_outliers
from lsrl.core.column import Floats, Mask

_LEAST_FREEDOM = 3


@dataclass(frozen=True, slots=True)
class Adjusted:
    cases: Cases
    """The fitted model, with the terms and weights of each finding."""
    is_random: Mask
    outliers: Mask
    distances: Floats
    odd_level: Mask
    """The replicates at one x that are all off together."""

    @staticmethod
    def of(cases: Cases, is_random: Mask) -> Adjusted:
        nothing = np.zeros(len(cases), bool)
        return Adjusted(cases, is_random, nothing, np.zeros(len(cases)), nothing)

    @property
    def trusted(self) -> Mask:
        return self.is_random & ~self.outliers & ~self.odd_level

    @property
    def can_show_outliers(self) -> bool:
        return bool(self.is_random.sum() - self.cases.terms.shape[1] >= _LEAST_FREEDOM)

    def with_terms(self, terms: Sequence[Floats]) -> Adjusted:
        return replace(self, cases=self.cases.with_terms(*terms)) if terms else self

    def with_outliers(self, n: int) -> Adjusted:
        """Found afresh, as among `n` rows."""
        if not self.can_show_outliers:
            return replace(self, outliers=np.zeros(len(self.cases), bool))
        outliers, distances = find_outliers(self.cases, self.is_random, n)
        return replace(self, outliers=outliers, distances=distances)
