"""Which terms a model has."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lsrl.core.column import Column


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """Sums are laid out as: the constant, each predictor's powers from the first up, then y."""

    predictors: int = 1
    degree: int = 1
    intercept: bool = True
    log_x: bool = False
    log_y: bool = False

    @property
    def count(self) -> int:
        """The number of terms, without the intercept."""
        return self.predictors * self.degree

    @property
    def parameters(self) -> int:
        return self.count + self.intercept

    @property
    def is_line(self) -> bool:
        """One term and an intercept, perhaps on log scales: the case in which r exists."""
        return self.count == 1 and self.intercept

    @property
    def is_plain_line(self) -> bool:
        return self.is_line and not self.log_x and not self.log_y

    def position(self, predictor: int, power: int = 1) -> int:
        return predictor * self.degree + power if power else 0

    def shift_steps(self, predictor: int) -> Iterator[tuple[int, int]]:
        """The steps `term[to] += c * term[source]` that turn the powers of u into those of u + c."""
        for lowest in range(self.degree):
            for power in range(self.degree, lowest, -1):
                yield self.position(predictor, power), self.position(predictor, power - 1)

    def scale_x(self, xs: Sequence[Column]) -> list[Column]:
        return [_log(x) for x in xs] if self.log_x else list(xs)

    def scale_y(self, y: Column) -> Column:
        return _log(y) if self.log_y else y


def _log(column: Column) -> Column:
    with np.errstate(all="ignore"):  # what has no log is found, and named, by its NaN
        return Column(np.log(column.floats()))
