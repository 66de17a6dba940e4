"""lsrl fit"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

import lsrl
from lsrl.cli.arguments import add_columns, add_model, add_reading, fit_arguments, refuse
from lsrl.cli.main import DONE, REFUSED
from lsrl.cli.one_fit import add_questions, questions, show
from lsrl.cli.output import check_outputs, deliver, notice, wrote
from lsrl.exceptions import UsageError
lazy from lsrl.data.values.spelling import VALUES, spelling_of
lazy from lsrl.report.table_files import write_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl fit FILE [-x COLUMN -y COLUMN] [options]"
    parser.epilog = 'Example: lsrl fit students.csv -x "shoe size" -y height --predict 9'
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="text, a workbook, Parquet or Arrow; a glob or folder of them; or - for standard input",
    )
    add_columns(parser)
    add_model(parser)
    groups = parser.add_argument_group("groups")
    groups.add_argument(
        "--by", action="append", metavar="COLUMN", help="fit a line for each value of this column"
    )
    groups.add_argument("--table", metavar="FILE.csv", help="write one row per group, as CSV or Parquet")
    add_questions(parser)
    large = parser.add_argument_group("large data")
    large.add_argument("--no-checks", action="store_true", help="read the data once, with no checks or plot")
    large.add_argument("--scheduler", metavar="ADDRESS", help="read the files on a Dask cluster")
    add_reading(parser)


def run(arguments: Namespace) -> int:
    for name in arguments.files[1:] if arguments.predict else ():
        if spelling_of(name).kind in VALUES and not Path(name).exists():
            raise UsageError(f"--predict takes one value. Repeat it for more: --predict {name}.")
    given = fit_arguments(arguments)
    check_outputs(arguments, [file.path for file in given["data"]])
    _point_out_idle_options(arguments)
    if arguments.by:
        return _run_groups(given, arguments)
    if arguments.table:
        raise UsageError(
            "--table writes the groups of --by. For a prediction per row, use --save and lsrl predict."
        )
    fit = lsrl.fit(**given)
    answers = fit.ask(**questions(fit.model, arguments), checks=not arguments.no_checks)
    return show(fit, arguments, answers)


def _point_out_idle_options(arguments: Namespace) -> None:
    """They are no mistake, but their effect would be looked for in vain."""
    if arguments.save or arguments.report:
        return
    if arguments.errors in ("robust", "serial") and not (arguments.inference or arguments.json):
        notice("--errors changes only tests and intervals. To see them, add --inference.")
    if arguments.time and arguments.no_checks and not (arguments.errors == "serial" or arguments.plot):
        notice("--time serves the checks, which --no-checks skips. To allow for runs, add --errors serial.")


def _run_groups(given: dict[str, Any], arguments: Namespace) -> int:
    refuse(
        arguments,
        ("save", "latex", "plot_kind"),
        "works on one line. Choose a group with --where in place of --by",
    )
    groups = lsrl.analyse_groups(**given, by=arguments.by)
    fit = groups.overall or next((groups[key] for key in groups), None)
    groups = groups.ask(**(questions(fit.model, arguments) if fit else {}), checks=not arguments.no_checks)
    if arguments.table:
        write_table([groups.table], Path(arguments.table))
        wrote(arguments.table)
    deliver(arguments, groups, groups.plot)
    return REFUSED if groups.has_refusal else DONE
