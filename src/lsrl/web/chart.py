"""A plot laid out in percentages, so that it fits any screen while its text and points keep their size."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lsrl.core.column import Floats
from lsrl.plots.axis import Axis

# What the narrowest phone has room for along the x axis.
_TICK_CHARACTERS = 36


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    y: float
    row: int
    label: str
    style: str = ""


@dataclass(frozen=True, slots=True)
class Curve:
    x: Floats
    y: Floats
    label: str
    """For the legend; empty to stay out of it."""
    style: str = ""


@dataclass(frozen=True, slots=True)
class Marker:
    """A prediction. One that was refused has no y."""

    x: float
    y: float | None
    label: str
    style: str


@dataclass(frozen=True, kw_only=True)
class Chart:
    x_axis: Axis
    y_axis: Axis
    x_ends: tuple[float, float]
    y_ends: tuple[float, float]
    points: Sequence[Point]
    curves: Sequence[Curve] = ()
    marker: Marker | None = None
    covered: tuple[float, float] | None = None
    """The range of x in the data, where what lies beyond it is to be shaded."""
    note: str = ""

    @property
    def has_rings(self) -> bool:
        """A flagged point of a group keeps the group's shape, and is ringed."""
        return any("flagged" in point.style and "group" in point.style for point in self.points)

    def across(self, x: float) -> float:
        return round(float(self.x_axis.share(x, self.x_ends)) * 100, 3)

    def down(self, y: float) -> float:
        return round(100 - float(self.y_axis.share(y, self.y_ends)) * 100, 3)

    def path(self, curve: Curve) -> str:
        drawn = np.isfinite(curve.x) & np.isfinite(curve.y)
        pairs = zip(curve.x[drawn].tolist(), curve.y[drawn].tolist())
        return " ".join(f"{self.across(x)},{self.down(y)}" for x, y in pairs)

    def x_ticks(self) -> list[tuple[float, str]]:
        for most in (8, 6, 4, 3, 2):
            ticks = self.x_axis.ticks(*self.x_ends, most)
            if sum(len(label) + 1 for _, label in ticks) <= _TICK_CHARACTERS:
                break
        return [(self.across(value), label) for value, label in ticks]

    def y_ticks(self) -> list[tuple[float, str]]:
        return [(self.down(value), label) for value, label in self.y_axis.ticks(*self.y_ends, 7)]

    def widest_y_tick(self) -> str:
        return max((label for _, label in self.y_ticks()), key=len, default="")
