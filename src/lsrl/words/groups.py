"""The groups' lines, against the one line through them all."""

import math

import numpy as np

from lsrl.advice import Message, option
from lsrl.inference.slopes_differ import Basis
from lsrl.model.groups.groups import PLAINLY, Groups
from lsrl.words.equation import term_name
from lsrl.words.numbers import counted, f_text, joined, significant
from lsrl.words.slopes import slope_sentence
from lsrl.words.values import fitted_name

STATUSES = {
    "too_few_rows": "too few rows",
    "constant_x": "x does not vary",
    "dependent_terms": "terms that cannot be told apart, or no row at the baseline",
    "unusable_values": "a value that is infinite or has no log, or a negative weight",
}


def group_name(groups: Groups, index: int) -> str:
    return ", ".join("(blank)" if key is None else str(key) for key in groups.keys.row(index))


def contrast_sentences(groups: Groups, basis: Basis) -> list[Message]:
    overall, within, by = groups.overall, groups.within_slope, joined(groups.keys.columns)
    sentences: list[Message] = []
    test = groups.slopes_differ
    if overall and not math.isnan(within):
        slope, slopes = overall.solution.slope, list(groups.coefficients.values())[-1]
        low, high = int(np.nanargmin(slopes)), int(np.nanargmax(slopes))
        if low != high:
            sentences.append(
                f"The slopes run from {significant(slopes[low])} ({group_name(groups, low)}) to "
                f"{significant(slopes[high])} ({group_name(groups, high)})."
            )
        sentences.append(
            f"Overall, ignoring {by}, the slope is {significant(slope)}. {slope_sentence(overall, 0, slope)}"
        )
    if test and not math.isnan(test.f):
        verdict = {
            0: "The slopes plainly differ between the groups ({}), so no one slope describes them all.",
            1: "There is some evidence that the slopes differ between the groups ({}).",
            2: "Chance could explain the differences between the groups' slopes ({}).",
        }[(test.p_value >= PLAINLY) + (test.p_value >= 0.05)]
        if basis == "doubtful":
            verdict = (
                "Whether the slopes differ is not settled. The textbook's test gives {}, but it assumes "
                "independent rows with one spread."
            )
        said = verdict.format(f_text(test) + ", among the largest groups" * (basis == "largest"))
        advice = t" For a test with other errors, fit an interaction with {option('formula')}."
        sentences.append(t"{said}{advice}" if basis == "doubtful" else said)
    if overall and not math.isnan(within):
        if not math.isnan(groups.common_slope):
            sentences.append(
                f"Among rows with the same {by}, the common slope is {significant(within)}. "
                f"{slope_sentence(overall, 0, within)}"
            )
        if slope * within < 0:
            sentences.append(
                "Overall and within the groups, the slopes have opposite signs (Simpson's paradox): the "
                "overall line mostly reflects how the groups differ."
            )
    for status, count in sorted(groups.status.value_counts().iter_rows()):
        if status != "ok":
            sentences.append(f"{counted(count, 'group')} could not be fitted: {STATUSES[status]}.")
    return sentences


def model_note(groups: Groups) -> str | None:
    """For anything but plain lines, since the table alone does not show it."""
    terms, (*xs, y) = groups.terms, groups.variables
    weighting = groups.weighting
    if terms.is_plain_line and not weighting:
        return None
    names = joined([term_name(term, xs) for term in terms.terms])
    text = f"Each fit is of {fitted_name(y, terms.response)} on {names}"
    text += "." if terms.intercept else ", through the origin, so r² is uncentred."
    if terms.response:
        text += f" The table is on that {terms.y_transform.noun} scale."
    if weighting:
        text += f" Rows are weighted by {weighting.rule}, and the residual sd is for a weight of 1."
    return text
