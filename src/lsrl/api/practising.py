"""Worksheets to set."""

import secrets
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from lsrl.data.naming import require_type
from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions
from lsrl.data.writing import PathLike
from lsrl.exceptions import UsageError
from lsrl.model.fitting import fit_model
from lsrl.model.specification import Specification
lazy from lsrl.report.terminal import Terminal
lazy from lsrl.teach.banks.moodle import moodle_xml
lazy from lsrl.teach.banks.qti import qti_package
lazy from lsrl.teach.practice import Worksheet
lazy from lsrl.teach.practice.recipe import Recipe
lazy from lsrl.teach.practice.supply import Given
lazy from lsrl.teach.practice.worksheet import LARGEST_SEED, chosen_topics, whole_number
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

    def __init__(self, recipe: Recipe, seeds: range, inputs: Sequence[Path] = ()) -> None:
        self.worksheets, self.recipe, self.inputs = list(map(recipe.worksheet, seeds)), recipe, inputs

    def worksheet(self, seed: int, context: str | None = None, topic: str | None = None) -> Worksheet:
        """The worksheet of any seed, with the same options as these but for any `context` or `topic`.

        >>> lsrl.practice(context="dogs").worksheet(12)
        <Worksheet 12: 'Feeding dogs'>
        """
        return self.recipe.overlaid(context=context or "", topics=topic or "").worksheet(seed)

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

    def moodle(self) -> str:
        """A question bank in Moodle's XML, in which each worksheet gives one version of every question.

        >>> lsrl.practice(seed=7, count=3, topics="line").moodle().count('type="numerical"')
        6
        """
        return moodle_xml(self.worksheets)

    def qti(self) -> bytes:
        """The same bank for Canvas, as a zip file of QTI 1.2.

        >>> lsrl.practice(seed=7, topics="line").qti()[:2]
        b'PK'
        """
        return qti_package(self.worksheets)

    def to_dict(self) -> dict[str, Any]:
        """Every question with its answer, and the range that honest rounding gives.

        >>> lsrl.practice(seed=7, count=2).to_dict()["worksheets"][1]["seed"]
        8
        """
        return {"worksheets": list(map(worksheet_record, self.worksheets))}

    def save(self, folder: PathLike) -> list[Path]:
        """Writes the worksheets and the keys as HTML and Markdown, each table as CSV, and the options.

        >>> [path.name for path in lsrl.practice(seed=7).save("quiz")]
        ['worksheets.html', 'keys.html', 'compact-key.html', ..., 'data-7.csv', 'options.json']
        """
        return save_worksheets(self.worksheets, self.recipe, folder, self.inputs)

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
    story: str = "",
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
        story: A line that introduces your own table.

    >>> import lsrl
    >>> worksheets = lsrl.practice(count=3, seed=1, context="used-cars", r=-0.8).worksheets
    >>> [round(worksheet.model.r, 1) for worksheet in worksheets]
    [-0.8, -0.8, -0.8]
    """
    first = secrets.randbelow(_RANDOM_SEEDS) if seed is None else whole_number("seed", seed, 0, LARGEST_SEED)
    seeds = range(first, first + whole_number("count", count, 1, _MOST_WORKSHEETS))
    require_type("The story", story, str, '"A class measured its feet."')
    chosen = None if topics is None else tuple(chosen_topics(topics))
    if data is None and x is None and y is None:
        if exclude or where or sheet or units or names or story:
            raise UsageError("Rows, sheets, names, units and a story go only with a table of your own.")
        return Practice(Recipe(chosen, context, r, n), seeds)
    if context is not None or r is not None:
        raise UsageError("A context and r are for invented data, so they do not go with a table of your own.")
    spec = Specification(
        data=data, x=x, y=y, exclude=exclude, where=where, sheet=sheet, units=units, names=names, read=read
    )
    model, fitted = fit_model(spec)
    return Practice(Recipe(chosen, n=n, table=Given.of(model, fitted, story)), seeds, model.inputs)
