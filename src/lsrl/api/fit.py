"""The fit that users hold."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy import polars as pl
lazy from matplotlib.figure import Figure

from lsrl.advice import PYTHON
from lsrl.api.shown import Shown
from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions
from lsrl.data.writing import PathLike
from lsrl.exceptions import DataError
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.leverage import has_joint_limit
from lsrl.model.model import NO_ROWS, Model
lazy from lsrl.analysis.analysis import Analysis, Step
lazy from lsrl.analysis.checks.finding import Finding
lazy from lsrl.analysis.observations import observations
lazy from lsrl.analysis.steps import analyse, started, unchecked_steps
lazy from lsrl.api.adjusting import differences_table, means_table, sensitivity_table
lazy from lsrl.api.asking import estimate_or_refuse, predicted_values, predictions_table, residual_values
lazy from lsrl.api.results import Answers, Calibration, Working
lazy from lsrl.api.reviewed import Review
lazy from lsrl.api.testing import SlopeTest
lazy from lsrl.inference.hypothesis import Alternative
lazy from lsrl.inference.samples import calibrate_samples
lazy from lsrl.model.reversing import reverse
lazy from lsrl.model.storage import save_model
lazy from lsrl.report.document import Document
lazy from lsrl.report.records import left_out_records
lazy from lsrl.report.tables import (
    coefficient_table,
    observation_table,
    recovery_table,
    sample_table,
    term_table,
)
lazy from lsrl.words.equation import equation
lazy from lsrl.words.findings import caveats_of, findings_of
lazy from lsrl.words.safety import printable
lazy from lsrl.words.sentences import Sentences, sentences_of


class Fit(Shown):
    """A fitted line. Printing it gives the whole analysis. Its figures are NaN where undefined.

    This one is the `fit` of every other example:

    >>> import lsrl
    >>> fit = lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5])
    >>> fit.slope, fit.intercept, fit.r_squared, fit.n
    (0.6, 2.2, 0.6, 5)
    """

    def __init__(self, model: Model, rows: FittedRows | None = None) -> None:
        self.model, self.rows = model, rows
        self._analysis: Analysis | None = None

    def analysed(self, steps: Step) -> Analysis:
        """The fit's one analysis, with at least these steps taken. It is for front ends.

        >>> from lsrl.analysis.analysis import Step
        >>> fit.analysed(Step.ERRORS).model.covariance.kind
        'classical'
        """
        self._analysis = self._taken(self._analysis, steps)
        return self._analysis

    def _taken(self, analysis: Analysis | None, steps: Step) -> Analysis:
        return analyse(analysis or started(self.model, self.rows), [self.rows] if self.rows else [], steps)

    @property
    def slope(self) -> float:
        """For a model with one term. With dates as x, it is per day.

        >>> fit.slope
        0.6
        """
        return self.model.solution.slope

    @property
    def intercept(self) -> float:
        """With dates as x, it is at 1970-01-01.

        >>> fit.intercept
        2.2
        """
        return self.model.solution.intercept

    @property
    def r(self) -> float:
        """The correlation, for a model with one term and an intercept.

        >>> round(fit.r, 4)
        0.7746
        """
        return self.model.r

    @property
    def r_squared(self) -> float:
        """The share of the variation in y that is explained; uncentred for a fit through the origin.

        >>> fit.r_squared
        0.6
        """
        return self.model.r_squared

    @property
    def adjusted_r_squared(self) -> float:
        """R² with a price on each coefficient, for setting models of different sizes side by side.

        >>> round(fit.adjusted_r_squared, 4)
        0.4667
        """
        return self.model.adjusted_r_squared

    @property
    def residual_sd(self) -> float:
        """The typical size of a prediction error, on the scale that was fitted.

        >>> round(fit.residual_sd, 4)
        0.8944
        """
        return self.model.residual_sd

    @property
    def prediction_error(self) -> float:
        """The typical error when each row is predicted from the others, in y's units. It needs the rows.

        >>> round(fit.prediction_error, 4)
        1.2068
        """
        held_out = self.analysed(Step.LEAVE_ONE_OUT).leave_one_out
        return held_out.error if held_out else math.nan

    @property
    def predicted_r_squared(self) -> float:
        """The share of the variation in y that those predictions explain. It can be below zero.

        >>> round(fit.predicted_r_squared, 4)
        -0.2136
        """
        held_out = self.analysed(Step.LEAVE_ONE_OUT).leave_one_out
        return held_out.r_squared if held_out else math.nan

    @property
    def n(self) -> int | float:
        """The number of rows that were used.

        >>> lsrl.fit(x=[1, 2, 3, 4], y=[2, None, 5, 4]).n
        3
        """
        return self.model.n or math.nan

    @property
    def equation(self) -> str:
        """In the variables' own names, with enough digits to reproduce the predictions.

        >>> fit.equation
        'predicted y = 2.2 + 0.6 × x'
        """
        return equation(self.model)

    @property
    def sentences(self) -> Sentences:
        """What the slope, intercept, r, r² and residual sd mean.

        >>> fit.sentences.r_squared
        '60% of the variation in y is explained by the linear relationship with x.'
        """
        return sentences_of(self.analysed(Step.ERRORS).model)

    @property
    def left_out(self) -> list[dict[str, Any]]:
        """The rows that were not used: a `reason`, `count` and `rows` for each kind.

        >>> lost = lsrl.fit(x=[1, 2, 3, 4], y=[2, None, 5, 4]).left_out[0]
        >>> lost["reason"], lost["rows"]
        ('missing', [1])
        """
        return PYTHON.throughout(left_out_records(self.model.left_out))

    def predict(self, x: Any, *, extrapolate: bool = False) -> Any:
        """A number for one case, an array for many. Several predictors go by name, in a dict or frame.

        Outside the data it raises ExtrapolationError, unless `extrapolate`. A missing value gives NaN.

        >>> fit.predict([1, None, 3]).round(1)
        array([2.8, nan, 4. ])
        """
        return predicted_values(self._guarded(), x, extrapolate=extrapolate)

    def predictions(
        self,
        new: Any,
        *,
        extrapolate: bool = False,
        weights: Any = None,
        sheet: str | None = None,
        read: ReadOptions = DEFAULT_OPTIONS,
    ) -> pl.DataFrame:
        """One row per input row, with a status and intervals. It refuses row by row, instead of raising.

        `new` is whatever `predict` takes, or a pathlib.Path or file name. A file or a data frame keeps its
        other columns and a pandas index, and gains the residual if it has y.
        `weights` are the new cases' own, which a weighted fit needs for the interval of one case.

        >>> fit.predictions([3, 9])["status"].to_list()
        ['ok', 'refused']
        """
        return predictions_table(self.analysed(Step.INTERVALS).model, new, extrapolate, weights, sheet, read)

    def residual(self, *, x: Any, y: Any, extrapolate: bool = False) -> Any:
        """Observed minus predicted y. For one case it is a float whose `.sentence` puts it in words.

        >>> fit.residual(x=3, y=5).sentence
        'For the case with x = 3, the actual y of 5 is 1 above the predicted 4: the residual is +1.'
        """
        return residual_values(self._guarded(), x, y, extrapolate=extrapolate)

    def ask(
        self,
        *,
        x: Any = None,
        y: Any = None,
        extrapolate: bool = False,
        inference: bool = False,
        notation: str | None = None,
        checks: bool = True,
    ) -> Answers:
        """The whole analysis with predictions at `x`, the residuals of `y`, the tests and the working.

        It prints, plots and reports as the fit does. The command and the page show just this.

        >>> print(fit.ask(x=3, inference=True, notation="a+bx"))
        y against x...
        """
        if checks:
            analysis = self.analysed(Step.ANSWER if self.model.is_larger else Step.FINDINGS)
        else:  # afresh, so that it is the same whatever was asked before
            steps = unchecked_steps(self.model)
            analysis = self._taken(None, steps if x is None else steps | Step.LEVERAGE_LIMIT)
        return Answers(analysis.asking(x, y, extrapolate=extrapolate), self.rows, inference, notation)

    def coefficients(self) -> pl.DataFrame:
        """One row per coefficient, the intercept first, with its standard error, t, p-value and interval.

        `errors` says which kind of standard errors these are.

        >>> fit.coefficients()["estimate"].to_list()
        [2.2, 0.6]
        """
        return coefficient_table(self.analysed(Step.ERRORS).model)

    def terms(self) -> pl.DataFrame:
        """One row per term: its type II F test, and its generalised variance inflation factor.

        >>> fit.terms().select("term", "df", "vif").rows()
        [('x', 1, 1.0)]
        """
        return term_table(self.analysed(Step.ERRORS).model)

    def adjusted_means(self, variable: str, by: str | None = None, at: Any = None) -> pl.DataFrame:
        """The average prediction over the data's rows with `variable` set, and with `by` if that is given.

        `at` has the values of a number, as a list or by name. After a log of y, the means are geometric.

        >>> fit.adjusted_means("x", at=[2, 4])["mean"].round(1).to_list()
        [3.4, 4.6]
        """
        return means_table(self.analysed(Step.ERRORS).model, variable, by, at)

    def differences(
        self, variable: str, by: str | None = None, versus: Any = None, at: Any = None
    ) -> pl.DataFrame:
        """Between adjusted means: all pairs (Tukey) or, with `versus`, each against that (Dunnett).

        >>> fit.differences("x", at=[2, 4])["estimate"].round(1).to_list()
        [1.2]
        """
        return differences_table(self.analysed(Step.ERRORS).model, variable, by, versus, at)

    def sensitivity(self) -> pl.DataFrame:
        """The focus under other errors, without flagged rows, under each remedy and unadjusted.

        >>> fit.sensitivity().select("analysis", "n").rows()
        [('this model', 5)]
        """
        return sensitivity_table(self.analysed(Step.ALTERNATIVES))

    def test(
        self, *, null: float = 0, alternative: Alternative = "two-sided", term: str | None = None
    ) -> SlopeTest:
        """Tests the slope, or the coefficient `term`, against `null`: to either side, "greater" or "less".

        >>> round(fit.test(alternative="greater").p_value, 4)
        0.062
        """
        return SlopeTest(self.analysed(Step.CHECKS), null, alternative, term)

    def observations(self) -> pl.DataFrame:
        """One row per case. `influence` is Cook's distance.

        >>> fit.observations().columns
        ['row', 'x', 'y', 'predicted', 'residual', 'standardised', 'leverage', 'influence']
        """
        if not self.rows:
            raise DataError(f"This needs the rows of the data, and {NO_ROWS[self.model.origin]}.")
        ids, rows, measures = observations(self.model, self.rows)
        source = self.rows.source
        place = [pl.Series("row", source.row_number(ids))]
        if len(source.files) > 1:
            place.append(
                pl.Series("file", [file.name for file in source.files]).gather(source.part_number(ids))
            )
        return observation_table(self.model, place, rows, measures)

    def check(self) -> list[Finding]:
        """Whether to trust the line: one finding per check.

        >>> fit.check()[0].message
        'No sign of a bend, though 5 rows are too few to tell much.'
        """
        return [
            Finding(
                each.kind, each.status, each.count, each.rows, PYTHON(each.message), each.files, each.remedy
            )
            for each in findings_of(self.analysed(Step.FINDINGS))
        ]

    def plot(
        self, path: PathLike | None = None, *, kind: str = "line", ax: Any = None, bands: bool = False
    ) -> Figure:
        """A Matplotlib figure, also saved if `path` ends in .png, .svg or .pdf.

        `kind` is "line", "residuals", "residuals-vs-predicted", "residuals-vs-time", "normal",
        "added-variable", "adjusted", "coefficients", "series",
        "squares", "both-lines", "r-squared" (two axes) or "means" (four).
        `bands` adds the intervals to the line.

        >>> figure = fit.plot("residuals.png", kind="residuals")
        """
        return self.ask(inference=bands).plot(path, kind=kind, ax=ax)

    def steps(
        self, *, x: Any = None, y: Any = None, notation: str = "a+bx", extrapolate: bool = False
    ) -> Working:
        """The working, with a prediction at `x` and the residual of `y`. `notation` may be "b0+b1x".

        >>> fit.steps().steps[5].lines
        ('b = r × sy / sx', '= 0.77460 × 1.2247 / 1.5811 = 0.6')
        """
        return Working(
            self.analysed(Step.SAMPLE | Step.INTERVALS).asking(x, y, extrapolate=extrapolate), notation
        )

    def review(self, text: str, *, about: str | None = None) -> Review:
        """Marks a written answer of up to 5,000 characters, and names its mistakes.

        `about` is the question: "association", "slope", "intercept", "r_squared", "residual_sd",
        "prediction", "residual", "extrapolation", "cause" or "slope_interval". By default, the likeliest.

        >>> fit.review("It is moderate, positive and linear.", about="association").grade
        'complete'
        >>> [mistake.kind for mistake in fit.review("60% of the points lie on the line.").mistakes]
        ['points_on_line']
        """
        return Review(self.analysed(Step.CHECKS), text, about)

    def calibrate(
        self, readings: Any, *, weight: float | None = None, extrapolate: bool = False
    ) -> Calibration:
        """Estimates x from one reading of y, or several of the same sample.

        >>> standards = lsrl.fit(x=[0, 1, 2, 3, 4], y=[0.01, 0.2, 0.41, 0.59, 0.8])
        >>> round(standards.calibrate([0.41, 0.43]).x, 2)
        2.09
        """
        analysis = self.analysed(Step.FINDINGS)
        return Calibration(
            analysis, estimate_or_refuse(analysis.model, readings, weight, extrapolate=extrapolate)
        )

    def calibrations(
        self,
        samples: Any,
        *,
        by: str | None = None,
        extrapolate: bool = False,
        read: ReadOptions = DEFAULT_OPTIONS,
    ) -> pl.DataFrame:
        """One row per sample, from a file or frame with a column of y. Rows with the same `by` are repeats.

        >>> standards = lsrl.fit(x=[0, 1, 2, 3, 4], y=[0.01, 0.2, 0.41, 0.59, 0.8])
        >>> readings = {"id": ["a", "a", "b"], "y": [0.41, 0.43, 2.5]}
        >>> standards.calibrations(readings, by="id").select("sample", "n", "status").rows()
        [('a', 2, 'ok'), ('b', 1, 'refused')]
        """
        model = self.analysed(Step.CHECKS | Step.INTERVALS).model
        return sample_table(calibrate_samples(model, samples, by, read, extrapolate=extrapolate))

    def recovery(self) -> pl.DataFrame:
        """Each level of replicated standards, read back through the line.

        >>> lsrl.fit(x=[1, 1, 2, 2], y=[3, 5, 7, 9]).recovery()["recovery"].to_list()
        [100.0, 100.0]
        """
        return recovery_table(self.analysed(Step.SAMPLE))

    def reverse(self) -> Fit:
        """The regression of x on y, which is another line.

        >>> fit.reverse().slope
        1.0
        """
        return Fit(*reverse(self.model, self.rows))

    def save(self, path: PathLike) -> None:
        """Writes the model, without any row, for `lsrl.load`.

        >>> fit.save("model.json")
        """
        analysis = self.analysed(Step.FINDINGS)
        model = analysis.model
        if self.rows:  # what the checks found goes with it
            statuses = {result.status for result in analysis.results} - {"not_checked"}
            model = model.having(caveats=caveats_of(analysis), was_clear=statuses == {"clear"})
        save_model(model, path)

    def to_dict(self, *, checks: bool = True) -> dict[str, Any]:
        """Every figure, unrounded. Without `checks`, the rows are not read again.

        >>> fit.to_dict()["slope"]
        0.6
        """
        return self.ask(checks=checks).to_dict()

    def record(self) -> dict[str, Any]:
        return self.ask().record()

    def __repr__(self) -> str:
        return f"<Fit: {printable(self.equation)}>"

    def _guarded(self) -> Model:
        """With what the guard against extrapolation needs."""
        return self.analysed(Step.LEVERAGE_LIMIT).model if has_joint_limit(self.model) else self.model

    def document(self, *, in_full: bool = False) -> Document:
        return self.ask().document(in_full=in_full)

    @property
    def _inputs(self) -> Sequence[Path]:
        return self.model.inputs
