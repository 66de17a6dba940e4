"""Moments become estimates, in decimal arithmetic with more digits than the sums can cancel."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property

from lsrl.core.elimination import orthogonalise
from lsrl.core.moments import Moments
from lsrl.core.terms import Terms

# For results on their way to a double. Unlike a double, it cannot overflow on a square.
SHORT = Context(prec=25)
_ZERO = Decimal(0)


class DependentTermsError(Exception):
    """A term is, to within the rounding of the input, a combination of others."""

    def __init__(self, term: int, others: list[int]) -> None:
        super().__init__(term, others)
        self.term, self.others = term, others


def decimal(value: Fraction, context: Context = SHORT) -> Decimal:
    return context.divide(value.numerator, value.denominator)


def root(value: Decimal | Fraction) -> float:
    return float(SHORT.sqrt(value if isinstance(value, Decimal) else decimal(value)))


@dataclass(frozen=True)
class Solution:
    terms: Terms
    moments: Moments
    context: Context
    multiples: list[list[Decimal]]
    """From `orthogonalise`, over the parameters and then y."""
    squares: list[Decimal]
    total: Decimal
    """The sum of squares of y: about its mean, or about zero for a line through the origin."""

    @property
    def degrees_of_freedom(self) -> int:
        return max(self.moments.n - self.terms.parameters, 0)

    @cached_property
    def coefficients(self) -> list[float]:
        """The intercept first, if there is one."""
        return [0.0 - float(multiple) for multiple in self.multiples[-1]]

    @property
    def intercept(self) -> float:
        return self.coefficients[0] if self.terms.intercept else 0.0

    @property
    def slope(self) -> float:
        return self.coefficients[-1] if self.terms.count == 1 else math.nan

    @property
    def error(self) -> Decimal:
        return self.squares[-1]

    @property
    def explained(self) -> Decimal:
        is_flat = not any(self.multiples[-1][self.terms.intercept :])
        return _ZERO if is_flat else self.context.subtract(self.total, self.error)

    @property
    def r_squared(self) -> float:
        return float(SHORT.divide(self.explained, self.total)) if self.total else math.nan

    @property
    def unexplained(self) -> float:
        """1 - r², with all its digits."""
        return float(SHORT.divide(self.error, self.total)) if self.total else math.nan

    @property
    def r(self) -> float:
        if not self.terms.is_line or not self.total:
            return math.nan
        return math.copysign(root(SHORT.divide(self.explained, self.total)), self.slope)

    @property
    def residual_sd(self) -> float:
        freedom = self.degrees_of_freedom
        return root(SHORT.divide(self.error, freedom)) if freedom else math.nan

    @cached_property
    def inverse_diagonal(self) -> list[Decimal]:
        """Of the cross-products of the parameters."""
        rows = list(zip(self.multiples[:-1], self.squares))
        with localcontext(SHORT):
            return [
                sum((later[i] ** 2 / square for later, square in rows[i + 1 :]), 1 / own)
                for i, (_, own) in enumerate(rows)
            ]

    @cached_property
    def std_errors(self) -> list[float]:
        if not self.degrees_of_freedom:
            return [math.nan] * self.terms.parameters
        variance = SHORT.divide(self.error, self.degrees_of_freedom)
        return [root(SHORT.multiply(variance, entry)) for entry in self.inverse_diagonal]

    @property
    def is_perfect(self) -> bool:
        """Whether the residuals are no larger than the rounding of the input can explain."""
        with localcontext(SHORT):
            # Where x differs only in its last digits, its rounding could explain any scatter at all.
            if self.error * 10**6 > self.total:
                return False
            return self.error <= _rounding_noise(self.terms, self.moments, self.multiples[-1], 4) ** 2

    def mean(self, term: int) -> float:
        """Of a term by its position; -1 is y."""
        return float(self.moments.mean(term))

    def sd(self, term: int) -> float:
        """With the divisor n - 1. Weights count as if scaled to average 1."""
        n = self.moments.n
        return root(
            self.moments.centred(term, term) / self.moments.weight * (Fraction(n, n - 1) if n > 1 else 1)
        )


def solve(moments: Moments, terms: Terms) -> Solution:
    first = 0 if terms.intercept else 1
    sums = [row[first : i + 1] for i, row in enumerate(moments.sums) if i >= first]
    # Cancellation can take about as many digits as the longest sum has. Twice that is carried, so
    # whatever is far smaller than it should be is the arithmetic's own noise, and stands for zero.
    digits = max(row[-1].numerator.bit_length() for row in sums) * 3 // 10 + 20
    context = Context(prec=2 * digits + 20, Emax=10**8, Emin=-(10**8))
    noise = Decimal(1).scaleb(-digits - 10)
    with localcontext(context):
        products = [[decimal(value, context) for value in row] for row in sums]

        def vet(multiples: list[Decimal], left: Decimal) -> Decimal:
            i = len(multiples)
            left = left if left > noise * products[i][i] else _ZERO
            if i < terms.parameters and (not left or (terms.predictors > 1 and i > terms.intercept)):
                _require_independence(terms, moments, multiples, left)
            return left

        multiples, squares = orthogonalise(products, vet)
        floor = noise * noise * products[-1][-1]
        multiples[-1] = [b if b * b * squares[i] > floor else _ZERO for i, b in enumerate(multiples[-1])]
        total = products[-1][-1]
        if terms.intercept:
            total -= products[-1][0] ** 2 / products[0][0]
            total = total if total > noise * products[-1][-1] else _ZERO
    return Solution(terms, moments, context, multiples, squares, total)


def _require_independence(terms: Terms, moments: Moments, multiples: list[Decimal], left: Decimal) -> None:
    first = 0 if terms.intercept else 1
    term = len(multiples) + first

    def spread(position: int) -> Decimal:
        sums = moments.centred(position, position) if terms.intercept else moments.sums[position][position]
        return decimal(sums)

    own = spread(term)
    if left:
        is_power = (term - 1) % terms.degree > 0  # a power has no rounding of its own
        # 128 roundings allow for a column that was worked out and then saved with 15 digits.
        if is_power or left > own / 10**6 or left > _rounding_noise(terms, moments, multiples, 128) ** 2:
            return
    others = [j for j, b in enumerate(multiples, first) if j and b * b * spread(j) > own / 10**8]
    raise DependentTermsError(term, others)


def _rounding_noise(terms: Terms, moments: Moments, multiples: list[Decimal], roundings: int) -> Decimal:
    """The size of residual that rounding the inputs could leave in one column regressed on those before."""
    first = 0 if terms.intercept else 1
    last = len(multiples) + first
    noise = _ZERO
    for position, multiple in enumerate([*multiples, Decimal(1)], first):
        variable, power = divmod(position - 1, terms.degree)
        if not position or (power and position != last and terms.predictors > 1):
            continue
        size = decimal(moments.sums[position][position]).sqrt(SHORT) * abs(multiple)
        if terms.degree > 1 and terms.predictors == 1 and position != last:
            # Raw powers cancel one another, so their sizes say nothing; y's own spread stands in for them.
            size = decimal(moments.centred(last, last)).sqrt(SHORT)
        if terms.log_y if position > terms.count else terms.log_x:
            size += decimal(moments.weight).sqrt(SHORT) * abs(multiple)  # a log turns relative error absolute
        noise += size * Decimal(moments.rounding[variable])
    return noise * roundings
