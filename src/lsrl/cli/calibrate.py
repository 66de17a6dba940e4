"""lsrl calibrate"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from lsrl.cli.arguments import add_columns, add_model, add_outputs, add_reading, question_of
from lsrl.cli.main import DONE, REFUSED
from lsrl.cli.output import check_outputs, deliver
from lsrl.cli.saved import are_saved, loaded_in_place_of_a_table, save_if_asked


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl calibrate (FILE [-x COLUMN -y COLUMN] | MODEL.json) [--reading Y [Y ...]] [options]"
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
    parser.add_argument(
        "--reading-weight",
        type=float,
        metavar="W",
        help="a reading's weight, where the fit has a column of weights",
    )
    parser.add_argument("--extrapolate", action="store_true", help="estimate outside the standards too")
    add_columns(parser)
    add_model(parser)
    add_outputs(parser).add_argument("--save", metavar="FILE.json", help="save the model")
    add_reading(parser)


def run(arguments: Namespace) -> int:
    from lsrl.analysis.calibration import calibrate
    from lsrl.fitting.run import fit_model
    from lsrl.plots.catalogue import draw
    from lsrl.report.analysis import analyse
    from lsrl.report.calibration import calibration_document, calibration_record
    from lsrl.words.predictions import COMMAND_INSIST

    question = question_of(arguments)
    check_outputs(arguments, [file.path for file in question.data])
    if are_saved(arguments.files):
        model = loaded_in_place_of_a_table(arguments.files[0], arguments)
    else:
        model = fit_model(question)
    estimates = [
        calibrate(model, each, weight=arguments.reading_weight, extrapolate=arguments.extrapolate)
        for each in arguments.reading
    ]
    analysis = analyse(model).asking(None, None, insist=COMMAND_INSIST)
    save_if_asked(model, arguments)
    deliver(
        arguments,
        lambda _: calibration_document(analysis, estimates),
        lambda: calibration_record(analysis, estimates),
        lambda: draw("line", model, analysis.scene, bands=True),
    )
    return REFUSED if any(estimate.status == "refused" for estimate in estimates) else DONE
