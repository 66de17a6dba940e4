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
    row = place[0].upper() + place[1:] + (f" ({quote(label.strip())})" if label else "")
    rows = row + f" and {others:,} more" * bool(others)
    return DataError(
        f"{rows} may sum up other rows, but the figures do not settle that. Leave out a total with "
        + option("exclude") + " or " + option("where") + "; for data, use "
        + option("keep_totals", True) + "."
    )  # fmt: skip


def maybe_code(header: str, value: float, place: str) -> DataError:
    return DataError(
        f"In {quote(header)}, {value:g} ({place}) may be a value or a code for a missing one. For a code, "
        "give " + option("missing", f"{value:g}") + "; for a value, " + option("keep_codes", True) + "."
    )  # fmt: skip


def hidden_rows(count: int, place: str) -> DataError:
    ways = option("hidden", "skip", "keep")
    return DataError(f"A filter hides {count:,} of the rows, from {place}. Choose with " + ways + ".")


def never_calculated(header: str, place: str) -> DataError:
    return DataError(
        f"{quote(header)} has no values for its formulas, from {place}: they were never calculated. To "
        "calculate them, open the workbook in a spreadsheet program and save it again."
    )


def ragged_row(place: str, width: int, *, can_exclude: bool) -> DataError:
    return DataError(
        f"The fields in {place} do not match the {width} columns, so its values cannot be told apart. A cell "
        "that contains the separator needs quotation marks. Correct the "
        "row" + (", or leave it out with " + option("exclude") if can_exclude else "") + "."
    )
