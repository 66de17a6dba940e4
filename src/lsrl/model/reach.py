"""How far from the centre of the data a case may lie."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from lsrl.core.column import Column
from lsrl.core.solution import Solution
from lsrl.core.surface import Surface
from lsrl.data.batch import Batch
from lsrl.errors import DataError
from lsrl.model.model import Model
from lsrl.model.revisit import revisit

_leverage_limits: WeakKeyDictionary[Solution, float] = WeakKeyDictionary()


def has_joint_limit(model: Model) -> bool:
    """Only several numbers can each be usual, and yet be unusual together."""
    return len(model.terms.numbers) > 1


def leverage_limit(model: Model) -> float:
    """The data's largest leverage, weights aside; without the rows, what normal data would seldom exceed."""
    if model.leverage_limit is not None:
        return model.leverage_limit
    if model.solution not in _leverage_limits:
        try:
            _leverage_limits[model.solution] = revisit(model, partial(_largest_leverage, model.surface), max)
        except DataError:  # the rows were never kept, or have since changed or gone
            from scipy.special import chdtri

            n = model.moments.n
            expected = 1 / n + float(chdtri(model.terms.count, 0.25 / n)) / n
            _leverage_limits[model.solution] = min(expected, 1) * n / float(model.moments.weight)
    return _leverage_limits[model.solution]


def merged_limit(merged: Model, parts: Sequence[Model]) -> float:
    """One that takes in the rows of every part."""
    return max(_limit_for(merged, part) for part in parts)


def _limit_for(merged: Model, part: Model) -> float:
    """Without its rows, a part's own limit still puts them in a ball, in its own coordinates.

    The merged coordinates are a linear map of those, which any cases in general position reveal. It can
    stretch the ball by no more than its largest singular value.
    """
    with suppress(DataError):
        return revisit(part, partial(_largest_leverage, merged.surface), max)
    generator, count = np.random.default_rng(0), 50 * merged.terms.parameters
    xs = [
        Column(generator.uniform(float(low), float(high), count)) for low, high in part.moments.ranges or ()
    ]
    for (variable, kind), levels in zip(part.terms.categories, part.terms.levels):
        if kind == "factor":
            xs[variable] = Column(generator.integers(len(levels), size=count), levels=levels)
    theirs, ours = (each.surface.coordinates(each.surface.design(xs)) for each in (part, merged))
    known = np.isfinite(theirs[0])
    stretch = np.linalg.norm(np.linalg.lstsq(theirs[:, known].T, ours[:, known].T)[0], 2)
    return leverage_limit(part) * float(stretch) ** 2


def _largest_leverage(surface: Surface, batch: Batch) -> float:
    return float(surface.leverage(surface.design(batch.rows.xs)).max())
