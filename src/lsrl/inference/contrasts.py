"""The comparisons that say what a model means: each slope and each difference, wherever they vary."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product
from typing import Any

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.design import Scale
from lsrl.core.distributions import Coefficient
from lsrl.core.terms import Product, Terms
from lsrl.core.transforms import TRANSFORMS
from lsrl.inference.coefficients import coefficient_tests
from lsrl.inference.combinations import basis_at, combination_test, value_of
from lsrl.model.model import Model

_MOST_EACH = 25


@dataclass(frozen=True, slots=True)
class Contrast:
    """On the fitted scale of y: a difference from the baseline, or a slope."""

    subject: Scale
    given: Mapping[Scale, Any]
    """The value or level of each variable that it interacts with."""
    estimate: float
    weights: Floats
    """Of the surface's basis."""
    level: str | None = None
    near: Fraction | None = None
    """Where on a curve. Its slope is then for a unit of the variable itself, whatever its transform."""


def contrasts_of(model: Model) -> list[list[Contrast]]:
    """For each variable, in the order given. A list may be cut short."""
    terms, found = model.terms, []
    for variable in range(terms.predictors):
        if scales := [each for each in terms.scales if each.variable == variable]:
            found.append(list(islice(_slopes(model, scales), _MOST_EACH)))
        for category in (each for each in terms.categories if each.variable == variable):
            found.append(list(islice(_differences(model, category), _MOST_EACH)))
    return [each for each in found if each]


def contrast_test(model: Model, contrast: Contrast) -> Coefficient:
    if model.stated is not None:
        return coefficient_tests(model)[-1]
    return combination_test(model, contrast.estimate, contrast.weights)


def tests_about(model: Model, point: Mapping[Scale, Any]) -> list[Coefficient]:
    """Of a hierarchical model's coefficients, were these scales counted from these values."""
    terms = model.terms
    weights = [
        basis_at(model, {**point, **{terms.categories[at]: level for at, level in cell}}, monomial)
        * [each.cell == cell for each in terms.basis]
        for monomial, cell in terms.columns
    ]
    origins = [float(model.surface.origins[-1]), *[0] * model.terms.count]
    return [
        combination_test(model, value_of(model, each) + origin, each)
        for each, origin in zip(weights, origins)
    ]


def _slopes(model: Model, scales: list[Scale]) -> Iterator[Contrast]:
    terms, subject = model.terms, scales[0]
    is_curve = len(scales) > 1 or any(each.powers != (1,) for each in terms.factors if each.scale == subject)
    for given in settings_of(model, partners_of(terms, scales), 3):
        if not is_curve:
            weights = basis_at(model, given, (terms.scales.index(subject),))
            column = Product((terms.scales.index(subject),))
            is_own = not given and column in terms.columns  # which has every digit
            estimate = (
                model.solution.coefficients[terms.columns.index(column)]
                if is_own
                else value_of(model, weights)
            )
            yield Contrast(subject, given, estimate, weights)
            continue
        for end in range_where(model, subject.variable, given):
            point = {**given, **dict.fromkeys(scales, end)}
            weights = np.sum(
                [
                    basis_at(model, point, (terms.scales.index(each),))
                    * TRANSFORMS[each.transform].derivative(float(end))
                    for each in scales
                ],
                axis=0,
            )
            yield Contrast(subject, given, value_of(model, weights), weights, near=end)


