"""Moments become estimates, in decimal arithmetic with more digits than the sums can cancel."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property

from lsrl.core.design import Scale
from lsrl.core.elimination import orthogonalise
from lsrl.core.moments import Moments
from lsrl.core.terms import CONSTANT, Product, Terms

# For results on their way to a double. Unlike a double, it cannot overflow on a square.
SHORT = Context(prec=25)
_ZERO = Decimal(0)
_NEARLY_NONE = Decimal("1e-6")
"""Of a column's sum of squares: more than this is no work of rounding."""


class DependentTermsError(Exception):
    """A term is, to within the rounding of the input, a combination of others."""

    def __init__(self, columns: list[Product]) -> None:
        super().__init__(columns)
        self.columns = columns


def decimal(value: Fraction, context: Context = SHORT) -> Decimal:
    return context.divide(value.numerator, value.denominator)


def root(value: Decimal | Fraction) -> float:
    return float(SHORT.sqrt(value if isinstance(value, Decimal) else decimal(value)))


@dataclass(frozen=True, eq=False)
class Solution:
    terms: Terms
    moments: Moments
    context: Context
    multipliers: list[list[Decimal]]
    """From `orthogonalise`, over `order` and then y."""
    order: list[Product]
    pivots: list[Decimal]
    total: Decimal
    """The sum of squares of y: about its mean, or about zero for a line through the origin."""

    @property
    def dof_residual(self) -> int:
        return max(self.moments.n - self.terms.parameters, 0)

    @cached_property
    def estimates(self) -> list[Decimal]:
        found = dict(zip(self.order, self.multipliers[-1]))
        return [found[column].copy_negate() for column in self.terms.columns]

    @cached_property
    def coefficients(self) -> list[float]:
        """The intercept first, if there is one."""
        return [0.0 + float(estimate) for estimate in self.estimates]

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
        is_flat = not any(self.estimates[self.terms.intercept :])
        return _ZERO if is_flat else self.context.subtract(self.total, self.error)

    @property
    def r_squared(self) -> float:
        return float(SHORT.divide(self.explained, self.total)) if self.total else math.nan

    @property
    def adjusted_r_squared(self) -> float:
        dof = self.dof_residual
        return 1 - self.unexplained * (self.moments.n - self.terms.intercept) / dof if dof else math.nan

    @property
    def unexplained(self) -> float:
        """1 - r², with all its digits."""
        return float(SHORT.divide(self.error, self.total)) if self.total else math.nan

    @property
    def r(self) -> float:
        if self.terms.count != 1 or not self.terms.intercept or not self.total:
            return math.nan
        return math.copysign(root(SHORT.divide(self.explained, self.total)), self.slope)

    @property
    def residual_sd(self) -> float:
        dof = self.dof_residual
        return root(SHORT.divide(self.error, dof)) if dof else math.nan

    @cached_property
    def inverse_diagonal(self) -> list[Decimal]:
        """Of the cross-products of the parameters."""
        diagonal: list[Decimal] = []
        with localcontext(SHORT):
            for row, pivot in zip(self.multipliers[:-1], self.pivots):
                start = len(diagonal) - len(row)
                diagonal[start:] = [
                    *(old + m * m / pivot for old, m in zip(diagonal[start:], row)),
                    1 / pivot,
                ]
        found = dict(zip(self.order, diagonal))
        return [found[column] for column in self.terms.columns]

    def residual_columns(self) -> Iterator[dict[Product, Decimal]]:
        """Each column less its regression on those before it. Its sum of squares is its pivot."""
        for at, row in enumerate(self.multipliers[:-1]):
            yield dict(zip(self.order[at - len(row) :], [*row, Decimal(1)]))

    def magnification(self) -> float:
        """The most by which a pivot magnifies the rounding of sums that were taken about the middle."""
        terms, moments, norms = self.terms, self.moments, []
        for column in (*self.order, terms.y):
            norms.append(root(_about_the_mean(terms, moments, column)) if column.monomial else 0.0)
        return max(
            sum(abs(float(m)) * norm for m, norm in zip([*row, Decimal(1)], norms[at - len(row) :])) ** 2
            / (float(pivot) or 1e-300)
            for at, (row, pivot) in enumerate(zip(self.multipliers, self.pivots))
        )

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
            return (
                self.error
                <= _rounding_noise(
                    self.terms, self.moments, [*self.order, self.terms.y], self.multipliers[-1], 4
                )
                ** 2
            )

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
    order, starts = sparse_order(terms.columns)
    columns = [*order, terms.y]
    if terms.categories:
        sums = [
            [moments.product(terms, a, b) for b in columns[start : i + 1]]
            for i, (a, start) in enumerate(zip(columns, [*starts, 0]))
        ]
    else:
        places = [*(terms.design.positions[each.monomial] for each in order), -1]
        sums = [[moments.sums[a][b] for b in places[: i + 1]] for i, a in enumerate(places)]
    # Cancellation can take about as many digits as the longest sum has. Twice that is carried, so
    # whatever is far smaller than it should be is the arithmetic's own noise, and stands for zero.
    digits = max(row[-1].numerator.bit_length() for row in sums) * 3 // 10 + 20
    context = Context(prec=2 * digits + 20, Emax=10**8, Emin=-(10**8))
    noise = Decimal(1).scaleb(-digits - 10)
    with localcontext(context):
        products = [[decimal(value, context) for value in row] for row in sums]

        rows = enumerate(products)

        def vet(multipliers: list[Decimal], left: Decimal) -> Decimal:
            i, row = next(rows)
            left = left if left > noise * row[-1] else _ZERO
            if i < len(order) and (not left or (len(terms.factors) > 1 and left <= row[-1] * _NEARLY_NONE)):
                _require_independence(terms, moments, order[i - len(multipliers) : i + 1], multipliers, left)
            return left

        multipliers, pivots = orthogonalise(products, vet)
        floor = noise * noise * products[-1][-1]
        multipliers[-1] = [b if b * b * pivots[i] > floor else _ZERO for i, b in enumerate(multipliers[-1])]
        total = products[-1][-1]
        if terms.intercept:
            total -= products[-1][at := order.index(CONSTANT)] ** 2 / products[at][-1]
            total = total if total > noise * products[-1][-1] else _ZERO
    return Solution(terms, moments, context, multipliers, order, pivots, total)


