"""The regression of x on y."""

from dataclasses import replace
from fractions import Fraction

from lsrl.core.moments import Moments
from lsrl.core.terms import Factor, Terms
from lsrl.exceptions import DataError, UsageError
from lsrl.model.fitted_rows import FittedRows, on_own_rows
from lsrl.model.fitting import moments_job
from lsrl.model.model import Model
from lsrl.model.solving import solve_or_explain


def reverse(model: Model, rows: FittedRows | None) -> tuple[Model, FittedRows | None]:
    if (
        not model.terms.is_line
        or not model.knows_centre
        or model.xs[0].kind == "date"
        or (model.weighting and not model.weighting.column)
    ):
        raise UsageError("Only a straight line fitted to numbers, or to their summary, can be reversed.")
    if model.error_options.sigma:
        raise UsageError(f"The stated uncertainties are of {model.y.name}, so this fit cannot be reversed.")
    terms = Terms(((Factor(0, model.terms.response),),), response=model.terms.transform_of(0))
    source, moments = rows.source.swapped() if rows else None, model.moments
    if rows and source:
        swapped = on_own_rows(source.read, [rows], [moments_job(terms)])[0]
    elif not moments.centred(2, 2):
        raise DataError(f"{model.y.name!r} does not vary, so nothing can be predicted from it.")
    else:
        sums = tuple(tuple(Fraction(moments.sums[i][j]) for j in (0, 2, 1)) for i in (0, 2, 1))
        swapped = Moments(n=moments.n, sums=sums, ranges=None, rounding=moments.rounding[::-1])
    solution = solve_or_explain(swapped, terms, [model.y], model.left_out)
    reversed_model = replace(
        model,
        solution=solution,
        xs=(model.y,),
        y=model.xs[0],
        errors=None,
        focus=None,
        caveats={},
        was_clear=False,
        is_poor=False,
    )
    if not (rows and source):
        return reversed_model, None
    return reversed_model, FittedRows(source=source, terms=terms, moments=solution.moments, group=rows.group)
