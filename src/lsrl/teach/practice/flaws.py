"""The question that asks whether a line suits the data."""

from __future__ import annotations

from lsrl.checks.finding import UnusualRows
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.invention import flawed_sample
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.sample import Sample, point_text
from lsrl.teach.practice.supply import INVENTED, Supply
from lsrl.words.numbers import correlation, significant

_FLAWS = ("curvature", "curvature", "outlier", "outlier", None)


def flaw_questions(supply: Supply, dice: Dice) -> list[Question]:
    context = supply.context_for_flaws(dice)
    sample = flawed_sample(context, dice, dice.one_of(_FLAWS))
    story = f"Here is a new set of data. {context.opening.format(n=len(sample.xs))} {INVENTED}"
    prompt = (
        f"For these data, r = {correlation(sample.model.r)}. Does the plot show a curve, an outlier or "
        "neither? Say what that means for a least-squares line."
    )
    exhibit = Exhibit(story, sample.table, sample=sample)
    return [Question("flaw", prompt, _answer(sample), sample.model, exhibit=exhibit)]


def _answer(sample: Sample) -> str:
    model, outlier = sample.model, sample.flagged.get("outlier")
    if isinstance(outlier, UnusualRows) and outlier.without:
        at, without = int(outlier.indices[0]), outlier.without
        return (
            f"An outlier: the case with {point_text(model, sample.xs[at], sample.ys[at])} lies far "
            f"{'above' if outlier.side > 0 else 'below'} the pattern. Without it, r goes from "
            f"{correlation(model.r)} to {correlation(without.r)}, and the slope from "
            f"{significant(model.solution.slope)} to {significant(without.slope)}. "
            "Check that case before using the line."
        )
    if sample.flagged:
        return (
            "A curve: the points lie on one side of the line at both ends, and on the other in the middle. "
            "So a line is not suitable, however close r is to 1 or -1."
        )
    return "Neither: the points scatter evenly about a straight line, so a least-squares line is suitable."
