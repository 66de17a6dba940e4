"""The test of a slope that users hold."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lsrl.advice import Message, option
from lsrl.analysis.analysis import Analysis
from lsrl.analysis.steps import started
from lsrl.api.shown import Shown
from lsrl.data.naming import listing, matching, unknown
from lsrl.exceptions import UsageError
from lsrl.inference.hypothesis import Alternative, hypothesis_about
from lsrl.model.summary import Background, equation_model
from lsrl.report.checklist import left_out_sections
from lsrl.report.document import Document, Paragraph, Section
from lsrl.report.records import finite, left_out_records
from lsrl.words import uncertainty as words
from lsrl.words.equation import column_names
from lsrl.words.errors import why_these_errors
from lsrl.words.rows import provenance, title


class SlopeTest(Shown):
    """It has `t`, `df` and `p_value`; and in words `hypotheses`, `conditions` and `conclusion`.

    >>> test = fit.test(null=1, alternative="less")
    >>> round(test.t, 3), test.df, test.hypotheses[:2]
    (-1.414, 3, ['H₀: β = 1', 'Hₐ: β < 1'])
    """

    def __init__(
        self, analysis: Analysis, null: float, alternative: Alternative, term: str | None = None
    ) -> None:
        self._analysis = analysis
        self._model = model = analysis.model
        self._test = test = hypothesis_about(
            model, _position(column_names(model), model.terms.count, term), null, alternative
        )
        self.t, self.df, self.p_value = test.t, test.coefficient.df, test.p_value
        self.hypotheses, self.conclusion = words.hypotheses(model, test), words.conclusion(model, test)
        self.conditions = words.conditions(model, analysis.results)

    def record(self) -> dict[str, Any]:
        """The figures and the sentences.

        >>> fit.test().to_dict()["alternative"]
        'two-sided'
        """
        test, own = self._test, ("t", "df", "p_value", "hypotheses", "conditions", "conclusion")
        figures = {name: getattr(test.coefficient, name) for name in ("estimate", "std_error", "low", "high")}
        return finite(
            {
                "null": test.null,
                "alternative": test.alternative,
                **figures,
                **{name: getattr(self, name) for name in own},
                "left_out": left_out_records(self._model.left_out),
            }
        )

    def __repr__(self) -> str:
        return str(self)

    def document(self, *, in_full: bool = False) -> Document:
        intervals = words.interval_sentences(self._model) if self._model.terms.count == 1 else []
        parts: dict[str, list[Message]] = {
            "Hypotheses": [*self.hypotheses],
            "Conditions": [*self.conditions],
            "The test": [words.statistic(self._test), self.conclusion, *intervals],
        }
        if self._model.covariance.matrices is not None:
            model, test = self._model.having(errors=None), self._test
            theirs = hypothesis_about(model, test.position, test.null, test.alternative)
            parts["The test"].append(why_these_errors(self._model))
            parts["The textbook's test, as in a first course"] = [
                words.statistic(theirs),
                *(words.interval_sentences(model) if intervals else []),
                (t"For its conditions and conclusion, use {option('errors', 'classical')}."),
            ]
        return Document(
            title(self._model),
            [Paragraph(provenance(self._analysis), "aside")] if self._analysis.provenance else [],
            [Section(name, list(map(Paragraph, said))) for name, said in parts.items()]
            + left_out_sections(self._model.left_out),
        )

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._model.inputs


def slope_test(
    *,
    slope: float,
    std_error: float,
    n: int,
    null: float = 0,
    alternative: Alternative = "two-sided",
    level: float = 0.95,
    units: Mapping[str, str] | None = None,
    names: Mapping[str, str] | None = None,
) -> SlopeTest:
    """The test and interval from a slope and its standard error alone.

    >>> round(lsrl.slope_test(slope=1.5, std_error=0.5, n=12, alternative="greater").p_value, 4)
    0.0067
    """
    given = {"slope": slope, "intercept": 0, "slope_error": std_error}
    model = equation_model(given, Background(n=n, units=units, names=names), level)
    return SlopeTest(started(model), null, alternative)


def _position(names: list[str], count: int, term: str | None) -> int:
    if term is None:
        if count > 1:
            raise UsageError(
                t"This model has several coefficients: {listing(names[-count:])}. Name one, as in "
                t"{option('term', names[-count])}."
            )
        return len(names) - 1
    if len(found := matching(term, names)) != 1:
        raise unknown("coefficient", term, names, "this model")
    return found[0]
