"""Fits from data. Each function's arguments are the fields of a Specification."""

import re
from collections.abc import Callable
from functools import wraps
from inspect import Signature, signature

lazy import polars as pl

from lsrl.api.fit import Fit
from lsrl.model.fitting import fit_model
from lsrl.model.specification import GroupedSpecification, Specification
lazy from lsrl.api.grouped import GroupedFit
lazy from lsrl.model.groups.lines import fit_each_group


def taking[**P, S, R](record: Callable[P, S]) -> Callable[[Callable[[S], R]], Callable[P, R]]:
    """Gives a function the fields of its record as arguments, for callers, for help() and for mypy."""

    def decorate(work: Callable[[S], R]) -> Callable[P, R]:
        @wraps(work)
        def call(*arguments: P.args, **keywords: P.kwargs) -> R:
            if len(arguments) > 1:
                raise TypeError(
                    f"{work.__name__}() takes only the data by position. Name the rest: x=..., y=...."
                )
            try:
                spec = record(*arguments, **keywords)
            except TypeError as error:  # callers have never heard of the record
                raise TypeError(re.sub(r"^\w+\.__init__", work.__name__, str(error))) from None
            return work(spec)

        # Without what it returns: to look that up would load Polars.
        call.__signature__ = signature(record).replace(return_annotation=Signature.empty)  # type: ignore[attr-defined]
        return call

    return decorate


@taking(Specification)
def fit(spec: Specification) -> Fit:
    """Fits y against x by least squares.

    Args:
        data: A path, glob or folder; a data frame, lazy frame, Arrow table or stream; or a dict of columns.
        x: A column's name or position ("@3"), a list of them or, without `data`, the values. Text,
            booleans and declared categories are categories.
        y: The same, for one column.
        formula: In place of `x`, `y` and the switches below, in R's notation: "log(price) ~ area * region".
        baseline: The level that the others are compared with, such as {"region": "North"}.
        focus: The predictor that the answer leads with.
        weights: Inverse variances: a column, the values, or a rule such as "1/x", "1/x^2" or "1/SD^2".
        degree: The highest power of x.
        log_x: Fit the natural log of x.
        log_y: Fit the natural log of y. Predictions come back in y's own units.
        through_origin: Fit no intercept.
        errors: "auto" allows for what the residuals show. Or "classical", "robust" or "serial".
        cluster: A column whose rows with one value are repeats, such as a subject's visits; or two.
        time: The column that puts the rows in order, where lsrl does not find it.
        sigma: The known standard deviation of y: a column, or one number.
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
    return Fit(*fit_model(spec))


@taking(GroupedSpecification)
def fit_groups(spec: GroupedSpecification) -> pl.DataFrame:
    """One row per group: its key, n, slope, intercept, r, r_squared, residual_sd and status.

    `by` is one column or several; the other arguments are those of `fit`.

    >>> import lsrl
    >>> lsrl.fit_groups(x=[1, 2, 1], y=[2, 4, 3], by=["a", "a", "b"]).select("by", "slope", "status").rows()
    [('a', 2.0, 'ok'), ('b', None, 'too_few_rows')]
    """
    return _grouped(spec).table


@taking(GroupedSpecification)
def analyse_groups(spec: GroupedSpecification) -> GroupedFit:
    """As `fit_groups`, with the sentences, checks, plot and report as well as the table.

    >>> import lsrl
    >>> lsrl.analyse_groups(x=[1, 2, 1, 2], y=[2, 4, 3, 7], by=["a", "a", "b", "b"]).within_slope
    3.0
    """
    return _grouped(spec)


def _grouped(spec: GroupedSpecification) -> GroupedFit:
    return GroupedFit(*fit_each_group(spec))
