"""The equation, in the user's names and with enough digits to reproduce its predictions."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from operator import mul

from lsrl.core.surface import about
from lsrl.core.terms import Terms
from lsrl.core.transforms import TRANSFORMS
from lsrl.data.variable import Variable
from lsrl.model.model import Model
from lsrl.words.numbers import fixed, joined, places_for, rounded
from lsrl.words.values import date_text, fitted_name, fitted_places

_POWERS = {1: "", 2: "²", 3: "³"}


def term_names(model: Model) -> list[str]:
    return names_of_terms(model.terms, model.xs)


def names_of_terms(terms: Terms, xs: Sequence[Variable]) -> list[str]:
    """For tables and JSON: one for each coefficient, the intercept first."""
    names = [fitted_name(xs[variable], transform) for variable, transform in terms.scales]
    monomials = (Counter(terms.design.monomials[at]) for at in terms.columns)
    powers = ([names[at] + f"^{power}" * (power > 1) for at, power in each.items()] for each in monomials)
    return [":".join(each) or "intercept" for each in powers]


def printed_origins(model: Model) -> list[Fraction]:
    """Dates are counted from the first one."""
    ranges = model.moments.ranges
    return [ranges[at][0] if x.kind == "date" and ranges else Fraction(0) for at, x in enumerate(model.xs)]


def printed_coefficients(model: Model) -> list[tuple[Decimal, int]]:
    """The constant and each term's coefficient, with the decimal places to print."""
    terms, solution, origins = model.terms, model.solution, printed_origins(model)
    coefficients = about(origins, [value.copy_negate() for value in solution.multipliers[-1]], solution)
    sizes = []
    for (variable, transform), origin in zip(terms.scales, origins):
        ranges = model.moments.ranges
        ends = (
            [float(end - origin) for end in ranges[variable]]
            if ranges
            else [abs(solution.mean(1)) + 3 * solution.sd(1)]
        )
        sizes.append(Decimal(max(abs(TRANSFORMS[transform].apply(end)) for end in ends)))
    reaches = [Decimal(1), *terms.design.build(sizes, mul)]
    # Together, the roundings move a prediction by at most half of its last printed place.
    allowance = Decimal(1).scaleb(-_prediction_places(model)) / 2 / len(reaches)
    printed = []
    for value, reach in zip(coefficients, reaches):
        places = places_for(value, 3)
        if model.is_perfect and abs(value) * reach < allowance / 10**6:
            value, places = Decimal(0), 0
        while abs(rounded(value, places) - value) * reach > allowance and places < places_for(value, 60):
            places += 1
        if model.origin in ("summary", "equation"):  # figures that come out exactly are not cut short
            places = next(
                (
                    more
                    for more in range(places, places + 4)
                    if abs(rounded(value, more) - value) < Decimal("1e-20")
                ),
                places,
            )
        printed.append((value, places))
    return printed


def _prediction_places(model: Model) -> int:
    if model.terms.response == "log":
        return 4
    return max(fitted_places(model), 0) if model.solution.sd(-1) < 1e15 else fitted_places(model)


def equation(model: Model) -> str:
    terms, (constant, *slopes) = model.terms, printed_coefficients(model)
    names = []
    for variable, transform in terms.scales:
        name = (x := model.xs[variable]).name
        if x.kind == "date":
            name = "days" if len(model.xs) == 1 else f"days of {x.name}"
        name = TRANSFORMS[transform].label.format(name)
        for power in range(1, terms.degree + 1):
            grouped = f"({name})" if power > 1 and not name.isidentifier() else name
            names.append(grouped + _POWERS.get(power, f"^{power}"))
    text = fixed(*constant, commas=False) if terms.intercept else ""
    for (value, places), name in zip(slopes, names):
        sign = (" - " if value < 0 else " + ") if text else "-" * (value < 0)
        text += f"{sign}{fixed(value.copy_abs(), places, commas=False)} × {name}"
    return f"predicted {fitted_name(model.y, terms.response)} = {text}"


def equation_notes(model: Model) -> list[str]:
    notes = [
        f"Here days are counted from {date_text(origin)}, the first {x.name} in the data."
        for x, origin in zip(model.xs, printed_origins(model))
        if x.kind == "date"
    ]
    notes += [f"Here {v.name} is in seconds." for v in (*model.xs, model.y) if v.kind == "duration"]
    if model.terms.is_transformed:
        notes.append("ln is the natural logarithm.")
    if model.weighting:
        notes.append(f"Each row is weighted by {model.weighting.rule}, taken as the inverse of its variance.")
    return notes


def dated_equation(model: Model) -> str:
    """For where it stands without its notes."""
    dates = [date_text(origin) for x, origin in zip(model.xs, printed_origins(model)) if x.kind == "date"]
    return equation(model) + (f" (from {joined(dates)})" if dates else "")
