"""lsrl compare"""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

import lsrl
from lsrl.cli.arguments import (
    add_columns,
    add_model,
    add_outputs,
    add_reading,
    fit_arguments,
    refuse,
    row_numbers,
)
from lsrl.cli.main import DONE
from lsrl.cli.output import check_outputs, deliver
from lsrl.cli.saved import are_saved, loaded_in_place_of_a_table, save_if_asked
from lsrl.exceptions import UsageError
lazy from lsrl.api.alternatives import each_predictor, each_shape, on_shared_rows
lazy from lsrl.api.selecting import selection_of
lazy from lsrl.core.terms import Factor
lazy from lsrl.model.fitting import fit_model
lazy from lsrl.model.formula import term_text
lazy from lsrl.model.specification import Specification


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = (
        "lsrl compare (FILE -y COLUMN -x COLUMN [-x COLUMN ...] | MODEL.json MODEL.json ...) [options]"
    )
    parser.epilog = (
        "With several -x, each is fitted alone, and -x 'a + b' fits two together. "
        "With --formula, give each other model by --against. With one -x, a line is set against logs and a "
        "quadratic. With --best, every -x or every term of --formula is a candidate."
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="a table, or saved models")
    parser.add_argument(
        "--without",
        action="extend",
        type=row_numbers,
        metavar="ROWS",
        help="compare the fit with and without these rows",
    )
    parser.add_argument("--reverse", action="store_true", help="compare y on x with x on y")
    parser.add_argument(
        "--best", action="store_true", help="find the best model of each size, and choose among them"
    )
    add_columns(parser)
    add_model(parser)
    parser.add_argument(
        "--against", action="append", metavar="'Y ~ X'", help="another formula; may be repeated"
    )
    add_outputs(parser).add_argument("--save", metavar="FILE.json", help="with --best, save the chosen model")
    add_reading(parser)


def run(arguments: Namespace) -> int:
    spec = Specification(**fit_arguments(arguments))
    check_outputs(arguments, [file.path for file in spec.data])
    names = [file.name for file in spec.data]
    if arguments.best:
        return _select(spec, names, arguments)
    refuse(arguments, ["save"], "goes with --best")
    if are_saved(names):
        fits = [loaded_in_place_of_a_table(name, arguments) for name in names]
    else:
        fits = _fits(spec, arguments)
    comparison = lsrl.compare(*fits, *(fit.reverse() for fit in fits if arguments.reverse))
    deliver(arguments, comparison, comparison.plot)
    return DONE


def _select(spec: Specification, names: list[str], arguments: Namespace) -> int:
    refuse(arguments, ("against", "without", "reverse"), "does not go with --best")
    if are_saved(names):
        raise UsageError("--best needs the data itself: a saved model keeps no rows to try a search on.")
    if spec.y and len(spec.y) == 1 and not (spec.x or spec.formula):
        spec = replace(spec, y=None, formula=f"{term_text((Factor(0),), spec.y)} ~ .")
    selection = selection_of(spec)
    save_if_asked(selection.best, arguments)
    deliver(arguments, selection, selection.plot)
    return DONE


def _fits(spec: Specification, arguments: Namespace) -> list[lsrl.Fit]:
    if arguments.against:
        refuse(arguments, ("without", "reverse"), "does not go with --against")
        plain = replace(spec, x=None, y=None, degree=1, log_x=False, log_y=False, through_origin=False)
        return on_shared_rows([spec, *(replace(plain, formula=each) for each in arguments.against)])
    if arguments.without:
        whole = lsrl.Fit(*fit_model(spec))
        part = lsrl.Fit(*fit_model(replace(spec, exclude=[*(arguments.exclude or ()), *arguments.without])))
        if part.n == whole.n:
            raise UsageError("The rows of --without are left out already, so there is nothing to compare.")
        return [whole, part]
    if arguments.reverse:
        return [lsrl.Fit(*fit_model(spec))]
    refuse(arguments, ["formula"], "needs another to compare with: add --against FORMULA, or --best")
    if len(arguments.x or ()) > 1:
        return each_predictor(spec, arguments.x)
    refuse(arguments, ("log_x", "log_y"), "is not needed: with one x, every log is tried")
    return each_shape(spec)
