"""The fit that users hold."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lsrl.api.shown import Shown
from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions
from lsrl.data.writing import PathLike
from lsrl.errors import DataError
from lsrl.model.model import Model

if TYPE_CHECKING:
    import polars as pl
    from matplotlib.figure import Figure

    from lsrl.api.results import Answers, Calibration, Working
    from lsrl.api.reviewed import Review
    from lsrl.api.testing import SlopeTest
    from lsrl.checks.finding import Finding
    from lsrl.inference.analysis import Analysis
    from lsrl.inference.hypothesis import Alternative
    from lsrl.model.survey import Survey
    from lsrl.report.document import Document
    from lsrl.words.sentences import Sentences


class Fit(Shown):
    """A fitted line. Printing it gives the whole analysis. Its figures are NaN where undefined.

    This one is the `fit` of every other example:

    >>> import lsrl
    >>> fit = lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5])
    >>> fit.slope, fit.intercept, fit.r_squared, fit.n
    (0.6, 2.2, 0.6, 5)
    """

    def __init__(self, model: Model) -> None:
        self.model = model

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
        from lsrl.words.equation import equation

        return equation(self.model)

    @property
    def sentences(self) -> Sentences:
        """What the slope, intercept, r, r² and residual sd mean.

        >>> fit.sentences.r_squared
        '60% of the variation in y is explained by the linear relationship with x.'
        """
        from lsrl.words.sentences import sentences_of

        return sentences_of(self._for_tests)

    @property
    def left_out(self) -> list[dict[str, Any]]:
        """The rows that were not used: a `reason`, `count` and `rows` for each kind.

        >>> lost = lsrl.fit(x=[1, 2, 3, 4], y=[2, None, 5, 4]).left_out[0]
        >>> lost["reason"], lost["rows"]
        ('missing', [1])
        """
        from lsrl.report.records import left_out_records

        return left_out_records(self.model.left_out)

    def predict(self, x: Any, *, extrapolate: bool = False) -> Any:
        """A number for one case, an array for many. Several predictors go by name, in a dict or frame.

        Outside the data it raises ExtrapolationError, unless `extrapolate`. A missing value gives NaN.

        >>> fit.predict([1, None, 3]).round(1)
        array([2.8, nan, 4. ])
        """
        from lsrl.api.asking import predicted_values

        return predicted_values(self.model, x, extrapolate=extrapolate)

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
        from lsrl.api.asking import predictions_table

        return predictions_table(self._with_errors, new, extrapolate, weights, sheet, read)

    def residual(self, *, x: Any, y: Any, extrapolate: bool = False) -> Any:
        """Observed minus predicted y. For one case it is a float whose `.sentence` puts it in words.

        >>> fit.residual(x=3, y=5).sentence
        'For the case with x = 3, the actual y of 5 is 1 above the predicted 4: the residual is +1.'
        """
        from lsrl.api.asking import residual_values

        return residual_values(self.model, x, y, extrapolate=extrapolate)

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
        from lsrl.api.results import Answers
        from lsrl.inference.analysis import analyse

        analysis = self._analysis if checks else analyse(self.model, checks=False)
        return Answers(analysis.asking(x, y, extrapolate=extrapolate), inference, notation)

    def coefficients(self) -> pl.DataFrame:
        """One row per coefficient, the intercept first, with its standard error, t, p-value and interval.

        >>> fit.coefficients()["estimate"].to_list()
        [2.2, 0.6]
        """
        from lsrl.report.tables import coefficient_table

        return coefficient_table(self._for_tests)

    def terms(self) -> pl.DataFrame:
        """One row per term: its type II F test, and its generalised variance inflation factor.

        >>> fit.terms().select("term", "df", "vif").rows()
        [('x', 1, 1.0)]
        """
        from lsrl.report.tables import term_table

        return term_table(self._for_tests)

    def test(
        self, *, null: float = 0, alternative: Alternative = "two-sided", term: str | None = None
    ) -> SlopeTest:
        """Tests the slope, or the coefficient `term`, against `null`: to either side, "greater" or "less".

        >>> round(fit.test(alternative="greater").p_value, 4)
        0.062
        """
        from lsrl.api.testing import SlopeTest

        return SlopeTest(self._analysis, null, alternative, term)

    def observations(self) -> pl.DataFrame:
        """One row per case. `influence` is Cook's distance.

        >>> fit.observations().columns
        ['row', 'x', 'y', 'predicted', 'residual', 'standardised', 'leverage', 'influence']
        """
        from lsrl.report.tables import observation_table

        return observation_table(self.model)

    def check(self) -> list[Finding]:
        """Whether to trust the line: one finding per check.

        >>> fit.check()[0].message
        'No sign of a bend, though 5 rows are too few to tell much.'
        """
        from lsrl.words.findings import findings_of

        return findings_of(self._analysis)

    def plot(
        self, path: PathLike | None = None, *, kind: str = "line", ax: Any = None, bands: bool = False
    ) -> Figure:
        """A Matplotlib figure, also saved if `path` ends in .png, .svg or .pdf.

        `kind` is "line", "residuals", "residuals-vs-predicted", "residuals-vs-time", "normal",
        "added-variable", "squares", "both-lines", "r-squared" (two axes) or "means" (four).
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
        from lsrl.api.results import Working

        return Working(self._analysis.asking(x, y, extrapolate=extrapolate), notation)

    def review(self, text: str, *, about: str | None = None) -> Review:
        """Marks a written answer of up to 5,000 characters, and names its mistakes.

        `about` is the question: "association", "slope", "intercept", "r_squared", "residual_sd",
        "prediction", "residual", "extrapolation", "cause" or "slope_interval". By default, the likeliest.

        >>> fit.review("It is moderate, positive and linear.", about="association").grade
        'complete'
        >>> [mistake.kind for mistake in fit.review("60% of the points lie on the line.").mistakes]
        ['points_on_line']
        """
        from lsrl.api.reviewed import Review

        return Review(self._for_tests, text, about)

    def calibrate(
        self, readings: Any, *, weight: float | None = None, extrapolate: bool = False
    ) -> Calibration:
        """Estimates x from one reading of y, or several of the same sample.

        >>> standards = lsrl.fit(x=[0, 1, 2, 3, 4], y=[0.01, 0.2, 0.41, 0.59, 0.8])
        >>> round(standards.calibrate([0.41, 0.43]).x, 2)
        2.09
        """
        from lsrl.api.asking import estimate_or_refuse
        from lsrl.api.results import Calibration

        return Calibration(self, estimate_or_refuse(self._judged, readings, weight, extrapolate=extrapolate))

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
        from lsrl.inference.samples import calibrate_samples
        from lsrl.report.tables import sample_table

        return sample_table(calibrate_samples(self._judged, samples, by, read, extrapolate=extrapolate))

    def recovery(self) -> pl.DataFrame:
        """Each level of replicated standards, read back through the line.

        >>> lsrl.fit(x=[1, 1, 2, 2], y=[3, 5, 7, 9]).recovery()["recovery"].to_list()
        [100.0, 100.0]
        """
        from lsrl.report.tables import recovery_table

        return recovery_table(self._analysis)

    def reverse(self) -> Fit:
        """The regression of x on y, which is another line.

        >>> fit.reverse().slope
        1.0
        """
        from lsrl.inference.comparison import reverse

        return Fit(reverse(self.model))

    def save(self, path: PathLike) -> None:
        """Writes the model, without any row, for `lsrl.load`.

        >>> fit.save("model.json")
        """
        from lsrl.model.storage import save_model

        save_model(self._judged, path)

    def to_dict(self, *, checks: bool = True) -> dict[str, Any]:
        """Every figure, unrounded. Without `checks`, the rows are not read again.

        >>> fit.to_dict()["slope"]
        0.6
        """
        return self.ask(checks=checks).to_dict()

    def __repr__(self) -> str:
        from lsrl.words.safety import printable

        return f"<Fit: {printable(self.equation)}>"

    @cached_property
    def _survey(self) -> Survey | None:
        from lsrl.model.survey import survey_of

        return survey_of(self.model) if self.model.source else None

    @cached_property
    def _with_errors(self) -> Model:
        """Rows that have since changed or gone are rows that it cannot see."""
        from lsrl.inference.errors import with_errors

        wish = self.model.wish
        try:
            return with_errors(self.model, None if wish.method == "classical" else self._survey)
        except DataError:
            if wish.method != "auto" or wish.cluster or "_survey" in vars(self):
                raise
            return with_errors(replace(self.model, source=None, origin="stream"))

    @cached_property
    def _for_tests(self) -> Model:
        """Errors that were asked for by name need no survey."""
        from lsrl.inference.errors import with_errors

        wish = self.model.wish
        is_named = wish.cluster or wish.method != "auto"
        return with_errors(self.model) if is_named and "_with_errors" not in vars(self) else self._with_errors

    @cached_property
    def _analysis(self) -> Analysis:
        from lsrl.inference.analysis import examined

        return examined(self._with_errors, self._survey)

    @cached_property
    def _judged(self) -> Model:
        """With what the checks flagged, which a saved model and a calibration carry with them."""
        from lsrl.words.findings import caveats_of

        if not self._with_errors.source:
            return self._with_errors
        statuses = {result.status for result in self._analysis.results} - {"not_checked"}
        return self._analysis.model.having(
            caveats=caveats_of(self._analysis), was_clear=statuses == {"clear"}
        )

    def document(self, *, in_full: bool = False) -> Document:
        return self.ask().document(in_full=in_full)

    @property
    def _inputs(self) -> Sequence[Path]:
        return self.model.inputs
