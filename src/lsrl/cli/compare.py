"""lsrl compare"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import TYPE_CHECKING

from lsrl.cli.arguments import (
    add_columns,
    add_model,
    add_outputs,
    add_reading,
    question_of,
    refuse,
    row_numbers,
)
from lsrl.cli.main import DONE
from lsrl.cli.output import check_outputs, deliver
from lsrl.cli.progress import progress
from lsrl.cli.saved import are_saved, loaded_in_place_of_a_table
from lsrl.errors import UsageError

if TYPE_CHECKING:
    from lsrl.fitting.model import Model
    from lsrl.fitting.question import Question


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = (
        "lsrl compare (FILE -y COLUMN -x COLUMN [-x COLUMN ...] | MODEL.json MODEL.json ...) [options]"
    )
    parser.epilog = (
        "With several -x, each is fitted alone, and -x 'a + b' fits two together. "
        "With one, a line is set against logs and a quadratic."
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="a table, or saved models")
    parser.add_argument(
        "--without",
        action="extend",
        type=row_numbers,
        metavar="ROWS",
        help="compare the fit with and without these rows",
    )
    parser.add_argument("--reverse", action="store_true", help="compare y on x with x on y")
    add_columns(parser)
    add_model(parser)
    add_outputs(parser)
    add_reading(parser)


def run(arguments: Namespace) -> int:
    from lsrl.analysis.comparison import reverse
    from lsrl.report.comparison import compare_models

    question = question_of(arguments)
    check_outputs(arguments, [file.path for file in question.data])
    with progress(question.data):
        if are_saved(names := [file.name for file in question.data]):
            models = [loaded_in_place_of_a_table(name, arguments) for name in names]
        else:
            models = _fits(question, arguments)
        models += list(map(reverse, models)) if arguments.reverse else []
        view = compare_models(models, None)
        view.analyses  # noqa: B018 (the checks belong under the progress bar)
    deliver(arguments, lambda _: view.document(), view.record, view.draw)
    return DONE


def _fits(question: Question, arguments: Namespace) -> list[Model]:
    from lsrl.analysis.comparison import each_predictor, each_shape
    from lsrl.fitting.run import fit_model

    if arguments.without:
        whole = fit_model(question)
        part = fit_model(replace(question, exclude=[*(arguments.exclude or ()), *arguments.without]))
        if part.n == whole.n:
            raise UsageError("The rows of --without are left out already, so there is nothing to compare.")
        return [whole, part]
    if arguments.reverse:
        return [fit_model(question)]
    if len(arguments.x or ()) > 1:
        return each_predictor(question, arguments.x)
    refuse(arguments, ("log_x", "log_y"), "is not needed: with one x, every log is tried")
    return each_shape(question)
