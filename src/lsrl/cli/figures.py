"""The options that give a line by its figures, in place of data."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Any

from lsrl.cli.arguments import add_labels, given, number, share, units_and_names
from lsrl.data.request import flag

if TYPE_CHECKING:
    from lsrl.fitting.model import Model
    from lsrl.fitting.summary import Background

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


def background_of(arguments: Namespace) -> Background:
    from lsrl.fitting.summary import Background

    return Background(n=arguments.n, x_range=arguments.x_range, **units_and_names(arguments))


def model_from_summary(arguments: Namespace) -> Model:
    from lsrl.fitting.summary import summary_model

    return summary_model(given(arguments, *SUMMARY), background_of(arguments), **given(arguments, "level"))


def model_from_equation(arguments: Namespace) -> Model:
    from lsrl.fitting.summary import equation_model

    return equation_model(given(arguments, *EQUATION), background_of(arguments))
