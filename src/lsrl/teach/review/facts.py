"""The fit's own figures, against which an answer is held."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lsrl.core.column import Column
from lsrl.core.rows import Rows
from lsrl.model.model import Model
from lsrl.model.observations import observations
from lsrl.teach.review.mentions import Mentions
from lsrl.words.sentences import Sentences, sentences_of

# Among more rows than this, a value of x does not pick out a case.
_MOST_ROWS = 10_000


class Facts:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.mentions = Mentions(model)

    @cached_property
    def sentences(self) -> Sentences:
        return sentences_of(self.model)

    def slope(self, predictor: int = 0) -> float:
        """On the scale that was fitted. A curve has none."""
        terms = self.model.terms
        return (
            self.model.solution.coefficients[terms.intercept + predictor] if terms.degree == 1 else math.nan
        )

    @property
    def only_slope(self) -> float:
        return self.slope() if len(self.model.xs) == 1 else math.nan

    @property
    def is_plain(self) -> bool:
        """Whether a slope is a change in y itself for a change in x itself."""
        terms = self.model.terms
        return terms.degree == 1 and not terms.is_transformed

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
        rounding = sum(
            max(abs(float(f"{slope:.2g}") - slope), 0.004 * abs(slope)) * value for slope, value in shares
        )
        # With years as x, two digits of the slope would excuse any answer at all.
        spread = self.model.solution.sd(-1) if self.model.knows_centre else 0.1 * size
        return min(1.1 * rounding, 0.2 * spread) + min(0.005 * size, 0.1 * spread)

    def is_outside(self, predictor: int, value: float, margin: float = 0) -> bool:
        ends = self.model.x_range(predictor)
        if ends is None:
            return False
        margin += 1e-6 * max(map(abs, ends))
        return not ends[0] - margin <= value <= ends[1] + margin

    def observed(self, values: Sequence[float]) -> list[float]:
        """The y of each row that has these values of the predictors."""
        if self._rows is None:
            return []
        same = [np.isclose(x.floats(), value, rtol=1e-9, atol=0) for x, value in zip(self._rows.xs, values)]
        return list(map(float, self._rows.y.floats()[np.all(same, axis=0)]))

    @cached_property
    def _rows(self) -> Rows | None:
        model = self.model
        return observations(model)[1] if model.source and (model.n or 0) <= _MOST_ROWS else None
