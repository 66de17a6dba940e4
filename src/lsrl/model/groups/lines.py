"""A line for each group. One pass does for most; later ones serve the groups whose digits are in doubt."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.distributions import FTest
from lsrl.core.moments import Moments
from lsrl.core.sums.grouped import (
    GroupEstimates,
    estimate_groups,
    raw_coefficients,
)
from lsrl.core.terms import CONSTANT, Product, Terms
from lsrl.data.source import RowList, Source
from lsrl.data.variable import Variable
from lsrl.errors import UsageError
from lsrl.model.fitting import model_of
from lsrl.model.groups.keys import tidy_keys
from lsrl.model.groups.passes import Exact, Part, exact_pass, first_pass, residual_pass
from lsrl.model.groups.pooling import common_slopes
from lsrl.model.model import Model
from lsrl.model.solving import UnfittableError, solve_or_explain, too_few_rows
from lsrl.model.specification import GroupedSpecification

_STATUSES = ("ok", "too_few_rows", "constant_x", "dependent_terms", "unusable_values")
_OK = 0
PLAINLY = 0.01
# Up to here, every group can afford exact arithmetic.
_MOST_EXACT_GROUPS, _MOST_EXACT_ROWS = 50, 20_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Groups:
    keys: pl.DataFrame
    """Sorted, and under the user's own headers."""
    counts: Ints
    status: pl.Series
    coefficients: dict[Product, Floats]
    """Of the constant and then each column. A group has NaN for a level that it lacks."""
    r_squared: Floats
    residual_sd: Floats
    within_slope: float
    """The one slope that fits best when each group keeps its own intercept."""
    slopes_differ: FTest | None
    """The test of one set of slopes for all groups, against a set for each."""
    terms: Terms
    variables: list[Variable]
    overall: Model | None
    source: Source
    part: Part
    exact: Exact
    """The sums of the groups that have been summed exactly."""
    as_model: Callable[[Moments], Model]

    @property
    def common_slope(self) -> float:
        """NaN where the slopes plainly differ."""
        return math.nan if self.slopes_differ and self.slopes_differ.p_value < PLAINLY else self.within_slope

    def models(self, indices: Sequence[int]) -> list[Model]:
        """Each group as a model of its own. The arrays above are only the fast way through many groups."""
        keys = self.part.keys[list(indices)].rows()
        if wanted := [at for at, key in zip(indices, keys) if key not in self.exact]:
            self.exact.update(exact_pass(self.source, self.terms, self.part[np.array(wanted)]))
        return [
            replace(self.as_model(self.exact[key]), group=self.part.keys[at], left_out=self._left_out(at))
            for at, key in zip(indices, keys)
        ]

    def _left_out(self, index: int) -> dict[str, RowList]:
        lost = int(self.part.missing[index])
        return {"missing": RowList(lost)} if lost else {}


def fit_each_group(spec: GroupedSpecification) -> Groups:
    if spec.by is None:
        raise UsageError("by must name the column that holds the groups.")
    source, terms, wish = spec.open(spec.by)
    found = first_pass(source, terms)
    if found is None:
        raise too_few_rows(0, len(terms.terms) + 1, source.left_out())
    part, moments, exact = found
    table, variables = source.selection.table, spec.variables(source, terms)
    try:
        overall = model_of(spec, source, terms, wish, moments)
    except UnfittableError:
        overall = None

    keys = tidy_keys(part.keys, is_printed=table.is_printed)
    order = keys.with_row_index().sort(keys.columns, nulls_last=True)["index"].to_numpy().astype(np.int64)
    keys, part = keys[order], part[order]
    keys.columns = list(dict.fromkeys(table.headers[index] for index in source.selection.by))

    status = _statuses(part, moments, terms)
    coefficients, r_squared, residual_sd, doubtful = _in_doubles(source, terms, part, status == _OK)
    if len(doubtful):
        exact = exact or exact_pass(source, terms, part[doubtful])
        for at, key in zip(doubtful.tolist(), part.keys[doubtful].iter_rows()):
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
        part.sums[np.flatnonzero(is_ok)] if not is_ok.all() else part.sums,
        terms,
        [each[is_ok] for each in coefficients.values()],
        residual_sd[is_ok],
    )
    return Groups(
        keys=keys,
        counts=part.sums.counts,
        status=pl.Series("status", _STATUSES).gather(status),
        coefficients=coefficients,
        r_squared=r_squared,
        residual_sd=residual_sd,
        within_slope=within,
        slopes_differ=differ,
        terms=terms,
        variables=variables,
        overall=overall,
        source=source,
        part=part,
        exact=exact,
        as_model=partial(model_of, spec, source, terms, wish),
    )


