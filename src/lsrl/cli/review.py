"""lsrl review"""

from __future__ import annotations

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from lsrl.cli.arguments import add_columns, add_model, add_reading, labels_of, question_of
from lsrl.cli.main import DONE
from lsrl.cli.output import as_text, check_outputs, notice
from lsrl.errors import UsageError

if TYPE_CHECKING:
    from lsrl.fitting.model import Model

_SUMMARY = ("mean_x", "mean_y", "r", "sd_x", "sd_y", "slope")
_EQUATION = ("slope", "intercept", "r", "r_squared", "residual_sd")
_FIGURES = tuple(dict.fromkeys(_SUMMARY + _EQUATION))
_OF_DATA = ("x", "y", "where", "exclude", "log_x", "log_y", "through_origin", "weights", "sheet")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl review (FILE | MODEL.json | FIGURES) (TEXT | --answers FILE --column NAME) [options]"
    parser.epilog = 'Example: lsrl review students.csv "90% of the points lie on the line."'
    parser.add_argument(
        "given",
        nargs="*",
        metavar="FILE, TEXT",
        help="the data or a saved model, unless figures are given; then the answer, or - for standard input",
    )
    answers = parser.add_argument_group("answers")
    answers.add_argument("--text", metavar="TEXT", help="another way to give the answer")
    answers.add_argument("--answers", metavar="FILE", help="a table of answers, with names on its first row")
    answers.add_argument("--column", metavar="NAME", help="the column that holds them")
    answers.add_argument("--answers-sheet", metavar="NAME", help="their sheet, in a workbook")
    answers.add_argument("-o", "--output", metavar="FILE.csv", help="write each row back with its review")
    answers.add_argument("--json", action="store_true", help="print JSON")
    add_columns(parser)
    add_model(parser)
    figures = parser.add_argument_group(
        "figures", "In place of a file: as for from-summary or from-equation."
    )
    for name in _FIGURES:
        figures.add_argument(_flag(name), type=float, metavar="NUMBER")
    figures.add_argument("--n", type=int, help="the number of cases")
    figures.add_argument(
        "--x-range", type=float, nargs=2, metavar=("LOW", "HIGH"), help="so that extrapolation can be told"
    )
    add_reading(parser)


def run(arguments: Namespace) -> int:
    from lsrl.report.review import review_document, review_record
    from lsrl.teach.review import review_text

    has_figures = any(getattr(arguments, name) is not None for name in _FIGURES)
    text = _take_text(arguments, has_figures)
    model = _from_figures(arguments) if has_figures else _from_files(arguments)
    if text is None:
        return _review_column(model, arguments)
    verdict = review_text(model, text)
    print(
        json.dumps(review_record(verdict), indent=2) if arguments.json else as_text(review_document(verdict))
    )
    return DONE


def _take_text(arguments: Namespace, has_figures: bool) -> str | None:
    """The one answer, if there is one. The other positional arguments are left as `files`."""
    from lsrl.teach.review import MOST_CHARACTERS

    arguments.files, text = list(arguments.given), arguments.text
    if arguments.answers and text is not None:
        raise UsageError("Give either one answer or --answers, not both.")
    if not arguments.answers:
        _refuse(arguments, ("column", "answers_sheet", "output"), "goes with --answers FILE")
        if text is None and len(arguments.files) > (not has_figures):
            text = arguments.files.pop()
        if text is None:
            raise UsageError(
                'Give the fit and then the answer, as in: lsrl review data.csv "The slope is 2." '
                "For a table of answers, use --answers FILE --column NAME."
            )
    if bool(arguments.files) == has_figures:
        raise UsageError(
            "Give the fit in one way: a data file, a saved model, or figures such as --slope and "
            "--intercept. "
            "Put the answer in quotation marks."
        )
    if len(arguments.files) > 1 and not all(map(os.path.exists, arguments.files)):
        raise UsageError("Put the answer in quotation marks, and give either one answer or --answers.")
    if text != "-":
        return None if text is None else str(text)
    if "-" in arguments.files:
        raise UsageError("Standard input can hold the data or the answer, not both.")
    # Enough bytes to tell that it is over the limit, and no more.
    return sys.stdin.buffer.read(4 * MOST_CHARACTERS + 4).decode("utf-8-sig", "replace")


def _from_figures(arguments: Namespace) -> Model:
    from lsrl.fitting.summary import equation_model, summary_model

    _refuse(
        arguments, _OF_DATA, "needs a data file. With figures, name the variables by --x-name and --y-name"
    )
    is_summary = arguments.intercept is None and any(
        getattr(arguments, name) is not None for name in _SUMMARY if name not in _EQUATION
    )
    names = _SUMMARY if is_summary else _EQUATION
    others = tuple(name for name in _FIGURES if name not in names)
    _refuse(arguments, others, f"does not go with {'a summary' if is_summary else 'an equation'}")
    given = {name: getattr(arguments, name) for name in names}
    context = (arguments.n, arguments.x_range, labels_of(arguments, "unit"), labels_of(arguments, "name"))
    return summary_model(given, *context, 0.95) if is_summary else equation_model(given, *context)


def _from_files(arguments: Namespace) -> Model:
    from lsrl.analysis.storage import load_model
    from lsrl.fitting.run import fit_model

    _refuse(arguments, ("n", "x_range"), "goes with figures, not with a file")
    if len(arguments.files) == 1 and arguments.files[0].lower().endswith(".json"):
        labels = ("x_unit", "y_unit", "x_name", "y_name")
        _refuse(arguments, (*_OF_DATA, *labels), "does not go with a saved model, which has its own")
        return load_model(arguments.files[0])
    return fit_model(question_of(arguments))


def _review_column(model: Model, arguments: Namespace) -> int:
    from lsrl.report.review import class_document, review_columns, review_record, tally
    from lsrl.report.scores import write_table
    from lsrl.report.tables import beside
    from lsrl.teach.review import review_texts
    from lsrl.teach.review.answers import read_answers

    check_outputs(arguments, [*model.inputs, arguments.answers])
    answers = read_answers(Path(arguments.answers), arguments.column, arguments.answers_sheet)
    verdicts = list(review_texts(model, answers.texts))
    if arguments.output:
        write_table([beside(answers.columns, review_columns(verdicts))], Path(arguments.output))
        notice(f"Wrote {arguments.output}. Answers: {tally(verdicts)}")
    if arguments.json:
        records = [{"row": row, **review_record(verdict)} for row, verdict in zip(answers.rows, verdicts)]
        print(json.dumps({"answers": records}, indent=2))
    elif not arguments.output:
        print(as_text(class_document(answers.rows, verdicts)))
    return DONE


def _refuse(arguments: Namespace, names: tuple[str, ...], why: str) -> None:
    for name in names:
        if (value := getattr(arguments, name)) is not None and value is not False:
            raise UsageError(f"{_flag(name)} {why}.")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
