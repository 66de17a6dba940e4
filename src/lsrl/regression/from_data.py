"""Fits from data. Each function's arguments are the fields of a Question."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions
from lsrl.fitting.question import Question
from lsrl.fitting.run import fit_model
from lsrl.regression.fit import Fit

if TYPE_CHECKING:
    import polars as pl

    from lsrl.regression.results import GroupedFit


def fit(
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    weights: Any = None,
    degree: int = 1,
    log_x: bool = False,
    log_y: bool = False,
    through_origin: bool = False,
    exclude: Iterable[int] | int | None = None,
    where: Mapping[str, Any] | None = None,
    sheet: str | int | None = None,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
    level: float = 0.95,
    read: ReadOptions = DEFAULT_OPTIONS,
    scheduler: str | None = None,
) -> Fit:
    """Fits y against x by least squares.

    Args:
        data: A path, glob or folder; a data frame, lazy frame, Arrow table or stream; or a dict of columns.
        x: A column's name or position ("@3"), a list of them or, without `data`, the values.
        y: The same, for one column.
        weights: Inverse variances: a column, the values, or a rule such as "1/x", "1/x^2" or "1/SD^2".
        degree: The highest power of x.
        log_x: Fit the natural log of x.
        log_y: Fit the natural log of y. Predictions come back in y's own units.
        through_origin: Fit no intercept.
        exclude: Rows to leave out: as a spreadsheet numbers them for a file, and from 0 in memory.
        where: Keeps the rows with these values, such as {"region": "North"}.
        sheet: A workbook's sheet, by name or from 1.
        units: Such as {"height": "inches"}. The keys may also be "x" and "y".
        names: Such as {"x": "shoe size"}.
        level: Of every interval.
        read: Settles what a table leaves open.
        scheduler: The address of a Dask scheduler whose workers can see the files.

    >>> import lsrl
    >>> lsrl.fit({"hours": [1, 2, 3], "score": [60, 70, 74]}, x="hours", y="score").equation
    'predicted score = 54 + 7 × hours'
    """
    return Fit(fit_model(Question(**locals())))


def fit_groups(
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    by: Any,
    weights: Any = None,
    degree: int = 1,
    log_x: bool = False,
    log_y: bool = False,
    through_origin: bool = False,
    exclude: Iterable[int] | int | None = None,
    where: Mapping[str, Any] | None = None,
    sheet: str | int | None = None,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
    level: float = 0.95,
    read: ReadOptions = DEFAULT_OPTIONS,
    scheduler: str | None = None,
) -> pl.DataFrame:
    """One row per group: its key, n, slope, intercept, r, r_squared, residual_sd and status.

    `by` is one column or several; the other arguments are those of `fit`.

    >>> import lsrl
    >>> lsrl.fit_groups(x=[1, 2, 1], y=[2, 4, 3], by=["a", "a", "b"]).select("by", "slope", "status").rows()
    [('a', 2.0, 'ok'), ('b', None, 'too_few_rows')]
    """
    return _grouped(Question(**locals())).table


def analyse_groups(
    data: Any = None,
    *,
    x: Any = None,
    y: Any = None,
    by: Any,
    weights: Any = None,
    degree: int = 1,
    log_x: bool = False,
    log_y: bool = False,
    through_origin: bool = False,
    exclude: Iterable[int] | int | None = None,
    where: Mapping[str, Any] | None = None,
    sheet: str | int | None = None,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
    level: float = 0.95,
    read: ReadOptions = DEFAULT_OPTIONS,
    scheduler: str | None = None,
) -> GroupedFit:
    """As `fit_groups`, with the sentences, checks, plot and report as well as the table.

    >>> import lsrl
    >>> lsrl.analyse_groups(x=[1, 2, 1, 2], y=[2, 4, 3, 7], by=["a", "a", "b", "b"]).within_slope
    3.0
    """
    return _grouped(Question(**locals()))


def _grouped(question: Question) -> GroupedFit:
    from lsrl.analysis.groups import fit_each_group
    from lsrl.regression.results import GroupedFit
    from lsrl.report.groups import GroupsView

    return GroupedFit(GroupsView(fit_each_group(question)))
