"""One pass over a source gives a model."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from lsrl.core.moments import Moments
from lsrl.core.solution import DependentTermsError, Solution, solve
from lsrl.core.sums.summarise import summarise
from lsrl.core.terms import Terms
from lsrl.data.batch import Batch
from lsrl.data.naming import quote
from lsrl.data.part import Job
from lsrl.data.selection import Selection
from lsrl.data.source import RowList, Source
from lsrl.data.variable import Variable
from lsrl.errors import DataError
from lsrl.model.model import Model
from lsrl.model.specification import Specification, weighting_of


class UnfittableError(DataError):
    """The rows were read, but give no line. For one group among many, that is only a status."""

    def __init__(self, message: str, status: str = "") -> None:
        super().__init__(message)
        self.status = status


def fit_model(spec: Specification) -> Model:
    source, terms = spec.open()
    return model_of(spec, source, terms, source.read(moments_job(terms)))


def moments_job(terms: Terms) -> Job[Moments]:
    return Job(partial(_batch_moments, terms), Moments.merge, screens_itself=True)


def _batch_moments(terms: Terms, batch: Batch) -> Moments:
    return summarise(batch.rows, terms)


def model_of(spec: Specification, source: Source, terms: Terms, moments: Moments | None) -> Model:
    *xs, y = spec.variables(source)
    left_out = source.left_out()
    if moments is None and "missing" in left_out:
        _require_values(source.selection)
    is_repeatable = source.selection.table.is_repeatable
    return Model(
        solution=solve_or_explain(moments, terms, xs, left_out),
        xs=tuple(xs),
        y=y,
        level=spec.level,
        weighting=weighting_of(source),
        left_out=left_out,
        origin="data" if is_repeatable else "stream",
        source=source if is_repeatable else None,
        formats=source.settled_formats(),
        inputs=source.paths,
    )


def _require_values(selection: Selection) -> None:
    table = selection.table
    for index in selection.measured:
        if table.is_printed and table.kind(index) == "empty":
            # Only a spreadsheet program works formulas out.
            hint = "" if table.separator else " If it holds formulas, open the workbook and save it again."
            message = (
                f"Cannot fit: {quote(table.headers[index])} has no values, so there are 0 usable rows.{hint}"
            )
            raise UnfittableError(message, "too_few_rows")


def too_few_rows(n: int, terms: Terms, left_out: Mapping[str, RowList]) -> UnfittableError:
    lost = ", ".join(f"{rows.count:,} {reason}" for reason, rows in left_out.items())
    count = "is 1 usable row" if n == 1 else f"are {n} usable rows"
    return UnfittableError(
        f"Cannot fit: there {count}, and this model needs at least {max(terms.parameters, 2)}."
        + (f" Rows left out: {lost}." if lost else ""),
        "too_few_rows",
    )


def _is_too_large(moments: Moments) -> bool:
    squares, weight = (
        value.numerator.bit_length() - value.denominator.bit_length()
        for value in (moments.sums[-1][-1], moments.weight)
    )
    return squares - weight > 1990 or any(
        abs(float(end)) > 1e300 for ends in moments.ranges or () for end in ends
    )


def solve_or_explain(
    moments: Moments | None, terms: Terms, xs: Sequence[Variable], left_out: Mapping[str, RowList]
) -> Solution:
    n = moments.n if moments else 0
    if moments is None or 0 < n < max(terms.parameters, 2):  # a summary's n may be unknown
        raise too_few_rows(n, terms, left_out)
    if _is_too_large(moments):
        raise DataError(
            "Cannot fit values beyond about 1e300: their differences would overflow. Rescale them."
        )
    for x, (low, high), rounding in zip(xs, moments.ranges or (), moments.rounding):
        # 0.1 + 0.2 and 0.3 differ in the last bit, and a slope between them would be noise.
        is_noise = (
            float(high) - float(low) <= 4 * rounding * abs(float(low))
            and (low.denominator > 1 or high.denominator > 1)
            and x.kind == "number"
        )
        if (low == high or is_noise) and (terms.intercept or not low):
            value = f"{float(low):g}" if x.kind == "number" else f"the same {x.kind}"
            is_constant_term = low == 1 and len(xs) > 1
            advice = (
                "Leave it out: lsrl adds the intercept"
                if is_constant_term
                else "Check that x names the right column"
            )
            raise UnfittableError(
                f"Cannot fit a line: {quote(x.name)} does not vary; it is {value} in every row. {advice}.",
                "constant_x",
            )
    try:
        return solve(moments, terms)
    except DependentTermsError as error:
        involved = sorted(
            {
                terms.scales[scale].variable
                for at in (*error.others, error.term)
                for scale in terms.design.monomials[at]
            }
        )
        names = [quote(xs[predictor].name) for predictor in involved]
        if len(names) == 1:
            message = f"Cannot fit degree {terms.degree}: {names[0]} has too few different values."
            raise UnfittableError(message, "dependent_terms") from None
        raise UnfittableError(
            f"Cannot tell {', '.join(names[:-1])} and {names[-1]} apart: one is a linear function of the "
            f"{'other' if len(names) == 2 else 'others'}, so they carry the same information. Leave one out.",
            "dependent_terms",
        ) from None
