"""What is made from other fits."""

from __future__ import annotations

from collections.abc import Sequence

from lsrl.api.fit import Fit
from lsrl.api.results import Comparison
from lsrl.data.writing import PathLike
from lsrl.errors import UsageError
from lsrl.model.merging import merge_models
from lsrl.model.storage import load_model
from lsrl.report.comparison import compare_models


def load(path: PathLike) -> Fit:
    """A model that `Fit.save` wrote. It predicts exactly as the original did.

    >>> fit.save("model.json")
    >>> lsrl.load("model.json").predict(3)
    4.0
    """
    return Fit(load_model(path))


def merge(*fits: Fit) -> Fit:
    """The fit of all the rows, from fits of the same model to separate parts of them.

    >>> lsrl.merge(lsrl.fit(x=[1, 2], y=[2, 4]), lsrl.fit(x=[3, 4, 5], y=[5, 4, 5])).slope
    0.6
    """
    return Fit(merge_models([fit.model for fit in _only_fits(fits)]))


def compare(*fits: Fit, labels: Sequence[str] | None = None) -> Comparison:
    """Two or more fits side by side. Predictions are ranked only on the same rows and in y's own units.

    >>> without = lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], exclude=[0])
    >>> lsrl.compare(fit, without).sentences[1]
    'The slope changes from 0.6 for “all rows” to 0.2 for “without 1 row”: 67% flatter.'
    """
    return Comparison(compare_models([fit.model for fit in _only_fits(fits)], labels))


def _only_fits(fits: Sequence[Fit]) -> Sequence[Fit]:
    if not all(isinstance(fit, Fit) for fit in fits):
        raise UsageError("Give the fits themselves, one per argument. To pass a list, write *fits.")
    return fits
