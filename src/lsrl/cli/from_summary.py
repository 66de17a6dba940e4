"""lsrl from-summary"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import Any

from lsrl.cli.arguments import add_labels, add_level, labels_of
from lsrl.cli.one_fit import add_questions, show
from lsrl.cli.output import check_outputs

_FIGURES = ("mean_x", "mean_y", "r", "sd_x", "sd_y", "slope")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl from-summary --r R --mean-x M --sd-x S --mean-y M --sd-y S [options]"
    group = parser.add_argument_group(
        "the summary", "Both means, and any three of --r, --sd-x, --sd-y and --slope."
    )
    for name in _FIGURES:
        group.add_argument(
            "--" + name.replace("_", "-"), type=float, required=name.startswith("mean"), metavar="NUMBER"
        )
    add_context(group)
    add_level(group)
    add_questions(parser)


def add_context(group: Any) -> None:
    group.add_argument("--n", type=int, help="the number of cases")
    group.add_argument(
        "--x-range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="so that extrapolation can be refused"
    )
    add_labels(group)


def run(arguments: Namespace) -> int:
    from lsrl.fitting.summary import summary_model
    from lsrl.report.analysis import analyse

    check_outputs(arguments, [])
    given = {name: getattr(arguments, name) for name in _FIGURES}
    units, names = labels_of(arguments, "unit"), labels_of(arguments, "name")
    level = 0.95 if arguments.level is None else arguments.level
    return show(analyse(summary_model(given, arguments.n, arguments.x_range, units, names, level)), arguments)
