"""A line for each group. One pass does for most; later ones serve the groups whose digits are in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.moments import Moments
from lsrl.core.sums.grouped import (
    GroupEstimates,
    estimate_groups,
    raw_coefficients,
)
from lsrl.core.terms import CONSTANT, Product, Terms
from lsrl.data.row_list import RowList
from lsrl.data.source import Source
from lsrl.exceptions import UsageError
from lsrl.model.errors import ErrorOptions
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.fitting import model_of, rows_of
from lsrl.model.groups.groups import Groups
from lsrl.model.groups.keys import tidy_keys
from lsrl.model.groups.passes import Exact, KeyedSums, exact_pass, first_pass, residual_pass
from lsrl.model.groups.pooling import common_slopes
from lsrl.model.model import Model
from lsrl.model.solving import UnfittableError, solve_or_explain, too_few_rows
from lsrl.model.specification import GroupedSpecification, weighting_of

_STATUSES = ("ok", "too_few_rows", "constant_x", "dependent_terms", "unusable_values")
_OK = 0
# Up to here, every group can afford exact arithmetic.
_MOST_EXACT_GROUPS, _MOST_EXACT_ROWS = 50, 20_000


@dataclass(frozen=True, slots=True)
class GroupedRows:
    """The way back to the rows, from which any group can be made a model of its own."""

    spec: GroupedSpecification
    source: Source
    terms: Terms
    error_options: ErrorOptions
    sums: KeyedSums
    exact: Exact
    """The sums of the groups that have been summed exactly."""

    def fits(self, indices: Sequence[int]) -> list[tuple[Model, FittedRows]]:
        keys = self.sums.keys[list(indices)].rows()
        if wanted := [at for at, key in zip(indices, keys) if key not in self.exact]:
            self.exact.update(exact_pass(self.source, self.terms, self.sums[np.array(wanted)]))
        return [self._fit(at, self.exact[key]) for at, key in zip(indices, keys)]

    def _fit(self, index: int, moments: Moments) -> tuple[Model, FittedRows]:
        model = model_of(self.spec, self.source, self.terms, self.error_options, moments)
        lost = int(self.sums.missing[index])
        rows = replace(rows_of(self.spec, self.source, model), group=self.sums.keys[index])
        return replace(model, left_out={"missing": RowList(lost)} if lost else {}), rows


def fit_each_group(spec: GroupedSpecification) -> tuple[Groups, GroupedRows]:
    if spec.by is None:
        raise UsageError("by must name the column that holds the groups.")
    source, terms, error_options = spec.open(spec.by)
    found = first_pass(source, terms)
    if found is None:
        raise too_few_rows(0, len(terms.terms) + 1, source.left_out())
    keyed, moments = found
    table, variables = source.selection.table, spec.variables(source, terms)
    try:
        overall = model_of(spec, source, terms, error_options, moments)
    except UnfittableError:
        overall = None

    keys = tidy_keys(keyed.keys, is_printed=table.is_printed)
    order = keys.with_row_index().sort(keys.columns, nulls_last=True)["index"].to_numpy().astype(np.int64)
    keys, keyed = keys[order], keyed[order]
    keys.columns = list(dict.fromkeys(table.headers[index] for index in source.selection.by))

    status = _statuses(keyed, moments, terms)
    coefficients, r_squared, residual_sd, doubtful = _in_doubles(source, terms, keyed, status == _OK)
    exact: Exact = {}
    if len(doubtful):
        exact = exact_pass(source, terms, keyed[doubtful])
        for at, key in zip(doubtful.tolist(), keyed.keys[doubtful].iter_rows()):
            try:
                solution = solve_or_explain(exact[key], terms, variables[:-1], {})
            except UnfittableError as error:
                status[at] = _STATUSES.index(error.status)
                continue
            r_squared[at], residual_sd[at] = solution.r_squared, solution.residual_sd
            for column, value in zip(solution.terms.columns, solution.coefficients):
                if column not in coefficients:
                    coefficients[column] = np.full(len(status), np.nan)
                coefficients[column][at] = value
    is_ok = status == _OK
    for figures in (*coefficients.values(), r_squared, residual_sd):
        figures[~is_ok] = np.nan
    within, differ = common_slopes(
        keyed.sums[np.flatnonzero(is_ok)] if not is_ok.all() else keyed.sums,
        terms,
        [each[is_ok] for each in coefficients.values()],
        residual_sd[is_ok],
    )
    groups = Groups(
        keys=keys,
        counts=keyed.sums.counts,
        status=pl.Series("status", _STATUSES).gather(status),
        coefficients=coefficients,
        r_squared=r_squared,
        residual_sd=residual_sd,
        within_slope=within,
        slopes_differ=differ,
        terms=terms,
        variables=variables,
        overall=overall,
        weighting=weighting_of(source),
        left_out=source.left_out(),
    )
    return groups, GroupedRows(spec, source, terms, error_options, keyed, exact)


def _in_doubles(
    source: Source, terms: Terms, keyed: KeyedSums, is_ok: Mask
) -> tuple[dict[Product, Floats], Floats, Floats, Ints]:
    """The coefficients, r² and the residual sd; and the groups that need exact arithmetic."""
    if terms.categories or len(terms.design.monomials) > terms.count + 1:  # they are not the design's own
        return (
            {CONSTANT: np.zeros(len(is_ok))},
            np.zeros(len(is_ok)),
            np.zeros(len(is_ok)),
            np.flatnonzero(is_ok),
        )
    sums, estimates = keyed.sums, estimate_groups(keyed.sums, terms)
    is_small = len(keyed.keys) <= _MOST_EXACT_GROUPS and sums.counts.sum() <= _MOST_EXACT_ROWS
    doubtful = is_ok
    if not is_small:
        if (is_ok & ~estimates.is_trusted).sum() > min(_MOST_EXACT_GROUPS, len(keyed.keys) / 2):
            estimates = _refined(source, terms, keyed, estimates)
        doubtful = is_ok & ~estimates.is_trusted
    with np.errstate(all="ignore"):
        r_squared = estimates.explained / (estimates.explained + estimates.error)
        residual_sd = np.sqrt(estimates.error / (sums.counts - terms.parameters))
    coefficients = raw_coefficients(estimates.local, sums.origins, terms)
    found = dict(zip(map(Product, terms.design.monomials), coefficients))
    ordered = {column: found[column] for column in (CONSTANT, *terms.columns)}
    return ordered, r_squared, residual_sd, np.flatnonzero(doubtful)


def _refined(source: Source, terms: Terms, keyed: KeyedSums, rough: GroupEstimates) -> GroupEstimates:
    """Fitting the residuals of a nearly perfect fit wins back the digits that it cancelled."""
    trend = [np.nan_to_num(each, posinf=0, neginf=0) for each in rough.local]
    refined = estimate_groups(residual_pass(source, terms, keyed, trend), terms, rough)
    local = [np.where(rough.is_trusted, old, new) for old, new in zip(rough.local, refined.local)]
    error = np.where(rough.is_trusted, rough.error, refined.error)
    return GroupEstimates(local, error, rough.explained, rough.is_trusted | refined.is_trusted)


def _statuses(keyed: KeyedSums, overall: Moments, terms: Terms) -> Ints:
    """What can be told before solving, as positions in _STATUSES."""
    status = np.full(len(keyed.keys), _OK)
    status[keyed.sums.counts < max(0 if terms.categories else terms.parameters, 2)] = _STATUSES.index(
        "too_few_rows"
    )
    status[keyed.is_spoilt] = _STATUSES.index("unusable_values")
    if terms.intercept and terms.scales and overall.centred(1, 1) > 1e-200:
        sums = keyed.sums.sums
        no_squares = np.any(
            [sums[at][at] == 0 for at, each in enumerate(terms.design.monomials) if len(each) == 1], axis=0
        )
        # Tiny values have squares of zero too, but not sums of zero.
        no_sums = np.all([sums[at][0] == 0 for at in range(1, terms.design.width - 1)], axis=0)
        status[(status == _OK) & no_squares & no_sums] = _STATUSES.index("constant_x")
    return status
