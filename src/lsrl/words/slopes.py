"""Slopes and differences, in the user's names and units."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import groupby
from typing import Any

from lsrl.core.design import Scale
from lsrl.core.seasons import SEASONS
from lsrl.inference.contrasts import Contrast, contrast_test, contrasts_of, turns_of
from lsrl.inference.predictors import Subject, is_indicator
from lsrl.model.model import Model
from lsrl.words.numbers import joined, places_for, signed, significant
from lsrl.words.units import with_unit
from lsrl.words.values import (
    Increment,
    change_text,
    fitted_name,
    level_text,
    readable_step,
    scale_name,
    setting_text,
    value_text,
    y_name,
)

_MOST_LINES = 12
_LEAST_SPAN_TO_DOUBLE = 2


def meanings(model: Model) -> list[tuple[str, str]]:
    """One item to a line, each with what it is: a slope or a difference."""
    found = []
    for contrasts in contrasts_of(model):
        first = contrasts[0]
        if first.level is None:
            lines = list(_curve(model, contrasts) if first.near is not None else _slopes(model, contrasts))
        elif first.subject.transform in SEASONS and not first.given:
            lines = [_season(model, contrasts)]
        else:
            lines = [_difference(model, each) for each in contrasts]
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [
                f"The rest for {model.xs[first.subject.variable].name} follow from the coefficients."
            ]
        found += [("Slope" if first.level is None else "Difference", line) for line in lines]
    return found


def slope_sentence(model: Model, predictor: int, slope: float) -> str:
    """For a number that interacts with nothing."""
    terms, x = model.terms, model.xs[predictor]
    subject = Scale(predictor, terms.transform_of(predictor))
    if is_indicator(model, Subject(predictor, (subject,))):
        return (
            f"For {x.name} = 1{_held(model, subject)}, the predicted {predicted_name(model)} is "
            f"{_compared(model, slope)} for {x.name} = 0."
        )
    step = step_of(model, subject, slope)
    text = (
        f"For each {step.text}{_held(model, subject)}, the predicted {predicted_name(model)} "
        f"{_moves(model, slope * step.size)}"
    )
    ends, is_alone = model.x_range(predictor), len(terms.factors) == 1 and not subject.transform
    if (
        terms.response == "log"
        and slope
        and ends
        and is_alone
        and math.log(2) / abs(slope) < 2 * (ends[1] - ends[0])
    ):
        steps, unit = math.log(2) / abs(slope), readable_step(model, predictor, slope * 100)
        distance = (
            change_text(x, steps)
            if x.kind == "number"
            else with_unit(significant(steps / unit.size), unit.text[2:])
        )
        text += f"; it {'doubles' if slope > 0 else 'halves'} with each increase of {distance}"
    return text + "."


def step_of(model: Model, subject: Scale, slope: float) -> Increment:
    """Its size is on the fitted scale, and its text follows "for each"."""
    x = model.xs[subject.variable]
    if subject.transform == "log":
        low, high = model.x_range(subject.variable) or (1, math.inf)
        if high >= _LEAST_SPAN_TO_DOUBLE * low:
            return Increment(math.log(2), f"doubling of {x.name}")
        share = 0.1 if high > 1.2 * low else 0.01
        return Increment(math.log1p(share), f"increase of {share:.0%} in {x.name}")
    if subject.transform:
        return Increment(1, f"increase of 1 in {fitted_name(x, subject.transform)}")
    step = readable_step(model, subject.variable, slope * 100 if model.terms.response == "log" else slope)
    return Increment(step.size, f"increase of {step.text} in {x.name}")


def change_in_y(model: Model, change: float) -> str:
    """With its sign. `change` is on the fitted scale."""
    if model.terms.response == "log":
        return signed(significant(math.expm1(min(change, 709)) * 100)) + "%"
    return signed(significant(change) if model.terms.response else change_text(model.y, change))


def interval_text(model: Model, contrast: Contrast, size: float) -> str:
    test = contrast_test(model, contrast)
    if not math.isfinite(test.high - test.low):
        return ""
    return (
        f" ({level_text(model)} interval: {change_in_y(model, test.low * size)} to "
        f"{change_in_y(model, test.high * size)})"
    )


def _slopes(model: Model, contrasts: list[Contrast]) -> Iterator[str]:
    subject = contrasts[0].subject
    if not contrasts[0].given:
        yield slope_sentence(model, subject.variable, contrasts[0].estimate)
        return
    step = step_of(model, subject, max(abs(each.estimate) for each in contrasts))
    for each in contrasts:
        change = _moves(model, each.estimate * step.size)
        if contrast_test(model, each).could_be_zero:
            change = f"changes by {change_in_y(model, each.estimate * step.size)}, which could well be zero"
        yield (
            f"Where {setting_text(model, each.given)}: for each "
            f"{step.text}{_held(model, subject, *each.given)}, the predicted {predicted_name(model)} "
            f"{change}{interval_text(model, each, step.size)}."
        )


def _curve(model: Model, contrasts: list[Contrast]) -> Iterator[str]:
    subject = contrasts[0].subject
    x, known = model.xs[subject.variable], [each for each in contrasts if math.isfinite(each.estimate)]
    step = step_of(model, Scale(subject.variable, ""), max((abs(each.estimate) for each in known), default=0))
    opening = (
        f"A curve has no single slope: the change in the predicted {predicted_name(model)} depends on "
        f"{x.name}."
    )
    for given, ends in groupby(known, key=lambda each: each.given):
        near = [
            f"{_moves(model, each.estimate * step.size)} near {value_text(x, each.near or 0)}"
            + (interval_text(model, each, step.size) if given else "")
            for each in ends
        ]
        start = f"Where {setting_text(model, given)}: for" if given else f"{opening} For"
        yield (
            f"{start} each {step.text} along the tangent{_held(model, subject, *given)}, the prediction "
            f"{', and '.join(near)}." + turns_sentence(model, subject, given)
        )


def turns_sentence(model: Model, subject: Scale, given: Mapping[Scale, Any]) -> str:
    """The slopes at its ends may both rise, and hide a long fall."""
    x, (low, high) = model.xs[subject.variable], model.x_range(subject.variable) or (0, 0)
    said = [
        f"a {'high' if is_peak else 'low'} near "
        f"{value_text(x, round(Fraction(at), places_for(min(high - low, abs(at) or 1), 2)))}"
        for at, is_peak in turns_of(model, subject, given)
    ]
    return f" In between it turns, with {joined(said)}." if said else ""


def _difference(model: Model, contrast: Contrast) -> str:
    terms, subject = model.terms, contrast.subject
    name, baseline = scale_name(subject, model.xs), terms.levels[terms.categories.index(subject)][0]
    start = f"Where {setting_text(model, contrast.given)}: for" if contrast.given else "For"
    return (
        f"{start} {name} = {contrast.level}{_held(model, subject, *contrast.given)}, the predicted "
        f"{predicted_name(model)} is {_compared(model, contrast.estimate)} for "
        f"{baseline}{interval_text(model, contrast, 1) if contrast.given else ''}."
    )


def _season(model: Model, contrasts: list[Contrast]) -> str:
    terms, subject = model.terms, contrasts[0].subject
    heights = {terms.levels[terms.categories.index(subject)][0]: 0.0} | {
        each.level or "": each.estimate for each in contrasts
    }
    low, high = min(heights, key=heights.__getitem__), max(heights, key=heights.__getitem__)
    trend = ", apart from the trend" * (subject.variable in terms.numbers)
    return (
        f"By {scale_name(subject, model.xs)}{trend}{_held(model, subject)}, the predicted "
        f"{predicted_name(model)} is "
        f"highest for {high}, where it is {_compared(model, heights[high] - heights[low])} for {low}, the "
        "lowest."
    )


def _held(model: Model, subject: Scale, *given: Scale) -> str:
    """Only what can stay as it is while the subject changes."""
    terms, moving = (
        model.terms,
        {each.variable for each in (subject, *given) if each.transform not in SEASONS},
    )
    others = [each for each in (*terms.scales, *terms.categories) if each not in (subject, *given)]
    names = [
        f"the {scale_name(each, model.xs)}" if each.transform in SEASONS else model.xs[each.variable].name
        for each in sorted(others)
        if each.transform in SEASONS or each.variable not in {*moving, subject.variable}
    ]
    names = list(dict.fromkeys(names))
    if any(each.transform in SEASONS and each.variable == subject.variable for each in others):
        return ", apart from the season" + (" and the other predictors" if len(names) > 1 else "")
    return f", with {joined(names) if len(names) < 3 else 'the other predictors'} held fixed" if names else ""


def predicted_name(model: Model) -> str:
    response = model.terms.response
    return y_name(model) if response in ("", "log") else fitted_name(model.y, response)


def _moves(model: Model, change: float) -> str:
    if not change:
        return "does not change"
    if model.terms.response == "log" and abs(change) > 2:
        return f"is {'multiplied' if change > 0 else 'divided'} by {significant(safe_exp(abs(change)))}"
    return f"{'increases' if change > 0 else 'decreases'} by {change_in_y(model, change).lstrip('+-')}"


def _compared(model: Model, change: float) -> str:
    if not change:
        return "the same as"
    return f"{change_in_y(model, change).lstrip('+-')} {'higher' if change > 0 else 'lower'} than"


def safe_exp(value: float) -> float:
    return math.exp(value) if value < 709 else math.inf
