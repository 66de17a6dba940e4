"""lsrl from-output"""

from __future__ import annotations

import codecs
import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from lsrl.cli.arguments import labels_of
from lsrl.cli.from_summary import add_context
from lsrl.cli.one_fit import add_questions, show
from lsrl.cli.output import check_outputs, notice
from lsrl.errors import DataError

_MOST_BYTES_PER_CHARACTER = 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl from-output FILE [options]"
    parser.epilog = 'Example: lsrl from-output "y-hat = 53.85 + 1.64x, r^2 = 0.90" --predict 9'
    parser.add_argument(
        "file",
        metavar="FILE",
        help="text from a calculator, Minitab, R or Excel; - for standard input; or an equation itself",
    )
    add_context(parser.add_argument_group("what the output does not say"))
    add_questions(parser)


def run(arguments: Namespace) -> int:
    from lsrl.report.analysis import analyse
    from lsrl.teach.pasted import MOST_CHARACTERS, output_model

    source = arguments.file
    check_outputs(arguments, ["/dev/stdin" if source == "-" else os.path.expanduser(source)])  # noqa: PTH111
    is_typed = "=" in source and not os.path.exists(source)  # noqa: PTH110 (Path raises on a long name)
    text = (
        source if is_typed else _decoded(_content(source, (MOST_CHARACTERS + 1) * _MOST_BYTES_PER_CHARACTER))
    )
    units, names = labels_of(arguments, "unit"), labels_of(arguments, "name")
    return show(analyse(output_model(text, arguments.n, arguments.x_range, units, names)), arguments)


def _content(source: str, most: int) -> bytes:
    if source == "-":
        if sys.stdin.isatty():
            notice(f"Paste the output, then press {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'}.")
        return sys.stdin.buffer.read(most)
    try:
        with Path(source).expanduser().open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise DataError(f"Cannot read {source}: {error.strerror}.") from error


def _decoded(content: bytes) -> str:
    """Notepad and PowerShell save UTF-16, and older Windows programs cp1252."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    if b"\0" in content:
        raise DataError("That is not a text file. Copy the output from its program, and paste it into one.")
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")
