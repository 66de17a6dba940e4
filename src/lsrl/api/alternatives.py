"""The fits that `lsrl compare` sets side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lsrl.analysis.observations import observations
from lsrl.api.fit import Fit
from lsrl.data.naming import matching
from lsrl.data.selection import Selection
from lsrl.exceptions import DataError, LsrlError
from lsrl.model.fitting import fit_model
from lsrl.model.specification import Specification


def each_predictor(spec: Specification, names: Sequence[str]) -> list[Fit]:
    """Each alone, though "a + b" stands for the two together."""
    return on_shared_rows(
        [replace(spec, x=name.split(" + ") if _is_sum(spec, name) else name) for name in names]
    )


def on_shared_rows(specs: Sequence[Specification]) -> list[Fit]:
    """On the rows that all of them can use, or they could not be ranked."""
    specs = _with_own_labels(specs)
    fits = list(map(fit_model, specs))
    source = fits[0][1].source
    if any(model.left_out for model, _ in fits) and len(source.files) < 2:
        rows, counts = np.unique(
            np.concatenate([observations(*each)[0] for each in fits]), return_counts=True
        )
        if patchy := rows[counts < len(fits)].tolist():
            fits = [fit_model(replace(each, exclude=[*source.request.exclude, *patchy])) for each in specs]
    return [Fit(*each) for each in fits]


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


def each_shape(spec: Specification) -> list[Fit]:
    """A line, each log that the values allow, and a quadratic."""
    plain = replace(spec, degree=1, log_x=False, log_y=False)
    fits = [Fit(*fit_model(plain))]
    for change in (
        replace(plain, log_x=True),
        replace(plain, log_y=True),
        replace(plain, log_x=True, log_y=True),
        replace(plain, degree=max(spec.degree, 2)),
    ):
        try:
            fit = Fit(*fit_model(change))
        except LsrlError:
            continue
        if fit.model.terms not in [each.model.terms for each in fits]:
            fits.append(fit)
    return fits
