"""The one record that every source is reduced to."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from operator import add
from typing import Any

Sums = list[list[Fraction]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Moments:
    """Weighted sums of products of the constant, the terms and y.

    They are exact fractions, so raw sums lose nothing to an offset, and merging is associative.
    """

    n: int
    """Zero where a summary did not say."""
    sums: tuple[tuple[Fraction, ...], ...]
    ranges: tuple[tuple[Fraction, Fraction], ...] | None
    """Of each predictor, before any log."""
    rounding: tuple[float, ...]
    """The relative error with which each predictor, then y, was stored."""

    @property
    def weight(self) -> Fraction:
        return self.sums[0][0]

    def mean(self, term: int) -> Fraction:
        return self.sums[0][term] / self.weight

    def centred(self, first: int, second: int) -> Fraction:
        return self.sums[first][second] - self.sums[0][first] * self.mean(second)

    def merge(self, other: Moments) -> Moments:
        ranges = None
        if self.ranges and other.ranges:
            ranges = tuple((min(a[0], b[0]), max(a[1], b[1])) for a, b in zip(self.ranges, other.ranges))
        return Moments(
            n=self.n + other.n,
            sums=tuple(tuple(map(add, mine, theirs)) for mine, theirs in zip(self.sums, other.sums)),
            ranges=ranges,
            rounding=tuple(map(max, self.rounding, other.rounding)),
        )

    def without(self, part: Moments) -> Moments:
        """The sums with some rows taken out. The ranges stay those of the whole."""
        negated = tuple(tuple(-value for value in row) for row in part.sums)
        return self.merge(Moments(n=-part.n, sums=negated, ranges=self.ranges, rounding=self.rounding))

    def agrees_with(self, other: Moments) -> bool:
        """Whether both could come from the same rows, summed in another order."""
        if self.n != other.n or self.ranges != other.ranges:
            return False
        if self.sums == other.sums:
            return True
        terms = range(1, len(self.sums))
        squares = {term: self.centred(term, term) for term in terms}
        return all(
            (self.mean(i) - other.mean(i)) ** 2 * self.weight * 10**20 <= squares[i]
            and all(
                (self.centred(i, j) - other.centred(i, j)) ** 2 * 10**20 <= squares[i] * squares[j]
                for j in range(1, i + 1)
            )
            for i in terms
        )


def add_multiple(sums: list[list[Any]], to: int, source: int, factor: Any) -> None:
    """Change `sums` as if `factor` times one column had been added to another."""
    row = [mine + factor * theirs for mine, theirs in zip(sums[to], sums[source])]
    row[to] += factor * row[source]
    sums[to] = row
    for other, value in zip(sums, row):
        other[to] = value


def symmetric(lower: list[list[Any]]) -> list[list[Any]]:
    """The full matrix whose lower triangle is given."""
    size = len(lower)
    return [row[: i + 1] + [lower[j][i] for j in range(i + 1, size)] for i, row in enumerate(lower)]
