"""Everything that is shown about one fit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from lsrl.analysis.new_values import new_values
from lsrl.analysis.prediction import REFUSED, Predictions, predict
from lsrl.checks.finding import Result, not_checked
from lsrl.errors import UsageError
from lsrl.fitting.model import Model
from lsrl.fitting.survey import Survey, survey_of
from lsrl.plots.scene import Scene, scene_of
from lsrl.teach.working import Step, working_of
from lsrl.words.findings import Finding, finding_of
from lsrl.words.predictions import PYTHON_INSIST


@dataclass(frozen=True, kw_only=True)
class Analysis:
    model: Model
    survey: Survey | None
    results: Sequence[Result]
    predictions: Predictions | None = None
    observed: Sequence[float] = ()
    """Actual values of y, one for each prediction."""
    inference: bool = False
    notation: str | None = None
    """Set where the working is to be shown."""
    insist: str = PYTHON_INSIST

    @cached_property
    def findings(self) -> list[Finding]:
        return [finding_of(result, self.model, self.survey) for result in self.results]

    @cached_property
    def scene(self) -> Scene:
        return scene_of(self.model, self.survey, self.results)

    @cached_property
    def steps(self) -> list[Step]:
        return working_of(self.model, self.survey, self.predictions, self.observed, self.notation or "a+bx")

    @property
    def has_refusal(self) -> bool:
        return self.predictions is not None and bool((self.predictions.status == REFUSED).any())

    def asking(
        self,
        x: Any,
        y: Any,
        *,
        extrapolate: bool = False,
        inference: bool = False,
        notation: str | None = None,
        insist: str = PYTHON_INSIST,
    ) -> Analysis:
        """With predictions at `x`, and the residuals of `y`, where these are not None."""
        if x is None and y is not None:
            raise UsageError("A residual needs the value of x as well as the observed y.")
        made, observed = None, list[float]()
        if x is not None:
            new = new_values(self.model, x, observed=y)
            made = predict(self.model, new, extrapolate=extrapolate, with_intervals=True)
            observed = [] if new.observed is None else new.observed.tolist()
        return replace(
            self, predictions=made, observed=observed, inference=inference, notation=notation, insist=insist
        )


def analyse(model: Model, *, checks: bool = True, rows: bool = False) -> Analysis:
    """The checks need a pass over the rows. Without them, `rows` asks for one all the same, for the plots."""
    survey = survey_of(model) if model.source and (checks or rows) else None
    if survey and checks:
        from lsrl.checks.run import run_checks

        return Analysis(model=model, survey=survey, results=run_checks(model, survey))
    return Analysis(
        model=model, survey=survey, results=not_checked("skipped" if model.source else model.origin)
    )
