"""lsrl calibrate"""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import lsrl
from lsrl.cli.arguments import add_columns, add_model, add_outputs, add_reading, fit_arguments, refuse
from lsrl.cli.cases import values_of_y
from lsrl.cli.main import DONE, REFUSED
from lsrl.cli.output import check_outputs, deliver, wrote
from lsrl.cli.saved import are_saved, loaded_in_place_of_a_table, save_if_asked
lazy from lsrl.api.results import Samples
lazy from lsrl.data.sources.opening import files_of
lazy from lsrl.inference.calibration import calibrate
lazy from lsrl.inference.samples import calibrate_samples
lazy from lsrl.report.table_files import write_table
lazy from lsrl.report.tables import sample_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl calibrate (FILE | MODEL.json) [--reading Y [Y ...]] [--samples FILE] [options]"
    parser.epilog = "Example: lsrl calibrate standards.csv --reading 0.41 0.43 --reading 0.77"
    parser.add_argument("files", nargs=1, metavar="FILE", help="the standards, or a saved model")
    parser.add_argument(
        "--reading",
        action="append",
        nargs="+",
        default=[],
        metavar="Y",
        help="one sample's readings; repeat for each sample",
    )
    parser.add_argument("--samples", metavar="FILE", help="a table with a column of readings, named as y is")
    parser.add_argument("--sample-column", metavar="COLUMN", help="rows with the same value here are repeats")
    parser.add_argument(
        "--reading-weight",
        type=float,
        metavar="W",
        help="a reading's weight, where the fit has a column of them; with --sigma, 1/SD^2",
    )
    parser.add_argument("--extrapolate", action="store_true", help="estimate outside the standards too")
    add_columns(parser)
    add_model(parser)
    outputs = add_outputs(parser)
    outputs.add_argument("--save", metavar="FILE.json", help="save the model")
    outputs.add_argument("--table", metavar="FILE.csv", help="write one row per sample, as CSV or Parquet")
    outputs.add_argument("--inference", action="store_true", help="show tests and intervals")
    add_reading(parser)


def run(arguments: Namespace) -> int:
    given, samples = fit_arguments(arguments), files_of(arguments.samples) or []
    if not samples:
        refuse(arguments, ["sample_column"], "goes with --samples FILE")
    check_outputs(arguments, [file.path for file in (*given["data"], *samples)])
    is_saved = are_saved(arguments.files)
    fit = loaded_in_place_of_a_table(arguments.files[0], arguments) if is_saved else lsrl.fit(**given)
    answers = fit.ask(inference=arguments.inference)
    model = answers.analysis.model
    insists = arguments.extrapolate
    estimates = [
        calibrate(
            model,
            values_of_y(model, each, given["read"]),
            weight=arguments.reading_weight,
            extrapolate=insists,
        )
        for each in arguments.reading
    ]
    if samples:
        estimates += calibrate_samples(
            model, samples, arguments.sample_column, given["read"], extrapolate=insists
        )
    if arguments.table:
        write_table([sample_table(estimates)], Path(arguments.table))
        wrote(arguments.table)
    save_if_asked(fit, arguments)
    deliver(arguments, Samples(answers, estimates), partial(fit.plot, bands=True))
    return REFUSED if any(estimate.status in ("refused", "discordant") for estimate in estimates) else DONE
