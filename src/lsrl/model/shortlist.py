"""The best model of each size, and the choice among them: numbers and names alone."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from lsrl.core.column import Floats
from lsrl.core.moments import Moments
from lsrl.core.solution import SHORT, decimal, root
from lsrl.core.subsets.candidates import Candidates
from lsrl.core.subsets.choice import beats_no_terms, chosen_size, missed_with_choice
from lsrl.core.subsets.search import Search
from lsrl.core.terms import Term, Terms
from lsrl.data.row_list import RowList
from lsrl.data.variable import Variable

_ROUNDINGS = 4
# A fold's squared error is a difference of doubles, unless the search needed decimals.
_NOISE_OF_DOUBLES = 1e-13


@dataclass(frozen=True, kw_only=True, eq=False)
class Shortlist:
    terms: Terms
    """Of the full model."""
    xs: tuple[Variable, ...]
    y: Variable
    moments: Moments
    left_out: frozendict[str, RowList]
    candidates: Candidates
    search: Search
    shares: Floats
    """Each fold's, of the rows or of their weights."""
    largest_fold: int
    cluster: str | None
    """The column whose groups were kept together in the folds."""

    @property
    def sizes(self) -> range:
        return range(1, len(self.search.subsets))

    @cached_property
    def size(self) -> int:
        """The one that is chosen."""
        return chosen_size(self.search.missed, self.shares, self._noise)

    @property
    def beats_no_terms(self) -> bool:
        """Whether the chosen size clearly predicts better than the mean alone."""
        return self.predicted_r_squared > 0 and beats_no_terms(self.search.missed, self.shares, self.size)

    def terms_at(self, size: int) -> list[Term]:
        return [self.candidates.terms[at] for at in sorted(self.search.subsets[size])]

    def r_squared(self, size: int) -> float:
        return float(1 - self.search.unexplained[size])

    def is_perfect(self, size: int) -> bool:
        return self.search.unexplained[size] <= self._rounding

    def bic(self, size: int) -> float:
        """As leaps has it: the error is a share of the total, and the variance is not counted."""
        n = self.moments.n
        parameters = len(self.candidates.columns(self.search.subsets[size])) + self.terms.intercept
        return n * float(SHORT.ln(self.search.unexplained[size])) + parameters * math.log(n)

    def error_at(self, size: int) -> float:
        """The root mean square over the folds, on the scale that was fitted."""
        return self._typical(float(self.search.missed[:, size].sum()))

    def fitted_error_at(self, size: int) -> float:
        return self._typical(float(self.search.unexplained[size]))

    @property
    def prediction_error(self) -> float:
        return self._typical(self._missed)

    @property
    def predicted_r_squared(self) -> float:
        return 1 - self._missed

    @cached_property
    def _missed(self) -> float:
        return missed_with_choice(self.search.missed, self.shares, self._noise)

    def _typical(self, share: float) -> float:
        squares = SHORT.multiply(Decimal(share), self.search.total)
        return root(SHORT.divide(squares, decimal(self.moments.weight)))

    @cached_property
    def _rounding(self) -> float:
        """The share of the total sum of squares that the rounding of y can explain."""
        size = float(SHORT.divide(decimal(self.moments.sums[-1][-1]), self.search.total))
        return min(size * (_ROUNDINGS * max(self.moments.rounding)) ** 2, 1e-6)

    @property
    def _noise(self) -> float:
        if self.search.is_in_decimals:
            return self._rounding
        return max(self._rounding, _NOISE_OF_DOUBLES)
