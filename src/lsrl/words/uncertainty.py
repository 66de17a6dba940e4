"""How sure the estimates are, and what their errors allow for."""

from __future__ import annotations

import math
from collections.abc import Sequence

from lsrl.checks.finding import Result
from lsrl.core.design import Scale
from lsrl.inference.contrasts import Contrast, contrast_test, contrasts_of
from lsrl.inference.hypothesis import Hypothesis
from lsrl.model.model import Model
from lsrl.model.revisit import NO_ROWS
from lsrl.words.equation import column_names
from lsrl.words.numbers import as_given, fixed, joined, p_text, significant
from lsrl.words.slopes import change_in_y, predicted_name, step_of
from lsrl.words.values import level_text, scale_name

_MOST_NAMED = 6
_ASSUMED = "independent rows with an even spread"


def allowance(model: Model) -> str:
    """To follow "the interval"."""
    errors, kind = model.errors, model.covariance.kind
    column = errors.column if errors else None
    return {
        "classical": f"assumes {_ASSUMED}" + ", after weighting" * bool(model.weighting),
        "known": "takes the stated uncertainties as they are",
        "robust": "allows for unequal spread",
        "clustered": f"allows for rows with the same {column} being alike",
        "serial": f"allows for residuals that run in {column}",
    }[kind]


def why_these_errors(model: Model) -> str:
    errors, kind = model.errors, model.covariance.kind
    basis = errors.basis if errors else "no rows"
    if kind == "known":
        return "The errors come from the stated uncertainties, and are not rescaled to the scatter."
    if errors and kind != "classical":
        method, seen = {
            "robust": (
                "HC2, with Bell–McCaffrey degrees of freedom",
                "the residuals are wider in some places than in others",
            ),
            "clustered": (
                f"CR2 over {errors.count:,} groups, with Satterthwaite degrees of freedom",
                "their residuals show that",
            ),
            "serial": (
                "averaged over autoregressive models",
                "the residuals are not independent from one time to the next",
            ),
        }[kind]
        reason = "as was asked" if basis == "asked" else f"because {seen}"
        return f"The errors {allowance(model).replace('allows', 'allow', 1)} ({method}), {reason}."
    reason = {
        "asked": "as was asked",
        "clean": "since the checks found no reason to leave them",
        "few rows": "since the residuals are too few or too small to test that",
        "skipped": "untested, since the checks were turned off",
        "no rows": f"untested, since {NO_ROWS.get(model.origin, 'the rows were not read again')}",
    }[basis]
    return (
        f"The errors are the textbook's, which {allowance(model).replace('assumes', 'assume', 1)}, {reason}."
    )


def interval_sentences(model: Model) -> list[str]:
    """Of each slope or difference that holds throughout. The others carry theirs in their own sentence."""
    said = []
    for contrast in _plain(model)[:_MOST_NAMED]:
        test = contrast_test(model, contrast)
        if not math.isfinite(test.high - test.low):
            continue
        start, y = f"With {level_text(model)} confidence,", predicted_name(model)
        if contrast.level is None:
            step = step_of(model, contrast.subject, contrast.estimate)
            ends = joined([change_in_y(model, end * step.size) for end in (test.low, test.high)])
            said.append(f"{start} for each {step.text} the predicted {y} changes by between {ends}.")
        else:
            ends = joined([change_in_y(model, end) for end in (test.low, test.high)])
            baseline = model.terms.levels[model.terms.categories.index(contrast.subject)][0]
            said.append(
                f"{start} the predicted {y} for {contrast.level} differs from that for {baseline} by between "
                f"{ends}."
            )
    if said:
        said[-1] += f" {'Each' if len(said) > 1 else 'The'} interval {allowance(model)}."
    return said


