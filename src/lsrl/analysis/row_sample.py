"""The rows that the checks and plots see."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
lazy import polars as pl

from lsrl.core.column import Column, Floats, Ints, Mask
from lsrl.core.rows import Rows
from lsrl.data.batch import PART_BITS
from lsrl.data.request import ReadOptions
from lsrl.data.row_list import RowList
from lsrl.data.values.categories import NO_VALUE
from lsrl.data.variable import split_brackets
from lsrl.model.errors import OtherColumn

type Labels = dict[str, pl.Series]


class TimeColumn(NamedTuple):
    """One that may give the time, or a part of it."""

    kind: str
    """"date", "duration", "number" or, for names such as Jan or Q1, "text"."""
    is_predictor: bool


@dataclass(frozen=True, slots=True)
class OtherColumns:
    """Those beside the fitted numbers, each by its name: its header or, if that is not unique, its place."""

    places: Mapping[str, OtherColumn]
    labels: tuple[str, ...]
    times: Mapping[str, TimeColumn]
    categories: frozenset[str]
    """The labels that are terms of the model."""
    name_column: str | None
    """The one that names the rows."""
    options: ReadOptions
    declared: frozenset[str]
    """The labels whose type declares their levels."""

    def name_of(self, column: OtherColumn) -> str:
        return next(name for name, each in self.places.items() if each == column)


@dataclass(frozen=True, slots=True)
class RowBlock:
    """Some rows, with the other columns that were asked for."""

    rows: Rows
    labels: Labels
    times: Mapping[str, Column]

    def __getitem__(self, index: Ints) -> RowBlock:
        labels = {name: column.gather(index) for name, column in self.labels.items()}
        return RowBlock(self.rows[index], labels, {name: each[index] for name, each in self.times.items()})


@dataclass(frozen=True, slots=True)
class Clock:
    """One column or, like year and month, several that together put the rows in order."""

    parts: tuple[tuple[str, float], ...]
    """Each with its length in days."""
    is_date: bool
    is_predictor: bool
    shape: Literal["series", "panel", "shared", "none"] = "none"
    """One row at each time, one for each unit at each time, or rows that merely share dates."""
    is_regular: bool = False

    @property
    def name(self) -> str:
        return " and ".join(split_brackets(name)[0] for name, _ in self.parts)

    def times(self, block: RowBlock) -> Floats:
        return np.sum([size * block.times[name].values for name, size in self.parts], axis=0)


@dataclass(frozen=True, slots=True, kw_only=True)
class RowSample:
    """All the rows or, of a large table, a random sample and the most extreme rows."""

    block: RowBlock
    others: OtherColumns
    ids: Ints
    row_numbers: Ints
    is_random: Mask
    extremeness: Floats
    """Above zero for the rows that were kept for their residual."""
    n: int
    lowest_y: float
    overflowed: bool = False
    """Whether there were more extreme rows than could be kept."""
    clock: Clock | None = None
    file_names: tuple[str, ...] = ()
    """Where there are several."""
    row_word: str = "row"

    @property
    def rows(self) -> Rows:
        return self.block.rows

    @property
    def labels(self) -> Labels:
        return self.block.labels

    @property
    def is_complete(self) -> bool:
        return len(self.ids) == self.n

    @property
    def times(self) -> Floats:
        """Empty without a clock."""
        return self.clock.times(self.block) if self.clock else np.zeros(0)

    @property
    def dates(self) -> Column:
        assert self.clock is not None
        return Column(self.times, zone=self.block.times[self.clock.parts[0][0]].zone)

    def __getitem__(self, index: NDArray[Any]) -> RowSample:
        index = np.flatnonzero(index) if index.dtype == bool else index
        arrays: dict[str, Any] = {name: getattr(self, name)[index] for name in BY_ROW}
        return replace(self, block=self.block[index], **arrays)

    def random(self) -> RowSample:
        return self if self.is_complete else self[self.is_random]

    def alone(self) -> RowSample:
        """The random rows, as if they were all."""
        if self.is_complete:
            return self
        return replace(self.random(), n=int(self.is_random.sum()), overflowed=False)

    def name_of(self, index: int) -> str | None:
        if self.others.name_column not in self.labels:
            return None
        names = self.labels[self.others.name_column]
        name = names[index]
        # A name that other rows share does not say which row is meant.
        if name is None or (names == name).sum() > 1:
            return None
        return str(name) if is_a_name(str(name)) else None

    def locate(self, indices: Sequence[int] | Ints, count: int | None = None) -> RowList:
        index = np.asarray(indices, np.int64)
        files = tuple(self.file_names[at] for at in self.ids[index] >> PART_BITS) if self.file_names else ()
        return RowList(count or len(index), tuple(self.row_numbers[index].tolist()), files, self.row_word)


def is_a_name(label: str) -> bool:
    return any(map(str.isalnum, label)) and not NO_VALUE.fullmatch(label)


BY_ROW = ("ids", "row_numbers", "is_random", "extremeness")
