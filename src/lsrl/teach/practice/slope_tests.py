"""Questions on the slope's test and interval, with the textbook's standard error."""

from dataclasses import replace

from lsrl.core.distributions import t_critical, t_tail
from lsrl.model.model import Model
from lsrl.model.summary import Background
from lsrl.teach.pasted import output_model
from lsrl.teach.practice.choice import Choice, Option
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.honest import by_hand, exactly, worked
from lsrl.teach.practice.invention import linear_sample
from lsrl.teach.practice.marking import Interval, Target
from lsrl.teach.practice.printouts import minitab
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.supply import Supply
from lsrl.teach.practice.written import Rubric
from lsrl.words.numbers import as_given, p_value, places_for, rounded
from lsrl.words.values import labelled

_ALPHA = 0.05


def inference_questions(supply: Supply, dice: Dice) -> list[Question]:
    context, n = supply.context_for_flaws(dice), dice.one_of(range(15, 31))
    # At these sizes the first range of r is never significant, and the second always is.
    r = context.sign * dice.between(*dice.one_of([(0.1, 0.28), (0.58, 0.85), (0.58, 0.85)]))
    data = linear_sample(context, dice, n, r, vetted=False).model
    model = replace(
        output_model(minitab(data), Background(n=n, x_range=data.x_range())), xs=data.xs, y=data.y
    )
    slope, error = model.solution.slope, (model.stated or {})["slope_error"]
    exhibit = Exhibit(
        f"In an invented random sample of {n} {context.cases}, the line for predicting {labelled(model.y)} "
        f"from {labelled(model.xs[0])} has a slope of {as_given(slope)}, with a standard error of "
        f"{as_given(error)}. The conditions for inference are met."
    )
    asked = [*_test(model, slope, error, n - 2, dice), *_interval(model, slope, error, n - 2)]
    return [replace(each, exhibit=exhibit) for each in asked]


def _test(model: Model, slope: float, error: float, dof: int, dice: Dice) -> list[Question]:
    t, p = slope / error, t_tail(slope / error, dof)
    honest = worked(lambda b, se: b / se, by_hand(slope), by_hand(error))
    target = Target(t, honest, 2, {}, figure="t", givens=[0, dof])
    link = f"a linear relationship between {model.xs[0].name} and {model.y.name}"
    prompt = f"The two-sided p-value is {p_value(p)}. At the 5% level, is there evidence of {link}?"
    choice = Choice.shuffled(_conclusions(p), dice)
    return [
        Question(
            "slope_t",
            "Find t for testing whether the true slope is 0.",
            f"t = slope / standard error = {target.shown}",
            model,
            target,
        ),
        Question("slope_test", prompt, choice.key(), model, choice),
    ]


def _conclusions(p: float) -> list[Option]:
    """The same options whatever p is, so that they give nothing away."""
    found = "Yes: p is below 0.05, so we reject the null hypothesis. There is convincing evidence."
    not_found = (
        "No: p is above 0.05, so we fail to reject the null hypothesis. The evidence is not convincing."
    )
    right, other = (found, not_found) if p < _ALPHA else (not_found, found)
    backwards = "It is a small p-value that counts against the null hypothesis."
    return [
        Option(right),
        Option(other, "Compare the p-value with 0.05 again."),
        Option(
            "Yes: p is below 0.05, so we have proved that the alternative hypothesis is true.",
            "A test weighs evidence, and proves nothing.",
        ),
        Option(
            "No: p is above 0.05, so we accept the null hypothesis. There is no relationship.",
            "A test never accepts the null hypothesis. It can only fail to reject it.",
        ),
        Option("No: p is below 0.05, so we reject the alternative hypothesis.", backwards),
        Option("Yes: p is above 0.05, so the relationship is likely to be real.", backwards),
    ]


def _interval(model: Model, slope: float, error: float, dof: int) -> list[Question]:
    critical, places = float(rounded(t_critical(1 - _ALPHA, dof), 3)), places_for(error, 3)
    margin = by_hand(worked(lambda t, se: t * se, by_hand(t_critical(1 - _ALPHA, dof)), by_hand(error)))
    low, high = (
        Target(
            slope + side * critical * error,
            worked(lambda b, gap: b + gap, by_hand(slope), worked(side.__mul__, margin)),
            places,
            {"one_standard_error": exactly(slope + side * error)},
        )
        for side in (-1.0, 1.0)
    )
    ends = f"{low.shown} to {high.shown}"
    meaning = (
        f"We are 95% confident that the true slope, for predicting {model.y.name} from {model.xs[0].name}, "
        f"is between {low.shown} and {high.shown}."
    )
    return [
        Question(
            "slope_interval",
            f"Find a 95% confidence interval for the slope, with t* = {critical:.3f} (df = {dof}).",
            f"slope ± t* × standard error = {ends}",
            model,
            Interval(low, high),
            ends,
        ),
        Question(
            "slope_interval_meaning",
            "Interpret the 95% confidence interval for the slope, in context.",
            meaning,
            model,
            Rubric("slope_interval"),
            "95% confident that it holds the true slope",
        ),
    ]
