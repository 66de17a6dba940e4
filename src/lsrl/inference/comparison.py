"""Sets fits side by side, and measures their errors in y's own units."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from lsrl.core.moments import Moments
from lsrl.core.surface import Surface
from lsrl.core.terms import Factor, Terms
from lsrl.data.batch import Batch
from lsrl.data.naming import matching
from lsrl.data.selection import Selection
from lsrl.data.values.units import units_conflict
from lsrl.errors import DataError, LsrlError, UsageError
from lsrl.model.fitting import fit_model, moments_job
from lsrl.model.model import Model
from lsrl.model.observations import observations
from lsrl.model.revisit import on_own_rows, revisit
from lsrl.model.solving import solve_or_explain
from lsrl.model.specification import Specification


@dataclass(frozen=True, slots=True)
class Errors:
    """Sums of squares over the rows, unweighted and in y's own units."""

    left_out: float
    """Of each row's error when it is predicted from the others."""
    fingerprint: int
    """Of which rows these are, and their values of y."""

    def merge(self, other: Errors) -> Errors:
        return Errors(self.left_out + other.left_out, (self.fingerprint + other.fingerprint) % 2**64)


@dataclass(frozen=True, slots=True)
class Entry:
    model: Model
    errors: Errors | None

    @property
    def leave_one_out(self) -> float:
        """The root mean square error."""
        return math.sqrt(self.errors.left_out / self.model.moments.n) if self.errors else math.nan


def entry_of(model: Model) -> Entry:
    return Entry(
        model, revisit(model, partial(_errors, model.surface), Errors.merge) if model.source else None
    )


def are_comparable(entries: Sequence[Entry]) -> bool:
    """Whether they predict the same values of y, in the same rows."""
    first = entries[0]
    return all(
        entry.errors and first.errors and entry.errors.fingerprint == first.errors.fingerprint
        and not units_conflict(entry.model.y.unit, first.model.y.unit)
        for entry in entries
    )  # fmt: skip


def _errors(surface: Surface, batch: Batch) -> Errors:
    residuals, leverage = surface.residuals_and_leverage(batch.rows)
    y = batch.rows.y.floats() + 0.0
    with np.errstate(all="ignore"):
        missed = residuals / np.where(leverage < 1 - 1e-12, 1 - leverage, np.nan)
        if surface.terms.response:
            transform = surface.terms.y_transform
            missed = y - transform.invert(transform.apply(y) - missed)
        total = float(np.einsum("i,i", missed, missed))
    # Counted from the first row of data, so that a file and the same rows in memory agree.
    rows = (batch.ids() - batch.selection.table.first_row).view(np.uint64)
    mixed = (y.view(np.uint64) ^ (rows * np.uint64(0x9E3779B97F4A7C15))) * np.uint64(0xBF58476D1CE4E5B9)
    return Errors(total, int((mixed ^ (mixed >> np.uint64(29))).sum()))


def reverse(model: Model) -> Model:
    """The regression of x on y."""
    if (
        not model.terms.is_line
        or not model.knows_centre
        or model.xs[0].kind == "date"
        or (model.weighting and not model.weighting.column)
    ):
        raise UsageError("Only a straight line fitted to numbers, or to their summary, can be reversed.")
    if model.wish.sigma:
        raise UsageError(f"The stated uncertainties are of {model.y.name}, so this fit cannot be reversed.")
    terms = Terms(((Factor(0, model.terms.response),),), response=model.terms.transform_of(0))
    source, moments = model.source and model.source.swapped(), model.moments
    if source:
        swapped = on_own_rows(source.read, [model], [moments_job(terms)])[0]
    elif not moments.centred(2, 2):
        raise DataError(f"{model.y.name!r} does not vary, so nothing can be predicted from it.")
    else:
        sums = tuple(tuple(Fraction(moments.sums[i][j]) for j in (0, 2, 1)) for i in (0, 2, 1))
        swapped = Moments(n=moments.n, sums=sums, ranges=None, rounding=moments.rounding[::-1])
    solution = solve_or_explain(swapped, terms, [model.y], model.left_out)
    return replace(
        model,
        solution=solution,
        xs=(model.y,),
        y=model.xs[0],
        source=source,
        errors=None,
        caveats={},
        was_clear=False,
        is_poor=False,
        arguments={},
    )


def each_predictor(spec: Specification, names: Sequence[str]) -> list[Model]:
    """Each alone, though "a + b" stands for the two together."""
    return on_shared_rows(
        [replace(spec, x=name.split(" + ") if _is_sum(spec, name) else name) for name in names]
    )


def on_shared_rows(specs: Sequence[Specification]) -> list[Model]:
    """On the rows that all of them can use, or they could not be ranked."""
    specs = _with_own_labels(specs)
    models = list(map(fit_model, specs))
    if (
        not models[0].source
        or not any(model.left_out for model in models)
        or any(m.source is None or len(m.source.files) > 1 for m in models)
    ):
        return models
    used = [observations(model)[0] for model in models]
    shared = np.concatenate(used)
    rows, counts = np.unique(shared, return_counts=True)
    patchy = rows[counts < len(models)].tolist()
    return (
        [fit_model(replace(each, exclude=[*models[0].source.request.exclude, *patchy])) for each in specs]
        if patchy
        else models
    )


def _with_own_labels(specs: Sequence[Specification]) -> list[Specification]:
    """A name, unit or baseline was given once for all the fits, but belongs only to those with its column.

    Predictors are counted in the order in which they first appear, and y is the first fit's.
    """
    if not any(spec.names or spec.units or spec.baseline for spec in specs):
        return list(specs)
    chosen = [spec.open()[0].selection for spec in specs]
    xs = list(dict.fromkeys(at for each in chosen for at in each.xs))
    headers = [chosen[0].table.headers[at] for at in xs]
    columns = {f"@{place}": at for place, at in enumerate(xs, start=1)} | {"@y": chosen[0].y}
    for key in specs[0].baseline or ():
        if found := matching(key, headers):
            columns[key] = xs[found[0]]

    def own(given: Mapping[str, Any] | None, selection: Selection) -> dict[str, Any]:
        roles = {at: f"@{place}" for place, at in enumerate(selection.xs, start=1)} | {selection.y: "@y"}
        # A key that fits no column is kept, for the fit to refuse.
        keys = {key: roles.get(columns[key]) if key in columns else key for key in given or ()}
        return {role: given[key] for key, role in keys.items() if role and given}

    return [
        replace(
            spec, names=own(spec.names, each), units=own(spec.units, each), baseline=own(spec.baseline, each)
        )
        for spec, each in zip(specs, chosen)
    ]


def _is_sum(spec: Specification, name: str) -> bool:
    if " + " not in name:
        return False
    try:
        replace(spec, x=name).open()
    except DataError:  # no column has that name
        return True
    return False


def each_shape(spec: Specification) -> list[Model]:
    """A line, each log that the values allow, and a quadratic."""
    plain = replace(spec, degree=1, log_x=False, log_y=False)
    models = [fit_model(plain)]
    for change in (
        replace(plain, log_x=True),
        replace(plain, log_y=True),
        replace(plain, log_x=True, log_y=True),
        replace(plain, degree=max(spec.degree, 2)),
    ):
        try:
            if (model := fit_model(change)).terms not in [each.terms for each in models]:
                models.append(model)
        except LsrlError:
            continue
    return models
