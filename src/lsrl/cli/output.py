"""Results go to standard output and to files; notices go to standard error."""

import json
import os
import shutil
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

lazy from matplotlib.figure import Figure

from lsrl.advice import Message
from lsrl.cli.arguments import refuse
from lsrl.cli.voice import COMMAND
from lsrl.data.writing import PathLike, refuse_to_overwrite
from lsrl.exceptions import UsageError
from lsrl.words.safety import printable
lazy from lsrl.api.shown import Shown
lazy from lsrl.plots.canvas import format_of
lazy from lsrl.report.document import Document
lazy from lsrl.report.terminal import Terminal

_OUTPUTS = ("report", "plot", "save", "table", "latex", "output")


def check_outputs(arguments: Namespace, inputs: Sequence[PathLike]) -> None:
    """Before the work, so that a slip of the pen does not cost a long read."""
    paths = [path for name in _OUTPUTS if (path := getattr(arguments, name, None))]
    if "-" in paths:
        raise UsageError("An output needs a file's name. For standard output, use --json.")
    if len({Path(path).resolve() for path in paths}) < len(paths):
        raise UsageError("Two outputs have the same file name. Give each its own.")
    for path in paths:
        refuse_to_overwrite(
            path, [*inputs, *(["/dev/stdin"] if "-" in getattr(arguments, "files", ()) else [])]
        )
    if getattr(arguments, "plot", None):
        format_of(arguments.plot)
    else:
        refuse(arguments, ["plot_kind"], "goes with --plot FILE")


def deliver(arguments: Namespace, result: Shown, figure: Callable[[str], Figure]) -> None:
    """`figure` draws the plot and saves it."""
    text = as_json(result.record()) if arguments.json else as_text(result.document())
    for path, write in ((arguments.plot, figure), (arguments.report, result.report)):
        if path:
            write(path)
            wrote(path)
    print(text)


def as_json(record: dict[str, Any]) -> str:
    return json.dumps(COMMAND.throughout(record), indent=2, allow_nan=False)


def as_text(document: Document) -> str:
    return terminal().render(document)


def terminal() -> Terminal:
    is_terminal = sys.stdout.isatty()
    width = max(min(shutil.get_terminal_size().columns, 80), 40) if is_terminal else 80
    # The old Windows console prints colour codes as they are.
    has_colour = os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)
    colour = is_terminal and has_colour and not os.environ.get("NO_COLOR")
    return Terminal(width, sys.stdout.encoding or "utf-8", colour, COMMAND)


def notice(text: Message) -> None:
    print(printable(COMMAND(text)), file=sys.stderr)


def wrote(path: PathLike, remark: str = "") -> None:
    notice(f"Wrote {path}. {remark}".rstrip())
