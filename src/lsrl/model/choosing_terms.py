"""A formula's terms, once it is known what its columns hold."""

from copy import copy
from dataclasses import replace
from functools import partial

import numpy as np

from lsrl.core.column import Column, Ints
from lsrl.core.seasons import hours_of, periods_of
from lsrl.core.terms import Factor, Terms
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.data.naming import quote
from lsrl.data.selection import Selection
from lsrl.data.source import Source
from lsrl.data.table import HEAD_CELLS
from lsrl.data.values.typed import first_values
from lsrl.exceptions import DataError, UsageError
from lsrl.model.formula import Formula


def settled_kinds(formula: Formula) -> dict[int, bool]:
    """For each x that the formula itself makes a category or a number, whether it is a category."""
    kinds: dict[int, bool] = {}
    for factor in formula.terms.factors:
        is_category = factor.transform == "factor"
        if (
            factor != Factor(factor.variable)
            and kinds.setdefault(factor.variable, is_category) != is_category
        ):
            raise UsageError(
                f"The formula uses {quote(formula.xs[factor.variable])} both as a category and as a number. "
                "Choose one."
            )
    return kinds


def terms_of(formula: Formula, source: Source) -> Terms:
    selection = source.selection
    for index in {index for index in selection.xs if selection.xs.count(index) > 1}:
        raise UsageError(f"The formula names {quote(selection.table.headers[index])} in two ways. Use one.")

    def settled(factor: Factor) -> Factor:
        if selection.xs[factor.variable] in selection.categories:
            if (
                factor.transform == ""
                and source.request.is_category.get(factor.variable)
                and not _is_label(selection, factor)
            ):
                raise UsageError(
                    f"The formula uses {quote(formula.xs[factor.variable])} both as a category and as a "
                    "number. Choose one."
                )
            return factor._replace(transform="factor")
        return factor._replace(transform=_period(source, factor)) if factor.transform == "season" else factor

    factors = {factor: settled(factor) for factor in formula.terms.factors}
    terms = (tuple(dict.fromkeys(map(factors.__getitem__, term))) for term in formula.terms.terms)
    return replace(formula.terms, terms=tuple(dict.fromkeys(terms)))


def _is_label(selection: Selection, factor: Factor) -> bool:
    index = selection.xs[factor.variable]
    return selection.table.kind(index) == "text" or selection.table.declared_levels(index) is not None


def _period(source: Source, factor: Factor) -> str:
    table, index = source.first_rows.table, source.selection.xs[factor.variable]
    first = first_values(table, index, source.request.options)
    if first.kind != "date":
        return "month"
    hours = np.unique(hours_of(first.column[np.flatnonzero(~first.gaps)]))
    is_all = len(table.head(index)) < HEAD_CELLS and len(source.paths) < 2 and table is source.selection.table
    if not is_all:  # the first rows may be all of one day, or each of another
        found = copy(source).read(Job(partial(_hours_in, factor.variable), np.union1d))
        hours = hours if found is None else found
    periods = periods_of(Column(hours, ticks=24))
    if not periods:
        raise DataError(
            f"The dates in {quote(table.headers[index])} are whole years apart, so they have no seasons."
        )
    return periods[0]


def _hours_in(variable: int, batch: Batch) -> Ints:
    return np.unique(hours_of(batch.rows.xs[variable]))
