"""What the checks come to, taken together."""

import math
from collections.abc import Sequence

from lsrl.analysis.checks.catalogue import SUBJECTS
from lsrl.analysis.checks.finding import Result, UnusualRows
from lsrl.analysis.row_sample import RowSample
from lsrl.inference.term_tests import overall_test
from lsrl.model.model import Model
from lsrl.words.findings import REASONS, caveat, is_allowed_for
from lsrl.words.numbers import joined
from lsrl.words.sentences import shape_name, strength


def verdict(model: Model, results: Sequence[Result]) -> str:
    """One sentence, to be read before any interpretation."""
    shape, flagged = shape_name(model), {result.kind: result for result in results if result.flagged}
    if not flagged and all(result.reason for result in results if result.kind != "chi_squared"):
        if model.was_clear:
            return f"When the {shape} was fitted, its checks flagged nothing{caveat(model)}."
        return f"Whether a {shape} suits the data was not checked: {REASONS[results[0].reason or '']}."
    if not flagged:
        hinted = [SUBJECTS[result.kind] for result in results if is_allowed_for(result, model)]
        subjects = [
            SUBJECTS[result.kind]
            for result in results
            if not result.reason
            and not is_near_miss(result)
            and not (result.kind == "repeats" and model.error_options.cluster)
        ]
        said = [f"There is some sign of {each}, which the intervals allow for." for each in hinted]
        if clear := [each for each in subjects if each not in hinted]:
            said.insert(0, f"No sign of {joined(clear, 'or')}{caveat(model)}.")
        return " ".join(said)
    if model.is_poor:
        return f"This {shape} is a poor summary of the data. Read the rest with that in mind."
    found = joined([SUBJECTS[kind] for kind in flagged])
    if model.is_larger:
        return f"The checks found {found}."
    if overall_test(model).p_value > 1 - model.level:
        return f"The {shape} could well be flat, and the checks found {found}."
    return f"The {shape} follows the trend, but the checks found {found}."


def pattern(model: Model, results: Sequence[Result]) -> str | None:
    """Form, direction and strength."""
    bend = next(result for result in results if result.kind == "curvature")
    if bend.reason or not model.terms.is_plain_line or math.isnan(model.r):
        return None
    direction = "positive" if model.r > 0 else "negative"
    if bend.flagged:
        return f"The pattern is curved{f', and {direction} overall' if abs(model.r) >= 0.5 else ''}."
    if abs(model.r) < 0.1:
        return "The points show little or no straight-line trend."
    return f"The pattern is roughly linear, {direction} and {strength(model.r, model.is_perfect)}."


def doubt_about_r(model: Model, results: Sequence[Result]) -> str | None:
    is_bent = any(result.kind == "curvature" and result.flagged for result in results)
    if is_bent and not math.isnan(model.r):
        return "But r measures only the straight-line part of a pattern, and this one bends."
    return None


def sampling_note(sample: RowSample | None) -> str | None:
    if sample is None or sample.is_complete:
        return None
    return (
        f"Every row was searched for outliers and influence. The plots and the other checks use a random "
        f"sample of {int(sample.is_random.sum()):,} of the {sample.n:,} rows."
    )


def is_near_miss(result: Result) -> bool:
    """A row that is named as worth a look is some sign of an outlier."""
    return isinstance(result, UnusualRows) and result.nearest is not None
