"""What is made from other fits."""

from collections.abc import Sequence
from typing import Literal

from lsrl.analysis.analysis import Step
from lsrl.analysis.merging import analysed_merge
from lsrl.api.fit import Fit
from lsrl.api.results import Comparison
from lsrl.data.writing import PathLike
from lsrl.exceptions import UsageError
from lsrl.model.merging import merge_models
from lsrl.model.storage import load_model
from lsrl.report.comparison import ComparisonView
from lsrl.words.comparison import labels_for


def load(path: PathLike) -> Fit:
    """A model that `Fit.save` wrote. It predicts exactly as the original did.

    >>> fit.save("model.json")
    >>> lsrl.load("model.json").predict(3)
    4.0
    """
    return Fit(load_model(path))


def merge(*fits: Fit, errors: Literal["auto", "classical"] = "auto") -> Fit:
    """The fit of all the rows, from fits of the same model to separate parts of them.

    Fits that have their rows give the standard errors of the whole. Otherwise robust errors are combined,
    and clustered or serial ones leave no intervals, unless `errors` is "classical".

    >>> lsrl.merge(lsrl.fit(x=[1, 2], y=[2, 4]), lsrl.fit(x=[3, 4, 5], y=[5, 4, 5])).slope
    0.6
    """
    if errors not in ("auto", "classical"):
        raise UsageError(f"A merge takes errors of auto or classical, not {errors!r}.")
    merged = merge_models([fit.model for fit in _only_fits(fits)])
    parts = [(fit.analysed(Step(0)), fit.rows) for fit in fits]
    return Fit(analysed_merge(merged, parts, is_classical=errors == "classical"))


def compare(*fits: Fit, labels: Sequence[str] | None = None) -> Comparison:
    """Two or more fits side by side. Predictions are ranked only on the same rows and in y's own units.

    >>> without = lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], exclude=[0])
    >>> lsrl.compare(fit, without).sentences[1]
    'The slope changes from 0.6 for “all rows” to 0.2 for “without 1 row”: 67% flatter.'
    """
    if len(_only_fits(fits)) < 2 or (labels is not None and len(labels) != len(fits)):
        raise UsageError("A comparison needs two or more fits and, if they are labelled, one label each.")
    analyses = [fit.analysed(Step.CHECKS | Step.INTERVALS | Step.LEAVE_ONE_OUT) for fit in fits]
    return Comparison(
        ComparisonView(list(map(str, labels or labels_for([fit.model for fit in fits]))), analyses)
    )


def _only_fits(fits: Sequence[Fit]) -> Sequence[Fit]:
    if not all(isinstance(fit, Fit) for fit in fits):
        raise UsageError("Give the fits themselves, one per argument. To pass a list, write *fits.")
    return fits
