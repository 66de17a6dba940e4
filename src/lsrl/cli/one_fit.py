"""What `fit` and the commands that start from figures all do with their model."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from lsrl.cli.arguments import add_outputs
from lsrl.cli.cases import cases_of, values_of_y
from lsrl.cli.main import DONE, REFUSED
from lsrl.cli.output import deliver, wrote
from lsrl.cli.saved import save_if_asked
from lsrl.data.request import DEFAULT_OPTIONS

if TYPE_CHECKING:
    from lsrl.report.analysis import Analysis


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
        help="line (the default), residuals, residuals-vs-predicted, normal, squares, means, both-lines "
        "or r-squared",
    )
    outputs.add_argument("--save", metavar="FILE.json", help="save the model, for lsrl predict")
    outputs.add_argument("--inference", action="store_true", help="show tests and intervals")
    outputs.add_argument("--steps", action="store_true", help="show the working")
    outputs.add_argument("--notation", choices=("a+bx", "b0+b1x"), help="of the working (default: a+bx)")
    outputs.add_argument("--latex", metavar="FILE.tex", help="write the working as LaTeX")


def show(analysis: Analysis, arguments: Namespace) -> int:
    from lsrl.data.writing import replacing
    from lsrl.plots.catalogue import draw
    from lsrl.report.checklist import checklist
    from lsrl.report.records import fit_record
    from lsrl.teach.working import latex_of
    from lsrl.words.predictions import COMMAND_INSIST

    model = analysis.model
    analysis = analysis.asking(
        cases_of(model, arguments.predict, DEFAULT_OPTIONS) if arguments.predict else None,
        values_of_y(model, arguments.observed, DEFAULT_OPTIONS),
        extrapolate=arguments.extrapolate,
        inference=arguments.inference,
        notation=arguments.notation or ("a+bx" if arguments.steps or arguments.latex else None),
        insist=COMMAND_INSIST,
    )
    if arguments.latex:
        with replacing(arguments.latex) as stream:
            stream.write(latex_of(analysis.steps).encode())
        wrote(arguments.latex)
    save_if_asked(model, arguments)
    deliver(
        arguments,
        lambda in_full: checklist(analysis, in_full=in_full),
        lambda: fit_record(analysis),
        lambda: draw(arguments.plot_kind or "line", model, analysis.scene, bands=arguments.inference),
    )
    return REFUSED if analysis.has_refusal else DONE
