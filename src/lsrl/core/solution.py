"""Moments become estimates, in decimal arithmetic with more digits than the sums can cancel."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property

from lsrl.core.design import Scale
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
    multipliers: list[list[Decimal]]
    """From `orthogonalise`, over the parameters and then y."""
    pivots: list[Decimal]
    total: Decimal
    """The sum of squares of y: about its mean, or about zero for a line through the origin."""

    @property
    def dof_residual(self) -> int:
        return max(self.moments.n - self.terms.parameters, 0)

    @cached_property
    def coefficients(self) -> list[float]:
        """The intercept first, if there is one."""
        return [0.0 - float(multiple) for multiple in self.multipliers[-1]]

    @property
    def intercept(self) -> float:
        return self.coefficients[0] if self.terms.intercept else 0.0

    @property
    def slope(self) -> float:
        return self.coefficients[-1] if self.terms.count == 1 else math.nan

    @property
    def error(self) -> Decimal:
        return self.pivots[-1]

    @property
    def explained(self) -> Decimal:
        is_flat = not any(self.multipliers[-1][self.terms.intercept :])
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
        dof = self.dof_residual
        return root(SHORT.divide(self.error, dof)) if dof else math.nan

    @cached_property
    def inverse_diagonal(self) -> list[Decimal]:
        """Of the cross-products of the parameters."""
        rows = list(zip(self.multipliers[:-1], self.pivots))
        with localcontext(SHORT):
            return [
                sum((later[i] ** 2 / square for later, square in rows[i + 1 :]), 1 / own)
                for i, (_, own) in enumerate(rows)
            ]

    @cached_property
    def std_errors(self) -> list[float]:
        """The textbook's."""
        variance = SHORT.divide(self.error, self.dof_residual) if self.dof_residual else Decimal("NaN")
        return [root(SHORT.multiply(variance, entry)) for entry in self.inverse_diagonal]

    @property
    def is_perfect(self) -> bool:
        """Whether the residuals are no larger than the rounding of the input can explain."""
        with localcontext(SHORT):
            # Where x differs only in its last digits, its rounding could explain any scatter at all.
            if self.error * 10**6 > self.total:
                return False
            return self.error <= _rounding_noise(self.terms, self.moments, self.multipliers[-1], 4) ** 2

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
    order = [*terms.columns, -1]
    sums = [[moments.sums[row][column] for column in order[: i + 1]] for i, row in enumerate(order)]
    # Cancellation can take about as many digits as the longest sum has. Twice that is carried, so
    # whatever is far smaller than it should be is the arithmetic's own noise, and stands for zero.
    digits = max(row[-1].numerator.bit_length() for row in sums) * 3 // 10 + 20
    context = Context(prec=2 * digits + 20, Emax=10**8, Emin=-(10**8))
    noise = Decimal(1).scaleb(-digits - 10)
    with localcontext(context):
        products = [[decimal(value, context) for value in row] for row in sums]

        def vet(multipliers: list[Decimal], left: Decimal) -> Decimal:
            i = len(multipliers)
            left = left if left > noise * products[i][i] else _ZERO
            if i < terms.parameters and (not left or (terms.predictors > 1 and i > terms.intercept)):
                _require_independence(terms, moments, multipliers, left)
            return left

        multipliers, pivots = orthogonalise(products, vet)
        floor = noise * noise * products[-1][-1]
        multipliers[-1] = [b if b * b * pivots[i] > floor else _ZERO for i, b in enumerate(multipliers[-1])]
        total = products[-1][-1]
        if terms.intercept:
            total -= products[-1][0] ** 2 / products[0][0]
            total = total if total > noise * products[-1][-1] else _ZERO
    return Solution(terms, moments, context, multipliers, pivots, total)


def _require_independence(terms: Terms, moments: Moments, multipliers: list[Decimal], left: Decimal) -> None:
    def spread(position: int) -> Decimal:
        sums = moments.centred(position, position) if terms.intercept else moments.sums[position][position]
        return decimal(sums)

    position = terms.columns[len(multipliers)]
    own = spread(position)
    if left:
        is_power = len(terms.design.monomials[position]) > 1  # a power has no rounding of its own
        # 128 roundings allow for a column that was worked out and then saved with 15 digits.
        if is_power or left > own / 10**6 or left > _rounding_noise(terms, moments, multipliers, 128) ** 2:
            return
    others = [at for at, b in zip(terms.columns, multipliers) if at and b * b * spread(at) > own / 10**8]
    raise DependentTermsError(position, others)


def _rounding_noise(terms: Terms, moments: Moments, multipliers: list[Decimal], roundings: int) -> Decimal:
    """The size of residual that rounding the inputs could leave in one column regressed on those before."""
    positions = [*terms.columns, -1][: len(multipliers) + 1]
    last, noise = positions[-1], _ZERO
    for position, multiplier in zip(positions, [*multipliers, Decimal(1)]):
        scales = [terms.scales[at] for at in terms.design.monomials[position]]
        scales = [Scale(-1, terms.response)] if position < 0 else scales
        if not scales or (len(scales) > 1 and position != last and terms.predictors > 1):
            continue
        size = decimal(moments.sums[position][position]).sqrt(SHORT) * abs(multiplier)
        if terms.degree > 1 and terms.predictors == 1 and position != last:
            # Raw powers cancel one another, so their sizes say nothing; y's own spread stands in for them.
            size = decimal(moments.centred(last, last)).sqrt(SHORT)
        if scales[0].transform == "log":  # which turns a relative error into an absolute one
            size += decimal(moments.weight).sqrt(SHORT) * abs(multiplier)
        noise += size * Decimal(moments.rounding[scales[0].variable])
    return noise * roundings
