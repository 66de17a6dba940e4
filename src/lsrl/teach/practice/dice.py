"""Random choices that a seed reproduces on any machine."""

from collections.abc import Sequence
from random import Random
from statistics import NormalDist

_NORMAL = NormalDist()


class Dice:
    """Built on `random()` alone, the one method whose results Python promises not to change.

    Each purpose has its own stream, so that leaving out one topic does not alter the others.
    """

    def __init__(self, seed: int, purpose: str) -> None:
        self._random = Random(f"{seed} {purpose}").random

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self._random()

    def normal(self) -> float:
        return _NORMAL.inv_cdf(self.between(0.01, 0.99))

    def one_of[T](self, items: Sequence[T]) -> T:
        return items[int(self._random() * len(items))]

    def shuffled[T](self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())
