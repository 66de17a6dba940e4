"""A solution in a form that is safe to evaluate in doubles, row by row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np

from lsrl.core.column import Column, Floats
from lsrl.core.rows import Rows
from lsrl.core.solution import Solution, decimal, root
from lsrl.core.terms import Terms


@dataclass(frozen=True, slots=True)
class Surface:
    """Works in powers of (x - origin) / scale: raw coefficients cancel badly when x is a timestamp."""

    terms: Terms
    origins: list[Fraction]
    """Of each predictor, then y."""
    scales: list[float]
    coefficients: Floats
    orthonormal: Floats
    """Turns a row's terms into coordinates whose sum of squares is its leverage."""

    def design(self, xs: Sequence[Column]) -> Floats:
        """One row per term, the constant first, and one column per case."""
        design = np.empty((self.terms.count + 1, len(xs[0])))
        design[0] = 1
        for predictor, x in enumerate(self.terms.scale_x(xs)):
            at = self.terms.position(predictor)
            np.divide(x.minus(self.origins[predictor]), self.scales[predictor], out=design[at])
            for power in range(1, self.terms.degree):
                np.multiply(design[at + power - 1], design[at], out=design[at + power])
        return design

    def fitted(self, design: Floats) -> Floats:
        """On the scale that was fitted, which may be log y."""
        return self._above_origin(design) + float(self.origins[-1])

    def residuals(self, design: Floats, y: Column) -> Floats:
        return self.terms.scale_y(y).minus(self.origins[-1]) - self._above_origin(design)

    def coordinates(self, design: Floats) -> Floats:
        coordinates: Floats = np.einsum("ij,jn->in", self.orthonormal, design)
        return coordinates

    def leverage(self, design: Floats, weights: Floats | None = None) -> Floats:
        """Without weights, this is also the variance of the fitted value, in residual variances."""
        coordinates = self.coordinates(design)
        leverage: Floats = np.einsum("in,in->n", coordinates, coordinates)
        return leverage if weights is None else leverage * weights

    def residuals_and_leverage(self, rows: Rows) -> tuple[Floats, Floats]:
        design = self.design(rows.xs)
        return self.residuals(design, rows.y), self.leverage(design, rows.weight_values)

    def _above_origin(self, design: Floats) -> Floats:
        # Not BLAS, whose last bit depends on how many cases are asked for at once.
        total: Floats = design[1] * self.coefficients[1]
        for term, coefficient in zip(design[2:], self.coefficients[2:]):
            total += term * coefficient
        total += self.coefficients[0]
        return total


def surface_of(solution: Solution) -> Surface:
    terms, moments = solution.terms, solution.moments
    positions = [terms.position(predictor) for predictor in range(terms.predictors)]
    origins = [_near(moments.mean(position)) for position in [*positions, -1]]
    scales = [root(moments.centred(at, at) / moments.weight) or 1.0 for at in positions]

    def localise(raw: list[Decimal]) -> list[Decimal]:
        row = about(origins[:-1], raw, solution)
        for predictor, scale in enumerate(scales):
            for power in range(1, terms.degree + 1):
                row[terms.position(predictor, power)] *= Decimal(scale) ** power
        return row

    with localcontext(solution.context):
        coefficients = localise([-multiple for multiple in solution.multiples[-1]])
        coefficients[0] -= decimal(origins[-1], solution.context)
        norms = [square.sqrt() for square in solution.squares[:-1]]
        orthonormal = [
            [value / norm for value in localise([*row, Decimal(1)])]
            for row, norm in zip(solution.multiples, norms)
        ]
    return Surface(terms, origins, scales, np.array(coefficients, float), np.array(orthonormal, float))


def about(origins: Sequence[Fraction], raw: list[Decimal], solution: Solution) -> list[Decimal]:
    """Coefficients of the parameters, as those of the constant and the powers of x - origin."""
    terms = solution.terms
    row = ([] if terms.intercept else [Decimal(0)]) + raw
    row += [Decimal(0)] * (terms.count + 1 - len(row))
    with localcontext(solution.context):
        for predictor, origin in enumerate(origins):
            for to, source in reversed(list(terms.shift_steps(predictor))):
                row[source] += decimal(origin, solution.context) * row[to]
    return row


def _near(mean: Fraction) -> Fraction:
    return Fraction(round(mean) if abs(mean) > 2**52 else float(mean))
