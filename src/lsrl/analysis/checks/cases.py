"""Sampled rows as a small regression problem in doubles, which the checks refit many times over."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Floats
from lsrl.core.distributions import f_tail
from lsrl.core.rows import Rows, fill_cells
from lsrl.core.terms import Terms
from lsrl.core.transforms import TRANSFORMS

_LEAST_SQUARE = 1e-6


@dataclass(frozen=True, slots=True)
class Refit:
    coefficients: Floats
    whitener: Floats
    """Turns a row of the design into coordinates whose sum of squares is its leverage."""
    error: float
    dof: int

    def leverage(self, design: Floats) -> Floats:
        return np.asarray(np.square(design @ self.whitener).sum(axis=1))


@dataclass(frozen=True)
class Cases:
    """Centred on medians, so that a wild row costs the others no digits."""

    xs: Floats
    """One column for each scale of the design."""
    terms: Floats
    y: Floats
    root_weights: Floats
    floor: Floats
    """Each row's share of scatter that may be mere rounding."""
    x_scales: list[float]
    y_scale: float
    has_one_predictor: bool

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, index: NDArray[Any] | slice) -> Cases:
        if isinstance(index, np.ndarray) and index.dtype == bool and index.all():
            return self
        parts = (self.xs, self.terms, self.y, self.root_weights, self.floor)
        xs, terms, y, root_weights, floor = (part[index] for part in parts)
        return replace(self, xs=xs, terms=terms, y=y, root_weights=root_weights, floor=floor)

    @cached_property
    def design(self) -> Floats:
        return self.terms * self.root_weights[:, None]

    @property
    def response(self) -> Floats:
        return self.y * self.root_weights

    @cached_property
    def least_sd(self) -> float:
        return float(np.median(self.floor * self.root_weights))

    def with_terms(self, *more: Floats) -> Cases:
        return replace(self, terms=np.column_stack([self.terms, *more]))

    def reweighted(self, factors: Floats) -> Cases:
        return replace(self, root_weights=self.root_weights * factors)

    def refit(self) -> Refit:
        return self._refit

    @cached_property
    def _refit(self) -> Refit:
        return least_squares(self.design, self.response)

    def residuals(self, refit: Refit) -> Floats:
        return (self.y - self.terms @ refit.coefficients) * self.root_weights

    def improvement(self, before: Refit, after: Refit) -> tuple[float, float]:
        """The share of the squared error that more terms remove, and its p-value."""
        added = before.dof - after.dof
        if added < 1 or after.dof < 1 or before.error <= 0:
            return 0, 1
        variance = max(after.error / after.dof, self.least_sd**2)
        gain = before.error - after.error
        return gain / before.error, f_tail(gain / added / variance, added, after.dof)


def least_squares(design: Floats, response: Floats) -> Refit:
    """Terms that add nothing are passed over, because a subset of the rows may not support them all."""
    products = design.T @ design
    norms = np.sqrt(products.diagonal())
    norms[norms == 0] = 1
    squares, vectors = np.linalg.eigh(products / norms / norms[:, None])
    if squares[0] > _LEAST_SQUARE * squares[-1]:  # then the products will do, and are several times quicker
        whitener = vectors / np.sqrt(squares) / norms[:, None]
        coefficients = whitener @ (response @ design @ whitener)
        coefficients += whitener @ ((response - design @ coefficients) @ design @ whitener)
    else:
        reduced = np.asarray(np.linalg.qr(np.column_stack([design / norms, response]), mode="r"))
        left, sizes, right = np.linalg.svd(reduced[:, :-1], full_matrices=False)
        kept = sizes > sizes[0] * 1e-11
        whitener = right[kept].T / sizes[kept] / norms[:, None]
        coefficients = whitener @ (reduced[:, -1] @ left[:, kept])
    residuals = response - design @ coefficients
    return Refit(coefficients, whitener, float(residuals @ residuals), len(response) - whitener.shape[1])


def cases_of(rows: Rows, terms: Terms) -> Cases:
    scaled = rows.on_scale_of(terms)
    centred = [_standardised(x, centre=True) for x in scaled.xs]
    bases = centred if terms.is_hierarchical else [_standardised(x, centre=False) for x in scaled.xs]
    basis = np.ones((len(terms.basis), len(rows)))
    for row, column in zip(basis[1:], terms.design.build([x for x, _ in bases], np.multiply)):
        row[:] = column
    fill_cells(basis, list(terms.basis), rows.xs, terms)
    y, y_scale = _standardised(scaled.y, centre=terms.intercept)
    weights = rows.weight_values
    root_weights = np.ones(len(rows)) if weights is None else np.sqrt(weights / np.median(weights))
    xs = np.reshape([x for x, _ in centred], (-1, len(rows))).T
    x_scales = [scale for _, scale in centred]
    floor = _floor(rows, terms, x_scales, y_scale)
    return Cases(
        xs,
        basis[[terms.basis[each] for each in terms.columns]].T,
        y,
        root_weights,
        floor,
        x_scales,
        y_scale,
        terms.predictors == len(terms.scales) == 1 and not terms.categories,
    )


def _standardised(column: Column, *, centre: bool) -> tuple[Floats, float]:
    middle = len(column) // 2
    origin = column.exact(np.partition(column.values, middle)[middle].item()) if centre else Fraction(0)
    values = column.minus(origin)
    sizes = np.abs(values)
    scale = float(np.partition(sizes, middle)[middle] or sizes.max() or 1)
    # Far enough out to be wild by any rule, and near enough that its powers do not overflow.
    with np.errstate(over="ignore"):
        return np.clip(values / scale, -1e12, 1e12), scale


def _floor(rows: Rows, terms: Terms, x_scales: list[float], y_scale: float) -> Floats:
    """The scatter that comes from y being recorded to few digits, or from doubles."""
    y = np.abs(rows.y.floats())
    noise = np.maximum(_resolution(y) / math.sqrt(12), 8 * rows.y.rounding * np.median(y))
    floor: Floats = np.full(len(y), 1e-13) + noise * np.nan_to_num(terms.y_transform.derivative(y)) / y_scale
    for (variable, transform), scale in zip(terms.scales, x_scales):
        if not (x := rows.xs[variable]).is_integer:
            size = float(np.median(np.abs(x.values))) or scale
            floor += 8 * x.rounding * size * float(TRANSFORMS[transform].derivative(size)) / scale
    return floor


def _resolution(sizes: Floats) -> float:
    """The step that all the values are multiples of, such as 0.5 or 0.01; zero if there is none."""
    sizes = sizes[:2000]
    typical = float(np.median(sizes)) or float(sizes.max())
    sizes = sizes[sizes <= 1000 * typical]
    if not 1e-100 < typical < 1e100:
        return 0
    first = -math.floor(math.log10(typical))
    for places in range(first, first + 8):
        whole = np.rint(scaled := sizes * 10.0**places)
        if np.abs(scaled - whole).max() <= 1e-4:
            step = int(np.gcd.reduce(whole.astype(np.int64)))
            # A common factor of a few tidy values, as in 20, 40, 60, is not how they were recorded.
            return (step if len(sizes) >= 20 else 1) * min(10.0**-places, math.inf if len(sizes) >= 20 else 1)
    return 0
