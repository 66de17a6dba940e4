"""The one operation behind every mean, difference and slope: a vector times the coefficients."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from itertools import product
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.design import Monomial, Scale
from lsrl.core.distributions import Coefficient, coefficient_test
from lsrl.core.solution import Solution
from lsrl.core.terms import CONSTANT, Product
from lsrl.core.transforms import TRANSFORMS
from lsrl.model.model import Model

type Point = Mapping[Scale, Any]
"""Values of some numbers, in their own units, and levels of some categories."""

_averages: WeakKeyDictionary[Solution, dict[Product, float]] = WeakKeyDictionary()


def basis_at(model: Model, point: Point, along: Monomial = ()) -> Floats:
    """The surface's basis at a point, or its Taylor coefficient of a monomial there.

    What the point leaves open is averaged over the rows of the data, which takes only their sums.
    """
    terms, surface, local = model.terms, model.surface, {}
    for at, (scale, origin, size) in enumerate(zip(terms.scales, surface.origins, surface.scales)):
        if scale in point:
            value = (
                TRANSFORMS[scale.transform].apply(float(point[scale])) if scale.transform else point[scale]
            )
            local[at] = float(value - origin) / size
    levels = {at: point[each] for at, each in enumerate(terms.categories) if each in point}
    weights, wanted = np.zeros(len(terms.basis)), Counter(along)
    for (monomial, cell), position in terms.basis.items():
        if any(levels.get(at, level) != level for at, level in cell):
            continue
        powers = Counter(monomial)
        if not wanted <= powers:
            continue
        weight, rest = 1.0, list[int]()
        for at, power in powers.items():
            weight *= math.comb(power, wanted[at]) / surface.scales[at] ** wanted[at]
            if at in local:
                weight *= local[at] ** (power - wanted[at])
            else:
                rest += [at] * (power - wanted[at])
        left_open = Product(tuple(rest), tuple(each for each in cell if each[0] not in levels))
        weights[position] = weight * _average(model, left_open)
    return weights


def _average(model: Model, column: Product) -> float:
    """Of a product of the surface's centred scales, within a cell and zero elsewhere."""
    if column == CONSTANT:
        return 1
    known = _averages.setdefault(model.solution, {})
    if column not in known:
        surface, total, monomial = model.surface, Fraction(0), column.monomial
        powers = Counter(monomial)
        for kept in product(*(range(power + 1) for power in powers.values())):
            part = tuple(at for at, count in zip(powers, kept) for _ in range(count))
            term = model.moments.product(model.terms, Product(part, column.cell))
            for (at, power), count in zip(powers.items(), kept):
                term *= math.comb(power, count) * (-surface.origins[at]) ** (power - count)
            total += term
        size = math.prod(Fraction(surface.scales[at]) for at in monomial)
        known[column] = float(total / model.moments.weight / size)
    return known[column]


def value_of(model: Model, weights: Floats) -> float:
    """A difference or a slope, on the fitted scale of y."""
    return float(weights @ model.surface.coefficients)


def level_of(model: Model, weights: Floats) -> float:
    """A mean, on the fitted scale of y."""
    return value_of(model, weights) + float(model.surface.origins[-1])


def combination_test(model: Model, estimate: float, weights: Floats) -> Coefficient:
    size = float(np.abs(weights).max()) or 1  # so that its square cannot overflow
    variances, dofs = model.covariance.spread(model.surface.coordinates(weights[:, None] / size))
    error = model.covariance.sd * math.sqrt(variances[0]) * size
    return coefficient_test(estimate, error, float(np.min(dofs)), model.level)
