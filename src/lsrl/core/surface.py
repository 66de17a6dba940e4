"""A solution in a form that is safe to evaluate in doubles, row by row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from operator import mul

import numpy as np

from lsrl.core.column import Column, Floats
from lsrl.core.design import Monomial
from lsrl.core.rows import Rows, fill_cells, level_codes, scaled
from lsrl.core.solution import Solution, decimal, root
from lsrl.core.terms import Product, Terms


@dataclass(frozen=True, slots=True)
class Surface:
    """Works in powers of (x - origin) / scale: raw coefficients cancel badly when x is a timestamp."""

    terms: Terms
    origins: list[Fraction]
    """Of each scale of the design, then y."""
    scales: list[float]
    coefficients: Floats
    orthonormal: Floats
    """Turns a row's terms into coordinates whose sum of squares is its leverage."""

    def design(self, xs: Sequence[Column]) -> Floats:
        """One row per product of the basis, the constant first, and one column per case."""
        design = self.numbers(xs, len(self.coefficients))
        if self.terms.categories:
            fill_cells(design, list(self.terms.basis), xs, self.terms)
        return design

    def numbers(self, xs: Sequence[Column], room: int = 0) -> Floats:
        """The rows of the design that have no category in them."""
        plan = self.terms.design
        design = np.empty((room or len(plan.monomials), len(xs[0])))
        design[0] = 1
        local = [
            x.minus(self.origins[at], design[plan.positions[at,]])
            for at, x in enumerate(scaled(xs, self.terms))
        ]
        for row, scale in zip(local, self.scales):
            row /= scale
        free = (row for row, monomial in zip(design, plan.monomials) if len(monomial) > 1)
        plan.build(local, lambda a, b: np.multiply(a, b, out=next(free)))
        return design

    def residuals_by_cell(self, numbers: Floats, rows: Rows) -> Floats:
        """Of the model's own rows, and weighted. Each looks up its cell, where a design has a row for all."""
        terms, residuals = self.terms, self.residuals(numbers, rows.y)
        codes = level_codes(rows.xs, terms)
        tables: dict[tuple[Monomial, tuple[int, ...]], Floats] = {}
        for (monomial, cell), coefficient in list(zip(terms.basis, self.coefficients))[len(numbers) :]:
            crossed = tuple(at for at, _ in cell)
            table = tables.setdefault(
                (monomial, crossed), np.zeros([len(terms.levels[at]) for at in crossed])
            )
            table[tuple(terms.levels[at].index(level) for at, level in cell)] = coefficient
        for (monomial, crossed), table in tables.items():
            residuals -= table[tuple(codes[at] for at in crossed)] * numbers[terms.design.positions[monomial]]
        return residuals if rows.weights is None else residuals * np.sqrt(rows.weights.floats())

    def fitted(self, design: Floats) -> Floats:
        """On the scale that was fitted, which may be log y."""
        return self._above_origin(design) + float(self.origins[-1])

    def residuals(self, design: Floats, y: Column) -> Floats:
        return self.terms.y_transform.of(y).minus(self.origins[-1]) - self._above_origin(design)

    def coordinates(self, design: Floats) -> Floats:
        return self.orthonormal @ design

    def leverage(self, design: Floats, weights: Floats | None = None) -> Floats:
        """Without weights, this is also the variance of the fitted value, in residual variances."""
        coordinates = self.coordinates(design)
        leverage: Floats = np.einsum("in,in->n", coordinates, coordinates)
        return leverage if weights is None else leverage * weights

    def weighted(self, rows: Rows) -> tuple[Floats, Floats]:
        """The design and the residuals, each row times the root of its weight."""
        design = self.design(rows.xs)
        residuals = self.residuals(design, rows.y)
        if (weights := rows.weight_values) is not None:
            design *= (roots := np.sqrt(weights))
            residuals *= roots
        return design, residuals

    def residuals_and_leverage(self, rows: Rows) -> tuple[Floats, Floats]:
        design = self.design(rows.xs)
        return self.residuals(design, rows.y), self.leverage(design, rows.weight_values)

    def _above_origin(self, design: Floats) -> Floats:
        # Not BLAS, whose last bit depends on how many cases are asked for at once.
        total: Floats = design[1] * self.coefficients[1] if len(design) > 1 else np.zeros(design.shape[1])
        for term, coefficient in zip(design[2:], self.coefficients[2:]):
            total += term * coefficient
        total += self.coefficients[0]
        return total


def surface_of(solution: Solution) -> Surface:
    terms, moments = solution.terms, solution.moments
    positions = terms.design.places[:-1]
    origins = [_near(moments.mean(position)) for position in [*positions, -1]]
    scales = [root(moments.centred(at, at) / moments.weight) or 1.0 for at in positions]

    def localise(raw: Mapping[Product, Decimal]) -> list[Decimal]:
        return list(map(mul, about(origins[:-1], raw, solution), sizes))

    with localcontext(solution.context):
        powers = [Decimal(1), *terms.design.build(list(map(Decimal, scales)), mul)]
        sizes = [powers[terms.design.positions[each.monomial]] for each in terms.basis]
        coefficients = localise(dict(zip(terms.columns, solution.estimates)))
        coefficients[0] -= decimal(origins[-1], solution.context)
        orthonormal = [
            [float(value / norm) if value else 0.0 for value in localise(column)]
            for column, norm in zip(solution.residual_columns(), map(Decimal.sqrt, solution.pivots))
        ]
    return Surface(terms, origins, scales, np.array(coefficients, float), np.array(orthonormal))


def about(origins: Sequence[Fraction], raw: Mapping[Product, Decimal], solution: Solution) -> list[Decimal]:
    """Coefficients of some columns, as those of the basis in powers of x - origin."""
    terms = solution.terms
    row = [Decimal(0)] * len(terms.basis)
    for column, value in raw.items():
        row[terms.basis[column]] = value
    with localcontext(solution.context):
        for origin, steps in zip(origins, terms.shift_steps):
            shift = decimal(origin, solution.context)
            for to, source in reversed(steps):
                row[source] += shift * row[to]
    return row


def _near(mean: Fraction) -> Fraction:
    return Fraction(round(mean) if abs(mean) > 2**52 else float(mean))