def could_be_zero(model: Model) -> str | None:
    """For the default view, which shows no tests."""
    doubtful = [(each, test) for each in _plain(model) if (test := contrast_test(model, each)).could_be_zero]
    if not doubtful:
        return None
    if model.terms.count == 1:
        (contrast, test), kind = doubtful[0], "slope" if model.terms.scales else "difference"
        size = step_of(model, contrast.subject, contrast.estimate).size if model.terms.scales else 1
        ends = " to ".join(change_in_y(model, end * size) for end in (test.low, test.high))
        return f"This {kind} could well be zero: its {level_text(model)} interval runs from {ends}."
    names = [
        scale_name(each.subject, model.xs) + (f" = {each.level}" if each.level else "")
        for each, _ in doubtful
    ]
    names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
    return (
        f"The {'figures' if len(names) > 1 else 'figure'} for {joined(names)} could well be zero, at "
        f"{level_text(model)} confidence."
    )


def _plain(model: Model) -> list[Contrast]:
    return [
        each
        for contrasts in contrasts_of(model)
        for each in contrasts
        if not each.given and each.near is None and (each.level is None or each.subject.transform == "factor")
    ]


def hypotheses(model: Model, test: Hypothesis) -> list[str]:
    null, sign = as_given(test.null), {"two-sided": "≠", "greater": ">", "less": "<"}[test.alternative]
    return [f"H₀: β = {null}", f"Hₐ: β {sign} {null}", f"Here β is {_parameter(model, test)}."]


def statistic(test: Hypothesis) -> str:
    figures = test.coefficient
    null = as_given(test.null) if test.null >= 0 else f"({as_given(test.null)})"
    working = (
        f"({significant(figures.estimate, 5)} - {null}) / {significant(figures.std_error, 4)} = "
        f"{significant(test.t)}"
    )
    if math.isinf(figures.df):
        return f"z = {working}, {p_text(test.p_value)}."
    return f"t = {working} on {fixed(figures.df, 1)} degrees of freedom, {p_text(test.p_value)}."


def conclusion(model: Model, test: Hypothesis) -> str:
    side = {"two-sided": "differs from", "greater": "is greater than", "less": "is less than"}[
        test.alternative
    ]
    claim, alpha = f"{_parameter(model, test)} {side} {as_given(test.null)}", as_given(test.alpha)
    if test.p_value < test.alpha:
        return f"Since the p-value is below {alpha}, reject H₀. There is convincing evidence that {claim}."
    return (
        f"Since the p-value is not below {alpha}, do not reject H₀. There is not convincing evidence that "
        f"{claim}. That does not show H₀ to be true."
    )


def conditions(model: Model, results: Sequence[Result]) -> list[str]:
    by_kind, kind = {each.kind: each for each in results}, model.covariance.kind

    def state(sign: str, kinds: Sequence[str], is_allowed_for: bool = False) -> str:
        checked = [each for name, each in by_kind.items() if name in kinds and not each.reason]
        if is_allowed_for:
            seen = f"the checks found {sign}, but " * any(each.flagged for each in checked)
            return seen + "the errors allow for that" if seen else "not needed, since the errors allow for it"
        if not checked:
            return "not checked"
        return (
            f"in doubt, since the checks found {sign}"
            if any(each.flagged for each in checked)
            else f"no sign of {sign}"
        )

    return [
        f"Linear: {state('a bend', ['curvature'])}.",
        "Independent: "
        f"{state('runs or repeats', ['serial', 'repeats', 'season'], kind in ('serial', 'clustered'))}.",
        f"Normal: {state('outliers', ['outlier'])}.",
        f"Equal spread: {state('a fan', ['spread'], kind in ('robust', 'clustered'))}.",
        "Random: only you can know whether the rows are a random sample, or from a randomised experiment.",
    ]


def _parameter(model: Model, test: Hypothesis) -> str:
    column = model.terms.columns[test.position]
    y, name = scale_name(Scale(0, model.terms.response), [model.y]), column_names(model)[test.position]
    if model.terms.count == 1 and column.monomial:
        return f"the slope of the true line for predicting {y} from {name}" + " (per day)" * (
            model.xs[0].kind == "date"
        )
    return (
        f"the true coefficient of {name} in the model for {y}"
        if column.monomial or column.cell
        else "the true intercept"
    )
