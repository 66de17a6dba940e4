"""A column of text, with each cell's spelling looked up by its shape."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lsrl.core.column import Ints, Mask
from lsrl.data.naming import quote
from lsrl.data.values.spelling import EXACT, TO_SHAPE, Spelling, spelling_of_shape
from lsrl.forks import require_working_polars

_SPACES = " \t\r\n\u00a0\u202f\u2009\u200b\ufeff\x1a"


class TextCells:
    def __init__(
        self, cells: pl.Series, markers: Sequence[str], place: Callable[[int], str], *, compact_dates: bool
    ) -> None:
        require_working_polars()
        self.text = cells.fill_null("").str.strip_chars(_SPACES)
        if markers:
            self.text = self.text.set(self.text.is_in(list(markers)), "")
        shapes = _shapes(self.text)
        distinct = shapes.unique(maintain_order=True)
        self.shapes: list[str] = distinct.to_list()
        self.spellings = [spelling_of_shape(shape, compact_dates) for shape in self.shapes]
        self._codes: Ints = shapes.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.intp)
        self._place = place

    def each(self, read: Callable[[Spelling], Any], dtype: type = bool) -> NDArray[Any]:
        """Something about each cell's spelling."""
        return np.array([read(spelling) for spelling in self.spellings], dtype=dtype)[self._codes]

    def any(self, test: Callable[[Spelling], Any]) -> bool:
        return any(map(test, self.spellings))

    def shaped(self, test: Callable[[str], bool]) -> Mask:
        return np.array(list(map(test, self.shapes)), dtype=bool)[self._codes]

    def piece(self, name: str) -> pl.Series:
        """One run of digits from each cell, such as the year; empty where there is none."""
        spans = {spelling.spans.get(name, (0, 0)) for spelling in self.spellings}
        if len(spans) == 1:
            ((start, stop),) = spans
            return self.text.str.slice(start, stop - start)
        starts, stops = self.each(lambda spelling: spelling.spans.get(name, (0, 0)), np.int32).T
        return pl.select(
            pl.lit(self.text).str.slice(pl.Series(starts), pl.Series(stops - starts))
        ).to_series()

    def whole(self, name: str) -> Ints:
        if not self.any(lambda spelling: name in spelling.spans):
            return np.zeros(len(self.text), np.int64)
        return self.piece(name).cast(pl.Int64, strict=False).fill_null(0).to_numpy()

    def example(self, mask: Mask) -> str | None:
        """The first such cell, and where it is."""
        return self.quoted(int(mask.argmax())) if mask.any() else None

    def quoted(self, index: int) -> str:
        return f"{quote(self.text[index].removeprefix(EXACT))} ({self._place(index)})"


def _shapes(text: pl.Series) -> pl.Series:
    # One pass over all the bytes is several times quicker than a replacement in each cell.
    joined = text.str.join("\0").cast(pl.Binary).item().translate(TO_SHAPE)
    shapes = pl.Series([joined]).cast(pl.String).str.split("\0").explode()
    return shapes if len(shapes) == len(text) else text.str.replace_all("[0-8]", "9")
