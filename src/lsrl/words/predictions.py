"""Predictions, residuals and refusals."""

from __future__ import annotations

import math
import re

from lsrl.advice import INSIST
from lsrl.inference.prediction import EXTRAPOLATED, MISSING, RANGE_UNKNOWN, REFUSED, Predictions, is_outside
from lsrl.model.model import Model
from lsrl.words.numbers import as_given, joined, rounded, signed, significant
from lsrl.words.sentences import shape_name
from lsrl.words.values import case_text, range_text, value_text, y_name, y_places, y_text


def prediction_sentence(model: Model, predictions: Predictions, index: int) -> str:
    status = predictions.status[index]
    if status == MISSING:
        return "No prediction: a value is missing."
    case = case_text(model, predictions.at(index))
    if status == REFUSED:
        values = predictions.at(index)
        is_unloggable = model.terms.transform_of(0) and min(values) <= 0
        if is_unloggable or not model.moments.ranges or not all(map(math.isfinite, values)):
            return f"No prediction for {case}: the model has no value there."
        why = _why_outside(model, predictions, index)
        return (
            f"No prediction for {case}: {why}, and the pattern may not hold there. "
            f"That would be an extrapolation. " + INSIST
        )
    centre = "median" if model.terms.response else "average"
    text = (
        f"For {case}, the predicted {y_name(model)} is {y_text(model, predictions.predicted[index])}. "
        f"That estimates the {centre} among such cases; any one case may "
        f"differ.{_undone(model, predictions.predicted[index])}"
    )
    if status == EXTRAPOLATED:
        return (
            f"{text} This is an extrapolation, and cannot be relied on: "
            f"{_why_outside(model, predictions, index)}."
        )
    if status == RANGE_UNKNOWN:
        return f"{text} {_distance_from_mean(model, float(predictions.at(index)[0]))}"
    return text


def _undone(model: Model, predicted: float) -> str:
    """For a y that was logged before lsrl saw it, as in an exercise's equation."""
    logged = re.fullmatch(r"(ln|log|log10) ?\((.+)\)", model.y.name)
    if not logged or model.terms.response or not abs(predicted) < 300:
        return ""
    natural, common = significant(math.exp(predicted), 4), significant(10**predicted, 4)
    values = {
        "ln": natural,
        "log10": common,
        "log": f"{common} if the log is to base 10, or {natural} if it is natural",
    }
    return f" Undoing the log gives {logged[2]} = {values[logged[1]]}."


def _why_outside(model: Model, predictions: Predictions, index: int) -> str:
    outside = [
        f"{variable.name} runs from {range_text(model, at)}"
        for at, (variable, x, ends) in enumerate(
            zip(model.xs, predictions.new.xs, model.moments.ranges or ())
        )
        if is_outside(x[index : index + 1], *ends, max(model.moments.rounding))[0]
    ]
    if outside:
        return f"that is outside the data, in which {joined(outside)}"
    ranges = joined([f"{x.name} {range_text(model, at)}" for at, x in enumerate(model.xs[:5])])
    verb = "seem to lie" if model.origin in ("merged", "stream") else "lie"  # its limit is an estimate
    return f"each value is inside its own range ({ranges}), but together they {verb} outside the data"


def _distance_from_mean(model: Model, x: float) -> str:
    unknown = f"The range of {model.xs[0].name} is unknown, so this may be an extrapolation"
    if not model.knows_centre:
        return unknown + "."
    away = (x - model.solution.mean(1)) / model.solution.sd(1)
    size = significant(abs(away), 2)
    where = (
        f"{size} standard deviation{'' if size == '1' else 's'} {'above' if away > 0 else 'below'}"
        if away
        else "at"
    )
    return f"{unknown}; the value lies {where} the mean."


def interval_sentence(model: Model, predictions: Predictions, index: int) -> str | None:
    ends = {name: float(values[index]) for name, values in predictions.intervals.items()}
    if math.isnan(ends["mean_low"]):
        return None
    centre = "median" if model.terms.response else "average"
    text = (
        f"With {level_text(model)} confidence, the {centre} is between {y_text(model, ends['mean_low'])} "
        f"and {y_text(model, ends['mean_high'])}"
    )
    if math.isnan(ends["low"]):
        return text + ". An interval for one new case needs that case's weight."
    return (
        f"{text}, and one new case will be between {y_text(model, ends['low'])} and "
        f"{y_text(model, ends['high'])}."
    )


def level_text(model: Model) -> str:
    return as_given(model.level * 100) + "%"


def residual_sentence(
    model: Model, predictions: Predictions, index: int, observed: float, residual: float
) -> str:
    opening = (
        f"For the case with {case_text(model, predictions.at(index))}, the actual {model.y.name} of "
        f"{value_text(model.y, observed)}"
    )
    predicted = y_text(model, predictions.predicted[index])
    if not rounded(residual, max(y_places(model, residual), 0)):
        return (
            f"{opening} matches the predicted {predicted}: the residual is "
            f"{y_text(model, 0, is_difference=True)}."
        )
    size, side = y_text(model, abs(residual), is_difference=True), "above" if residual > 0 else "below"
    return (
        f"{opening} is {size} {side} the predicted {predicted}: the residual is "
        f"{signed(y_text(model, residual, is_difference=True))}."
    )


def range_sentences(model: Model) -> list[str]:
    names = model.xs[0].name if len(model.xs) == 1 else "the predictors"
    caution = (
        f"The {shape_name(model)} describes an association; it does not show why {model.y.name} "
        f"and {names} go together."
    )
    if not model.moments.ranges:
        return [
            f"The range of {names} was not given, so an extrapolation cannot be told from a safe prediction.",
            caution,
        ]
    ranges = joined([f"{x.name} from {range_text(model, at)}" for at, x in enumerate(model.xs)])
    beyond = (
        "outside that range"
        if len(model.xs) == 1
        else "outside those ranges, or for a combination unlike any in the data,"
    )
    refusal = f"A prediction {beyond} is an extrapolation, and is refused unless you insist."
    return [f"The data cover {ranges}. {refusal}", caution]
