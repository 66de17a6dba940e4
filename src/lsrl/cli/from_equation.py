"""lsrl from-equation"""

from argparse import ArgumentParser, Namespace

from lsrl.cli.figures import EQUATION, add_background, add_figures, fit_from_equation
from lsrl.cli.one_fit import add_questions, show
from lsrl.cli.output import check_outputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl from-equation --slope B --intercept A [--r R | --r-squared R2] [options]"
    parser.usage += '\n   or: lsrl from-output "y = A + Bx" [options]'
    group = parser.add_argument_group("the line")
    add_figures(group, EQUATION, required=("slope", "intercept"))
    add_background(group)
    add_questions(parser)


def run(arguments: Namespace) -> int:
    check_outputs(arguments, [])
    return show(fit_from_equation(arguments), arguments)
