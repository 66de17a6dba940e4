"""The fit's own figures, against which an answer is held."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from lsrl.analysis.analysis import Analysis
from lsrl.analysis.checks.finding import UnusualRows
from lsrl.core.column import Column
from lsrl.core.distributions import Coefficient
from lsrl.inference.coefficients import coefficient_tests
from lsrl.teach.review.mentions import Mentions
from lsrl.teach.review.passage import Passage, passage_of
from lsrl.teach.review.tokens import RESPONSE, tokens_of
from lsrl.words.sentences import Sentences, sentences_of

# Among more rows than this, a value of x does not pick out a case.
_MOST_ROWS = 10_000


class Facts:
    def __init__(self, analysis: Analysis, synonyms: Mapping[int, str] | None = None) -> None:
        self._analysis, self.model, self._synonyms = analysis, analysis.model, synonyms or {}

    @property
    def is_understood(self) -> bool:
        """The rubrics know numeric predictors, each in a term of its own, and no transform but the log."""
        model, terms = self.model, self.model.terms
        return (
            len(terms.terms) == len(model.xs)
            and all(len(term) == 1 for term in terms.terms)
            and all(x.kind in ("number", "date", "duration") for x in model.xs)
            and {terms.response, *(factor.transform for factor in terms.factors)} <= {"", "log"}
        )

    def can_check(self, about: str) -> bool:
        """Whether the fit has the figure that a question is about."""
        model, is_line = self.model, self.model.terms.is_plain_line
        if about == "slope_interval":
            return is_line and not math.isnan(self.slope_tests[0].low)
        figures = {"association": model.r, "slope": self.slope(), "r_squared": model.r_squared}
        return {
            "intercept": is_line and model.xs[0].kind != "date",
            "residual_sd": not model.terms.response and not math.isnan(model.residual_sd),
            "extrapolation": bool(model.x_range()),
        }.get(about, not math.isnan(figures.get(about, 0)))

    @cached_property
    def logged(self) -> set[int]:
        """The variables whose logs were fitted."""
        terms = self.model.terms
        xs = {factor.variable for factor in terms.factors if factor.transform == "log"}
        return xs | {RESPONSE} if terms.response == "log" else xs

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions(self.model, self._synonyms)

    def read(self, text: str) -> Passage:
        return passage_of(text, self.mentions.mark(tokens_of(text)), self.logged)

    @cached_property
    def sentences(self) -> Sentences:
        return sentences_of(self.model)

    def slope(self, predictor: int = 0) -> float:
        """On the scale that was fitted. A curve has none."""
        terms, coefficients = self.model.terms, self.model.solution.coefficients
        return coefficients[terms.intercept + predictor] if terms.degree == 1 else math.nan

    @property
    def only_slope(self) -> float:
        return self.slope() if len(self.model.xs) == 1 else math.nan

    @property
    def is_plain(self) -> bool:
        """Whether a slope is a change in y itself for a change in x itself."""
        return self.model.terms.degree == 1 and not self.model.terms.is_transformed

    def predicted(self, values: Sequence[float]) -> float:
        surface = self.model.surface
        with np.errstate(all="ignore"):
            fitted = surface.fitted(surface.design([Column(np.array([float(each)])) for each in values]))
            return float(self.model.terms.y_transform.invert(fitted)[0])

    def slack(self, values: Sequence[float]) -> float:
        """How far off a prediction may be when it is worked from rounded coefficients."""
        size = abs(self.predicted(values))
        if not self.is_plain:
            return 0.03 * size
        shares = [(self.slope(at), abs(value)) for at, value in enumerate(values)]
        rounding = sum(max(abs(float(f"{b:.2g}") - b), 0.004 * abs(b)) * x for b, x in shares)
        # With years as x, two digits of the slope would excuse any answer at all.
        spread = self.model.solution.sd(-1) if self.model.knows_centre else 0.1 * size
        return min(1.1 * rounding, 0.2 * spread) + min(0.005 * size, 0.1 * spread)

    def is_outside(self, predictor: int, value: float, margin: float = 0) -> bool:
        low, high = self.model.x_range(predictor) or (value, value)
        margin += 1e-6 * max(abs(low), abs(high))
        return value < low - margin or value > high + margin

    @cached_property
    def slope_tests(self) -> list[Coefficient]:
        """With the fit's own errors and then, where they differ, with those that a course teaches."""
        own, taught = (coefficient_tests(each)[-1] for each in (self.model, self.model.having(errors=None)))
        return [own] if own.low == taught.low else [own, taught]

    @cached_property
    def flaws(self) -> set[str]:
        """The kinds of check that the rows fail, where the rows are at hand."""
        results = self._analysis.results if self.rows else []
        return {result.kind for result in results if result.flagged}

    @cached_property
    def odd_rows(self) -> list[tuple[list[float], float]]:
        """The cases that are flagged, or are at least far enough out for the fit to mention them."""
        places: list[int] = []
        for each in self._analysis.results if self.rows else ():
            if isinstance(each, UnusualRows):
                places += [*each.indices, *each.beyond_two]
                places += [] if each.nearest is None else [each.nearest]
        return [self.rows[at] for at in places]

    @cached_property
    def rows(self) -> list[tuple[list[float], float]]:
        """Each case's predictors and y."""
        sample = self._analysis.sample
        if not sample or sample.n > _MOST_ROWS:
            return []
        rows = sample.rows
        return list(zip(np.column_stack([x.floats() for x in rows.xs]).tolist(), rows.y.floats().tolist()))

    @cached_property
    def figures(self) -> list[float]:
        """True numbers, which an answer may mention in passing."""
        model, solution = self.model, self.model.solution
        figures = [0, 1, model.n or 0, *solution.coefficients, model.residual_sd, model.r]
        figures += [model.r_squared]
        figures += [end for at in range(len(model.xs)) for end in model.x_range(at) or ()]
        figures += [solution.mean(1), solution.mean(-1)] if model.knows_centre else []
        figures += [math.log(2) / solution.slope] if model.terms.response and solution.slope else []
        return [each for each in figures if math.isfinite(each)]
