"""What `fit` and the commands that start from figures all do with their model."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from lsrl.cli.arguments import add_outputs
from lsrl.cli.cases import cases_of, values_of_y
from lsrl.cli.main import DONE, REFUSED
from lsrl.cli.output import deliver, wrote
from lsrl.cli.saved import save_if_asked
from lsrl.data.request import DEFAULT_OPTIONS
from lsrl.data.writing import replacing
lazy from lsrl import Answers, Fit
lazy from lsrl.model.model import Model


def add_questions(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("prediction")
    group.add_argument(
        "--predict",
        action="append",
        metavar="X",
        help="a value of x, or NAME=VALUE,NAME=VALUE; may be repeated",
    )
    group.add_argument(
        "--observed", action="append", metavar="Y", help="the actual y at each --predict, for its residual"
    )
    group.add_argument("--extrapolate", action="store_true", help="predict outside the data too")
    outputs = add_outputs(parser)
    outputs.add_argument(
        "--plot-kind",
        metavar="KIND",
        help="line (the default), residuals, residuals-vs-predicted, residuals-vs-time, normal, "
        "added-variable, adjusted, coefficients, series, squares, means, both-lines or r-squared",
    )
    outputs.add_argument("--save", metavar="FILE.json", help="save the model, for lsrl predict")
    outputs.add_argument("--inference", action="store_true", help="show tests and intervals")
    outputs.add_argument("--steps", action="store_true", help="show the working")
    outputs.add_argument("--notation", choices=("a+bx", "b0+b1x"), help="of the working (default: a+bx)")
    outputs.add_argument("--latex", metavar="FILE.tex", help="write the working as LaTeX")


def questions(model: Model, arguments: Namespace) -> dict[str, Any]:
    """The arguments of `Fit.ask`."""
    return {
        "x": cases_of(model, arguments.predict, DEFAULT_OPTIONS) if arguments.predict else None,
        "y": values_of_y(model, arguments.observed, DEFAULT_OPTIONS),
        "extrapolate": arguments.extrapolate,
        "inference": arguments.inference,
        "notation": arguments.notation or ("a+bx" if arguments.steps or arguments.latex else None),
    }


def show(fit: Fit, arguments: Namespace, answers: Answers | None = None) -> int:
    answers = answers or fit.ask(**questions(fit.model, arguments))
    if arguments.latex and answers.working:
        with replacing(arguments.latex) as stream:
            stream.write(answers.working.latex().encode())
        wrote(arguments.latex)
    save_if_asked(fit, arguments)
    deliver(arguments, answers, partial(answers.plot, kind=arguments.plot_kind or "line"))
    return REFUSED if answers.has_refusal else DONE
