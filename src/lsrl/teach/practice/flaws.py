"""The questions that ask whether a line suits the data: from their plot, their residuals or a far point."""

from statistics import linear_regression

from lsrl.analysis.checks.finding import UnusualRows
from lsrl.teach.practice.choice import Choice, Option
from lsrl.teach.practice.contexts import Context
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.invention import flawed_sample, levered_sample
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.sample import Sample, point_text
from lsrl.teach.practice.supply import INVENTED, Supply
from lsrl.words.numbers import correlation, significant

_FLAWS = ("curvature", "curvature", "outlier", "outlier", None)
_FROM_R = "A curve can have an r near 1 or -1 too. Judge from the plot."
_NEED_NOT_TOUCH = "A suitable line need touch no point. What matters is whether a pattern is left over."
_SEEN = {
    "curvature": "The points lie on one side of a line at both ends, and on the other in the middle.",
    "outlier": "All the points but one follow a straight line.",
    None: "The points scatter evenly about a straight line.",
}


def flaw_questions(supply: Supply, dice: Dice) -> list[Question]:
    context = supply.context_for_flaws(dice)
    sample = flawed_sample(context, dice, dice.one_of(_FLAWS))
    prompt = (
        f"For these data, r = {correlation(sample.model.r)}. Does the plot show a curve, an outlier or "
        "neither, and what does that mean for a least-squares line?"
    )
    flaw = next(iter(sample.flagged), None)
    verdicts = {
        "curvature": "A curve, so a line is not suitable, whatever r is.",
        "outlier": "An outlier, which should be checked, since it can change the line and r.",
        None: "Neither, so a line is suitable.",
    }
    options = [
        Option(text) if kind == flaw else Option(text, _SEEN[flaw], "wrong_form")
        for kind, text in verdicts.items()
    ]
    options += [
        Option("A curve, but a line is suitable, since r is far from 0.", _FROM_R),
        Option(
            "An outlier, which can be ignored, since one point cannot change the line.",
            "Least squares is not resistant: one point can change both the line and r.",
        ),
        Option("Neither, but a line is not suitable, since it misses most points.", _NEED_NOT_TOUCH),
    ]
    choice = Choice.shuffled(options, dice)
    answer = choice.key(_pull_of_outlier(sample) or _SEEN[flaw])
    exhibit = Exhibit(_story(context, sample), sample.table, sample=sample)
    return [Question("flaw", prompt, answer, sample.model, choice, exhibit=exhibit)]


def residual_plot_questions(supply: Supply, dice: Dice) -> list[Question]:
    context, flaw = supply.context_for_flaws(dice), dice.one_of(["curvature", None])
    sample = flawed_sample(context, dice, flaw)
    story = f"{_story(context, sample)} The plot shows the residuals from their least-squares line."
    prompt = "From the residual plot, is a line a suitable model for these data?"
    curved, even = "No: the residuals follow a curve.", "Yes: the residuals scatter about 0 with no pattern."
    if flaw:
        seen = "The residuals have one sign at both ends, and the other in the middle."
    else:
        seen = "The residuals fall on both sides of 0 all the way across."
    options = [
        Option(curved if flaw else even),
        Option(even if flaw else curved, seen, "wrong_form"),
        Option("Yes: the residuals add up to 0.", "They do for every least-squares line, suitable or not."),
        Option("Yes: the residuals follow a clear pattern.", "A pattern is what the line has failed to fit."),
        Option(
            "No: the residuals do not rise or fall along a line.",
            "They never do, since the line has been taken out of them. Look for a curve.",
        ),
    ]
    choice, exhibit = Choice.shuffled(options, dice), Exhibit(story, sample=sample, shows_residuals=True)
    return [Question("residual_plot", prompt, choice.key(seen), sample.model, choice, exhibit=exhibit)]


def influence_questions(supply: Supply, dice: Dice) -> list[Question]:
    context = supply.context_for_flaws(dice)
    sample = levered_sample(context, dice)
    model, without = sample.model, linear_regression(sample.xs[:-1], sample.ys[:-1]).slope
    prompt = (
        f"Without the case with {point_text(model, sample.xs[-1], sample.ys[-1])}, how would the "
        "least-squares line change, and why?"
    )
    right, other = (
        ("Steeper", "Flatter") if abs(without) > abs(model.solution.slope) else ("Flatter", "Steeper")
    )
    leverage = f"its {model.xs[0].name} is far from the others, and it does not follow their pattern"
    removal = "removing any point has that result"
    turned = "Cover that case, and follow the line of the others."
    options = [
        Option(f"{right}: {leverage}."),
        Option(f"{other}: {leverage}.", turned, "wrong_direction"),
        Option(f"{right}: {removal}.", "Most points hardly move the line. This one is far out in x."),
        Option(f"{other}: {removal}.", turned, "wrong_direction"),
        Option(
            "Hardly at all: it is only one case, and the line passes near it.",
            "The line passes near it because that case has pulled it there.",
        ),
    ]
    choice = Choice.shuffled(options, dice)
    answer = choice.key(
        f"The case has high leverage: without it, the slope goes from {significant(model.solution.slope)} to "
        f"{significant(without)}."
    )
    exhibit = Exhibit(_story(context, sample), sample.table, sample=sample)
    return [Question("influence", prompt, answer, model, choice, exhibit=exhibit)]


def _story(context: Context, sample: Sample) -> str:
    return f"Here is a new set of data. {context.opening.format(n=len(sample.xs))} {INVENTED}"


def _pull_of_outlier(sample: Sample) -> str | None:
    model, outlier = sample.model, sample.flagged.get("outlier")
    if isinstance(outlier, UnusualRows) and outlier.without:
        at, without = int(outlier.indices[0]), outlier.without
        return (
            f"The case with {point_text(model, sample.xs[at], sample.ys[at])} lies far "
            f"{'above' if outlier.side > 0 else 'below'} the pattern. Without it, r goes from "
            f"{correlation(model.r)} to {correlation(without.r)}, and the slope from "
            f"{significant(model.solution.slope)} to {significant(without.slope)}."
        )
    return None