def sparse_order(columns: list[Product]) -> tuple[list[Product], list[int]]:
    """The largest category first, level by level, and where each column's row of products may start.

    Its levels share no row, so they cost the solver next to nothing however many they are.
    """
    if not (
        counts := Counter(at for column in columns for at, _ in column.cell) if len(columns) > 2 else None
    ):
        return columns, [0] * len(columns)
    largest, levels = max(counts, key=counts.__getitem__), dict[str | None, list[Product]]()
    for column in columns:
        levels.setdefault(dict(column.cell).get(largest), []).append(column)
    rest, order, starts = levels.pop(None, []), list[Product](), list[int]()
    for block in levels.values():
        starts += [len(order)] * len(block)
        order += block
    return order + rest, starts + [0] * len(rest)


def _about_the_mean(terms: Terms, moments: Moments, column: Product) -> Decimal:
    """The sum of squares in the column's cell, about its monomial's mean over all rows."""
    cell = Product((), column.cell)
    pairs = ((column, column), (column, cell), (cell, cell), (Product(column.monomial), CONSTANT))
    with localcontext(Context(prec=80, Emax=10**8, Emin=-(10**8))) as context:
        squares, total, weight, overall = (decimal(moments.product(terms, *pair), context) for pair in pairs)
        mean = overall / decimal(moments.weight, context)
        return abs(squares - 2 * mean * total + mean * mean * weight)


def _require_independence(
    terms: Terms, moments: Moments, columns: list[Product], multipliers: list[Decimal], left: Decimal
) -> None:
    """Of the last of `columns`, from the others."""

    def spread(column: Product) -> Decimal:
        is_centred = terms.intercept and column.monomial
        return (
            _about_the_mean(terms, moments, column)
            if is_centred
            else decimal(moments.product(terms, column, column))
        )

    last = columns[-1]
    own = spread(last)
    if left:
        is_power = len(last.monomial) > len(set(last.monomial)) == 1 and not terms.categories
        # A power has no rounding of its own. 128 allow for a column that was saved with 15 digits.
        if (
            is_power
            or left > own * _NEARLY_NONE
            or left > _rounding_noise(terms, moments, columns, multipliers, 128) ** 2
        ):
            return
    others = [each for each, b in zip(columns, multipliers) if b * b * spread(each) > own / 10**8]
    raise DependentTermsError([each for each in (*others, last) if each != CONSTANT])


def _rounding_noise(
    terms: Terms, moments: Moments, columns: list[Product], multipliers: list[Decimal], roundings: int
) -> Decimal:
    """The size of residual that rounding the inputs could leave in one column regressed on those before."""
    last, noise, scales = columns[-1], _ZERO, [*terms.scales, Scale(-1, terms.response)]
    for column, multiplier in zip(columns, [*multipliers, Decimal(1)]):
        if not column.monomial or (len(column.monomial) > 1 and column != last and terms.predictors > 1):
            continue
        variable, transform = scales[column.monomial[0]]
        size = decimal(moments.product(terms, column, column)).sqrt(SHORT) * abs(multiplier)
        if terms.degree > 1 and terms.predictors == 1 and column != last:
            # Raw powers cancel one another, so their sizes say nothing; y's own spread stands in for them.
            size = _about_the_mean(terms, moments, last).sqrt(SHORT)
        if transform == "log":  # which turns a relative error into an absolute one
            size += decimal(moments.weight).sqrt(SHORT) * abs(multiplier)
        noise += size * Decimal(moments.rounding[variable])
    return noise * roundings
