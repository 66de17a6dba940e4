"""One model with what its rows show, and the predictions that were asked of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from lsrl.checks.catalogue import is_poor, not_checked, run_checks
from lsrl.checks.finding import Result
from lsrl.errors import UsageError
from lsrl.inference.errors import with_errors
from lsrl.inference.new_values import new_values
from lsrl.inference.prediction import REFUSED, Predictions, predict
from lsrl.model.model import Model
from lsrl.model.survey import Survey, surveys_of


@dataclass(frozen=True, kw_only=True)
class Analysis:
    model: Model
    survey: Survey | None
    results: Sequence[Result]
    predictions: Predictions | None = None
    observed: Sequence[float] = ()
    """Actual values of y, one for each prediction."""

    @property
    def has_refusal(self) -> bool:
        return self.predictions is not None and bool((self.predictions.status == REFUSED).any())

    def asking(self, x: Any, y: Any, *, extrapolate: bool = False) -> Analysis:
        """With predictions at `x`, and the residuals of `y`, where these are not None."""
        if x is None and y is not None:
            raise UsageError("A residual needs the value of x as well as the observed y.")
        made, observed = None, list[float]()
        if x is not None:
            new = new_values(self.model, x, observed=y)
            made = predict(self.model, new, extrapolate=extrapolate, with_intervals=True)
            observed = [] if new.observed is None else new.observed.tolist()
        return replace(self, predictions=made, observed=observed)


def analyse(model: Model, *, checks: bool = True, rows: bool = False) -> Analysis:
    """The checks need a pass over the rows. Without them, `rows` asks for one all the same, for the plots."""
    return analyse_all([model], checks=checks, rows=rows)[0]


def analyse_all(models: Sequence[Model], *, checks: bool = True, rows: bool = False) -> list[Analysis]:
    """Groups of one source share the pass."""
    surveys = surveys_of(models) if models and models[0].source and (checks or rows) else [None] * len(models)
    return [
        examined(with_errors(model, survey if checks else None), survey, checks=checks)
        for model, survey in zip(models, surveys)
    ]


def examined(model: Model, survey: Survey | None, *, checks: bool = True) -> Analysis:
    results = (
        run_checks(model, survey)
        if survey and checks
        else not_checked(model, "skipped" if model.source else model.origin)
    )
    return Analysis(model=model.having(is_poor=is_poor(model, results)), survey=survey, results=results)
