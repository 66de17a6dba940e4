"""lsrl from-summary"""

from argparse import ArgumentParser, Namespace

from lsrl.cli.arguments import add_level
from lsrl.cli.figures import SUMMARY, add_background, add_figures, fit_from_summary
from lsrl.cli.one_fit import add_questions, show
from lsrl.cli.output import check_outputs


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl from-summary --r R --mean-x M --sd-x S --mean-y M --sd-y S [options]"
    group = parser.add_argument_group(
        "the summary", "Both means, and any three of --r, --sd-x, --sd-y and --slope."
    )
    add_figures(group, SUMMARY, required=("mean_x", "mean_y"))
    add_background(group)
    add_level(group)
    add_questions(parser)


def run(arguments: Namespace) -> int:
    check_outputs(arguments, [])
    return show(fit_from_summary(arguments), arguments)
