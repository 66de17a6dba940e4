"""The choice among predictors."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

lazy import polars as pl
lazy from matplotlib.figure import Figure

from lsrl.advice import PYTHON
from lsrl.api.fit import Fit
from lsrl.api.from_data import taking
from lsrl.api.shown import Shown
from lsrl.data.writing import PathLike
from lsrl.model.chosen import fit_chosen
from lsrl.model.selecting import shortlist_of
from lsrl.model.shortlist import Shortlist
from lsrl.model.specification import Specification
lazy from lsrl.analysis.analysis import Step
lazy from lsrl.plots.selection import plot_sizes
lazy from lsrl.report.document import Document
lazy from lsrl.report.selection import SelectionView, size_records
lazy from lsrl.words.safety import printable


class Selection(Shown):
    """The best model of each size, and the choice among them.

    `best` is the chosen model's Fit, and `formula` its formula. `prediction_error` and `predicted_r_squared`
    are for new cases, and allow for the search, as the Fit's own figures cannot. `beats_mean` is False where
    no model predicts clearly better than the mean. `method` is "exhaustive", "steps" or "forwards".

    >>> data = {"a": range(9), "b": [3, 1, 4, 1, 5, 9, 2, 6, 5], "y": [1, 2, 5, 6, 9, 10, 13, 14, 17]}
    >>> lsrl.select(data, x=["a", "b"], y="y").formula
    'y ~ a'
    """

    def __init__(self, shortlist: Shortlist, best: Fit) -> None:
        assert best.rows is not None
        self._shortlist, self.best = shortlist, best
        self.formula: str = best.rows.arguments["formula"]
        self.method, self.beats_mean = shortlist.search.method, shortlist.beats_no_terms
        self.prediction_error = shortlist.prediction_error
        self.predicted_r_squared = shortlist.predicted_r_squared

    @property
    def table(self) -> pl.DataFrame:
        """One row per size: size, terms, r_squared, bic and prediction_error.

        >>> data = {"a": range(9), "b": [3, 1, 4, 1, 5, 9, 2, 6, 5], "y": [1, 2, 5, 6, 9, 10, 13, 14, 17]}
        >>> lsrl.select(data, formula="y ~ a + b").table["terms"].to_list()
        [['a'], ['a', 'b']]
        """
        return pl.DataFrame(size_records(self._shortlist))

    @property
    def sentences(self) -> list[str]:
        """The choice, its error on new cases, what to doubt, and the method.

        >>> data = {"a": range(9), "b": [3, 1, 4, 1, 5, 9, 2, 6, 5], "y": [1, 2, 5, 6, 9, 10, 13, 14, 17]}
        >>> lsrl.select(data, formula="y ~ a + b").sentences[0]
        'Of 2 terms, the chosen model has 1: a.'
        """
        return list(map(PYTHON, self._view.sentences()))

    def plot(self, path: PathLike | None = None, *, ax: Any = None) -> Figure:
        """The error at each size, on new cases and on the fitted rows.

        >>> data = {"a": range(9), "b": [3, 1, 4, 1, 5, 9, 2, 6, 5], "y": [1, 2, 5, 6, 9, 10, 13, 14, 17]}
        >>> figure = lsrl.select(data, formula="y ~ a + b").plot("sizes.png")
        """
        return self._saved(plot_sizes(self._shortlist, ax), path)

    def record(self) -> dict[str, Any]:
        """The table, the choice and the chosen model's own record.

        >>> data = {"a": range(9), "b": [3, 1, 4, 1, 5, 9, 2, 6, 5], "y": [1, 2, 5, 6, 9, 10, 13, 14, 17]}
        >>> lsrl.select(data, formula="y ~ a + b").to_dict()["method"]
        'exhaustive'
        """
        return self._view.record()

    def document(self, *, in_full: bool = False) -> Document:
        return self._view.document(in_full=in_full)

    def __repr__(self) -> str:
        return f"<Selection from {len(self._shortlist.candidates)} terms: {printable(self.formula)}>"

    @cached_property
    def _view(self) -> SelectionView:
        return SelectionView(self._shortlist, self.best.analysed(Step.CHECKS), self.formula)

    @property
    def _inputs(self) -> Sequence[Path]:
        return self.best.model.inputs


@taking(Specification)
def select(spec: Specification) -> Selection:
    """Finds the best model of each size, and chooses among them by their error on new cases.

    The arguments are those of `fit`. Each predictor of `x`, or each term of `formula`, is a candidate.
    With `cluster`, the error is that for new clusters.

    >>> import lsrl
    >>> data = {"a": range(9), "b": [3, 1, 4, 1, 5, 9, 2, 6, 5], "y": [1, 2, 5, 6, 9, 10, 13, 14, 17]}
    >>> lsrl.select(data, formula="y ~ a + b").best.slope
    2.0
    """
    return selection_of(spec)


def selection_of(spec: Specification) -> Selection:
    shortlist, source = shortlist_of(spec)
    return Selection(shortlist, Fit(*fit_chosen(spec, source, shortlist)))
