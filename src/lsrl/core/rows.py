"""The numbers that a fit is made from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from lsrl.core.column import Column, Floats
from lsrl.core.terms import Terms
from lsrl.core.transforms import TRANSFORMS


class UnusableValuesError(Exception):
    """Some value is missing or infinite, has no log, or is a weight of zero or less."""


@dataclass(frozen=True, slots=True)
class Rows:
    xs: Sequence[Column]
    y: Column
    weights: Column | None = None

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, index: slice | NDArray[Any]) -> Rows:
        weights = None if self.weights is None else self.weights[index]
        return Rows([x[index] for x in self.xs], self.y[index], weights)

    @property
    def variables(self) -> list[Column]:
        return [*self.xs, self.y]

    @property
    def weight_values(self) -> Floats | None:
        return None if self.weights is None else self.weights.floats()

    def on_scale_of(self, terms: Terms) -> Rows:
        """With one x for each scale of the design."""
        if not terms.is_transformed:
            return self
        return Rows(scaled(self.xs, terms), terms.y_transform.of(self.y), self.weights)

    @staticmethod
    def concatenate(parts: Sequence[Rows]) -> Rows:
        weights = [part.weights for part in parts if part.weights is not None]
        *xs, y = map(Column.concatenate, zip(*(part.variables for part in parts)))
        return Rows(xs, y, Column.concatenate(weights) if weights else None)


def scaled(xs: Sequence[Column], terms: Terms) -> list[Column]:
    return [TRANSFORMS[transform].of(xs[variable]) for variable, transform in terms.scales]
