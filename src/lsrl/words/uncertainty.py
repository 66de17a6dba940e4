"""How sure the estimates are, and what their errors allow for."""

import math
from collections.abc import Callable, Sequence

from lsrl.advice import Message
from lsrl.analysis.checks.finding import Result
from lsrl.core.design import Scale
from lsrl.inference.contrasts import Contrast, contrast_test, contrasts_of
from lsrl.inference.hypothesis import Hypothesis
from lsrl.inference.predictors import Subject, is_indicator, predictors_in
from lsrl.model.model import Model
from lsrl.words.equation import column_names
from lsrl.words.errors import allowance, unsupported_sentence, why_these_errors
from lsrl.words.numbers import as_given, fixed, joined, p_text, significant
from lsrl.words.slopes import change_in_y, predicted_name, step_of
from lsrl.words.values import level_text, scale_name

_MOST_NAMED = 6


def interval_sentences(model: Model) -> list[str]:
    """Of each slope or difference that holds throughout. The others carry theirs in their own sentence."""
    said = []
    for contrast in plain_contrasts(model)[:_MOST_NAMED]:
        test = contrast_test(model, contrast)
        if not math.isfinite(test.high - test.low):
            continue
        start, y = f"With {level_text(model)} confidence,", predicted_name(model)
        if contrast.level is None:
            step = step_of(model, contrast.subject, contrast.estimate)
            ends = joined([change_in_y(model, end * step.size) for end in (test.low, test.high)])
            if is_indicator(model, Subject(contrast.subject.variable, (contrast.subject,))):
                name = _name_of(model, contrast)
                said.append(
                    f"{start} the predicted {y} for {name} = 1 differs from that for 0 by between {ends}."
                )
            else:
                said.append(f"{start} for each {step.text} the predicted {y} changes by between {ends}.")
        else:
            ends = joined([change_in_y(model, end) for end in (test.low, test.high)])
            baseline = model.terms.levels[model.terms.categories.index(contrast.subject)][0]
            said.append(
                f"{start} the predicted {y} for {_name_of(model, contrast)} differs from that for {baseline} "
                f"by between {ends}."
            )
    if said:
        said[-1] += f" {'Each' if len(said) > 1 else 'The'} interval {allowance(model)}."
    return said


def could_be_zero(model: Model) -> str | None:
    """For the default view, which shows no tests."""
    doubtful = [
        (each, test) for each in plain_contrasts(model) if (test := contrast_test(model, each)).could_be_zero
    ]
    if not doubtful:
        return None
    if model.terms.count == 1:
        (contrast, test), kind = doubtful[0], "slope" if model.terms.scales else "difference"
        size = step_of(model, contrast.subject, contrast.estimate).size if model.terms.scales else 1
        ends = " to ".join(change_in_y(model, end * size) for end in (test.low, test.high))
        return f"This {kind} could well be zero: its {level_text(model)} interval runs from {ends}."
    names = _some_of([_name_of(model, each) for each, _ in doubtful])
    return (
        f"The {'figures' if len(names) > 1 else 'figure'} for {joined(names)} could well be zero, at "
        f"{level_text(model)} confidence."
    )


def error_notes(model: Model, step_size: Callable[[Scale], float] | None = None) -> list[Message]:
    """For any output whose errors are not the textbook's: why, what they cannot test, and where the
    textbook's would conclude otherwise. `step_size` is that of the figures beside it."""
    if model.covariance.matrices is None:
        return []
    notes = [why_these_errors(model)]
    if model.covariance.kind == "none":
        return notes
    textbook, untested, differing = model.having(errors=None), [], []
    blocks = [each.scales[0] for each in predictors_in(model.terms) if each.is_blocks]
    for contrast in (each for each in plain_contrasts(model) if each.subject not in blocks):
        ours, theirs = contrast_test(model, contrast), contrast_test(textbook, contrast)
        name = _name_of(model, contrast)
        if math.isnan(ours.std_error):
            untested.append(name)
        elif ours.could_be_zero != theirs.could_be_zero:
            size = 1.0
            if not contrast.level:
                size = (
                    step_size(contrast.subject)
                    if step_size
                    else step_of(model, contrast.subject, contrast.estimate).size
                )
            ends = " to ".join(change_in_y(model, end * size) for end in (theirs.low, theirs.high))
            differing.append(f"{name} ({ends})")
    if untested:
        notes.append(unsupported_sentence(model, _some_of(untested)))
    if differing:
        notes.append(f"The textbook's interval would conclude otherwise for {joined(_some_of(differing))}.")
    return notes


def _name_of(model: Model, contrast: Contrast) -> str:
    name = (
        scale_name(contrast.subject, model.xs) if contrast.level else model.xs[contrast.subject.variable].name
    )
    return f"{name} = {contrast.level}" if contrast.level else name


def _some_of(names: list[str]) -> list[str]:
    return names if len(names) <= _MOST_NAMED else [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]


def plain_contrasts(model: Model) -> list[Contrast]:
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
