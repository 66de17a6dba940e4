"""Moments become a solution, or an error that says in the user's names why they cannot."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from lsrl.advice import Message, option
from lsrl.core.moments import Moments
from lsrl.core.seasons import SEASONS
from lsrl.core.solution import DependentTermsError, Solution, solve
from lsrl.core.terms import Cell, Terms
from lsrl.data import limits
from lsrl.data.naming import listing, quote, unknown
from lsrl.data.row_list import RowList
from lsrl.data.values.same_level import find_level, in_order
from lsrl.data.variable import Variable
from lsrl.exceptions import DataError, UsageError


class UnfittableError(DataError):
    """The rows were read, but give no line. For one group among many, that is only a status."""

    def __init__(self, message: Message, status: str = "") -> None:
        super().__init__(message)
        self.status = status


def too_few_rows(n: int, needed: int, left_out: Mapping[str, RowList]) -> UnfittableError:
    lost = ", ".join(f"{rows.count:,} {reason}" for reason, rows in left_out.items())
    count = "is 1 usable row" if n == 1 else f"are {n} usable rows"
    return UnfittableError(
        f"Cannot fit: there {count}, and this model needs at least {max(needed, 2)}."
        + (f" Rows left out: {lost}." if lost else ""),
        "too_few_rows",
    )


def _is_too_large(moments: Moments) -> bool:
    """The mean square of y, or the end of some range."""
    ends = [abs(end.numerator / end.denominator) for ends in moments.ranges or () for end in ends]
    return _bits(moments.sums[-1][-1]) - _bits(moments.weight) > 1990 or max(ends, default=0) > 1e300


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() - value.denominator.bit_length()


def too_many_levels(names: Sequence[str], count: int, rows: int) -> UnfittableError:
    if len(names) == 1 and count > 0.9 * rows:
        return UnfittableError(
            f"{quote(names[0])} has a level for {'every' if count == rows else 'nearly every'} row, so it "
            "names the rows and cannot predict. Leave it out.",
            "too_few_rows",
        )
    return UnfittableError(
        (
            t"The levels of {listing(names)} need {count:,} or more coefficients, and the limit is "
            t"{limits.TERMS}. Join some levels, or fit each with {option('by')}."
        ),
        "dependent_terms",
    )


def with_levels(terms: Terms, moments: Moments, xs: Sequence[Variable]) -> Terms:
    """The levels that have rows, in order, with the baseline first."""
    found = []
    for at, (variable, kind) in enumerate(terms.categories):
        x = xs[variable]
        levels = in_order(moments.levels(at), SEASONS.get(kind, x.order))
        if len(levels) > min(limits.TERMS, moments.n - 1) and moments.n > 2:
            raise too_many_levels([x.name], len(levels), moments.n)
        if x.baseline is not None:
            if (baseline := find_level(x.baseline, levels)) is None:
                raise UnfittableError(
                    unknown("level", x.baseline, levels, quote(x.name)).message, "dependent_terms"
                )
            levels.insert(0, levels.pop(levels.index(baseline)))
        found.append(tuple(levels))
    for at, x in enumerate(xs):
        if x.baseline is not None and all(each.variable != at for each in terms.categories):
            raise UsageError(
                f"{quote(x.name)} is a {x.kind}, so it has no baseline. To make it a category, use factor() "
                "in a formula."
            )
    return replace(terms, levels=tuple(found)) if found else terms


def solve_or_explain(
    moments: Moments | None, terms: Terms, xs: Sequence[Variable], left_out: Mapping[str, RowList]
) -> Solution:
    if moments is None:
        raise too_few_rows(0, len(terms.terms) + 1, left_out)
    terms = with_levels(terms, moments, xs)
    if terms.count > limits.TERMS:
        raise UnfittableError(
            f"The model has {terms.count:,} terms, and the limit is {limits.TERMS}.", "dependent_terms"
        )
    if terms.categories:
        _require_cells(moments, terms, xs)
    if 0 < moments.n < max(terms.parameters, 2):  # a summary's n may be unknown
        raise too_few_rows(moments.n, terms.parameters, left_out)
    if _is_too_large(moments):
        raise DataError(
            "Cannot fit values beyond about 1e300: their differences would overflow. Rescale them."
        )
    _require_variation(moments, terms, xs)
    try:
        return solve(moments, terms)
    except DependentTermsError as error:
        scales = [terms.scales[at] for column in error.columns for at in column.monomial]
        scales += [terms.categories[at] for column in error.columns for at, _ in column.cell]
        names = [quote(xs[at].name) for at in sorted({scale.variable for scale in scales})]
        if len(names) == 1:
            what = f"degree {terms.degree}" if terms.degree > 1 else "all its terms"
            message = f"Cannot fit {what}: {names[0]} has too few different values."
        elif cell := _own_curve(error):
            message = (
                f"Cannot fit separate terms for the rows with {_cell_text(cell, terms, xs)}: they have too "
                "few different values."
            )
        else:
            message = (
                f"Cannot tell {', '.join(names[:-1])} and {names[-1]} apart: one is a linear function of the "
                f"{'other' if len(names) == 2 else 'others'}, so they carry the same information. Leave one "
                "out."
            )
        raise UnfittableError(message, "dependent_terms") from None


def _own_curve(error: DependentTermsError) -> Cell:
    """The one cell whose own slopes are at fault, if there is one."""
    cells = {column.cell for column in error.columns}
    return cells.pop() if len(cells) == 1 else ()


def _cell_text(cell: Cell, terms: Terms, xs: Sequence[Variable]) -> str:
    return " and ".join(f"{xs[terms.categories[at].variable].name} = {quote(level)}" for at, level in cell)


def _require_cells(moments: Moments, terms: Terms, xs: Sequence[Variable]) -> None:
    for crossed in filter(None, map(terms.categories_in, terms.terms)):
        for levels in product(*(terms.levels[at] for at in crossed)):
            cell = tuple(zip(crossed, levels))
            if cell not in moments.cells:
                raise UnfittableError(
                    f"No row has {_cell_text(cell, terms, xs)}, so their interaction cannot be fitted. Add "
                    "them with + instead, or leave out a level.",
                    "dependent_terms",
                )
            for at, (low, high) in moments.cells[cell].ranges.items():
                if low == high and any(each.cell and not each.monomial for each in terms.columns):
                    raise UnfittableError(
                        f"The rows with {_cell_text(cell, terms, xs)} cannot have a slope of their own: "
                        f"{quote(xs[at].name)} does not vary among them.",
                        "constant_x",
                    )


def _require_variation(moments: Moments, terms: Terms, xs: Sequence[Variable]) -> None:
    if not terms.count:
        raise UnfittableError(
            f"Cannot fit: {quote(xs[0].name)} does not vary; it is {quote(terms.levels[0][0])} in every row.",
            "constant_x",
        )
    for x, (low, high), rounding in zip(xs, moments.ranges or (), moments.rounding):
        # 0.1 + 0.2 and 0.3 differ in the last bit, and a slope between them would be noise.
        is_noise = (
            float(high) - float(low) <= 4 * rounding * abs(float(low))
            and (low.denominator > 1 or high.denominator > 1)
            and x.kind == "number"
        )
        if x.kind != "category" and (low == high or is_noise) and (terms.intercept or not low):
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
