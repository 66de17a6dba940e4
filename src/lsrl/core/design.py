"""The one plan that turns variables into columns, for every way of summing, for prediction and for checks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

Monomial = tuple[int, ...]
"""A product of scales, by their positions: () is the constant, and (0, 0) the square of the first."""


class Scale(NamedTuple):
    variable: int
    transform: str


@dataclass(frozen=True)
class Design:
    """Sums are laid out as the monomials, the constant first, and then y.

    Every divisor of a monomial comes before it. So each is an earlier one times a scale, and moving an
    origin needs no column that is not here.
    """

    monomials: tuple[Monomial, ...]

    @staticmethod
    def covering(wanted: Iterable[Monomial]) -> Design:
        found: dict[Monomial, None] = {(): None}

        def add(monomial: Monomial) -> None:
            if monomial not in found:
                for scale in reversed(monomial):
                    add(without(monomial, scale))
                found[monomial] = None

        for monomial in wanted:
            add(monomial)
        return Design(tuple(found))

    @cached_property
    def positions(self) -> dict[Monomial, int]:
        return {monomial: at for at, monomial in enumerate(self.monomials)}

    @cached_property
    def places(self) -> list[int]:
        """Of each scale's own column, and then of y."""
        singles = sorted(each for each in self.monomials if len(each) == 1)
        return [*map(self.positions.__getitem__, singles), len(self.monomials)]

    @cached_property
    def is_plain(self) -> bool:
        """Whether the columns after the constant are just the scales, in order."""
        return self.places == list(range(1, self.width))

    @cached_property
    def width(self) -> int:
        return len(self.monomials) + 1

    def build[T](self, scales: Sequence[T], multiply: Callable[[T, T], T]) -> list[T]:
        """The monomials after the constant, in whatever arithmetic `multiply` stands for."""
        columns: list[T] = []
        for monomial in self.monomials[1:]:
            last, rest = scales[monomial[-1]], self.positions[monomial[:-1]]
            columns.append(multiply(columns[rest - 1], last) if rest else last)
        return columns

    def shift_steps(self, scale: int) -> Iterator[tuple[int, int]]:
        """The steps `column[to] += c * column[source]` that turn the powers of u into those of u + c.

        One sweep from the highest power down makes each u^k into u^(k-1) (u + c). Every further sweep
        stops one power higher, and replaces one more factor: Horner's scheme for a Taylor shift.
        """
        having = [monomial for monomial in reversed(self.monomials) if scale in monomial]
        for lowest in range(max((monomial.count(scale) for monomial in having), default=0)):
            for monomial in having:
                if monomial.count(scale) > lowest:
                    yield self.positions[monomial], self.positions[without(monomial, scale)]


def without(monomial: Monomial, scale: int) -> Monomial:
    at = monomial.index(scale)
    return monomial[:at] + monomial[at + 1 :]
