"""The other results that users hold."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

lazy import polars as pl
lazy from matplotlib.figure import Figure

from lsrl.advice import PYTHON
from lsrl.analysis.analysis import Analysis, Step
from lsrl.analysis.steps import analyse
from lsrl.api.shown import Shown
from lsrl.data.writing import PathLike
from lsrl.inference.calibration import Estimate, limits_of_measurement
from lsrl.model.fitted_rows import FittedRows
from lsrl.plots.catalogue import draw
from lsrl.plots.excluded import Excluded, excluded_of
from lsrl.plots.scene import scene_of
from lsrl.report.calibration import calibration_document, calibration_record, estimate_record
from lsrl.report.checklist import checklist
from lsrl.report.comparison import ComparisonView
from lsrl.report.document import Document
from lsrl.report.excluded import with_excluded
from lsrl.report.records import finite, fit_record
from lsrl.teach.working import latex_of, working_of, working_section
from lsrl.words.calibration import calibration_sentence
from lsrl.words.rows import title
from lsrl.words.safety import printable
lazy from lsrl.report.answer import answer_first
lazy from lsrl.report.tables import record_table


class Working(Shown):
    """The working of a fit. `steps` holds each step's `name`, `lines`, `latex`, `value` and `note`.

    >>> print(fit.steps().latex())
    \\paragraph{Mean of ...
    """

    def __init__(self, analysis: Analysis, notation: str) -> None:
        self._analysis = analysis
        self.steps = working_of(analysis, notation)

    def latex(self) -> str:
        """For a document that loads amsmath.

        >>> fit.steps().latex().splitlines()[0]
        '\\\\paragraph{Mean of x (x)}'
        """
        return latex_of(self.steps)

    def record(self) -> dict[str, Any]:
        """The steps, as JSON would hold them.

        >>> fit.steps().to_dict()["steps"][0]["value"]
        3.0
        """
        return {"steps": list(map(asdict, self.steps))}

    def __repr__(self) -> str:
        return str(self)

    def document(self, *, in_full: bool = False) -> Document:
        return Document(title(self._analysis.model), [], [working_section(self.steps)])

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._analysis.model.inputs


class Answers(Shown):
    """A fit with what `Fit.ask` asked of it. `working` is None unless a notation was given.

    >>> fit.ask(x=[3, 9]).has_refusal
    True
    """

    def __init__(
        self, analysis: Analysis, rows: FittedRows | None, inference: bool, notation: str | None
    ) -> None:
        self._parts = [rows] if rows else []
        self.analysis, self.inference, self.has_refusal = analysis, inference, analysis.has_refusal
        self._fuller = analysis
        self.working = Working(analysis, notation) if notation else None

    def plot(self, path: PathLike | None = None, *, kind: str = "line", ax: Any = None) -> Figure:
        """As `Fit.plot`, with bands if inference was asked for.

        >>> figure = fit.ask(inference=True).plot()
        """
        return self._saved(
            draw(kind, self.analysis.model, scene_of(self._analysed(Step.SAMPLE)), ax, bands=self.inference),
            path,
        )

    def record(self) -> dict[str, Any]:
        """Every figure, unrounded.

        >>> fit.ask(x=3).to_dict()["predictions"][0]["predicted"]
        4.0
        """
        return fit_record(self.analysis) | (finite(self.working.to_dict()) if self.working else {})

    def document(self, *, in_full: bool = False) -> Document:
        analysis, working = self.analysis, self.working.document().sections if self.working else ()
        # A small table is in memory already, so its plot costs nothing.
        if in_full or analysis.sample or (analysis.provenance and analysis.provenance.is_small):
            analysis = self._analysed(Step.SAMPLE | Step.EXCLUDED)
        layout = answer_first if analysis.model.is_larger else checklist
        document = layout(analysis, in_full=in_full, inference=self.inference, working=working)
        return with_excluded(document, analysis)

    @property
    def excluded(self) -> Excluded | None:
        """The rows that were excluded, with the fit that keeps them. It reads the data again.

        >>> lsrl.fit(x=[1, 2, 3, 4], y=[2, 4, 6, 0], exclude=3).ask().excluded.whole.n
        4
        """
        return excluded_of(self._analysed(Step.EXCLUDED))

    def _analysed(self, steps: Step) -> Analysis:
        """With more steps taken, as a report or a plot needs them."""
        self._fuller = analyse(self._fuller, self._parts, steps)
        return self._fuller

    @property
    def _inputs(self) -> Sequence[Path]:
        return self.analysis.model.inputs


class Calibration(Shown):
    """An estimate of x: `x`, its interval from `low` to `high`, `std_error`, `status` and `sentence`.

    A line also has a `detection_limit` and a `quantitation_limit`, by ICH Q2.

    >>> lsrl.fit(x=[0, 1, 2, 3], y=[0.0, 2.1, 3.9, 6.0]).calibrate(3).sentence
    'For y = 3, the estimated x is 1.5 (95% interval: 1.2... to 1.7...).'
    """

    def __init__(self, analysis: Analysis, estimate: Estimate) -> None:
        self._analysis, self._estimate = analysis, estimate
        self.x, self.low, self.high = estimate.x, estimate.low, estimate.high
        self.std_error, self.status = estimate.std_error, estimate.status
        limits = limits_of_measurement(analysis.model)
        self.detection_limit = limits.detection if limits else math.nan
        self.quantitation_limit = limits.quantitation if limits else math.nan

    @property
    def sentence(self) -> str:
        """The estimate in words.

        >>> lsrl.fit(x=[0, 1, 2], y=[1, 3, 5]).calibrate(4).sentence
        'For y = 4, the estimated x is 1.5 ...'
        """
        return PYTHON(calibration_sentence(self._analysis.model, self._estimate))

    def record(self) -> dict[str, Any]:
        """The figures, with None for an end that is unbounded.

        >>> lsrl.fit(x=[0, 1, 2], y=[1, 3, 5]).calibrate(4).to_dict()["status"]
        'ok'
        """
        return estimate_record(self._analysis.model, self._estimate)

    def __repr__(self) -> str:
        return f"<Calibration: {self.sentence!r}>"

    def document(self, *, in_full: bool = False) -> Document:
        return calibration_document(self._analysis, [self._estimate], in_full=in_full)

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._analysis.model.inputs


class Samples(Shown):
    """The standards, with an estimate for each of several samples."""

    def __init__(self, answers: Answers, estimates: Sequence[Estimate]) -> None:
        self._answers, self._estimates = answers, estimates

    def record(self) -> dict[str, Any]:
        return calibration_record(self._answers.analysis, self._estimates)

    def document(self, *, in_full: bool = False) -> Document:
        answers, analysis = self._answers, self._answers.analysis
        document = calibration_document(
            analysis, self._estimates, in_full=in_full, inference=answers.inference
        )
        return with_excluded(document, answers._analysed(Step.EXCLUDED)) if in_full else document

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._answers.analysis.model.inputs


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
        return record_table(self._view.rows())

    @property
    def sentences(self) -> list[str]:
        """Which association is stronger, how the slope changed and, if fair, which predicts better.

        >>> lsrl.compare(fit, fit.reverse()).sentences[0]
        'The linear association is equally strong in both (r = 0.775).'
        """
        return self._view.sentences

    def plot(self, path: PathLike | None = None, *, ax: Any = None) -> Figure:
        """The fits over their data.

        >>> figure = lsrl.compare(fit, fit.reverse()).plot("both.png")
        """
        return self._saved(self._view.draw(ax), path)

    def record(self) -> dict[str, Any]:
        """The table, the sentences and each fit's findings.

        >>> lsrl.compare(fit, fit.reverse()).to_dict()["same_rows"]
        False
        """
        return self._view.record()

    def __repr__(self) -> str:
        return f"<Comparison of {len(self._view.labels)} fits: {printable(', '.join(self._view.labels))}>"

    def document(self, *, in_full: bool = False) -> Document:
        return self._view.document()

    @property
    def _inputs(self) -> Sequence[Path]:
        return [path for entry in self._view.entries for path in entry.model.inputs]
