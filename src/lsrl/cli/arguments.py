"""The options that several commands share."""

import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import fields
from typing import Any

from lsrl.cli.voice import flag
from lsrl.data.request import CHOICES, ReadOptions, rows_in
from lsrl.exceptions import LsrlError, UsageError
lazy from lsrl.data.naming import matching
lazy from lsrl.data.sources.opening import files_of
lazy from lsrl.data.values.typed import typed_number

LABELS = ("x_unit", "y_unit", "x_name", "y_name")
MODEL = (
    "formula",
    "baseline",
    "focus",
    "degree",
    "log_x",
    "log_y",
    "through_origin",
    "weights",
    "errors",
    "cluster",
    "time",
    "sigma",
)
READING = tuple(field.name for field in fields(ReadOptions))
OF_A_TABLE = ("x", "y", "where", "exclude", "sheet", *MODEL, *READING)
_MOST_EXCLUDED = 1_000_000


def add_columns(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("columns and rows")
    group.add_argument(
        "-x",
        "--x",
        action="append",
        metavar="COLUMN",
        help="the predictor, by name or position (@3); repeat for several",
    )
    group.add_argument("-y", "--y", action="append", metavar="COLUMN", help="the response")
    add_labels(group)
    group.add_argument(
        "--where",
        action="append",
        type=pair,
        metavar="COLUMN=VALUE",
        help="keep only these rows; may be repeated",
    )
    group.add_argument(
        "--exclude",
        action="extend",
        type=row_numbers,
        metavar="ROWS",
        help="leave out rows, as a spreadsheet numbers them: 4,7,10-12",
    )


def add_labels(group: Any) -> None:
    group.add_argument(
        "--x-unit", action="append", metavar="UNIT", help="such as inches; repeat for several predictors"
    )
    group.add_argument("--y-unit", metavar="UNIT", help="such as dollars")
    group.add_argument("--x-name", action="append", metavar="NAME", help="what to call x in sentences")
    group.add_argument("--y-name", metavar="NAME", help="what to call y")


def add_model(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("model")
    group.add_argument(
        "--formula", metavar="'Y ~ X'", help="the whole model, in R's notation: 'log(price) ~ area * region'"
    )
    group.add_argument(
        "--baseline",
        action="append",
        type=pair,
        metavar="COLUMN=LEVEL",
        help="the level that a category's others are compared with",
    )
    group.add_argument("--focus", metavar="COLUMN", help="the predictor that the answer leads with")
    group.add_argument("--degree", type=int, metavar="N", help="the highest power of x (default: 1)")
    group.add_argument("--log-x", action="store_true", help="fit the natural log of x")
    group.add_argument("--log-y", action="store_true", help="fit the natural log of y")
    group.add_argument("--through-origin", action="store_true", help="fit no intercept")
    group.add_argument(
        "--weights",
        metavar="COLUMN",
        help="inverse variances: a column, or a rule such as 1/x, 1/x^2 or 1/SD^2",
    )
    group = parser.add_argument_group("errors", "By default they allow for what the residuals show.")
    group.add_argument(
        "--errors", choices=("auto", "classical", "robust", "serial"), help="classical gives the textbook's"
    )
    group.add_argument(
        "--cluster",
        action="append",
        metavar="COLUMN",
        help="rows with one value here are repeats; give it twice for two columns",
    )
    group.add_argument(
        "--time", metavar="COLUMN", help="what puts the rows in order, if lsrl does not find it"
    )
    group.add_argument(
        "--sigma",
        type=_column_or_number,
        metavar="COLUMN",
        help="the known standard deviation of y, or one number",
    )
    add_level(group)


def add_level(group: Any) -> None:
    group.add_argument("--level", type=share, metavar="P", help="of the intervals (default: 0.95)")


def add_reading(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading", "These are seldom needed: lsrl asks when a file leaves something open."
    )
    group.add_argument("--sheet", metavar="NAME", help="a workbook's sheet")
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    group.add_argument("--separator", metavar="CHARACTER", help="or tab, or spaces")
    group.add_argument("--header-row", type=int, metavar="N", help="the row with the names; 0 for none")
    group.add_argument("--missing", action="append", metavar="TEXT", help="another marker of a missing value")
    group.add_argument("--decimal", choices=CHOICES["decimal"], help="the decimal mark")
    group.add_argument("--date-order", choices=CHOICES["date_order"], help="how to read 01/02/2024")
    group.add_argument("--clock", choices=CHOICES["clock"], help="how to read 12:30")
    group.add_argument("--dash", choices=CHOICES["dash"], help="what a lone - means")
    group.add_argument("--keep-totals", action="store_true", help="use rows that are totals or averages")
    group.add_argument("--keep-codes", action="store_true", help="use values such as -999")
    group.add_argument("--keep-markers", action="store_true", help="use NA and the like as levels")
    group.add_argument("--keep-spellings", action="store_true", help="keep levels such as CO and Co apart")
    group.add_argument("--skip-bad-cells", action="store_true", help="leave out rows that cannot be read")
    group.add_argument("--hidden", choices=CHOICES["hidden"], help="rows that a workbook's filter hides")


def add_outputs(parser: ArgumentParser) -> Any:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print every figure, unrounded")
    group.add_argument("--report", metavar="FILE.html", help="write a page to send")
    group.add_argument("--plot", metavar="FILE.png", help="write the plot, as PNG, SVG or PDF")
    return group


def data_of(files: list[str]) -> Any:
    return sys.stdin.buffer if files == ["-"] else files


def read_options_of(arguments: Namespace) -> ReadOptions:
    return ReadOptions(**given(arguments, *READING))


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that were typed, so that the library's own defaults hold for the rest."""
    values = {name: getattr(arguments, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None and value is not False}


def refuse(arguments: Namespace, names: Iterable[str], why: str) -> None:
    """For options that would otherwise be ignored."""
    for name in given(arguments, *names):
        raise UsageError(f"{flag(name)} {why}.")


def units_and_names(arguments: Namespace) -> dict[str, Any]:
    def by_role(xs: list[str] | None, y: str | None) -> dict[str, str]:
        roles = {f"@{at}": text for at, text in enumerate(xs or (), start=1)}
        return roles if y is None else roles | {"@y": y}

    return {
        "units": by_role(arguments.x_unit, arguments.y_unit),
        "names": by_role(arguments.x_name, arguments.y_name),
    }


def table_choices(arguments: Namespace) -> dict[str, Any]:
    """The columns and rows, and how to read them, as the library's arguments."""
    where: dict[str, list[str]] = {}
    for column, value in arguments.where or ():
        where.setdefault(column, []).append(value)
    chosen = given(arguments, "x", "y", "exclude", "sheet") | units_and_names(arguments)
    return chosen | {"where": where, "read": read_options_of(arguments)}


def fit_arguments(arguments: Namespace) -> dict[str, Any]:
    """Those of `lsrl.fit`."""
    model = given(arguments, *MODEL, "level", "scheduler") | {"baseline": _baselines(arguments)}
    return {"data": files_of(data_of(arguments.files)), **table_choices(arguments), **model}


def _baselines(arguments: Namespace) -> dict[str, str]:
    levels: dict[str, str] = {}
    for column, level in arguments.baseline or ():
        for other in levels:
            if matching(column, [other]) and levels[other] != level:
                raise UsageError(f"--baseline is given twice for {column}. Give it once.")
        levels[column] = level
    return levels


def _column_or_number(text: str) -> str | float:
    with suppress(ValueError):
        return float(re.sub(r"^0,", "0.", text))
    return text


def pair(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals or not column:
        raise ArgumentTypeError(f"write it as COLUMN=VALUE, not {text!r}")
    return column.strip(), value.strip()


def row_numbers(text: str) -> list[int]:
    try:
        return rows_in(text, _MOST_EXCLUDED)
    except UsageError as error:
        raise ArgumentTypeError(str(error)) from None


def number(text: str) -> float:
    """As a textbook prints it too: −2, or 38,257."""
    with suppress(ValueError):
        return float(text)
    try:
        return typed_number(text)
    except LsrlError as error:
        raise ArgumentTypeError(str(error)) from None


def share(text: str) -> float:
    """0.606, or 60.6%."""
    return round(number(text[:-1]) / 100, 15) if text.endswith("%") else number(text)
