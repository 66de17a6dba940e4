"""The equation, in the user's names and with enough digits to reproduce its predictions."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from operator import mul

from lsrl.core.surface import about
from lsrl.core.terms import CONSTANT, Factor, Product, Term, Terms
from lsrl.core.transforms import TRANSFORMS
from lsrl.data.variable import Variable
from lsrl.model.model import Model
from lsrl.words.numbers import fixed, joined, places_for, rounded
from lsrl.words.values import date_text, fitted_name, fitted_places, scale_name

_POWERS = {1: "", 2: "²", 3: "³"}


def column_names(model: Model) -> list[str]:
    """For tables and JSON: one for each coefficient, the intercept first."""
    return [column_name(column, model.terms, model.xs) for column in model.terms.columns]


def column_name(column: Product, terms: Terms, xs: Sequence[Variable]) -> str:
    parts = [
        (terms.scales[at].variable, scale_name(terms.scales[at], xs) + f"^{power}" * (power > 1))
        for at, power in Counter(column.monomial).items()
    ]
    parts += [
        (terms.categories[at].variable, f"{scale_name(terms.categories[at], xs)}[{level}]")
        for at, level in column.cell
    ]
    return ":".join(name for _, name in sorted(parts, key=lambda part: part[0])) or "intercept"


def term_name(term: Term, xs: Sequence[Variable]) -> str:
    def name(factor: Factor) -> str:
        base, top = scale_name(factor.scale, xs), max(factor.powers)
        return f"poly({base}, {top})" if len(factor.powers) > 1 else base + f"^{top}" * (top > 1)

    return ":".join(map(name, term))


def printed_origins(model: Model) -> list[Fraction]:
    """Dates are counted from the first one."""
    ranges = model.moments.ranges
    return [ranges[at][0] if x.kind == "date" and ranges else Fraction(0) for at, x in enumerate(model.xs)]


def printed_coefficients(model: Model) -> list[tuple[Decimal, int]]:
    """For each product of the basis, the constant first, with the decimal places to print."""
    terms, solution = model.terms, model.solution
    origins = [printed_origins(model)[scale.variable] for scale in terms.scales]
    coefficients = about(origins, dict(zip(terms.columns, solution.estimates)), solution)
    sizes = []
    for (variable, transform), origin in zip(terms.scales, origins):
        ranges = model.moments.ranges
        ends = (
            [float(end - origin) for end in ranges[variable]]
            if ranges
            else [abs(solution.mean(1)) + 3 * solution.sd(1)]
        )
        sizes.append(Decimal(max(abs(TRANSFORMS[transform].apply(end)) for end in ends)))
    powers = [Decimal(1), *terms.design.build(sizes, mul)]
    largest_values = [powers[terms.design.positions[each.monomial]] for each in terms.basis]
    # Together, the roundings move a prediction by at most half of its last printed place.
    allowance = (
        Decimal(1).scaleb(-_prediction_places(model))
        / 2
        / len({(each.monomial, *(at for at, _ in each.cell)) for each in terms.basis})
    )
    printed = []
    for value, largest in zip(coefficients, largest_values):
        places = places_for(value, 3)
        if model.is_perfect and abs(value) * largest < allowance / 10**6:
            value, places = Decimal(0), 0
        while abs(rounded(value, places) - value) * largest > allowance and places < places_for(value, 60):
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
    terms, printed, text = model.terms, dict(zip(model.terms.basis, printed_coefficients(model))), ""
    # Counting days from the first date can bring in a product that the model itself does not have.
    shown = dict.fromkeys([*terms.columns, *(each for each, (value, _) in printed.items() if value)])
    for column in sorted(shown, key=lambda each: each != CONSTANT):
        value, places = printed[column]
        sign = (" - " if value < 0 else " + ") if text else "-" * bool(rounded(value, places) < 0)
        factors = [_power(model, at, power) for at, power in Counter(column.monomial).items()]
        factors += [_indicator(model, *each) for each in column.cell]
        text += sign + " × ".join([fixed(value.copy_abs(), places, commas=False), *factors])
    return f"predicted {fitted_name(model.y, terms.response)} = {text}"


def _power(model: Model, scale: int, power: int) -> str:
    variable, transform = model.terms.scales[scale]
    name = (x := model.xs[variable]).name
    if x.kind == "date":
        name = (
            "days"
            if sum(each.kind == "date" for each in model.xs) == len(model.terms.numbers) == 1
            else f"days of {x.name}"
        )
    name = TRANSFORMS[transform].label.format(name)
    return (f"({name})" if power > 1 and not name.isidentifier() else name) + _POWERS.get(power, f"^{power}")


def _indicator(model: Model, category: int, level: str) -> str:
    return f"[{scale_name(model.terms.categories[category], model.xs)} = {level}]"


def equation_notes(model: Model) -> list[str]:
    notes = [
        f"Here days are counted from {date_text(origin, x.zone)}, the first {x.name} in the data."
        for x, origin in zip(model.xs, printed_origins(model))
        if x.kind == "date" and model.xs.index(x) in model.terms.numbers
    ]
    notes += [f"Here {v.name} is in seconds." for v in (*model.xs, model.y) if v.kind == "duration"]
    if "log" in (model.terms.response, *(scale.transform for scale in model.terms.scales)):
        notes.append("ln is the natural logarithm.")
    if cell := next((each.cell for each in model.terms.columns if each.cell), None):
        notes.append(f"{_indicator(model, *cell[0])} is 1 where that holds, and 0 elsewhere.")
    if model.weighting:
        notes.append(f"Each row is weighted by {model.weighting.rule}, taken as the inverse of its variance.")
    return notes


def dated_equation(model: Model) -> str:
    """For where it stands without its notes."""
    dates = [
        date_text(origin, x.zone) for x, origin in zip(model.xs, printed_origins(model)) if x.kind == "date"
    ]
    return equation(model) + (f" (from {joined(dates)})" if dates else "")
