"""The one ordered list of checks."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lsrl.checks.collinearity import check_collinearity
from lsrl.checks.examination import Examination
from lsrl.checks.finding import Kind, Result
from lsrl.checks.serial import is_time
from lsrl.model.model import Model
from lsrl.model.survey import Survey


@dataclass(frozen=True, slots=True)
class Check:
    kind: Kind
    subject: str
    run: Callable[[Examination], Result | None]
    """None where the rows show that it does not apply."""
    applies: Callable[[Model], bool] = lambda model: True


CHECKS = (
    Check("curvature", "a bend", lambda each: each.bend),
    Check("outlier", "outliers", Examination.outlier),
    Check("influence", "influential points", Examination.influence),
    Check("spread", "unequal spread", lambda each: each.fan),
    Check("reversal", "a reversal within groups", lambda each: each.reversal),
    Check("lack_of_fit", "lack of fit", Examination.lack_of_fit, lambda model: len(model.xs) == 1),
    Check(
        "serial",
        "residuals that follow one another",
        Examination.serial,
        lambda model: any(is_time(model.xs[at]) for at in model.terms.numbers),
    ),
    Check(
        "collinearity",
        "nearly collinear predictors",
        lambda each: check_collinearity(each.plain[each.survey.is_random], each.terms),
        lambda model: len(model.terms.numbers) > 1,
    ),
)
SUBJECTS = {check.kind: check.subject for check in CHECKS}


def run_checks(model: Model, survey: Survey) -> list[Result]:
    if model.solution.dof_residual < 2:
        return not_checked(model, "few rows")
    with np.errstate(all="ignore"):
        examination = Examination(model, survey)
        return [result for check in CHECKS if check.applies(model) and (result := check.run(examination))]


def not_checked(model: Model, reason: str) -> list[Result]:
    return [Result(kind=check.kind, reason=reason) for check in CHECKS if check.applies(model)]
