"""Estimates of x from readings of y."""

import math

from lsrl.advice import INSIST, Message, aside
from lsrl.inference.calibration import Estimate, Limits
from lsrl.model.model import Model
from lsrl.words.numbers import joined, places_for
from lsrl.words.units import amount
from lsrl.words.values import date_text, level_text, range_text, value_text


def calibration_sentence(model: Model, estimate: Estimate) -> Message:
    text = _sentence(model, estimate) if estimate.readings else "There is no reading."
    return t"{estimate.sample}: {text}" if estimate.sample else text


def limits_sentence(model: Model, limits: Limits) -> str:
    x = model.xs[0]
    detection, quantitation = (
        amount(each, places_for(each, 2), x.unit) for each in (limits.detection, limits.quantitation)
    )
    return (
        f"By {limits.standard}, the limit of detection is {detection}, and that of quantitation "
        f"{quantitation}: 3.3 and 10 times the standard deviation of {limits.basis}, over the slope."
    )


def _sentence(model: Model, estimate: Estimate) -> Message:
    x, count = model.xs[0], len(estimate.readings)
    listed = joined([value_text(model.y, reading) for reading in estimate.readings]) if count < 7 else None
    subject = f"{model.y.name} = {listed}" if listed else f"{count:,} readings of {model.y.name}"
    outside = (
        f"{estimate.note}, in which {x.name} runs from {range_text(model)}"
        if model.moments.ranges
        else "nowhere on the curve"
    )
    if estimate.status == "discordant":
        return f"No estimate for {subject}: those are too far apart to be repeats of one sample."
    if estimate.status == "refused":
        return t"No estimate for {subject}: the estimate falls {outside}. {INSIST}"
    places = (
        places_for(estimate.std_error, 2)
        if estimate.std_error > 1e-9 * abs(estimate.x)
        else places_for(estimate.x, 4)
    )

    def shown(value: float) -> str:
        return (
            date_text(round(value) if places < 1 and math.isfinite(value) else value)
            if x.kind == "date"
            else amount(value, max(places, min(places_for(estimate.x, 3), places + 1)), x.unit)
        )

    text = t"For {subject}, the estimated {x.name} is {shown(estimate.x)}"
    if math.isinf(estimate.high):
        text += (
            t", but the slope is too uncertain to bound it with {level_text(model)} confidence. Do not "
            t"rely on it."
        )
    elif math.isnan(estimate.high):
        text += t". An interval needs {_what_is_lacking(model)}."
    else:
        text += t" ({level_text(model)} interval: {shown(estimate.low)} to {shown(estimate.high)})."
    if estimate.status == "extrapolated":
        return t"{text} This is an extrapolation, and cannot be relied on: the estimate falls {outside}."
    if estimate.status == "poor_fit":
        return t"{text} Do not rely on it: the checks found the fit a poor summary of the standards."
    if estimate.note:
        return t"{text} That is {estimate.note}."
    if estimate.status == "range_unknown":
        return t"{text} The range of {x.name} is unknown, so this may be an extrapolation."
    return text


def _what_is_lacking(model: Model) -> Message:
    if model.weighting and (model.solution.dof_residual or model.error_options.sigma):
        return t"the reading's own {model.weighting.rule} as its weight{aside(weight=...)}"
    if model.covariance.matrices is not None and not model.weighting:
        return "standard errors that these data cannot support"
    return "an estimate of the scatter, which this fit lacks"
