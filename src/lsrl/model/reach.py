"""How far from the centre of the data a case may lie."""

from __future__ import annotations

from functools import partial
from weakref import WeakKeyDictionary

from lsrl.core.surface import Surface
from lsrl.data.batch import Batch
from lsrl.errors import DataError
from lsrl.model.model import Model
from lsrl.model.revisit import revisit

_leverage_limits: WeakKeyDictionary[Model, float] = WeakKeyDictionary()


def leverage_limit(model: Model) -> float:
    """The data's largest leverage, weights aside; without the rows, what normal data would seldom exceed."""
    if model.leverage_limit is not None:
        return model.leverage_limit
    if model not in _leverage_limits:
        try:
            _leverage_limits[model] = revisit(model, partial(_largest_leverage, model.surface), max)
        except DataError:  # the rows were never kept, or have since changed or gone
            from scipy.special import chdtri

            n = model.moments.n
            expected = 1 / n + float(chdtri(model.terms.count, 0.25 / n)) / n
            _leverage_limits[model] = min(expected, 1) * n / float(model.moments.weight)
    return _leverage_limits[model]


def _largest_leverage(surface: Surface, batch: Batch) -> float:
    return float(surface.leverage(surface.design(batch.rows.xs)).max())