def turns_of(model: Model, subject: Scale, given: Mapping[Scale, Any]) -> list[tuple[float, bool]]:
    """Where a polynomial turns inside the data, each with whether that is a peak."""
    terms, transform = model.terms, TRANSFORMS[subject.transform]
    if sum(each.variable == subject.variable for each in terms.scales) > 1:
        return []
    at, (low, high) = terms.scales.index(subject), range_where(model, subject.variable, given)
    start, width = transform.apply(float(low)), transform.apply(float(high)) - transform.apply(float(low))
    powers = range(max(each.count(at) for each in terms.design.monomials) + 1)
    with np.errstate(all="ignore"):
        taylor = [
            value_of(model, basis_at(model, {**given, subject: low}, (at,) * k)) * np.float64(width) ** k
            for k in powers
        ]
    if not np.isfinite(taylor).all():
        return []
    shares = np.linspace(0, 1, 2001)
    steps = np.diff(np.polynomial.polynomial.polyval(shares, [0, *taylor[1:]]))
    turns = np.flatnonzero((steps[1:] > 0) != (steps[:-1] > 0))
    return [
        (float(transform.invert(start + width * shares[each + 1])), bool(steps[each] > 0)) for each in turns
    ]


def _differences(model: Model, category: Scale) -> Iterator[Contrast]:
    baseline, *levels = model.terms.levels[model.terms.categories.index(category)]
    partners = partners_of(model.terms, [category])
    seen = []
    for setting, level in product(settings_of(model, partners, 3 if len(levels) == 1 else 1), levels):
        given = shared_setting(model, setting, category, (baseline, level))
        if given is None or (given, level) in seen:
            continue
        seen.append((given, level))
        weights = basis_at(model, {**given, category: level}) - basis_at(model, {**given, category: baseline})
        yield Contrast(category, given, value_of(model, weights), weights, level)


def shared_setting(
    model: Model, setting: dict[Scale, Any], category: Scale, levels: tuple[str, str]
) -> dict[Scale, Any] | None:
    """The nearest setting that both levels reach, if any. Elsewhere a difference is an extrapolation."""
    given = dict(setting)
    for scale in setting.keys() & set(model.terms.scales):
        lows, highs = zip(
            *(range_where(model, scale.variable, {**setting, category: each}) for each in levels)
        )
        if max(lows) > min(highs):
            return None
        given[scale] = min(max(setting[scale], *lows), *highs)
    return given


def partners_of(terms: Terms, scales: list[Scale]) -> list[Scale]:
    shared = (term for term in terms.terms if any(factor.scale in scales for factor in term))
    return list(dict.fromkeys(each.scale for term in shared for each in term if each.scale not in scales))


def settings_of(model: Model, partners: list[Scale], count: int) -> Iterator[dict[Scale, Any]]:
    """Every level of each category, with `count` values of each number."""
    terms = model.terms
    categories = [each for each in partners if each in terms.categories]
    numbers = {each.variable: each for each in partners if each in terms.scales}
    values = [
        typical_values(model, each)[slice(1, 2) if count == 1 else slice(None)] for each in numbers.values()
    ]
    for levels in product(*(terms.levels[terms.categories.index(each)] for each in categories)):
        for point in product(*map(dict.fromkeys, values)):
            at = dict(zip(numbers, point))
            yield dict(zip(categories, levels)) | {
                each: at[each.variable] for each in partners if each in terms.scales
            }


def typical_values(model: Model, scale: Scale) -> list[Fraction]:
    """The mean and a standard deviation to either side, on the fitted scale, rounded and inside the data."""
    position = model.terms.design.positions[model.terms.scales.index(scale),]
    mean, sd = model.solution.mean(position), model.solution.sd(position)
    low, high = range_where(model, scale.variable, {})
    values = [float(TRANSFORMS[scale.transform].invert(mean + step * sd)) for step in (-1, 0, 1)]
    places = 1 - math.floor(math.log10((values[1] - values[0]) or 1))
    places = min(places, 0) if model.xs[scale.variable].kind == "date" and sd > 3 else places
    return [min(max(round(Fraction(value), places), low), high) for value in values]


def range_where(model: Model, variable: int, given: Mapping[Scale, Any]) -> tuple[Fraction, Fraction]:
    terms, moments = model.terms, model.moments
    cell = tuple((at, given[each]) for at, each in enumerate(terms.categories) if each in given)
    own = moments.cells[cell].ranges if cell in moments.cells else {}
    return own.get(variable) or (moments.ranges or ())[variable]
