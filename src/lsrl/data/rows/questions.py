"""What is said of a row that can be neither used nor left out unasked."""

from __future__ import annotations

from lsrl.advice import option
from lsrl.data.naming import quote
from lsrl.errors import DataError


def bad_cell(header: str, example: str, kind: str, *, can_exclude: bool) -> str:
    is_censored = example[1] in "<>≤≥"
    bias = " It lies beyond a limit of measurement, and leaving such rows out can bias the line."
    exclusion = " leave its row out with " + option("exclude") + "," if can_exclude else ""
    return (
        f"In {quote(header)}, {example} is not a {kind}.{bias * (is_censored and can_exclude)} "
        f"Correct it," + exclusion + " or declare it missing with " + option("missing") + "."
    )


def maybe_total(place: str, label: str | None, others: int) -> DataError:
    named, more = f" ({quote(label.strip())})" if label else "", f" So may {others:,} more." * bool(others)
    return DataError(
        f"{place[0].upper()}{place[1:]}{named} may sum up other rows, but its figures do not settle that.{more} "
        "If it does, leave it out with " + option("exclude") + " or " + option("where") + "; if it is data, use "
        + option("keep_totals", True) + "."
    )  # fmt: skip


def maybe_code(header: str, value: float, place: str) -> DataError:
    return DataError(
        f"In {quote(header)}, {value:g} ({place}) may be a value or a code for a missing one. If it is a code, "
        "give " + option("missing", f"{value:g}") + "; if not, " + option("keep_codes", True) + "."
    )  # fmt: skip
