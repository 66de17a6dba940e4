"""A line for each group. One pass does for most; later ones serve the groups whose digits are in doubt."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from lsrl.analysis.group_keys import find_groups, keys_of, number_groups, tidy_keys
from lsrl.core.column import Floats, Ints, Mask
from lsrl.core.grouped import (
    GroupEstimates,
    GroupSums,
    estimate_groups,
    group_sums,
    merge_groups,
    raw_coefficients,
)
from lsrl.core.moments import Moments
from lsrl.core.summarise import summarise
from lsrl.core.terms import Terms
from lsrl.data.batch import Batch
from lsrl.data.part import Job
from lsrl.data.source import Source
from lsrl.data.variable import Variable
from lsrl.errors import DataError, UsageError
from lsrl.fitting.model import Model
from lsrl.fitting.question import Question
from lsrl.fitting.run import UnfittableError, model_of, solve_or_explain

# Up to here, every group can afford exact arithmetic.
_MOST_EXACT_GROUPS, _MOST_EXACT_ROWS = 50, 20_000
_PARTS_PER_MERGE = 8

Exact = dict[tuple[object, ...], Moments]


@dataclass(frozen=True, slots=True)
class Groups:
    keys: pl.DataFrame
    """Sorted, and under the user's own headers."""
    counts: Ints
    status: pl.Series
    coefficients: list[Floats]
    """The constant, then each term."""
    r_squared: Floats
    residual_sd: Floats
    within_slope: float
    """The one slope that fits best when each group keeps its own intercept."""
    terms: Terms
    variables: list[Variable]
    overall: Model | None
    inputs: list[Path]
    """The files that no output may overwrite."""


@dataclass(slots=True)
class _Part:
    keys: pl.DataFrame
    sums: GroupSums
    is_spoilt: Mask


@dataclass(slots=True)
class _Pass:
    parts: list[_Part]
    overall: Moments
    exact: Exact = field(default_factory=dict)


def fit_each_group(question: Question) -> Groups:
    if question.by is None:
        raise UsageError("by must name the column that holds the groups.")
    source, terms = question.open()
    table = source.selection.table
    found = source.read(Job(partial(_first_visit, terms), partial(_merge_passes, terms), screens_itself=True))
    variables = question.variables(source)
    try:
        overall = model_of(question, source, terms, found and found.overall)
    except UnfittableError:
        if found is None:
            raise
        overall = None
    assert found is not None
    whole = _merged(found.parts, terms)
    shown = tidy_keys(whole.keys, is_printed=table.is_printed)
    order = shown.with_row_index().sort(shown.columns, nulls_last=True)["index"].to_numpy().astype(np.int64)
    keys, sums, is_spoilt = whole.keys[order], whole.sums[order], whole.is_spoilt[order]

    status = _statuses(sums, is_spoilt, found.overall, terms)
    is_ok = status == "ok"
    estimates = estimate_groups(sums, terms)
    is_small = len(keys) <= _MOST_EXACT_GROUPS and found.overall.n <= _MOST_EXACT_ROWS
    doubtful = is_ok if is_small or not table.is_repeatable else is_ok & ~estimates.is_trusted
    if not is_small and table.is_repeatable and doubtful.sum() > min(_MOST_EXACT_GROUPS, len(keys) / 2):
        estimates = _refined(source, keys, sums, estimates, terms)
        doubtful = is_ok & ~estimates.is_trusted

    coefficients = raw_coefficients(estimates.local, sums.origins, terms)
    with np.errstate(all="ignore"):
        r_squared = estimates.explained / (estimates.explained + estimates.error)
        residual_sd = np.sqrt(estimates.error / (sums.counts - terms.parameters))
    if doubtful.any():
        exact = (
            found.exact
            or source.reread(Job(partial(_exact_visit, terms, keys.filter(doubtful)), _merge_exact))
            or {}
        )
        for at, key in zip(np.flatnonzero(doubtful).tolist(), keys.filter(doubtful).iter_rows()):
            if key not in exact or exact[key].n != sums.counts[at]:
                raise DataError("The data changed while it was being fitted.")
            try:
                solution = solve_or_explain(exact[key], terms, variables[:-1], {})
            except UnfittableError as error:
                status[at] = error.status
                continue
            for column, value in zip(coefficients[not terms.intercept :], solution.coefficients):
                column[at] = value
            r_squared[at], residual_sd[at] = solution.r_squared, solution.residual_sd
    is_ok = status == "ok"
    *coefficients, r_squared, residual_sd = (
        np.where(is_ok, each, np.nan) for each in (*coefficients, r_squared, residual_sd)
    )
    shown = shown[order]
    shown.columns = list(dict.fromkeys(table.headers[index] for index in source.selection.by))
    within = _within_slope(sums, coefficients[-1], is_ok) if terms.is_line else math.nan
    return Groups(
        shown,
        sums.counts,
        pl.Series("status", status),
        coefficients,
        r_squared,
        residual_sd,
        within,
        terms,
        variables,
        overall,
        [file.path for file in source.files],
    )


