"""Which rows `where` keeps."""

import datetime as dt
import re
from collections.abc import Mapping, Sequence
from typing import Any
lazy from difflib import get_close_matches

import numpy as np
lazy import polars as pl

from lsrl.core.column import Mask
from lsrl.data.naming import listing, quote
from lsrl.data.rows.evidence import Evidence, Plan
from lsrl.data.values.cells import level_name
from lsrl.data.values.labels import labels_of
from lsrl.exceptions import DataError


def matches(labels: pl.Series, wanted: str) -> Mask:
    """The labels that `wanted` could mean: text in any letter case, and numbers by value."""
    if not wanted:
        return labels.is_null().to_numpy()
    value = pl.Series([level_name(wanted)])
    if labels.dtype.is_integer():
        found = labels == value.str.strip_suffix(".0").cast(labels.dtype, strict=False)
    elif labels.dtype.is_float():
        found = labels == value.cast(pl.Float64, strict=False).cast(labels.dtype)
    elif labels.dtype == pl.Datetime:
        return _at_moment(labels, wanted)
    else:
        text, number = labels.cast(pl.String), value.cast(pl.Float64, strict=False).item()
        found = text.str.to_lowercase() == value.str.to_lowercase()
        if number is not None and abs(number) < 2**53:
            found |= text.cast(pl.Float64, strict=False) == number
    return found.fill_null(False).to_numpy()


def unselected(raw: Any, at: int, wanted: Sequence[str], plan: Plan | None, evidence: Evidence) -> Mask:
    """The rows of a block that one column of `where` leaves out."""
    labels = labels_of(raw)
    found = {value: matches(labels, value) for value in wanted}
    for value, mask in found.items() if labels.dtype.to_python() is str else ():
        if plan and (at, value) in plan.exact:
            spelt = plan.spellings.get(at, {}).get(value, value)
            found[value] = (labels == spelt).fill_null(False).to_numpy()
        evidence.matched[at, value] = set(labels.filter(mask).drop_nulls().unique().cast(str))
    evidence.values_found |= {value for value, mask in found.items() if mask.any()}
    seen = labels.head(1000).drop_nulls().unique(maintain_order=True).head(20)
    evidence.values_seen |= dict.fromkeys(map(str, seen))
    return np.asarray(~np.any(list(found.values()), axis=0))


def exactly_spelt(
    matched: Mapping[tuple[int, str], set[str]], spellings: Mapping[int, Mapping[str, str]]
) -> frozenset[tuple[int, str]]:
    """The values that could mean several levels, and so mean only the one that is spelt as they are."""
    exact = []
    for (at, value), labels in matched.items():
        respelt = spellings.get(at, {})
        levels = {respelt.get(label, label) for label in labels}
        if len(levels) > 1 and respelt.get(value, value) not in levels:
            raise DataError(
                f"{quote(value)} could mean any of {listing(sorted(levels))}. Spell it as the data does."
            )
        exact += [(at, value)] * (len(levels) > 1)
    return frozenset(exact)


def _at_moment(times: pl.Series, wanted: str) -> Mask:
    """Without an offset of its own, `wanted` is by the column's clock."""
    try:
        moment = dt.datetime.fromisoformat(wanted)
    except ValueError:
        return np.zeros(len(times), bool)
    if moment.tzinfo and getattr(times.dtype, "time_zone", None):
        times, moment = times.dt.convert_time_zone("UTC"), moment.astimezone(dt.UTC)
    return (times.dt.replace_time_zone(None) == moment.replace(tzinfo=None)).fill_null(False).to_numpy()


def filter_text(where: Mapping[str, Sequence[str]]) -> str:
    return " and ".join(
        f"{column} = {' or '.join(value or '(blank)' for value in values)}"
        for column, values in where.items()
    )


def require_matches(
    where: Mapping[str, Sequence[str]], evidence: Evidence, name: str, *, is_empty: bool
) -> None:
    """One of several values may be absent, unless it looks like a slip for another."""
    seen = list(evidence.values_seen)
    unasked = [value.lower() for value in seen if value.lower() not in map(str.lower, evidence.values_found)]
    slips = {
        column: [value]
        for column, values in where.items()
        for value in values
        if value not in evidence.values_found
        and re.fullmatch(r"[^\W\d]{3,}( [^\W\d]{3,})*", value)  # Group C is no slip for Group B
        and get_close_matches(value.lower(), unasked, cutoff=0.8)
    }
    if slips or is_empty:
        raise DataError(
            f"No usable row of {name} has {filter_text(slips or where)}. Its values include {listing(seen)}."
        )
