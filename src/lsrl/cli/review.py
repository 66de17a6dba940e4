"""lsrl review"""

import os
from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

import lsrl
from lsrl.cli.arguments import (
    OF_A_TABLE,
    add_columns,
    add_model,
    add_reading,
    fit_arguments,
    given,
    refuse,
)
from lsrl.cli.figures import (
    EQUATION,
    SUMMARY,
    add_extent,
    add_figures,
    fit_from_equation,
    fit_from_summary,
)
from lsrl.cli.main import DONE
from lsrl.cli.output import as_json, as_text, check_outputs, wrote
from lsrl.cli.saved import are_saved, loaded_in_place_of_a_table
from lsrl.cli.typed_text import read_text
from lsrl.exceptions import UsageError
lazy from lsrl import Fit
lazy from lsrl.analysis.analysis import Analysis, Step
lazy from lsrl.data.naming import listing
lazy from lsrl.data.sources.opening import File
lazy from lsrl.report.table_files import write_table
lazy from lsrl.report.tables import beside
lazy from lsrl.teach.classwork.answers import read_answers
lazy from lsrl.teach.classwork.column import column_document, review_columns, tally
lazy from lsrl.teach.review import MOST_CHARACTERS, Facts, review_cell
lazy from lsrl.teach.review.views import review_record

_FIGURES = tuple(dict.fromkeys(SUMMARY + EQUATION))


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl review (FILE | MODEL.json | FIGURES) (TEXT | --answers FILE --column NAME) [options]"
    parser.epilog = 'Example: lsrl review students.csv "90% of the points lie on the line."'
    parser.add_argument(
        "positional",
        nargs="*",
        metavar="FILE, TEXT",
        help="the data or a saved model, unless figures are given; then the answer, or - for standard input",
    )
    answers = parser.add_argument_group("answers")
    answers.add_argument("--text", metavar="TEXT", help="another way to give the answer")
    answers.add_argument("--answers", metavar="FILE", help="a table of answers, with names on its first row")
    answers.add_argument(
        "--column", action="append", metavar="NAME", help="the column that holds them; may be repeated"
    )
    answers.add_argument(
        "--about",
        action="append",
        metavar="QUESTION",
        help="association, slope, intercept, r_squared, residual_sd, prediction, residual, extrapolation, "
        "cause or slope_interval (default: the likeliest); one for all columns, or one for each",
    )
    answers.add_argument("--answers-sheet", metavar="NAME", help="their sheet, in a workbook")
    answers.add_argument("-o", "--output", metavar="FILE.csv", help="write each row back with its review")
    answers.add_argument("--json", action="store_true", help="print JSON")
    add_columns(parser)
    add_model(parser)
    figures = parser.add_argument_group(
        "figures", "In place of a file: as for from-summary or from-equation."
    )
    add_figures(figures, _FIGURES)
    add_extent(figures)
    add_reading(parser)


def run(arguments: Namespace) -> int:
    has_figures = bool(given(arguments, *_FIGURES))
    text = _take_text(arguments, has_figures)
    fit = _from_figures(arguments) if has_figures else _from_files(arguments)
    if text is None:
        return _review_columns(fit.analysed(Step.CHECKS), arguments)
    review = fit.review(text, about=_questions(arguments, 1)[0])
    print(as_json(review.record()) if arguments.json else as_text(review.document()))
    return DONE


def _take_text(arguments: Namespace, has_figures: bool) -> str | None:
    """The one answer, if there is one. The other positional arguments are left as `files`."""
    arguments.files, text = list(arguments.positional), arguments.text
    if arguments.answers and text is not None:
        raise UsageError("Give either one answer or --answers, not both.")
    if not arguments.answers:
        refuse(arguments, ("column", "answers_sheet", "output"), "goes with --answers FILE")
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
            "--intercept. Put the answer in quotation marks."
        )
    if len(arguments.files) > 1 and not all(map(os.path.exists, arguments.files)):
        raise UsageError("Put the answer in quotation marks, and give either one answer or --answers.")
    if text != "-":
        return None if text is None else str(text)
    if "-" in arguments.files:
        raise UsageError("Standard input can hold the data or the answer, not both.")
    return read_text("-", MOST_CHARACTERS)


def _from_figures(arguments: Namespace) -> Fit:
    why = "needs a data file. With figures, name the variables by --x-name and --y-name"
    refuse(arguments, OF_A_TABLE, why)
    if arguments.intercept is None and given(arguments, *set(SUMMARY) - set(EQUATION)):
        refuse(arguments, sorted(set(EQUATION) - set(SUMMARY)), "does not go with a summary")
        return fit_from_summary(arguments)
    refuse(arguments, sorted(set(SUMMARY) - set(EQUATION)), "does not go with an equation")
    return fit_from_equation(arguments)


def _from_files(arguments: Namespace) -> Fit:
    refuse(arguments, ("n", "x_range"), "goes with figures, not with a file")
    if len(arguments.files) == 1 and are_saved(arguments.files):
        return loaded_in_place_of_a_table(arguments.files[0], arguments)
    return lsrl.fit(**fit_arguments(arguments))


def _questions(arguments: Namespace, count: int) -> list[str | None]:
    questions: list[str | None] = [each.replace("-", "_") for each in arguments.about or ()] or [None]
    if len(questions) not in (1, count):
        raise UsageError("Give --about once, or once for each --column.")
    return questions * (count // len(questions))


def _review_columns(analysis: Analysis, arguments: Namespace) -> int:
    check_outputs(arguments, [*analysis.model.inputs, arguments.answers])
    answers = read_answers(
        File.at(Path(arguments.answers)), (arguments.column or [None])[0], arguments.answers_sheet
    )
    names = arguments.column or answers.table.headers
    if not arguments.column and len(names) > 1:
        raise UsageError(f"Say which column holds the answers, with --column: {listing(names)}.")
    if len(set(names)) < len(names):
        raise UsageError("The same --column is given twice.")
    facts, is_alone = Facts(analysis), len(names) == 1
    reviewed = {
        name: [review_cell(facts, text, about) for text in answers.texts(name)]
        for name, about in zip(names, _questions(arguments, len(names)))
    }
    cells = [(row, name, each[at]) for at, row in enumerate(answers.rows) for name, each in reviewed.items()]
    verdicts = [verdict for _, _, verdict in cells]
    if arguments.output:
        added = [review_columns(each, "" if is_alone else f"{name} ") for name, each in reviewed.items()]
        write_table([beside(answers.columns, list(chain(*added)))], Path(arguments.output))
        wrote(arguments.output, f"Answers: {tally(verdicts)}")
    if arguments.json:
        records = [{"row": row, "column": name, **review_record(verdict)} for row, name, verdict in cells]
        print(as_json({"answers": records}))
    elif not arguments.output:
        places = [f"Row {row}" if is_alone else f"Row {row}, {name}" for row, name, _ in cells]
        print(as_text(column_document(places, verdicts)))
    return DONE
