"""How far from the centre of the data a case may lie."""

from fractions import Fraction

import numpy as np
lazy from scipy.special import chdtri

from lsrl.core.column import Column, Floats
from lsrl.model.model import Model


def has_joint_limit(model: Model) -> bool:
    """Only several numbers can each be usual, and yet be unusual together."""
    return len(model.terms.numbers) > 1


def leverage_limit(model: Model) -> float:
    """The data's largest leverage, weights aside; without the rows, what normal data would seldom exceed."""
    if model.leverage_limit is not None:
        return model.leverage_limit
    n = model.moments.n
    expected = 1 / n + float(chdtri(model.terms.count, 0.25 / n)) / n
    return min(expected, 1) * n / float(model.moments.weight)


def limit_from_part(merged: Model, part: Model) -> float:
    """A part's own limit puts its rows in a ball, which the change of coordinates can stretch by no more
    than its largest singular value."""
    return leverage_limit(part) * float(np.linalg.norm(change_of_coordinates(merged, part), 2)) ** 2


def change_of_coordinates(merged: Model, part: Model) -> Floats:
    """The linear map from a part's coordinates to the merged ones. Cases in general position reveal it."""
    generator, count = np.random.default_rng(0), 50 * merged.terms.parameters
    ranges = part.moments.ranges or [(Fraction(0), Fraction(1))]
    xs = [Column(generator.uniform(float(low), float(high), count)) for low, high in ranges]
    for (variable, kind), levels in zip(part.terms.categories, part.terms.levels):
        if kind == "factor":
            xs[variable] = Column(generator.integers(len(levels), size=count), levels=levels)
    theirs, ours = (each.surface.coordinates(each.surface.design(xs)) for each in (part, merged))
    known = np.isfinite(theirs[0])
    return np.linalg.lstsq(theirs[:, known].T, ours[:, known].T)[0].T
