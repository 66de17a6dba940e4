"""The other results that users hold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsrl.analysis.calibration import Estimate
from lsrl.data.writing import PathLike
from lsrl.regression.fit import Fit
from lsrl.regression.shown import Shown
from lsrl.report.analysis import Analysis
from lsrl.report.calibration import calibration_document, estimate_record
from lsrl.report.checklist import working_section
from lsrl.report.comparison import ComparisonView
from lsrl.report.document import Document
from lsrl.teach.working import latex_of
from lsrl.words.calibration import calibration_sentence
from lsrl.words.comparison import comparison_sentences
from lsrl.words.numbers import counted
from lsrl.words.predictions import PYTHON_INSIST
from lsrl.words.rows import title
from lsrl.words.safety import printable

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

    from lsrl.report.groups import GroupsView


class Working(Shown):
    """The working of a fit. `steps` holds each step's `name`, `lines`, `latex`, `value` and `note`.

    >>> print(fit.steps().latex())
    \\paragraph{Mean of ...
    """

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.steps = analysis.steps

    def latex(self) -> str:
        """For a document that loads amsmath.

        >>> fit.steps().latex().splitlines()[0]
        '\\\\paragraph{Mean of x (x)}'
        """
        return latex_of(self.steps)

    def to_dict(self) -> dict[str, Any]:
        """The steps, as JSON would hold them.

        >>> fit.steps().to_dict()["steps"][0]["value"]
        3.0
        """
        return {"steps": list(map(asdict, self.steps))}

    def __repr__(self) -> str:
        return str(self)

    def _document(self, *, in_full: bool) -> Document:
        return Document(title(self._analysis.model), [], [working_section(self._analysis)])

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._analysis.model.inputs


class Calibration(Shown):
    """An estimate of x: `x`, its interval from `low` to `high`, `std_error`, `status` and `sentence`.

    >>> lsrl.fit(x=[0, 1, 2, 3], y=[0.0, 2.1, 3.9, 6.0]).calibrate(3).sentence
    'For y = 3, the estimated x is 1.5 (95% interval: 1.2... to 1.7...).'
    """

    def __init__(self, fit: Fit, estimate: Estimate) -> None:
        self._fit, self._estimate = fit, estimate
        self.x, self.low, self.high = estimate.x, estimate.low, estimate.high
        self.std_error, self.status = estimate.std_error, estimate.status

    @property
    def sentence(self) -> str:
        """The estimate in words.

        >>> lsrl.fit(x=[0, 1, 2], y=[1, 3, 5]).calibrate(4).sentence
        'For y = 4, the estimated x is 1.5 ...'
        """
        return calibration_sentence(self._fit._model, self._estimate, PYTHON_INSIST)

    def to_dict(self) -> dict[str, Any]:
        """The figures, with None for an end that is unbounded.

        >>> lsrl.fit(x=[0, 1, 2], y=[1, 3, 5]).calibrate(4).to_dict()["status"]
        'ok'
        """
        return estimate_record(self._fit._model, self._estimate, PYTHON_INSIST)

    def __repr__(self) -> str:
        return f"<Calibration: {self.sentence!r}>"

    def _document(self, *, in_full: bool) -> Document:
        return calibration_document(self._fit._analysis, [self._estimate], in_full=in_full)

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._fit._inputs


class Comparison(Shown):
    """Fits side by side.

    >>> lsrl.compare(fit, fit.reverse()).table["slope"].to_list()
    [0.6, 1.0]
    """

    def __init__(self, view: ComparisonView) -> None:
        self._view = view

    @property
    def table(self) -> pl.DataFrame:
        """One row per fit.

        >>> lsrl.compare(fit, fit.reverse()).table["fit"].to_list()
        ['y on x', 'x on y']
        """
        from lsrl.report.tables import record_table

        return record_table(self._view.rows())

    @property
    def sentences(self) -> list[str]:
        """Which association is stronger, how the slope changed and, if fair, which predicts better.

        >>> lsrl.compare(fit, fit.reverse()).sentences[0]
        'The linear association is equally strong in both (r = 0.775).'
        """
        return comparison_sentences(self._view.entries, self._view.labels)

    def plot(self, path: PathLike | None = None, *, ax: Any = None) -> Figure:
        """The fits over their data.

        >>> figure = lsrl.compare(fit, fit.reverse()).plot("both.png")
        """
        return self._saved(self._view.draw(ax), path)

    def to_dict(self) -> dict[str, Any]:
        """What `lsrl compare --json` prints.

        >>> lsrl.compare(fit, fit.reverse()).to_dict()["same_rows"]
        False
        """
        return self._view.record()

    def __repr__(self) -> str:
        return f"<Comparison of {len(self._view.labels)} fits: {printable(', '.join(self._view.labels))}>"

    def _document(self, *, in_full: bool) -> Document:
        return self._view.document()

    @property
    def _inputs(self) -> Sequence[Path]:
        return [path for entry in self._view.entries for path in entry.model.inputs]


class GroupedFit(Shown):
    """A line for each group, with the overall and the common within-group slope for contrast.

    >>> data = {"x": [1, 2, 3, 4], "y": [2, 1, 6, 5], "g": ["a", "a", "b", "b"]}
    >>> groups = lsrl.analyse_groups(data, x="x", y="y", by="g")
    >>> groups.overall.slope, groups.within_slope
    (1.4, -1.0)
    """

    def __init__(self, view: GroupsView) -> None:
        self._view = view
        self.overall = Fit(view.groups.overall) if view.groups.overall else None
        self.within_slope = view.groups.within_slope

    @property
    def table(self) -> pl.DataFrame:
        """What `lsrl.fit_groups` gives.

        >>> groups = lsrl.analyse_groups(x=[1, 2, 1, 2], y=[2, 4, 3, 7], by=["a", "a", "b", "b"])
        >>> groups.table["slope"].to_list()
        [2.0, 4.0]
        """
        from lsrl.report.groups import group_table

        return group_table(self._view.groups)

    def plot(self, path: PathLike | None = None, *, ax: Any = None) -> Figure:
        """The data, with a line for each of the twelve largest groups.

        >>> groups = lsrl.analyse_groups(x=[1, 2, 1, 2], y=[2, 4, 3, 7], by=["a", "a", "b", "b"])
        >>> figure = groups.plot("groups.png")
        """
        return self._saved(self._view.draw(ax), path)

    def to_dict(self) -> dict[str, Any]:
        """What `lsrl fit --by --json` prints.

        >>> groups = lsrl.analyse_groups(x=[1, 2, 1, 2], y=[2, 4, 3, 7], by=["a", "a", "b", "b"])
        >>> groups.to_dict()["within_slope"]
        3.0
        """
        return self._view.record()

    def __repr__(self) -> str:
        groups = self._view.groups
        return (
            f"<GroupedFit: {counted(len(groups.keys), 'group')} by "
            f"{printable(', '.join(groups.keys.columns))}>"
        )

    def _document(self, *, in_full: bool) -> Document:
        return self._view.document()

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._view.groups.inputs
