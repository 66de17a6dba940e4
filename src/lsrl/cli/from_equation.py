"""lsrl from-equation"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from lsrl.cli.arguments import labels_of
from lsrl.cli.from_summary import add_context
from lsrl.cli.one_fit import add_questions, show
from lsrl.cli.output import check_outputs

_FIGURES = ("slope", "intercept", "r", "r_squared", "residual_sd")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl from-equation --slope B --intercept A [--r R | --r-squared R2] [options]"
    group = parser.add_argument_group("the line")
    for name in _FIGURES:
        group.add_argument(
            "--" + name.replace("_", "-"), type=float, required=name in _FIGURES[:2], metavar="NUMBER"
        )
    add_context(group)
    add_questions(parser)


def run(arguments: Namespace) -> int:
    from lsrl.fitting.summary import equation_model
    from lsrl.report.analysis import analyse

    check_outputs(arguments, [])
    given = {name: getattr(arguments, name) for name in _FIGURES}
    model = equation_model(
        given, arguments.n, arguments.x_range, labels_of(arguments, "unit"), labels_of(arguments, "name")
    )
    return show(analyse(model), arguments)