def _in_doubles(
    source: Source, terms: Terms, part: Part, is_ok: Mask
) -> tuple[dict[Product, Floats], Floats, Floats, Ints]:
    """The coefficients, r² and the residual sd; and the groups that need exact arithmetic."""
    if terms.categories or len(terms.design.monomials) > terms.count + 1:  # they are not the design's own
        return (
            {CONSTANT: np.zeros(len(is_ok))},
            np.zeros(len(is_ok)),
            np.zeros(len(is_ok)),
            np.flatnonzero(is_ok),
        )
    sums, estimates = part.sums, estimate_groups(part.sums, terms)
    is_small = len(part.keys) <= _MOST_EXACT_GROUPS and sums.counts.sum() <= _MOST_EXACT_ROWS
    doubtful = is_ok
    if not is_small and source.selection.table.is_repeatable:
        if (is_ok & ~estimates.is_trusted).sum() > min(_MOST_EXACT_GROUPS, len(part.keys) / 2):
            estimates = _refined(source, terms, part, estimates)
        doubtful = is_ok & ~estimates.is_trusted
    with np.errstate(all="ignore"):
        r_squared = estimates.explained / (estimates.explained + estimates.error)
        residual_sd = np.sqrt(estimates.error / (sums.counts - terms.parameters))
    coefficients = raw_coefficients(estimates.local, sums.origins, terms)
    found = dict(zip(map(Product, terms.design.monomials), coefficients))
    ordered = {column: found[column] for column in (CONSTANT, *terms.columns)}
    return ordered, r_squared, residual_sd, np.flatnonzero(doubtful)


def _refined(source: Source, terms: Terms, part: Part, rough: GroupEstimates) -> GroupEstimates:
    """Fitting the residuals of a nearly perfect fit wins back the digits that it cancelled."""
    trend = [np.nan_to_num(each, posinf=0, neginf=0) for each in rough.local]
    refined = estimate_groups(residual_pass(source, terms, part, trend), terms, rough)
    local = [np.where(rough.is_trusted, old, new) for old, new in zip(rough.local, refined.local)]
    error = np.where(rough.is_trusted, rough.error, refined.error)
    return GroupEstimates(local, error, rough.explained, rough.is_trusted | refined.is_trusted)


def _statuses(part: Part, overall: Moments, terms: Terms) -> Ints:
    """What can be told before solving, as positions in _STATUSES."""
    status = np.full(len(part.keys), _OK)
    status[part.sums.counts < max(0 if terms.categories else terms.parameters, 2)] = _STATUSES.index(
        "too_few_rows"
    )
    status[part.is_spoilt] = _STATUSES.index("unusable_values")
    if terms.intercept and terms.scales and overall.centred(1, 1) > 1e-200:
        sums = part.sums.sums
        no_squares = np.any(
            [sums[at][at] == 0 for at, each in enumerate(terms.design.monomials) if len(each) == 1], axis=0
        )
        # Tiny values have squares of zero too, but not sums of zero.
        no_sums = np.all([sums[at][0] == 0 for at in range(1, terms.design.width - 1)], axis=0)
        status[(status == _OK) & no_squares & no_sums] = _STATUSES.index("constant_x")
    return status
