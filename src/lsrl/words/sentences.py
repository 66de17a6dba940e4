"""What the line means, in the user's names and units."""

import math
from dataclasses import dataclass
from fractions import Fraction

from lsrl.core.design import Scale
from lsrl.core.transforms import TRANSFORMS
from lsrl.inference.combinations import basis_at
from lsrl.inference.contrasts import range_where
from lsrl.model.leverage import has_joint_limit
from lsrl.model.model import Model
from lsrl.words.equation import printed_coefficients, printed_origins
from lsrl.words.numbers import correlation, joined, percent, significant
from lsrl.words.slopes import meanings, predicted_name, safe_exp
from lsrl.words.uncertainty import interval_sentences, plain_contrasts
from lsrl.words.units import amount, with_unit
from lsrl.words.values import (
    change_text,
    fitted_name,
    fitted_places,
    scale_name,
    setting_text,
    value_text,
    y_name,
    y_text,
)

# As a share of the width of the data.
_SLIGHT = 0.25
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
    slope_interval: str


def sentences_of(model: Model) -> Sentences:
    return Sentences(
        "\n".join(line for _, line in meanings(model)),
        intercept_sentence(model),
        r_sentence(model),
        r_squared_sentence(model),
        residual_sd_sentence(model),
        "\n".join(interval_sentences(model)) or _no_interval(model),
    )


def _no_interval(model: Model) -> str:
    if model.covariance.matrices is not None and plain_contrasts(model):
        return "The errors of this fit cannot support an interval."
    if model.covariance.dof and model.knows_centre:
        return "No one interval describes this model, since no one slope does."
    return "An interval for the slope needs its standard error, and more rows than coefficients."


def shape_name(model: Model) -> str:
    terms = model.terms
    if terms.predictors > 1 or terms.categories:
        return "model"
    return "curve" if terms.degree > 1 or terms.is_transformed else "line"


def strength(r: float, is_perfect: bool) -> str:
    return "perfect" if is_perfect else next(word for least, word in STRENGTHS if abs(r) >= least)


def intercept_sentence(model: Model) -> str:
    terms, shape, ranges = model.terms, shape_name(model), model.moments.ranges
    if not terms.intercept and any(each.cell and not each.monomial for each in terms.columns):
        return "There is no common intercept: each level has a constant of its own."
    origins = printed_origins(model)
    anchor = {each: origins[each.variable] + (each.transform == "log") for each in terms.scales}
    if len(set(zip((each.variable for each in anchor), anchor.values()))) > len(terms.numbers):
        return (
            f"The intercept is no prediction, since no case makes every term 0. It only anchors the {shape}."
        )
    baselines = {each: levels[0] for each, levels in zip(terms.categories, terms.levels)}
    # The first date need not fall in the baseline's season.
    seasons = {each: baselines.pop(each) for each in terms.categories if each.variable in terms.numbers}
    is_long = len(anchor) > 3 and not any(anchor.values())
    where = (
        setting_text(model, dict(sorted((baselines | ({} if is_long else anchor)).items())))
        if baselines or not is_long
        else ""
    )
    where = " and ".join(
        filter(None, [f"every {'other ' * bool(where)}predictor is 0" * is_long, where][::-1])
    )
    where += f", on the trend for {setting_text(model, seasons)}" if seasons else ""
    value, places = printed_coefficients(model)[0]
    if terms.response == "log":
        predicted = y_text(model, safe_exp(float(value)))
    else:
        predicted = amount(
            value, min(places, _usual(model, places)), None if terms.response else model.y.unit
        )
    name = predicted_name(model)
    if not terms.intercept:
        return f"The {shape} is forced through the origin: when {where}, the predicted {name} is {predicted}."
    text = f"When {where}, the predicted {name} is {predicted}."
    if ranges:
        return text + _distance_from_data(model, anchor)
    away = abs(model.solution.mean(1)) / model.solution.sd(1)
    if model.knows_centre and away > 3:
        return (
            f"{text} Such a case is {significant(away, 2)} standard deviations from the mean "
            f"{model.xs[0].name}, so the intercept is likely only to anchor the line."
        )
    return f"{text} Unless the data reach that far, this is an extrapolation."


