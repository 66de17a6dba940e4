"""What is said of a row that can be neither used nor left out unasked."""

from lsrl.advice import option
from lsrl.data.naming import quote
from lsrl.exceptions import DataError


def maybe_total(place: str, label: str | None, others: int) -> DataError:
    row = place[0].upper() + place[1:] + (f" ({quote(label.strip())})" if label else "")
    rows = row + f" and {others:,} more" * bool(others)
    return DataError(
        t"{rows} may sum up other rows, but the figures do not settle that. Leave out a total with "
        t"{option('exclude')} or {option('where')}; for data, use {option('keep_totals', True)}."
    )


def maybe_code(header: str, value: float, place: str) -> DataError:
    return DataError(
        t"In {quote(header)}, {value:g} ({place}) may be a value or a code for a missing one. For a code, "
        t"give {option('missing', f'{value:g}')}; for a value, {option('keep_codes', True)}."
    )


def hidden_rows(count: int, place: str) -> DataError:
    ways = option("hidden", "skip", "keep")
    return DataError(t"A filter hides {count:,} of the rows, from {place}. Choose with {ways}.")


def never_calculated(header: str, place: str) -> DataError:
    return DataError(
        f"{quote(header)} has no values for its formulas, from {place}: they were never calculated. To "
        "calculate them, open the workbook in a spreadsheet program and save it again."
    )


def ragged_row(place: str, width: int, *, can_exclude: bool) -> DataError:
    exclusion = t", or leave it out with {option('exclude')}" if can_exclude else ""
    return DataError(
        t"The fields in {place} do not match the {width} columns, so its values cannot be told apart. A cell "
        t"that contains the separator needs quotation marks. Correct the row{exclusion}."
    )
