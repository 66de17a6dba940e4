"""Whether the answer holds."""

from collections.abc import Sequence

from lsrl.analysis.analysis import OtherAnalysis
from lsrl.inference.sensitivity import Answer
from lsrl.model.model import Model
from lsrl.words.answer import figures
from lsrl.words.numbers import counted, joined
from lsrl.words.remedies import what_to_fit


def alternative_label(model: Model, alternative: OtherAnalysis) -> str:
    other = alternative.model
    match alternative.kind:
        case "errors" if other.covariance.matrices is None:
            return "the textbook's errors"
        case "errors":
            return f"{other.covariance.kind} errors"
        case "unadjusted":
            return "unadjusted"
    if alternative.remedy:
        label = what_to_fit(model, alternative.remedy)
    else:
        label = f"without the {counted(alternative.rows_left_out, 'flagged row').removeprefix('1 ')}"
    return f"{label}, on a sample" if (model.n or 0) - (other.n or 0) > SAMPLE_SHORTFALL else label


SAMPLE_SHORTFALL = 100
"""A remedy leaves out no more rows than this, so any other fit with fewer was made on the sample."""


def holding_sentence(
    model: Model, first: Answer, others: Sequence[tuple[OtherAnalysis, Answer]], unmended: list[str]
) -> tuple[str, bool]:
    """And whether it holds. The unadjusted figure answers another question, and errors that the residuals
    have ruled out are no test of it."""
    was_chosen = model.errors is not None and model.errors.basis in ("found", "binary")
    rivals = [
        (each, answer)
        for each, answer in others
        if each.kind != "unadjusted" and not (was_chosen and each.model.covariance.matrices is None)
    ]
    for change in ("sign", "conclusion", "size"):
        changed = [(each, answer) for each, answer in rivals if answer.change_from(first) == change]
        if changed:
            alternative, answer = max(changed, key=lambda each: abs(each[1].estimate - first.estimate))
            label = alternative_label(model, alternative)
            where = label if label.startswith("with") else f"with {label}"
            return _change_sentence(model, change, where, first, answer), False
    if unmended:
        return (
            f"That is not settled: the checks found {joined(unmended)}, and no remedy to try it under.",
            False,
        )
    if not rivals:
        return "The checks suggest no other analysis that could change it.", True
    if first.excludes_zero:
        return "Yes: the sign, the size and the conclusion survive each other analysis.", True
    return (
        "Yes: the size is much the same in each other analysis, and none shows it to differ from zero.",
        True,
    )


def _change_sentence(model: Model, change: str, where: str, first: Answer, answer: Answer) -> str:
    before, after = figures(model, first)[0], figures(model, answer)[0]
    if change == "sign":
        return f"No: {where}, the sign reverses, from {before} to {after}."
    if change == "conclusion":
        moved = f"it is {after} and " if before != after else ""
        verb = "excludes" if answer.excludes_zero else "includes"
        return f"The conclusion does not hold: {where}, {moved}the interval {verb} zero."
    kept = "The sign and the conclusion hold" if first.excludes_zero else "The conclusion holds"
    return f"{kept}, but not the size: {where}, it moves from {before} to {after}."
