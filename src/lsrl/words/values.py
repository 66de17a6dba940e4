"""Values of a model's variables, rounded to suit the data."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from lsrl.core.design import Scale
from lsrl.core.moments import Range
from lsrl.core.seasons import SEASONS
from lsrl.core.transforms import TRANSFORMS
from lsrl.core.zones import days_ahead
from lsrl.data.values.cells import SECONDS_PER_DAY
from lsrl.data.variable import Variable
from lsrl.model.model import Model
from lsrl.words.numbers import as_given, fixed, joined, places_for
from lsrl.words.units import amount, with_unit

_DATE_STEPS = (
    ("year", 365.25),
    ("month", 365.25 / 12),
    ("day", 1),
    ("hour", 1 / 24),
    ("minute", 1 / 1440),
    ("second", 1 / SECONDS_PER_DAY),
)
_DURATION_STEPS = (("day", SECONDS_PER_DAY), ("hour", 3600), ("minute", 60))


@dataclass(frozen=True, slots=True)
class Increment:
    size: float
    text: str


def date_text(days: float | Fraction, zone: str | None = None) -> str:
    if not abs(float(days)) < 1e8:
        return "an impossible date"
    days = Fraction(days) + Fraction(days_ahead(zone, float(days)))
    moment = np.datetime64(round(days * SECONDS_PER_DAY * 1000), "ms")
    return str(moment).removesuffix(".000").removesuffix(":00").removesuffix("T00:00").replace("T", " ")


def bare_value(variable: Variable, value: float | Fraction) -> str:
    return (
        date_text(value, variable.zone)
        if variable.kind == "date" and math.isfinite(value)
        else as_given(value)
    )


def value_text(variable: Variable, value: float | Fraction | str) -> str:
    """A value from the data or the user, with its unit."""
    if isinstance(value, str):
        return value
    text = bare_value(variable, value)
    is_year = variable.name.lower().endswith("year") and 1000 < value < 3000
    return text if variable.kind == "date" or is_year else with_unit(text, variable.unit)


def case_text(model: Model, values: Sequence[float | Fraction | str]) -> str:
    return joined([f"{x.name} = {value_text(x, value)}" for x, value in zip(model.xs, values)])


def range_text(model: Model, predictor: int = 0, ends: Range | None = None) -> str:
    (low, high), x = ends or (model.moments.ranges or ())[predictor], model.xs[predictor]
    return f"{value_text(x, low)} to {value_text(x, high)}"


def fitted_places(model: Model) -> int:
    """Decimal places on the fitted scale: three digits of y's spread, and more for a close fit."""
    solution, ends = model.solution, model.x_range()
    if model.knows_centre:
        spread = solution.sd(-1)
    elif ends:
        spread = abs(solution.slope) * (ends[1] - ends[0]) / 4
    else:  # an equation alone gives only the size of y
        spread = max(abs(solution.slope), abs(solution.intercept) / 10)
    places = places_for(spread or solution.mean(-1), 3)
    if model.residual_sd > 0 and not model.is_perfect:
        usual_weight = float(model.moments.weight / model.moments.n) if model.weighting else 1
        places = max(places, min(places_for(model.residual_sd / math.sqrt(usual_weight), 2), places + 5))
    return max(places, 2 if model.origin in ("summary", "equation") and spread < 1000 else places)


def y_places(model: Model, value: float) -> int:
    return places_for(value, 4) if model.terms.response else fitted_places(model)


def y_text(model: Model, value: float, *, is_difference: bool = False) -> str:
    """A predicted y, or a residual."""
    return amount(value, y_places(model, value), model.y.unit, is_difference=is_difference)


def change_text(variable: Variable, value: float) -> str:
    return amount(value, places_for(value, 3), variable.unit, is_difference=True)


def readable_step(model: Model, predictor: int, slope: float) -> Increment:
    """One unit of x, unless that is absurd: more than the whole range, or too little to move y."""
    x, ends = model.xs[predictor], model.x_range(predictor)
    span = ends[1] - ends[0] if ends else 4 * model.solution.sd(1) if model.knows_centre else 10
    if x.kind == "date":
        steps = (step for step in _DATE_STEPS if step[0] != "month" or (ends and _are_monthly(ends)))
        name, size = next((step for step in steps if span >= 1.5 * step[1]), _DATE_STEPS[-1])
        return Increment(size, f"1 {name}")
    if x.kind == "duration" and (
        found := next((step for step in _DURATION_STEPS if span >= 5 * step[1]), None)
    ):
        return Increment(found[1], f"1 {found[0]}")
    power = 0
    if 0 < span < 1:
        power = math.floor(math.log10(span / 2))
    elif span >= 100 and (0 < abs(slope) < 0.1 or (span >= 10_000 and abs(slope) < 1)):
        power = math.floor(math.log10(span / 10))
        power -= power % 3 if power > 3 else 0
    return Increment(10.0**power, with_unit(fixed(10.0**power, -power), x.unit, is_difference=True))


def _are_monthly(ends: tuple[float, float]) -> bool:
    """Whether the first and last dates both start a month, or both end one."""
    return any(all(date_text(end + shift).endswith("-01") for end in ends) for shift in (0, 1))


def y_name(model: Model) -> str:
    """As the subject of a singular verb: "the predicted value of sales is"."""
    if model.is_binary:
        return f"probability that {model.y.name} is {model.y.order[-1] if model.y.order else 1}"
    is_plural = re.search(r"[a-z]{2}[^siu\W]s$", re.split(r" (?:of|per|in) ", model.y.name)[0])
    return f"value of {model.y.name}" if is_plural else model.y.name


def labelled(variable: Variable) -> str:
    return (
        f"{variable.name} ({variable.unit})" if variable.unit and variable.kind != "date" else variable.name
    )


def fitted_name(variable: Variable, transform: str) -> str:
    return TRANSFORMS[transform].label.format(variable.name)


def scale_name(scale: Scale, xs: Sequence[Variable]) -> str:
    x = xs[scale.variable]
    if scale.transform in SEASONS:
        return (
            scale.transform
            if sum(each.kind == "date" for each in xs) == 1
            else f"{scale.transform} of {x.name}"
        )
    return x.name if scale.transform == "factor" else fitted_name(x, scale.transform)


def setting_text(model: Model, given: Mapping[Scale, Any]) -> str:
    """Such as "region = North and age = 12 years"."""
    names = {
        each: model.xs[each.variable].name if each in model.terms.scales else scale_name(each, model.xs)
        for each in given
    }
    return joined(
        list(
            dict.fromkeys(
                f"{names[each]} = {value_text(model.xs[each.variable], value)}"
                for each, value in given.items()
            )
        )
    )


def level_text(model: Model) -> str:
    return as_given(model.level * 100) + "%"
