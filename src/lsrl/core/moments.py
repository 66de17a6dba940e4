"""The one record that every source is reduced to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from operator import add
from typing import Any

from lsrl.core.design import Monomial
from lsrl.core.terms import CONSTANT, Cell, Product, Terms

Sums = list[list[Fraction]]
Range = tuple[Fraction, Fraction]
_ZERO = Fraction(0)


@dataclass(frozen=True, slots=True)
class CellSums:
    sums: tuple[Fraction, ...]
    """Of each monomial in its grouping's design."""
    ranges: Mapping[int, Range]
    """Of the variables that have a slope of their own here."""

    def merge(self, other: CellSums) -> CellSums:
        ranges = {at: _span(ends, other.ranges.get(at, ends)) for at, ends in self.ranges.items()}
        return CellSums(tuple(map(add, self.sums, other.sums)), ranges)


@dataclass(frozen=True, slots=True, kw_only=True)
class Moments:
    """Weighted sums of products of the constant, the terms and y.

    They are exact fractions, so raw sums lose nothing to an offset, and merging is associative.
    """

    n: int
    """Zero where a summary did not say."""
    sums: tuple[tuple[Fraction, ...], ...]
    ranges: tuple[Range, ...] | None
    """Of each predictor, before any transform. A category has (0, 0)."""
    rounding: tuple[float, ...]
    """The relative error with which each predictor, then y, was stored."""
    cells: Mapping[Cell, CellSums] = field(default_factory=dict)
    """They go by the names of their levels, so a level may first appear in any block."""

    @property
    def weight(self) -> Fraction:
        return self.sums[0][0]

    def mean(self, term: int) -> Fraction:
        return self.sums[0][term] / self.weight

    def centred(self, first: int, second: int) -> Fraction:
        return self.sums[first][second] - self.sums[0][first] * self.mean(second)

    def is_zero_or_one(self, term: int) -> bool:
        """Whether v (1 - v) sums to nothing. For whole numbers that is proof, and for others a fluke."""
        total, squares = self.sums[0][term], self.sums[term][term]
        return 0 < total < self.weight and abs(total - squares) * 10**12 <= total

    def restricted(self, terms: Terms, fewer: Terms) -> Moments:
        """The sums of a model that has some of these terms, and the same variables."""

        def column(monomial: Monomial) -> Monomial:
            return tuple(
                terms.scales.index(fewer.scales[at]) if at < len(fewer.scales) else len(terms.scales)
                for at in monomial
            )

        columns = [Product(column(each)) for each in (*fewer.design.monomials, fewer.y.monomial)]
        cells = {}
        for cell, whole in self.cells.items():
            scales = [terms.categories[at] for at, _ in cell]
            crossed = tuple(fewer.categories.index(each) for each in scales if each in fewer.categories)
            if len(crossed) == len(cell) and crossed in fewer.groupings:
                monomials = fewer.groupings[crossed].monomials
                sums = tuple(self.product(terms, Product(column(each), cell)) for each in monomials)
                cells[tuple(zip(crossed, (level for _, level in cell)))] = replace(
                    whole, sums=sums, ranges={}
                )
        sums_of_pairs = tuple(tuple(self.product(terms, a, b) for b in columns) for a in columns)
        return replace(self, sums=sums_of_pairs, cells=cells)

    def merge(self, other: Moments) -> Moments:
        ranges = None
        if self.ranges and other.ranges:
            ranges = tuple(map(_span, self.ranges, other.ranges))
        return Moments(
            n=self.n + other.n,
            sums=tuple(tuple(map(add, mine, theirs)) for mine, theirs in zip(self.sums, other.sums)),
            ranges=ranges,
            rounding=tuple(map(max, self.rounding, other.rounding)),
            cells=merged_by_key(self.cells, other.cells, CellSums.merge),
        )

    def product(self, terms: Terms, first: Product, second: Product = CONSTANT) -> Fraction:
        """The sum of two columns' product. Either may be `terms.y`."""
        if not (first.cell or second.cell):
            positions = terms.design.positions
            return self.sums[positions.get(first.monomial, -1)][positions.get(second.monomial, -1)]
        cell = (
            tuple(sorted({*first.cell, *second.cell}))
            if first.cell and second.cell
            else first.cell or second.cell
        )
        if (found := self.cells.get(cell)) is None:
            return _ZERO
        design = terms.groupings[tuple(at for at, _ in cell)]
        return found.sums[design.positions[tuple(sorted(first.monomial + second.monomial))]]

    def levels(self, category: int) -> list[str]:
        return [
            cell[0][1]
            for cell, each in self.cells.items()
            if len(cell) == 1 and cell[0][0] == category and each.sums[0]
        ]

    def without(self, part: Moments) -> Moments:
        """The sums with some rows taken out. The ranges stay those of the whole."""
        negated = tuple(tuple(-value for value in row) for row in part.sums)
        cells = {
            cell: CellSums(tuple(-value for value in each.sums), {}) for cell, each in part.cells.items()
        }
        return self.merge(replace(self, n=-part.n, sums=negated, cells=cells))

    def agrees_with(self, other: Moments) -> bool:
        """Whether both could come from the same rows, summed in another order."""
        if self.n != other.n or self.ranges != other.ranges or self.cells.keys() != other.cells.keys():
            return False
        if any(
            abs(each.sums[0] / other.cells[cell].sums[0] - 1) > 1e-10 for cell, each in self.cells.items()
        ):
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


def merged_by_key[K, V](
    first: Mapping[K, V], second: Mapping[K, V], merge: Callable[[V, V], V]
) -> dict[K, V]:
    return {
        **first,
        **{key: merge(first[key], each) if key in first else each for key, each in second.items()},
    }


def _span(first: Range, second: Range) -> Range:
    return min(first[0], second[0]), max(first[1], second[1])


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
