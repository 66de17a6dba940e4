"""lsrl predict"""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from lsrl.analysis.steps import started
from lsrl.cli.arguments import add_level, add_reading, data_of, read_options_of
from lsrl.cli.cases import cases_of, values_of_y
from lsrl.cli.main import DONE, REFUSED
from lsrl.cli.output import as_json, as_text, check_outputs, notice, wrote
from lsrl.cli.saved import loaded
lazy from lsrl.api.asking import names_a_file
lazy from lsrl.data.sources.opening import files_of
lazy from lsrl.exceptions import UsageError
lazy from lsrl.inference.scoring import open_for_scoring, score
lazy from lsrl.model.model import Model
lazy from lsrl.report.checklist import caveat_items, prediction_items
lazy from lsrl.report.document import Document, Section
lazy from lsrl.report.records import caveat_record, finite, prediction_records
lazy from lsrl.report.scores import scored_frames
lazy from lsrl.report.table_files import is_parquet, write_csv, write_json, write_table
lazy from lsrl.report.tables import prediction_table
lazy from lsrl.words.equation import dated_equation


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl predict MODEL (VALUE... | NAME=VALUE... | FILE) [options]"
    parser.epilog = "Example: lsrl predict model.json next_month.csv -o scored.csv"
    parser.add_argument("model", metavar="MODEL", help="a file that --save wrote")
    parser.add_argument(
        "files",
        nargs="+",
        metavar="VALUE or FILE",
        help="a file's columns are matched by name; - is standard input",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="write every row back, as .csv or .parquet (default: CSV on standard output)",
    )
    parser.add_argument(
        "--observed", action="append", metavar="Y", help="the actual y at each value, for its residual"
    )
    parser.add_argument("--extrapolate", action="store_true", help="predict outside the data too")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_level(parser)
    add_reading(parser)


def run(arguments: Namespace) -> int:
    arguments.output = None if arguments.output == "-" else arguments.output
    model = loaded(arguments.model, arguments.level).model
    first = arguments.files[0]
    if first == "-" or (names_a_file(model, first) and ("=" not in first or Path(first).exists())):
        return _score_files(model, arguments)
    return _predict_values(model, arguments)


def _predict_values(model: Model, arguments: Namespace) -> int:
    check_outputs(arguments, model.inputs)
    options = read_options_of(arguments)
    cases, observed = (
        cases_of(model, arguments.files, options),
        values_of_y(model, arguments.observed, options),
    )
    analysis = started(model).asking(cases, observed, extrapolate=arguments.extrapolate)
    if arguments.output and analysis.predictions:
        write_table([prediction_table(model, analysis.predictions)], Path(arguments.output))
        wrote(arguments.output)
    if arguments.json:
        print(as_json(finite({"predictions": prediction_records(analysis), **caveat_record(analysis)})))
    else:
        print(
            as_text(
                Document(
                    dated_equation(model),
                    caveat_items(analysis),
                    [Section("", prediction_items(analysis, inference=True))],
                )
            )
        )
    return REFUSED if analysis.has_refusal else DONE


def _score_files(model: Model, arguments: Namespace) -> int:
    if arguments.observed or (arguments.json and arguments.output):
        raise UsageError(
            "With a file, y is read from its own column, and the rows go to either --json or --output."
        )
    files = files_of(data_of(arguments.files)) or []
    check_outputs(arguments, [*model.inputs, *(file.path for file in files)])
    counts: Counter[str] = Counter()
    typed = arguments.json or bool(arguments.output and is_parquet(Path(arguments.output)))
    source = open_for_scoring(model, files, arguments.sheet, read_options_of(arguments))
    frames = scored_frames(score(model, source, extrapolate=arguments.extrapolate), counts, typed=typed)
    with source.progress("Predicting"):
        if arguments.output:
            write_table(frames, Path(arguments.output))
        else:
            (write_json if arguments.json else write_csv)(frames, sys.stdout.buffer)
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.most_common()) or "none"
    advice = " Refused rows lie outside the data; to insist, add --extrapolate." if counts["refused"] else ""
    if arguments.output:
        wrote(arguments.output)
    for item in caveat_items(started(model)):
        notice(item.text)
    notice(f"Rows: {tally}.{advice}")
    return REFUSED if counts["refused"] else DONE
