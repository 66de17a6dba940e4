"""One question, with its key."""

from __future__ import annotations

from dataclasses import dataclass

from lsrl.model.model import Model
from lsrl.teach.practice.marking import Mark, Target
from lsrl.teach.practice.sample import DataTable, Sample


@dataclass(frozen=True, slots=True, eq=False)
class Exhibit:
    """What some questions show besides the worksheet's own table. Neighbours may share one."""

    text: str
    table: DataTable | None = None
    output: str | None = None
    """A program's output, for a fixed-width font."""
    sample: Sample | None = None
    """Data to plot. `table` holds its rows."""


@dataclass(frozen=True, slots=True, eq=False)
class Question:
    kind: str
    prompt: str
    answer: str
    model: Model
    """The line that it asks about, which is not the worksheet's own where there is an exhibit."""
    target: Target | None = None
    exhibit: Exhibit | None = None
    is_written: bool = False
    """Whether the answer is an interpretation that can be reviewed against `model`."""

    @property
    def is_numeric(self) -> bool:
        return self.target is not None

    @property
    def accepted(self) -> str | None:
        """The sentence that lists what honest rounding gives, if that is more than one answer."""
        return self.target.accepted if self.target else None

    def mark(self, text: str) -> Mark:
        """Whether a number is right, allowing for rounding, and the slip behind it if that is known.

        >>> (sheet,) = lsrl.practice(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], topics="line").worksheets
        >>> slope = sheet.questions[0]
        >>> slope.mark("0.6").is_right, slope.mark("-0.6").slip
        (True, 'lost_sign')
        """
        if self.target is None:
            return Mark(None, None, f"Compare your answer with the key: {self.answer}")
        return self.target.mark(text)
