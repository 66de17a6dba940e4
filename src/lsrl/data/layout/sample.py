"""The first rows of a file or sheet, and which of them look like data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from lsrl.data.values.spelling import EXACT, VALUES, Spelling, shape_of, spelling_of

Grid = list[list[str]]

_JUDGED_ROWS = 200
_JUDGED_CELLS = 20_000
THOUSANDS = re.compile(r"[(\[]?(?:[^\d.,]{1,4}000(?:'?s)?|000'?s)[)\]]?")
"""Such as $000, which is a unit and no amount."""
_YEAR = re.compile(rf"{EXACT}?(1[89]|2[01])\d\d")


class FirstRows:
    """The first rows that are not comments, with each cell's spelling and the columns that hold values."""

    def __init__(self, grid: Grid, first: int = 0) -> None:
        self.grid = grid
        self.spellings: dict[int, list[Spelling]] = {}
        shapes: dict[int, str] = {}
        spelt: dict[str, tuple[list[Spelling], int]] = {}  # rows of one shape are judged once
        cells = judged = 0
        for index in range(first, len(grid)):
            if any(row := grid[index]) and not is_comment(row):
                if (shape := shape_of("\0".join(row))) not in spelt:
                    spellings = list(map(spelling_of, row))
                    spelt[shape] = spellings, sum(s.kind in VALUES for s in spellings)
                shapes[index], (self.spellings[index], count) = shape, spelt[shape]
                cells += len(row)
                judged += count > 1  # not the settings above
            if judged >= _JUDGED_ROWS or (cells > _JUDGED_CELLS and len(self.spellings) >= 30):
                break
        least = max(min(max((count for _, count in spelt.values()), default=0), 2), 1)
        seen, units = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
        for shape, rows in Counter(shapes.values()).items():
            for at, s in enumerate(spelt[shape][0] if spelt[shape][1] >= least else ()):
                seen[at, "value" if s.kind in VALUES else s.kind] += rows
                units[at, s.unit] += rows * (s.kind in VALUES)
        self.numeric = {
            at for (at, kind), count in seen.items() if kind == "value" and count > seen[at, "text"]
        }
        self._usual_unit = {at: unit for (at, unit), _ in reversed((+units).most_common())}
        solid = {shape for shape, (spellings, _) in spelt.items() if self._is_solid(spellings)}
        self.solid = [index for index, shape in shapes.items() if shape in solid]

    def nameliness(self, at: int, spelling: Spelling) -> float:
        """How far a cell in a column of values looks like that column's name."""
        if spelling.kind == "text":
            return 1
        has_odd_unit = spelling.unit.isalpha() and spelling.unit != self._usual_unit.get(at)
        return 0.6 if spelling.kind == "mistyped" or has_odd_unit else 0

    def _is_solid(self, spellings: list[Spelling]) -> bool:
        cells = [(at, s) for at, s in enumerate(spellings) if at in self.numeric]
        names = sum(self.nameliness(at, s) > 0 for at, s in cells)
        values = sum(s.kind in VALUES for _, s in cells)
        return values >= max(min(2, len(self.numeric)), 1) and names * 10 <= values

    def first_run(self) -> int | None:
        """The first row of data that another follows: one alone may be a line of settings."""
        order, solid = list(self.spellings), set(self.solid)
        for index, following in pairwise(order):
            if index in solid and (
                following in solid or self.header_score(following) < min(len(self.numeric), 2)
            ):
                return index
        return self.solid[0] if self.solid else None

    def header_score(self, index: int) -> float:
        row = self.grid[index]
        if is_comment(row):
            row = uncommented(row)
        spellings = list(map(spelling_of, row))
        filled = sum(map(bool, row))
        names = sum(self.nameliness(at, s) for at, s in enumerate(spellings) if at in self.numeric)
        if names < 1 or (filled < 2 and row[0] and len(self.numeric) > 1):
            return 0
        years = sum(bool(_YEAR.fullmatch(cell)) for cell in row)
        labels = sum(s.kind == "text" for at, s in enumerate(spellings) if at not in self.numeric)
        return names + (years if years > 1 else 0) + labels / 2

    def names_periods(self, index: int) -> bool:
        """Whether a row of years or dates heads columns of something else."""
        below = next((later for later in self.solid if later > index), None)

        def periods(at_row: int) -> list[bool]:
            cells = zip(self.grid[at_row], self.spellings[at_row])
            return [bool(_YEAR.fullmatch(cell)) or s.kind == "date" for cell, s in cells if s.kind in VALUES]

        mine = periods(index)
        if below is None or len(mine) < 2 or not all(mine) or (len(mine) == 2 == len(self.grid[index])):
            return False
        return sum(periods(below)) * 2 < len(periods(below))

    def may_be_two_years(self, index: int) -> bool:
        """Whether a row of two years stands above numbers that are nothing like them."""
        below = (
            cell.removeprefix(EXACT) for later in self.solid if later > index for cell in self.grid[later]
        )
        share = [bool(re.fullmatch(r"[12],?\d{3}(\.\d*)?", cell)) for cell in below]
        return all(map(_YEAR.fullmatch, self.grid[index])) and len(share) > 4 * sum(share)


def is_comment(row: Sequence[str]) -> bool:
    """But `#1` and `#ff0000` may be labels, `#N/A` a missing value, and `# of kids` a name."""
    if not row or row[0][:1] not in "#/" or not re.match(r"#(?![\dA-Z/]+[!?]?$| ?of )|//", row[0]):
        return False
    return (
        not re.fullmatch(r"#(\w+| \d+)", row[0]) or sum(spelling_of(cell).kind in VALUES for cell in row) < 2
    )


def uncommented(row: list[str]) -> list[str]:
    return [first, *row[1:]] if is_comment(row) and (first := row[0].lstrip("#/ ")) else row


def filled_width(row: list[str]) -> int:
    width = len(row)
    while width and not row[width - 1]:
        width -= 1
    return width
