"""lsrl test"""

from argparse import ArgumentParser, Namespace

import lsrl
from lsrl.cli.arguments import (
    OF_A_TABLE,
    add_columns,
    add_model,
    add_reading,
    fit_arguments,
    given,
    number,
    refuse,
    units_and_names,
)
from lsrl.cli.main import DONE
from lsrl.cli.output import as_json, as_text
from lsrl.cli.saved import are_saved, loaded_in_place_of_a_table
from lsrl.exceptions import UsageError

_FIGURES = ("slope", "std_error", "n")


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl test (FILE | MODEL.json | --slope B --std-error SE --n N) [options]"
    parser.epilog = "Example: lsrl test students.csv --null 1 --alternative greater"
    parser.add_argument("files", nargs="*", metavar="FILE", help="the data, or a saved model")
    group = parser.add_argument_group("the test")
    group.add_argument(
        "--null", type=number, metavar="NUMBER", help="the slope under the null hypothesis (default: 0)"
    )
    group.add_argument("--alternative", choices=("two-sided", "greater", "less"), help="(default: two-sided)")
    group.add_argument("--term", metavar="NAME", help="the coefficient to test, where there are several")
    group.add_argument("--json", action="store_true", help="print every figure, unrounded")
    figures = parser.add_argument_group("figures", "In place of a file.")
    figures.add_argument("--slope", type=number, metavar="NUMBER", help="the estimate")
    figures.add_argument("--std-error", type=number, metavar="NUMBER", help="its standard error")
    figures.add_argument("--n", type=int, help="the number of cases")
    add_columns(parser)
    add_model(parser)
    add_reading(parser)


def run(arguments: Namespace) -> int:
    asked = given(arguments, "null", "alternative", "term")
    if arguments.files:
        refuse(arguments, _FIGURES, "does not go with a file")
        is_saved = len(arguments.files) == 1 and are_saved(arguments.files)
        fit = (
            loaded_in_place_of_a_table(arguments.files[0], arguments)
            if is_saved
            else lsrl.fit(**fit_arguments(arguments))
        )
        test = fit.test(**asked)
    elif len(given(arguments, *_FIGURES)) == len(_FIGURES):
        refuse(arguments, (*OF_A_TABLE, "term"), "needs a data file")
        test = lsrl.slope_test(**given(arguments, *_FIGURES, "level"), **asked, **units_and_names(arguments))
    else:
        raise UsageError("Give a file, or all of --slope, --std-error and --n.")
    print(as_json(test.record()) if arguments.json else as_text(test.document()))
    return DONE
