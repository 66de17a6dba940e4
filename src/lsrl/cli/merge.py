"""lsrl merge"""

from argparse import ArgumentParser, Namespace

import lsrl
from lsrl.cli.one_fit import add_questions, show
from lsrl.cli.output import check_outputs
lazy from lsrl.data.sources.opening import files_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl merge MODEL.json [MODEL.json ...] [--save FILE.json] [options]"
    parser.add_argument("files", nargs="+", metavar="MODEL.json", help="files that --save wrote")
    parser.add_argument(
        "--errors", choices=("auto", "classical"), default="auto", help="classical gives the textbook's"
    )
    add_questions(parser)


def run(arguments: Namespace) -> int:
    paths = [file.path for file in files_of(arguments.files) or ()]
    check_outputs(arguments, paths)
    return show(lsrl.merge(*map(lsrl.load, paths), errors=arguments.errors), arguments)
