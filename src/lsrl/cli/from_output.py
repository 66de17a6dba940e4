"""lsrl from-output"""

import os
from argparse import ArgumentParser, Namespace

import lsrl
from lsrl.cli.arguments import add_level, given
from lsrl.cli.figures import add_background, background
from lsrl.cli.one_fit import add_questions, show
from lsrl.cli.output import check_outputs
from lsrl.cli.typed_text import read_text
lazy from lsrl.teach.pasted import MOST_CHARACTERS


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl from-output FILE [options]"
    parser.epilog = 'Example: lsrl from-output "y-hat = 53.85 + 1.64x, r^2 = 0.90" --predict 9'
    parser.add_argument(
        "file",
        metavar="FILE",
        help="text from a calculator or a statistics program; - for standard input; or an equation itself",
    )
    add_background(group := parser.add_argument_group("what the output does not say"))
    add_level(group)
    add_questions(parser)


def run(arguments: Namespace) -> int:
    source = arguments.file
    check_outputs(arguments, ["/dev/stdin" if source == "-" else os.path.expanduser(source)])  # noqa: PTH111
    is_typed = "=" in source and not os.path.exists(source)  # noqa: PTH110 (Path raises on a long name)
    text = source if is_typed else read_text(source, MOST_CHARACTERS)
    return show(lsrl.from_output(text, **background(arguments), **given(arguments, "level")), arguments)
