"""What the line means, in the user's names and units."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from lsrl.core.column import Column
from lsrl.model.model import Model
from lsrl.words.equation import printed_coefficients, printed_origins
from lsrl.words.numbers import correlation, joined, percent, significant
from lsrl.words.units import amount, with_unit
from lsrl.words.values import (
    case_text,
    change_text,
    fitted_name,
    fitted_places,
    readable_step,
    value_text,
    y_name,
    y_text,
)

STRENGTHS = ((0.8, "strong"), (0.5, "moderate"), (0.25, "weak"), (0, "very weak"))


@dataclass(frozen=True, slots=True)
class Sentences:
    """The fit's interpretation. Where a figure is undefined, its sentence says why.

    >>> import lsrl
    >>> lsrl.fit(x=[1, 2, 3], y=[2, 4, 6], units={"y": "cm"}).sentences.slope
    'For each increase of 1 in x, the predicted y increases by 2 cm.'
    """

    slope: str
    intercept: str
    r: str
    r_squared: str
    residual_sd: str


def sentences_of(model: Model) -> Sentences:
    return Sentences(_slope(model), _intercept(model), _r(model), _r_squared(model), _residual_sd(model))


def shape_name(model: Model) -> str:
    terms = model.terms
    if terms.predictors > 1:
        return "model"
    return "curve" if terms.degree > 1 or terms.is_transformed else "line"


def strength(r: float, is_perfect: bool) -> str:
    return "perfect" if is_perfect else next(word for least, word in STRENGTHS if abs(r) >= least)


def _slope(model: Model) -> str:
    terms = model.terms
    if terms.degree > 1:
        return _curve_slopes(model)
    slopes = model.solution.coefficients[terms.intercept :]
    return " ".join(slope_sentence(model, predictor, slope) for predictor, slope in enumerate(slopes))


def slope_sentence(model: Model, predictor: int, slope: float) -> str:
    terms, x = model.terms, model.xs[predictor]
    others = [other.name for other in model.xs if other is not x]
    held = (
        f", with {joined(others) if len(others) < 3 else 'the other predictors'} held fixed" if others else ""
    )
    if terms.transform_of(predictor) == "log":
        return (
            f"For each doubling of {x.name}{held}, the predicted {y_name(model)} "
            f"{_moves(model, slope * math.log(2))}."
        )
    step = readable_step(model, predictor, slope * 100 if terms.response else slope)
    text = (
        f"For each increase of {step.text} in {x.name}{held}, the predicted {y_name(model)} "
        f"{_moves(model, slope * step.size)}"
    )
    ends = model.x_range(predictor)
    if (
        terms.response
        and slope
        and ends
        and not others
        and math.log(2) / abs(slope) < 2 * (ends[1] - ends[0])
    ):
        steps = math.log(2) / abs(slope)
        distance = (
            with_unit(significant(steps / step.size), step.text[2:])
            if x.kind != "number"
            else change_text(x, steps)
        )
        text += f"; it {'doubles' if slope > 0 else 'halves'} with each increase of {distance}"
    return text + "."


def _moves(model: Model, change: float) -> str:
    if not change:
        return "does not change"
    direction = "increases" if change > 0 else "decreases"
    if not model.terms.response:
        return f"{direction} by {change_text(model.y, abs(change))}"
    if abs(change) > 2:
        return f"is {'multiplied' if change > 0 else 'divided'} by {significant(_exp(abs(change)))}"
    return f"{direction} by {significant(abs(math.expm1(change)) * 100)}%"


def _exp(value: float) -> float:
    return math.exp(value) if value < 709 else math.inf


def _curve_slopes(model: Model) -> str:
    names = joined([x.name for x in model.xs])
    opening = f"A curve has no single slope: the change in the predicted {y_name(model)} depends on {names}."
    if model.terms.predictors > 1 or model.terms.transform_of(0) or not model.moments.ranges:
        return opening
    x, surface = model.xs[0], model.surface
    derivative = np.polynomial.Polynomial(surface.coefficients).deriv()
    ends = model.moments.ranges[0]
    slopes = [
        float(derivative(float(end - surface.origins[0]) / surface.scales[0])) / surface.scales[0]
        for end in ends
    ]
    step = readable_step(model, 0, max(map(abs, slopes)))
    near = [
        f"{_moves(model, slope * step.size)} near {value_text(x, end)}" for end, slope in zip(ends, slopes)
    ]
    return f"{opening} For each increase of {step.text} in {x.name}, the prediction {near[0]}, and {near[1]}."


def _intercept(model: Model) -> str:
    terms, y, shape = model.terms, model.y, shape_name(model)
    anchor = [origin + (terms.transform_of(at) == "log") for at, origin in enumerate(printed_origins(model))]
    where = case_text(model, anchor) if len(anchor) < 4 or any(map(bool, anchor)) else "every predictor is 0"
    if not terms.intercept:
        forced = y_text(model, 1 if terms.response else 0)
        return (
            f"The {shape} is forced through the origin: when {where}, the predicted {y_name(model)} is "
            f"{forced}."
        )
    value, places = printed_coefficients(model)[0]
    predicted = (
        y_text(model, _exp(float(value)))
        if terms.response
        else amount(value, min(places, _usual(model, places)), y.unit)
    )
    text = f"When {where}, the predicted {y_name(model)} is {predicted}."
    ranges = model.moments.ranges
    if not ranges:
        away = abs(model.solution.mean(1)) / model.solution.sd(1)
        if model.knows_centre and away > 3:
            return (
                f"{text} Such a case is {significant(away, 2)} standard deviations from the mean "
                f"{model.xs[0].name}, so the intercept is likely only to anchor the line."
            )
        return (
            f"{text} This has a meaning only if the data reach that far; otherwise it only anchors the line."
        )
    is_inside = all(low <= at <= high for at, (low, high) in zip(anchor, ranges))
    if is_inside and terms.predictors > 1:
        leverage = model.surface.leverage(
            model.surface.design([Column(np.array([float(at)])) for at in anchor])
        )[0]
        is_inside = leverage * float(model.moments.weight) < 5 * terms.parameters
    return (
        text
        if is_inside
        else f"{text} Such a case lies outside the data, so the intercept has no practical meaning: "
        f"it only anchors the {shape}."
    )


def _usual(model: Model, places: int) -> int:
    return places if model.origin == "equation" else max(fitted_places(model), 0)


def _r(model: Model) -> str:
    terms, r = model.terms, model.r
    if not terms.is_line:
        why = "a line through the origin" if terms.count == 1 else "a model with several terms"
        return f"r describes a straight line with an intercept, so it is not defined for {why}."
    x, y = fitted_name(model.xs[0], terms.transform_of(0)), fitted_name(model.y, terms.response)
    if math.isnan(r):
        return _why_undefined(model, "r")
    if not r:
        return f"There is no linear association between {x} and {y} (r = 0)."
    kind = f"{strength(r, model.is_perfect)}, {'positive' if r > 0 else 'negative'}"
    text = (
        f"There is a {kind} linear association between {x} and {y} (r = {correlation(r, model.is_perfect)})."
    )
    return text + (
        " Two points always fit a line exactly, so this says nothing about other cases."
        if model.n == 2
        else ""
    )


def _why_undefined(model: Model, what: str) -> str:
    if not model.knows_centre:
        return f"{what} cannot be known from the equation alone."
    return (
        f"{what} is undefined, because {model.y.name} is the same in every row: there is no variation to "
        "explain."
    )


def _r_squared(model: Model) -> str:
    terms = model.terms
    if math.isnan(model.r_squared):
        return _why_undefined(model, r_squared_symbol(model))
    share, y = percent(model.r_squared, model.is_perfect), fitted_name(model.y, terms.response)
    xs = (
        joined([fitted_name(model.xs[at], transform) for at, transform in terms.scales])
        if terms.predictors < 6
        else f"the {terms.predictors} predictors"
    )
    form = {1: "linear", 2: "quadratic", 3: "cubic"}.get(terms.degree, f"degree-{terms.degree} polynomial")
    weighted = "weighted " if model.weighting else ""
    if not terms.intercept:
        return (
            f"{share} of the {weighted}variation in {y} about zero is explained by the {form} relationship "
            f"with {xs} through the origin. This R² is uncentred, so it cannot be compared with that of a "
            "fit with an intercept."
        )
    return f"{share} of the {weighted}variation in {y} is explained by the {form} relationship with {xs}."


def r_squared_symbol(model: Model) -> str:
    return "r²" if model.terms.is_line else "R²" if model.terms.intercept else "uncentred R²"


def _residual_sd(model: Model) -> str:
    sd, y, n = model.residual_sd, model.y, model.n
    if math.isnan(sd):
        if not model.knows_centre:
            return _why_undefined(model, "The typical prediction error")
        if not n:
            return "The typical prediction error cannot be worked out without n, the number of cases."
        fits = (
            "Two points always fit a line"
            if model.terms.is_line
            else f"{n} points always fit {n} coefficients"
        )
        return f"{fits} exactly, so the typical prediction error cannot be estimated."
    if model.is_perfect:
        return (
            f"Every {y_name(model)} equals its prediction, to within rounding: the typical prediction "
            f"error is {with_unit('0', y.unit, is_difference=True)}."
        )
    case = f" for a case whose weight ({model.weighting.rule}) is 1" if model.weighting else ""
    names = model.xs[0].name if len(model.xs) == 1 else "the predictors"
    opening = f"Predictions of {y.name} from {names} typically miss the actual value by about"
    if model.terms.response:
        size = f"{significant(math.expm1(sd) * 100)}%" if sd < 0.4 else f"a factor of {significant(_exp(sd))}"
        return (
            f"{opening} {size}{case} (the residual standard deviation of ln({y.name}) is {significant(sd)})."
        )
    return f"{opening} {change_text(y, sd)}{case} (the residual standard deviation)."