def _statuses(sums: GroupSums, is_spoilt: Mask, overall: Moments, terms: Terms) -> NDArray[np.str_]:
    """What can be told before solving."""
    status = np.where(
        is_spoilt, "unusable_values", np.where(sums.counts < max(terms.parameters, 2), "too_few_rows", "ok")
    )
    if terms.intercept:
        is_constant = np.any(
            [sums.sums[at][at] == 0 for at in map(terms.position, range(terms.predictors))], axis=0
        )
        # Tiny values have squares of zero too, but not sums of zero.
        is_constant &= np.all([sums.sums[at][0] == 0 for at in range(1, terms.count + 1)], axis=0) & (
            overall.centred(1, 1) > 1e-200
        )
        status[(status == "ok") & is_constant] = "constant_x"
    return status


def _first_visit(terms: Terms, batch: Batch) -> _Pass:
    overall = summarise(batch.rows, terms)
    keys = pl.concat(
        [keys_of(batch), *(keys_of(batch, positions) for _, positions in batch.dropped)],
        how="vertical_relaxed",
    )
    groups, codes = number_groups(keys)
    sums = group_sums(batch.rows, codes[: len(batch)], len(groups), terms)
    is_present, is_spoilt, start = sums.counts > 0, np.zeros(len(groups), bool), len(batch)
    for reason, positions in batch.dropped:
        theirs = codes[start : start + len(positions)]
        is_present[theirs] = True
        is_spoilt[theirs] |= reason == "unusable"
        start += len(positions)
    present = np.flatnonzero(is_present)
    exact = {} if batch.selection.table.is_repeatable else _exact_visit(terms, groups, batch)
    return _Pass([_Part(groups[present], sums[present], is_spoilt[present])], overall, exact)


def _merge_passes(terms: Terms, first: _Pass, second: _Pass) -> _Pass:
    parts = first.parts + second.parts
    # Waiting until the newcomers outnumber what is merged keeps the total work linear.
    if len(parts) >= _PARTS_PER_MERGE and sum(len(part.keys) for part in parts[1:]) >= len(parts[0].keys):
        parts = [_merged(parts, terms)]
    return _Pass(parts, first.overall.merge(second.overall), _merge_exact(first.exact, second.exact))


def _merged(parts: list[_Part], terms: Terms) -> _Part:
    if len(parts) == 1:
        return parts[0]
    groups, codes = number_groups(pl.concat([part.keys for part in parts], how="vertical_relaxed"))
    sums = merge_groups([part.sums for part in parts], codes, len(groups), terms)
    is_spoilt = np.bincount(codes, np.concatenate([part.is_spoilt for part in parts]), len(groups)) > 0
    present = np.flatnonzero(np.bincount(codes))
    return _Part(groups[present], sums[present], is_spoilt[present])


def _refined(
    source: Source, keys: pl.DataFrame, sums: GroupSums, rough: GroupEstimates, terms: Terms
) -> GroupEstimates:
    """Fitting the residuals of a nearly perfect fit wins back the digits that it cancelled."""
    trend = [np.nan_to_num(each, posinf=0, neginf=0) for each in rough.local]
    again = source.reread(Job(partial(_residual_visit, terms, keys, sums, trend), _add_sums))
    if again is None or not np.array_equal(again.counts, sums.counts):
        raise DataError("The data changed while it was being fitted.")
    refined = estimate_groups(again, terms, rough)
    local = [np.where(rough.is_trusted, old, new) for old, new in zip(rough.local, refined.local)]
    error = np.where(rough.is_trusted, rough.error, refined.error)
    return GroupEstimates(local, error, rough.explained, rough.is_trusted | refined.is_trusted)


def _residual_visit(
    terms: Terms, keys: pl.DataFrame, base: GroupSums, trend: list[Floats], batch: Batch
) -> GroupSums:
    return group_sums(batch.rows, find_groups(keys_of(batch), keys), len(keys), terms, base, trend)


def _add_sums(first: GroupSums, second: GroupSums) -> GroupSums:
    sums = [[a + b for a, b in zip(mine, theirs)] for mine, theirs in zip(first.sums, second.sums)]
    return GroupSums(first.counts + second.counts, first.origins, sums, min(first.lanes, second.lanes))


def _exact_visit(terms: Terms, wanted: pl.DataFrame, batch: Batch) -> Exact:
    codes = find_groups(keys_of(batch), wanted)
    chosen = np.flatnonzero(codes >= 0)
    chosen = chosen[np.argsort(codes[chosen].astype(np.min_scalar_type(len(wanted))), kind="stable")]
    rows, codes = batch.rows[chosen], codes[chosen]
    starts = np.flatnonzero(np.diff(codes, prepend=-1))
    ends = [*starts[1:].tolist(), len(codes)]
    return {
        key: summarise(rows[start:end], terms)
        for key, start, end in zip(wanted[codes[starts]].iter_rows(), starts.tolist(), ends)
    }


def _merge_exact(first: Exact, second: Exact) -> Exact:
    return first | {
        key: first[key].merge(moments) if key in first else moments for key, moments in second.items()
    }


def _within_slope(groups: GroupSums, slopes: Floats, is_ok: Mask) -> float:
    (weight,), (x, xx), _ = groups.sums
    with np.errstate(all="ignore"):
        spread = (xx - x * x / weight)[is_ok]
        return float(spread @ slopes[is_ok] / spread.sum())
