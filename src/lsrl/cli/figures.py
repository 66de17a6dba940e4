"""The options that give a line by its figures, in place of data."""

from argparse import Namespace
from collections.abc import Collection, Iterable
from typing import Any

import lsrl
from lsrl.cli.arguments import add_labels, given, number, share, units_and_names
from lsrl.cli.voice import flag
lazy from lsrl import Fit

SUMMARY = ("mean_x", "mean_y", "r", "sd_x", "sd_y", "slope")
EQUATION = ("slope", "intercept", "r", "r_squared", "residual_sd")
_MEANINGS = {
    "mean_x": "the mean of x",
    "mean_y": "the mean of y",
    "r": "the correlation",
    "sd_x": "the standard deviation of x",
    "sd_y": "the standard deviation of y",
    "slope": "the change in the predicted y for one unit of x",
    "intercept": "the predicted y at x = 0",
    "r_squared": "from 0 to 1",
    "residual_sd": "the standard deviation of the residuals, s",
}


def add_figures(group: Any, names: Iterable[str], required: Collection[str] = ()) -> None:
    for name in names:
        group.add_argument(
            flag(name),
            type=share if name in ("r", "r_squared") else number,
            required=name in required,
            metavar="NUMBER",
            help=_MEANINGS[name],
        )


def add_extent(group: Any) -> None:
    group.add_argument("--n", type=int, help="the number of cases")
    group.add_argument(
        "--x-range",
        type=number,
        nargs=2,
        metavar=("LOW", "HIGH"),
        help="the smallest and largest x in the data",
    )


def add_background(group: Any) -> None:
    add_extent(group)
    add_labels(group)


def background(arguments: Namespace, *figures: str) -> dict[str, Any]:
    return {name: getattr(arguments, name) for name in (*figures, "n", "x_range")} | units_and_names(
        arguments
    )


def fit_from_summary(arguments: Namespace) -> Fit:
    return lsrl.from_summary(**background(arguments, *SUMMARY), **given(arguments, "level"))


def fit_from_equation(arguments: Namespace) -> Fit:
    return lsrl.from_equation(**background(arguments, *EQUATION))
