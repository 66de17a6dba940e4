"""lsrl fit"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from lsrl.cli.arguments import add_columns, add_model, add_reading, question_of, refuse
from lsrl.cli.main import DONE
from lsrl.cli.one_fit import add_questions, show
from lsrl.cli.output import check_outputs, deliver, wrote
from lsrl.cli.progress import progress
from lsrl.errors import UsageError

if TYPE_CHECKING:
    from lsrl.fitting.question import Question

_OF_ONE_LINE = ("predict", "observed", "save", "steps", "notation", "latex", "inference", "plot_kind")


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
    from lsrl.data.spelling import VALUES, spelling_of
    from lsrl.fitting.run import fit_model
    from lsrl.report.analysis import analyse

    for name in arguments.files[1:] if arguments.predict else ():
        if spelling_of(name).kind in VALUES and not Path(name).exists():
            raise UsageError(f"--predict takes one value. Repeat it for more: --predict {name}.")
    question = question_of(arguments)
    check_outputs(arguments, [file.path for file in question.data])
    if arguments.by:
        return _run_groups(question, arguments)
    if arguments.table:
        raise UsageError(
            "--table writes the groups of --by. For a prediction per row, use --save and lsrl predict."
        )
    with progress(question.data) as start:
        model = fit_model(question)
        start("Checking")
        # A small table is in memory already, so its plot costs nothing.
        is_small = bool(
            model.source and not model.source.selection.table.is_large and len(question.data) == 1
        )
        analysis = analyse(
            model, checks=not arguments.no_checks, rows=is_small or bool(arguments.plot or arguments.report)
        )
    return show(analysis, arguments)


def _run_groups(question: Question, arguments: Namespace) -> int:
    from lsrl.analysis.groups import fit_each_group
    from lsrl.report.groups import GroupsView, group_table
    from lsrl.report.table_files import write_table

    refuse(arguments, _OF_ONE_LINE, "works on one line. Choose a group with --where in place of --by")
    with progress(question.data):
        view = GroupsView(fit_each_group(question), checks=not arguments.no_checks)
        if view.checks:
            view.members  # noqa: B018 (the second pass belongs under the progress bar)
    if arguments.table:
        write_table([group_table(view.groups)], Path(arguments.table))
        wrote(arguments.table)
    deliver(arguments, lambda _: view.document(), view.record, view.draw)
    return DONE
