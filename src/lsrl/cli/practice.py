"""lsrl practice"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from typing import Any

from lsrl.cli.arguments import add_columns, add_reading, data_of, given, number, refuse, table_choices
from lsrl.cli.main import DONE
from lsrl.cli.output import as_json, as_text, notice, terminal
from lsrl.data.writing import replacing
from lsrl.exceptions import UsageError
lazy from lsrl.api.practising import Practice, practice
lazy from lsrl.report.document import Document, Grid, Paragraph, Section
lazy from lsrl.teach.practice import CONTEXTS, TOPICS
lazy from lsrl.teach.worksheets.sheets import compact_key, sheet_of
lazy from lsrl.teach.worksheets.text import worksheet_text

RECIPE = ("context", "r", "n", "topics", "story")
_BANKS = ("moodle", "qti")
_VERSIONS = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl practice [FILE -x COLUMN -y COLUMN] [options]"
    parser.epilog = "Example: lsrl practice --count 30 --seed 1 --output quiz"
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="your own table; without one, data are invented"
    )
    group = parser.add_argument_group("worksheets")
    group.add_argument(
        "--count", type=int, metavar="N", help=f"how many (default: 1, or {_VERSIONS} for a bank)"
    )
    group.add_argument(
        "--seed", type=int, metavar="N", help="of the first; the rest count up (default: random)"
    )
    add_recipe(group)
    group.add_argument("--list", action="store_true", help="list the contexts and topics")
    output = parser.add_argument_group("output")
    output.add_argument("--key", action="store_true", help="print the answers too")
    output.add_argument(
        "--output",
        metavar="FOLDER",
        help="write worksheets, keys, data and options; or, for a bank, its file",
    )
    where = output.add_mutually_exclusive_group()
    where.add_argument(
        "--format",
        choices=("text", "markdown", "html", "csv", *_BANKS),
        help="to print (default: text), or a question bank for Moodle or for Canvas (qti)",
    )
    where.add_argument("--compact-key", action="store_true", help="print only the answers, in brief")
    where.add_argument("--json", action="store_true", help="print every question and answer")
    add_columns(parser)
    add_reading(parser)


def add_recipe(group: Any) -> None:
    """What decides a worksheet besides its seed, and so must be given again to mark it."""
    group.add_argument(
        "--context", metavar="NAME", help="the setting of invented data (default: each in turn)"
    )
    group.add_argument("--story", metavar="TEXT", help="a line that introduces your own table")
    group.add_argument("--r", type=number, help="the correlation of invented data")
    group.add_argument("--n", type=int, help="the number of rows, from 5 to 60")
    group.add_argument(
        "--topics",
        action="extend",
        type=lambda text: text.replace(",", " ").split(),
        metavar="NAMES",
        help="such as line,prediction,summary (default: all)",
    )


def practice_of(arguments: Namespace, files: list[str], **sizes: Any) -> Practice:
    if not files and (arguments.x or arguments.y):
        raise UsageError("-x and -y name the columns of a table. Give its file too.")
    recipe = given(arguments, *RECIPE)
    return practice(data_of(files) if files else None, **table_choices(arguments), **recipe, **sizes)


def run(arguments: Namespace) -> int:
    if arguments.list:
        return _list()
    is_bank = arguments.format in _BANKS
    if arguments.output and not is_bank:
        refuse(arguments, ("format", "compact_key", "json"), "prints, so it cannot go with --output")
    if arguments.format == "qti" and not arguments.output and sys.stdout.isatty():
        raise UsageError("A bank for Canvas is a zip file. Name it, with --output bank.zip.")
    sizes = {"count": _VERSIONS if is_bank else 1} | given(arguments, "count", "seed")
    made = practice_of(arguments, arguments.files, **sizes)
    if is_bank:
        _write_bank(made, arguments)
    elif arguments.output:
        paths = made.save(arguments.output)
        notice(f"Wrote {len(paths)} files to {arguments.output}. Print {paths[0].name} and {paths[1].name}.")
    else:
        _print(made, arguments)
    if arguments.seed is None:
        notice(f"To make the same again, or its key, add --seed {made.worksheets[0].seed}.")
    return DONE


def _write_bank(made: Practice, arguments: Namespace) -> None:
    content = made.qti() if arguments.format == "qti" else made.moodle().encode()
    if not arguments.output:
        sys.stdout.buffer.write(content)
        return
    with replacing(arguments.output, made.inputs) as stream:
        stream.write(content)
    notice(f"Wrote {arguments.output}.")


def _print(made: Practice, arguments: Namespace) -> None:
    key = arguments.key
    if arguments.json:
        print(as_json(made.to_dict()))
    elif arguments.compact_key:
        print(as_text(compact_key(made.worksheets)))
    elif arguments.format in (None, "text"):
        sheets = [sheet_of(worksheet, key=key) for worksheet in made.worksheets]
        print(worksheet_text(sheets, replace(terminal(), colour=False)))
    else:
        form = arguments.format
        text = (
            made.csv() if form == "csv" else made.html(key=key) if form == "html" else made.markdown(key=key)
        )
        # These are files, so they are UTF-8 whatever the terminal is.
        sys.stdout.buffer.write(text.encode())


def _list() -> int:
    rows = [
        [name, c.x.name, c.y.name, "positive" if c.sign > 0 else "negative"] for name, c in CONTEXTS.items()
    ]
    sections = [
        Section("Contexts", [Grid(["name", "x", "y", "direction"], rows)]),
        Section("Topics", [Paragraph(", ".join(TOPICS))]),
    ]
    print(as_text(Document("", [], sections)))
    return DONE
