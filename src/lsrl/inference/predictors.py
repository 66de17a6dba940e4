"""The predictors as a reader thinks of them: each number, on whatever scales it enters, and each category."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lsrl.core.design import Scale
from lsrl.core.distributions import FTest
from lsrl.core.seasons import SEASONS
from lsrl.core.terms import Terms
from lsrl.inference.combinations import basis_at, value_of
from lsrl.inference.contrasts import partners_of, range_where, typical_values
from lsrl.inference.directions import exact_directions, orthonormal, y_coordinates
from lsrl.inference.term_tests import hypothesis_test
from lsrl.model.model import Model

# Beyond this, levels are blocks or subjects rather than things to compare.
MOST_LEVELS_NAMED = 8


@dataclass(frozen=True, slots=True)
class Subject:
    """What a comparison can be about."""

    variable: int
    scales: tuple[Scale, ...]
    levels: tuple[str, ...] = ()
    """Of a category or a season."""

    def at(self, value: Any) -> dict[Scale, Any]:
        return dict.fromkeys(self.scales, value)

    @property
    def is_blocks(self) -> bool:
        return len(self.levels) > MOST_LEVELS_NAMED

    @property
    def is_season(self) -> bool:
        return self.scales[0].transform in SEASONS


def predictors_in(terms: Terms) -> list[Subject]:
    """In the order given."""
    found = []
    for variable in sorted({factor.variable for factor in terms.factors}):
        scales = tuple(each for each in terms.scales if each.variable == variable)
        if scales:
            found.append(Subject(variable, scales))
        for category, levels in zip(terms.categories, terms.levels):
            if category.variable == variable:
                found.append(Subject(variable, (category,), levels))
    return found


def partners_in(terms: Terms, predictor: Subject) -> list[Subject]:
    """Those that it interacts with."""
    shared = partners_of(terms, list(predictor.scales))
    return [each for each in predictors_in(terms) if not set(each.scales).isdisjoint(shared)]


def is_curved(terms: Terms, predictor: Subject) -> bool:
    """Whether it has no one slope, on the scale that was fitted."""
    own = [each for each in terms.factors if each.scale in predictor.scales]
    return len(predictor.scales) > 1 or any(each.powers != (1,) for each in own)


def is_indicator(model: Model, predictor: Subject) -> bool:
    """Whether it is a number that is only ever 0 or 1."""
    if predictor.levels or predictor.scales[0].transform or model.x_range(predictor.variable) != (0, 1):
        return False
    position = model.terms.design.positions[model.terms.scales.index(predictor.scales[0]),]
    return model.knows_centre and model.moments.is_zero_or_one(position)


def usual_values(model: Model, predictor: Subject) -> list[Any]:
    """Those at which to show it: its levels, 0 and 1, or a low, a middle and a high value."""
    if predictor.levels:
        return list(predictor.levels)
    if is_indicator(model, predictor):
        return [0, 1]
    return list(dict.fromkeys(typical_values(model, predictor.scales[0])))


def joint_test(model: Model, predictor: Subject, partner: Subject | None = None) -> FTest:
    """Of every term that has the predictor or, with a partner, that has both."""
    terms, solution = model.terms, model.solution
    wanted = [set(each.scales) for each in (predictor, partner) if each]
    columns = [
        column
        for term, block in zip(terms.terms, terms.blocks)
        if all(not scales.isdisjoint(factor.scale for factor in term) for scales in wanted)
        for column in block
    ]
    directions = exact_directions(solution)
    span = orthonormal([directions[each] for each in columns], solution)[0]
    return hypothesis_test(model, span, y_coordinates(solution))


def size_of(model: Model, predictor: Subject) -> float:
    """Twice the sd of its adjusted mean, on the fitted scale, which puts numbers and categories on one
    footing (Gelman, 2008)."""
    if predictor.levels:
        category = model.terms.categories.index(predictor.scales[0])
        values: Sequence[Any] = predictor.levels
        shares = [float(model.moments.cells[((category, level),)].sums[0]) for level in predictor.levels]
    elif is_indicator(model, predictor):
        mean = model.solution.mean(
            model.terms.design.positions[model.terms.scales.index(predictor.scales[0]),]
        )
        values, shares = [0, 1], [1 - mean, mean]
    else:
        values, shares = typical_values(model, predictor.scales[0]), [1, 0, 1]
    means = np.array([value_of(model, basis_at(model, predictor.at(each))) for each in values])
    return 2 * math.sqrt(np.average((means - np.average(means, weights=shares)) ** 2, weights=shares))


def unshared_partner(model: Model, category: Subject) -> Subject | None:
    """A number that it interacts with, and whose middle value some level does not reach."""
    for partner in partners_in(model.terms, category) if category.levels and model.moments.ranges else ():
        if partner.levels or is_indicator(model, partner):
            continue
        middle = typical_values(model, partner.scales[0])[1]
        ranges = (range_where(model, partner.variable, category.at(level)) for level in category.levels)
        if any(not low <= middle <= high for low, high in ranges):
            return partner
    return None


def leading(model: Model) -> list[tuple[Subject, FTest]]:
    """Those that clearly matter, the largest first. Blocks never lead, unless there is nothing else."""
    predictors = predictors_in(model.terms)
    predictors = [each for each in predictors if not each.is_blocks] or predictors
    tests = [(each, joint_test(model, each)) for each in predictors if not unshared_partner(model, each)]
    clear = [(each, test) for each, test in tests if test.p_value < 1 - model.level]
    return sorted(clear, key=lambda each: -size_of(model, each[0]))


def focus_of(model: Model) -> Subject | None:
    """The one that was asked for, or the only one."""
    predictors = predictors_in(model.terms)
    if model.focus is not None:
        return next(each for each in predictors if each.variable == model.focus)
    predictors = [each for each in predictors if not each.is_blocks] or predictors
    return predictors[0] if len(predictors) == 1 else None


def lead_of(model: Model) -> Subject | None:
    return focus_of(model) or next((each for each, _ in leading(model)), None)
