"""The numbers that a fit is made from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.core.seasons import season_of
from lsrl.core.terms import Product, Terms
from lsrl.core.transforms import TRANSFORMS

Holes = list[tuple[int, Ints]]
"""Rows that were found to hold a NaN: the starts of some blocks, each with positions counted from there."""


class UnusableValuesError(Exception):
    """Some value is missing or infinite, has no log, or is a weight of zero or less."""


@dataclass(frozen=True, slots=True)
class Rows:
    xs: Sequence[Column]
    y: Column
    weights: Column | None = None

    def __len__(self) -> int:
        return len(self.y.values)

    def __getitem__(self, index: slice | NDArray[Any]) -> Rows:
        weights = None if self.weights is None else self.weights[index]
        return Rows([x[index] for x in self.xs], self.y[index], weights)

    def without(self, gaps: Mask | None) -> Rows:
        return self if gaps is None else self[~gaps]

    @property
    def variables(self) -> list[Column]:
        return [*self.xs, self.y]

    @property
    def weight_values(self) -> Floats | None:
        return None if self.weights is None else self.weights.floats()

    def on_scale_of(self, terms: Terms) -> Rows:
        """With one x for each scale of the design."""
        if not (terms.is_transformed or terms.categories):
            return self
        return Rows(scaled(self.xs, terms), terms.y_transform.of(self.y), self.weights)

    @staticmethod
    def concatenate(parts: Sequence[Rows]) -> Rows:
        weights = [part.weights for part in parts if part.weights is not None]
        *xs, y = map(Column.concatenate, zip(*(part.variables for part in parts)))
        return Rows(xs, y, Column.concatenate(weights) if weights else None)


def scaled(xs: Sequence[Column], terms: Terms) -> list[Column]:
    return [TRANSFORMS[transform].of(xs[variable]) for variable, transform in terms.scales]


def categories_of(xs: Sequence[Column], terms: Terms) -> list[Column]:
    return [xs[at] if kind == "factor" else season_of(xs[at], kind) for at, kind in terms.categories]


def level_codes(xs: Sequence[Column], terms: Terms) -> list[NDArray[Any]]:
    """For each category, the place of each row's level among those of the model."""
    return [x.among(levels) for x, levels in zip(categories_of(xs, terms), terms.levels)]


def fill_cells(matrix: Floats, products: Sequence[Product], xs: Sequence[Column], terms: Terms) -> None:
    """`matrix` has a row for each product, and those of the monomials are filled already.

    A case with a level that the model does not know becomes NaN.
    """
    codes = level_codes(xs, terms)
    for row, (monomial, cell) in zip(matrix, products):
        if cell:
            inside = reduce(
                np.logical_and, (codes[at] == terms.levels[at].index(level) for at, level in cell)
            )
            np.multiply(matrix[terms.design.positions[monomial]], inside, out=row)
    for each in codes:
        matrix[:, each < 0] = np.nan