def _distance_from_data(model: Model, anchor: dict[Scale, Fraction]) -> str:
    """Whether x = 0 makes sense, lsrl cannot know. It knows only how far that is from the data."""
    terms, gaps = model.terms, {}
    for (variable, transform), value in anchor.items():
        crossed = (at for crossed, own in terms.own_slopes.items() if variable in own for at in crossed)
        low, high = range_where(
            model, variable, {terms.categories[at]: terms.levels[at][0] for at in crossed}
        )
        start, at, end = (
            float(TRANSFORMS[transform].apply(float(each - (0 if transform else low))))
            for each in (low, value, high)
        )
        x, (verb, nearest) = model.xs[variable], ("start", low) if value < low else ("end", high)
        edge = f"{verb} at {x.name} = {value_text(x, nearest)}"
        gaps[edge] = max(start - at, at - end) / (end - start)
    edge, gap = max(gaps.items(), key=lambda each: each[1], default=("", 0))
    if gap <= _SLIGHT and has_joint_limit(model):
        baselines = {each: levels[0] for each, levels in zip(terms.categories, terms.levels)}
        weights = basis_at(model, anchor | baselines)[:, None]
        if model.surface.leverage(weights)[0] * float(model.moments.weight) >= 5 * terms.parameters:
            gap = math.inf
    if gap > _SLIGHT:
        return f" That is far outside the data, an extrapolation that only anchors the {shape_name(model)}."
    return f" That is a slight extrapolation, since the data {edge}." if gap > 0 else ""


def _usual(model: Model, places: int) -> int:
    return places if model.origin == "equation" else max(fitted_places(model), 0)


def r_sentence(model: Model) -> str:
    terms, r = model.terms, model.r
    if not terms.is_line:
        why = (
            "a model with categories"
            if terms.categories
            else "a line through the origin"
            if len(terms.design.monomials) == 2
            else "a model with several terms"
        )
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


def r_squared_sentence(model: Model) -> str:
    terms = model.terms
    if math.isnan(model.r_squared):
        return _why_undefined(model, r_squared_symbol(model))
    share, y = percent(model.r_squared, model.is_perfect), fitted_name(model.y, terms.response)
    names = list(dict.fromkeys(scale_name(each.scale, model.xs) for each in terms.factors))
    xs = joined(names) if len(names) < 6 else f"the {terms.predictors} predictors"
    form = {1: "linear", 2: "quadratic", 3: "cubic"}.get(terms.degree, f"degree-{terms.degree} polynomial")
    form = form if terms.is_switched and not terms.categories else "fitted"
    weighted = "weighted " if model.weighting else ""
    if not terms.intercept:
        return (
            f"{share} of the {weighted}variation in {y} about zero is explained by the {form} relationship "
            f"with {xs} through the origin. This R² is uncentred, so it cannot be compared with that of a "
            "fit with an intercept."
        )
    return f"{share} of the {weighted}variation in {y} is explained by the {form} relationship with {xs}."


def r_squared_figures(model: Model) -> str:
    text = f"{r_squared_symbol(model)} = {correlation(model.r_squared, model.is_perfect)}"
    if model.terms.count > 1 and not math.isnan(model.adjusted_r_squared):
        text += (
            f" (adjusted for the number of terms, {correlation(model.adjusted_r_squared, model.is_perfect)})"
        )
    return text


def r_squared_symbol(model: Model) -> str:
    return "r²" if model.terms.is_line else "R²" if model.terms.intercept else "uncentred R²"


def residual_sd_sentence(model: Model) -> str:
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
    if model.error_options.sigma and model.weighting:
        return f"{opening} {significant(sd / model.error_options.sigma)} times its stated uncertainty."
    if model.terms.response not in ("", "log"):
        return (
            f"Predictions of {fitted_name(y, model.terms.response)} from {names} typically miss by about "
            f"{significant(sd)}{case} (the residual standard deviation)."
        )
    if model.terms.response:
        size = (
            f"{significant(math.expm1(sd) * 100)}%"
            if sd < 0.4
            else f"a factor of {significant(safe_exp(sd))}"
        )
        return (
            f"{opening} {size}{case} (the residual standard deviation of ln({y.name}) is {significant(sd)})."
        )
    return f"{opening} {change_text(y, sd)}{case} (the residual standard deviation)."
