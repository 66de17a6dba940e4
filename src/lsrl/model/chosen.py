"""Fits the terms that a search chose, in the ordinary way and on the rows of that search."""

from dataclasses import replace
from operator import add
from typing import Any

import numpy as np

from lsrl.core.column import Ints
from lsrl.core.terms import Factor
from lsrl.data.batch import Batch
from lsrl.data.job import Job
from lsrl.data.source import Source
from lsrl.exceptions import DataError
from lsrl.model.dot import is_stream
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.fitting import fit_model
from lsrl.model.formula import formula_text
from lsrl.model.model import Model
from lsrl.model.shortlist import Shortlist
from lsrl.model.specification import Specification

_OF_THE_CANDIDATES = ("degree", "log_x", "log_y", "through_origin", "names", "units", "baseline")


def fit_chosen(spec: Specification, source: Source, shortlist: Shortlist) -> tuple[Model, FittedRows]:
    chosen = _specification(spec, source, shortlist)
    model, rows = fit_model(chosen)
    n = shortlist.moments.n
    if model.n != n and len(source.files) < 2:  # some rows lack only a value that is no longer needed
        patchy = np.setdiff1d(_row_numbers(rows.source), _row_numbers(source), assume_unique=True)
        model, rows = fit_model(replace(chosen, exclude=[*sorted(source.request.exclude), *patchy.tolist()]))
    if model.n != n:
        raise DataError(
            f"The search chose {chosen.formula}, from the {n:,} rows that have every candidate. That model "
            f"can use {model.n:,} rows, and cannot be held to the same ones here. Fit it by itself, or put "
            "the rows in one table."
        )
    return model, rows


def _specification(spec: Specification, source: Source, shortlist: Shortlist) -> Specification:
    gone = {*_OF_THE_CANDIDATES, *spec.named_roles()}
    arguments = {name: value for name, value in spec.arguments(source).items() if name not in gone}
    named = source.selection.pinned(replace(source.request, xs=(), y=None))
    arguments["formula"] = _formula(spec, shortlist, [*named.xs, named.y or ""])
    arguments |= _labels(spec, source, shortlist)
    return Specification(_data_again(spec, source), **arguments)


def _formula(spec: Specification, shortlist: Shortlist, names: list[str]) -> str:
    made_categories = spec.factors()

    def as_written(factor: Factor) -> Factor:
        if factor.transform == "factor" and factor.variable not in made_categories:
            return factor._replace(transform="")
        return factor

    terms = tuple(tuple(map(as_written, term)) for term in shortlist.terms_at(shortlist.size))
    return formula_text(replace(shortlist.terms, terms=terms, levels=()), names)


def _labels(spec: Specification, source: Source, shortlist: Shortlist) -> dict[str, dict[str, str]]:
    """Only those of the columns that are left, under keys that do not count the others."""
    selection = source.selection
    used = sorted({factor.variable for term in shortlist.terms_at(shortlist.size) for factor in term})
    variables = {selection.table.headers[selection.xs[at]]: shortlist.xs[at] for at in used}
    variables["@y"] = shortlist.y
    labels = {}
    if spec.names:
        labels["names"] = {key: each.name for key, each in variables.items()}
    if spec.names or spec.units:
        labels["units"] = {key: each.unit or "" for key, each in variables.items()}
    if spec.baseline:
        labels["baseline"] = {key: x.baseline for key, x in variables.items() if x.baseline is not None}
    return labels


def _data_again(spec: Specification, source: Source) -> Any:
    """A stream has been used up, but the source kept its rows."""
    if source.files:
        return source.files
    return source.selection.table if is_stream(spec.data) else spec.data


def _row_numbers(source: Source) -> Ints:
    return np.asarray(source.row_number(np.concatenate(source.reread(Job(_ids, add)) or [])))


def _ids(batch: Batch) -> list[Ints]:
    return [batch.ids()]
