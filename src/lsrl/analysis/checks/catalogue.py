"""The one ordered list of checks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from lsrl.analysis.checks.chi_squared import check_chi_squared
from lsrl.analysis.checks.collinearity import check_collinearity
from lsrl.analysis.checks.examination import Examination, examine
from lsrl.analysis.checks.finding import Kind, LackOfFit, Remembered, Result, UnusualRows
from lsrl.analysis.checks.outcome import check_outcome
from lsrl.analysis.checks.overfit import LEAST_SLOPES, check_overfit, slopes_in
from lsrl.analysis.dependence import Dependence
from lsrl.analysis.row_sample import RowSample
from lsrl.model.model import Model


@dataclass(frozen=True, slots=True)
class Check:
    kind: Kind
    subject: str
    run: Callable[[Examination], Result | None]
    """None where the rows show that it does not apply."""
    applies: Callable[[Model], bool] = lambda model: True
    is_listed: bool = True
    """Whether it is reported where it finds nothing."""


CHECKS = (
    Check("curvature", "a bend", lambda each: each.bend),
    Check("outlier", "outliers", Examination.outlier),
    Check("influence", "influential points", Examination.influence),
    Check("spread", "unequal spread", lambda each: each.fan),
    Check("reversal", "a reversal within groups", lambda each: each.reversal),
    Check("lack_of_fit", "lack of fit", Examination.lack_of_fit, lambda model: len(model.xs) == 1),
    Check("season", "a season", lambda each: each.season),
    Check("step", "a step", lambda each: each.step, is_listed=False),
    Check("repeats", "repeated measures", lambda each: each.dependence.repeats),
    Check("serial", "residuals that follow one another", Examination.serial),
    Check(
        "chi_squared",
        "error bars that do not match the scatter",
        lambda each: check_chi_squared(each.model),
        lambda model: bool(model.error_options.sigma),
    ),
    Check(
        "collinearity",
        "nearly collinear predictors",
        lambda each: check_collinearity(each.plain[each.sample.is_random], each.model.terms),
        lambda model: len(model.terms.numbers) > 1,
    ),
    Check(
        "overfit",
        "too many terms",
        lambda each: check_overfit(each.plain, each.model),
        lambda model: model.is_larger and slopes_in(model) >= LEAST_SLOPES,
    ),
    Check("outcome", "a bounded y", lambda each: check_outcome(each.model, each.sample), is_listed=False),
)
# From the gravest down. A remedy may trade a finding only for a later one, so no loop can form.
GRAVITY = (
    "reversal", "curvature", "season", "step", "influence", "lack_of_fit", "outlier", "chi_squared",
    "spread", "repeats", "serial", "collinearity", "overfit", "outcome",
)  # fmt: skip
SUBJECTS = {check.kind: check.subject for check in CHECKS}


def run_checks(model: Model, sample: RowSample, dependence: Dependence) -> list[Result]:
    if model.solution.dof_residual < 2:
        return not_checked(model, "few rows")
    with np.errstate(all="ignore"):
        examination = examine(model, sample, dependence)
        results = [_run(check, examination) for check in CHECKS if check.applies(model)]
    return [each for each in results if each]


def _run(check: Check, examination: Examination) -> Result | None:
    if examination.model.is_binary and check.kind in ("outlier", "spread"):
        return Result(kind=check.kind, reason="binary")
    return check.run(examination)


def not_checked(model: Model, reason: str) -> list[Result]:
    """But for what needs no rows, and what a saved model remembers."""

    def result(kind: Kind) -> Result:
        if kind in model.caveats:
            return Remembered(kind=kind, flagged=True, message=model.caveats[kind])
        return check_chi_squared(model) if kind == "chi_squared" else Result(kind=kind, reason=reason)

    return [
        result(check.kind)
        for check in CHECKS
        if check.applies(model) and (check.is_listed or check.kind in model.caveats)
    ]


def is_poor(model: Model, results: Sequence[Result]) -> bool:
    """Whether the fit is a poor summary of its data."""
    flagged = [result for result in results if result.flagged and not isinstance(result, Remembered)]
    return model.is_poor or any(
        result.kind in ("curvature", "reversal", "step") or _sways(model, result) for result in flagged
    )


def _sways(model: Model, result: Result) -> bool:
    if not isinstance(result, UnusualRows | LackOfFit) or not result.count:
        return False
    other, slope = result.without, model.solution.slope
    return (
        other is None
        or abs(other.slope - slope) > abs(slope) / 4
        or abs(other.r_squared - model.r_squared) >= 0.2
    )
