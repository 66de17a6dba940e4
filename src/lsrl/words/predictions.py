"""Predictions, residuals and refusals."""

import math
import re

from lsrl.advice import INSIST, Message
from lsrl.core.rows import categories_of, scaled
from lsrl.data.naming import listing
from lsrl.inference.prediction import (
    EXTRAPOLATED,
    MISSING,
    RANGE_UNKNOWN,
    REFUSED,
    Predictions,
    limits_of,
)
from lsrl.model.model import Model
from lsrl.words.numbers import joined, rounded, signed, significant
from lsrl.words.sentences import shape_name
from lsrl.words.values import (
    case_text,
    level_text,
    range_text,
    scale_name,
    setting_text,
    value_text,
    y_name,
    y_places,
    y_text,
)

_NO_PROBABILITY = "the line leaves the range of a probability, 0 to 1, there"


def prediction_sentence(model: Model, predictions: Predictions, index: int) -> Message:
    status = predictions.status[index]
    if status == MISSING:
        return "No prediction: a value is missing."
    case = case_text(model, predictions.at(index))
    if status == REFUSED:
        asked = [x[index : index + 1] for x in predictions.new.xs]
        for category, x, levels in zip(
            model.terms.categories, categories_of(asked, model.terms), model.terms.levels
        ):
            if x.among(levels)[0] < 0:
                name, unseen = scale_name(category, model.xs), (x.levels or ())[x.values[0]]
                return (
                    f"No prediction for {case}: no row of the data has {name} = {unseen}. They have "
                    f"{listing(levels)}."
                )
        if (
            not all(math.isfinite(x.floats()[0]) for x in scaled(asked, model.terms))
            or not model.moments.ranges
        ):
            return f"No prediction for {case}: the model has no value there."
        if _is_impossible(model, predictions, index):
            return (
                t"No prediction for {case}: {_NO_PROBABILITY}. Logistic regression would give one. {INSIST}"
            )
        why = _why_outside(model, predictions, index)
        return (
            t"No prediction for {case}: {why}, and the pattern may not hold there. That would be an "
            t"extrapolation. {INSIST}"
        )
    centre = "median" if model.terms.response else "average"
    text = (
        f"For {case}, the predicted {y_name(model)} is {y_text(model, predictions.predicted[index])}. "
        f"That estimates the {centre} among such cases; any one case may "
        f"differ.{_undone(model, predictions.predicted[index])}"
    )
    if model.is_binary:
        text = f"For {case}, the predicted {y_name(model)} is {y_text(model, predictions.predicted[index])}."
    if status == EXTRAPOLATED and _is_impossible(model, predictions, index):
        return f"{text} That cannot be relied on: {_NO_PROBABILITY}."
    if status == EXTRAPOLATED:
        return (
            f"{text} This is an extrapolation, and cannot be relied on: "
            f"{_why_outside(model, predictions, index)}."
        )
    if status == RANGE_UNKNOWN:
        return f"{text} {_distance_from_mean(model, float(predictions.at(index)[0]))}"
    return text


def _is_impossible(model: Model, predictions: Predictions, index: int) -> bool:
    if not model.is_binary:
        return False
    asked = [x[index : index + 1] for x in predictions.new.xs]
    is_beyond = any(beyond[0] for *_, beyond in limits_of(model, asked))
    return not is_beyond and not 0 <= model.surface.fitted(model.surface.design(asked))[0] <= 1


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
    outside: dict[int, str] = {}
    for at, cell, ends, beyond in limits_of(model, [x[index : index + 1] for x in predictions.new.xs]):
        if beyond[0]:
            where = (
                setting_text(model, {model.terms.categories[each]: level for each, level in cell})
                if cell
                else ""
            )
            outside[at] = (
                f"{model.xs[at].name} runs from {range_text(model, at, ends)}"
                + f" where {where}" * bool(cell)
            )
    if outside:
        return f"that is outside the data, in which {joined(list(outside.values()))}"
    ranges = joined(
        [
            f"{x.name} {range_text(model, at)}"
            for at, x in enumerate(model.xs[:5])
            if at in model.terms.numbers
        ]
    )
    verb = (
        "seem to lie" if model.origin == "merged" or model.leverage_limit is None else "lie"
    )  # its limit is an estimate
    return f"each value is inside its own range ({ranges}), but together they {verb} outside the data"


def _distance_from_mean(model: Model, x: float) -> str:
    unknown = f"The range of {model.xs[0].name} is unknown"
    if not model.knows_centre:
        return f"{unknown}, so this may be an extrapolation."
    away = (x - model.solution.mean(1)) / model.solution.sd(1)
    size = significant(abs(away), 2)
    where = "at"
    if away:
        noun = "standard deviation" if size == "1" else "standard deviations"
        where = f"{size} {noun} {'above' if away > 0 else 'below'}"
    return f"{unknown}. The value lies {where} the mean, so {_risk(abs(away), model.n)}."


def _risk(distance: float, n: int | None) -> str:
    """Of predicting this many standard deviations from the mean of x."""
    # Samuelson's inequality: none of n values lies further than this from their mean.
    if n and distance > (n - 1) / math.sqrt(n):
        return f"this is an extrapolation, and cannot be relied on: none of {n:,} cases can lie that far out"
    if distance > 3:
        return "this is probably an extrapolation, and cannot be relied on"
    if distance > 1:
        return "this may be an extrapolation"
    return "it is probably inside the data"


def interval_sentence(model: Model, predictions: Predictions, index: int) -> str | None:
    ends = {name: float(values[index]) for name, values in predictions.intervals.items()}
    if math.isnan(ends["mean_low"]):
        is_unsupported = model.covariance.matrices is not None and math.isfinite(predictions.predicted[index])
        return "The data cannot support an interval for this prediction." if is_unsupported else None
    centre = "median" if model.terms.response else "probability" if model.is_binary else "average"
    text = (
        f"With {level_text(model)} confidence, the {centre} is between {y_text(model, ends['mean_low'])} "
        f"and {y_text(model, ends['mean_high'])}"
    )
    if model.is_binary:
        return text + ". One case is a yes or a no, so it has no interval."
    if math.isnan(ends["low"]):
        return text + ". An interval for one new case needs that case's weight."
    return (
        f"{text}, and one new case will be between {y_text(model, ends['low'])} and "
        f"{y_text(model, ends['high'])}."
    )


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
    terms = model.terms
    ranges = joined(
        [f"{model.xs[at].name} from {range_text(model, at)}" for at in terms.numbers]
        + [
            f"{len(levels)} level{'s' * (len(levels) > 1)} of {scale_name(each, model.xs)}"
            for each, levels in zip(terms.categories, terms.levels)
        ]
    )
    if not terms.numbers:
        return [f"The data cover {ranges}. A prediction for any other level is refused.", caution]
    beyond = (
        "outside that range"
        if len(terms.numbers) == 1
        else "outside those ranges, or for a combination unlike any in the data,"
    )
    beyond = beyond.rstrip(",") + ", or outside its own level's range," if terms.own_slopes else beyond
    refusal = f"A prediction {beyond} is an extrapolation, and is refused unless you insist."
    return [f"The data cover {ranges}. {refusal}", caution]
