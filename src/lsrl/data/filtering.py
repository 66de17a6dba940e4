"""Which rows `where` keeps."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from lsrl.core.column import Mask
from lsrl.data.evidence import Evidence
from lsrl.data.naming import listing
from lsrl.errors import DataError

if TYPE_CHECKING:
    import polars as pl


def matches(labels: pl.Series, wanted: str, first_cells: Collection[str]) -> Mask:
    """Text matches in any letter case. 0.5 matches 0.50, unless `first_cells` have 0.5 itself."""
    import polars as pl

    if not wanted:
        return labels.is_null().to_numpy()
    value = pl.Series([wanted])
    if labels.dtype.is_integer():
        found = labels == value.str.strip_suffix(".0").cast(labels.dtype, strict=False)
    elif labels.dtype.is_float():
        found = labels == value.cast(pl.Float64, strict=False).cast(labels.dtype)
    elif labels.dtype == pl.Datetime:
        found = _plain_time(labels.dt.replace_time_zone(None).cast(pl.String)) == _plain_time(value)
    else:
        text, number = labels.cast(pl.String), value.cast(pl.Float64, strict=False).item()
        found = text.str.to_lowercase() == value.str.to_lowercase()
        if number is not None and abs(number) < 2**53 and wanted not in first_cells:
            found |= text.cast(pl.Float64, strict=False) == number
    return found.fill_null(False).to_numpy()


def _plain_time(text: pl.Series) -> pl.Series:
    """Without a zone, or the zeros at its end."""
    text = text.str.replace("T", " ").str.replace(r"[+-]\d\d:\d\d$", "").str.replace(r"(\.\d*?)0+$", "$1")
    return text.str.strip_suffix(".").str.replace(r"(:\d\d):00$", "$1").str.strip_suffix(" 00:00")


def filter_text(where: Mapping[str, Sequence[str]]) -> str:
    return " and ".join(
        f"{column} = {' or '.join(value or '(blank)' for value in values)}"
        for column, values in where.items()
    )


def require_matches(
    where: Mapping[str, Sequence[str]], evidence: Evidence, name: str, *, is_empty: bool
) -> None:
    """One of several values may be absent, unless it looks like a slip for another."""
    from difflib import get_close_matches

    seen = list(evidence.values_seen)
    unasked = [value.lower() for value in seen if value.lower() not in map(str.lower, evidence.values_found)]
    slips = {
        column: [value]
        for column, values in where.items()
        for value in values
        if value not in evidence.values_found
        and not any(map(str.isdigit, value))
        and get_close_matches(value.lower(), unasked, cutoff=0.8)
    }
    if slips or is_empty:
        raise DataError(
            f"No usable row of {name} has {filter_text(slips or where)}. Its values include {listing(seen)}."
        )
