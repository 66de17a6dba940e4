"""Worksheets to set."""

import secrets
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions
from lsrl.data.writing import PathLike
from lsrl.exceptions import UsageError
from lsrl.model.fitting import fit_model
from lsrl.model.specification import Specification
lazy from lsrl.report.terminal import Terminal
lazy from lsrl.teach.practice import Worksheet, make_worksheet, worksheet_on
lazy from lsrl.teach.practice.supply import Given
lazy from lsrl.teach.practice.worksheet import LARGEST_SEED, whole_number
lazy from lsrl.teach.worksheets.files import save_worksheets
lazy from lsrl.teach.worksheets.page import compact_key_page, worksheet_fragment, worksheet_page
lazy from lsrl.teach.worksheets.sheets import Sheet, sheet_of, worksheet_record
lazy from lsrl.teach.worksheets.text import worksheet_csv, worksheet_markdown, worksheet_text

_MOST_WORKSHEETS = 10_000
_RANDOM_SEEDS = 100_000


class Practice:
    """Worksheets with their keys. Each of `worksheets` has a `seed`, `story`, `table` and `questions`.

    >>> import lsrl
    >>> worksheet = lsrl.practice(seed=7, topics=["line"]).worksheets[0]
    >>> [question.kind for question in worksheet.questions]
    ['slope', 'intercept']
    >>> worksheet.questions[0].mark("a million").is_right
    False
    """

    def __init__(self, make: Callable[..., Worksheet], seeds: range, inputs: Sequence[Path] = ()) -> None:
        self.worksheets, self._make, self.inputs = list(map(make, seeds)), make, inputs

    def worksheet(self, seed: int, context: str | None = None, topic: str | None = None) -> Worksheet:
        """The worksheet of any seed, with the same options as these but for any `context` or `topic`.

        >>> lsrl.practice(context="dogs").worksheet(12)
        <Worksheet 12: 'Feeding dogs'>
        """
        if context and self.worksheets[0].context is None:
            raise UsageError(f"The setting {context!r} has invented data, so leave out your own table.")
        changes = {"context": context, "topics": topic}
        return self._make(seed, **{name: value for name, value in changes.items() if value})

    def html(self, *, key: bool = False) -> str:
        """One page to print, on which each worksheet starts a new sheet. With `key`, the answers.

        >>> "Key to worksheet 7" in lsrl.practice(seed=7).html(key=True)
        True
        """
        return worksheet_page(self._sheets(key=key))

    def markdown(self, *, key: bool = False) -> str:
        """The same, to edit.

        >>> lsrl.practice(seed=7, context="used-cars").markdown().splitlines()[0]
        '# Worksheet 7: Used cars'
        """
        return worksheet_markdown(self._sheets(key=key))

    def compact_key(self) -> str:
        """One page with every worksheet's answers in brief.

        >>> "Worksheet 8: " in lsrl.practice(seed=7, count=2).compact_key()
        True
        """
        return compact_key_page(self.worksheets)

    def csv(self) -> str:
        """The data. Of several worksheets, the columns are worksheet, x name, y name, x and y.

        >>> lsrl.practice(seed=7, context="used-cars").csv().splitlines()[0]
        'age (years),price (dollars)'
        """
        return worksheet_csv(self.worksheets)

    def to_dict(self) -> dict[str, Any]:
        """Every question with its answer, and the range that honest rounding gives.

        >>> lsrl.practice(seed=7, count=2).to_dict()["worksheets"][1]["seed"]
        8
        """
        return {"worksheets": list(map(worksheet_record, self.worksheets))}

    def save(self, folder: PathLike) -> list[Path]:
        """Writes the worksheets and the keys as HTML and Markdown, and each table as CSV.

        >>> [path.name for path in lsrl.practice(seed=7).save("quiz")]
        ['worksheets.html', 'keys.html', 'compact-key.html', 'worksheets.md', 'keys.md', 'data-7.csv']
        """
        return save_worksheets(self.worksheets, folder, self.inputs)

    def __str__(self) -> str:
        terminal = Terminal(encoding=getattr(sys.stdout, "encoding", None) or "utf-8")
        return worksheet_text(self._sheets(key=False), terminal)

    def __repr__(self) -> str:
        return f"<Practice: {len(self.worksheets)} from seed {self.worksheets[0].seed}>"

    def _repr_html_(self) -> str:
        return worksheet_fragment(self._sheets(key=False))

    def _sheets(self, *, key: bool) -> list[Sheet]:
        return [sheet_of(worksheet, key=key) for worksheet in self.worksheets]


def practice(
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    count: int = 1,
    seed: int | None = None,
    context: str | None = None,
    r: float | None = None,
    n: int | None = None,
    topics: Iterable[str] | None = None,
    exclude: Iterable[int] | int | None = None,
    where: Mapping[str, Any] | None = None,
    sheet: str | int | None = None,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
    read: ReadOptions = DEFAULT_OPTIONS,
) -> Practice:
    """Worksheets with keys, on invented data or on your own table.

    Args:
        data: Your own table. It, `x`, `y` and the arguments from `exclude` on are those of `fit`.
        count: How many worksheets. Their seeds count up from `seed`.
        seed: The same seed and options give the same worksheet. By default it is chosen at random.
        context: The setting of invented data, such as "used-cars". By default they take turns.
        r: The correlation of invented data, which is met to within 0.02.
        n: The number of rows, from 5 to 60. They are drawn at random from your own table.
        topics: Those to ask about, such as ["line", "summary"]. By default, all.

    >>> import lsrl
    >>> worksheets = lsrl.practice(count=3, seed=1, context="used-cars", r=-0.8).worksheets
    >>> [round(worksheet.model.r, 1) for worksheet in worksheets]
    [-0.8, -0.8, -0.8]
    """
    first = secrets.randbelow(_RANDOM_SEEDS) if seed is None else whole_number("seed", seed, 0, LARGEST_SEED)
    seeds = range(first, first + whole_number("count", count, 1, _MOST_WORKSHEETS))
    topics = list(topics) if isinstance(topics, Iterable) and not isinstance(topics, str) else topics
    if data is None and x is None and y is None:
        if exclude or where or sheet or units or names:
            raise UsageError("Rows, sheets, names and units can be chosen only for a table of your own.")
        return Practice(partial(make_worksheet, context=context, r=r, n=n, topics=topics), seeds)
    if context is not None or r is not None:
        raise UsageError("A context and r are for invented data, so they do not go with a table of your own.")
    spec = Specification(
        data=data, x=x, y=y, exclude=exclude, where=where, sheet=sheet, units=units, names=names, read=read
    )
    table = Given(*fit_model(spec))
    return Practice(partial(worksheet_on, table, n=n, topics=topics), seeds, table.model.inputs)
