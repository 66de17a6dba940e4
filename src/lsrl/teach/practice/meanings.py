"""What r and the slope's standard error mean. The data are invented, so that no wrong choice is true."""

from lsrl.teach.practice.choice import Choice, Option
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.invention import linear_sample
from lsrl.teach.practice.question import Question
from lsrl.teach.practice.supply import Supply
from lsrl.words.numbers import correlation, percent, significant
from lsrl.words.sentences import strength


def r_meaning_questions(supply: Supply, dice: Dice) -> list[Question]:
    context, n = supply.context_for_flaws(dice), dice.one_of(range(15, 41))
    model = linear_sample(context, dice, n, context.sign * dice.between(0.6, 0.92), vetted=False).model
    x, y, r, share = model.xs[0].name, model.y.name, correlation(model.r), percent(abs(model.r), False)
    ways = ("positive", "negative") if model.r > 0 else ("negative", "positive")
    right, turned = (
        f"The linear association between {x} and {y} is {strength(model.r, False)} and {way}." for way in ways
    )
    options = [
        Option(right),
        Option(turned, f"r is {ways[0]}, and so is the association.", "wrong_direction"),
        Option(
            f"{share} of the variation in {y} is explained by {x}.",
            "That share is r², not r.",
            "r_vs_r_squared",
        ),
        Option(
            f"For each increase of 1 in {x}, the predicted {y} changes by {r}.",
            "That describes a slope. r has no unit, and is no rate.",
            "wrong_meaning",
        ),
        Option(
            f"{share} of the {context.cases} lie on the least-squares line.",
            "r says how tightly the points follow a line. It does not count them.",
            "points_on_line",
        ),
    ]
    prompt = (
        f"In an invented sample of {n} {context.cases}, the plot of {y} against {x} is straight, and "
        f"r = {r}. What does that mean?"
    )
    choice = Choice.shuffled(options, dice)
    return [Question("r_meaning", prompt, choice.key(), model, choice)]


def slope_error_questions(supply: Supply, dice: Dice) -> list[Question]:
    context, n = supply.context_for_flaws(dice), dice.one_of(range(15, 41))
    model = linear_sample(context, dice, n, context.sign * dice.between(0.6, 0.9), vetted=False).model
    x, y = model.xs[0].name, model.y.name
    slope, error = significant(model.solution.slope), significant(model.solution.std_errors[1])
    options = [
        Option(
            f"In repeated samples of {n}, the slope typically differs from the true slope by about {error}."
        ),
        Option(
            f"The actual {y} typically differs from the line's prediction by about {error}.",
            "That describes the standard deviation of the residuals. This figure is about the slope.",
            "wrong_meaning",
        ),
        Option(
            f"The slope of this sample differs from the true slope by exactly {error}.",
            "It is a typical size. This sample's own error is unknown.",
            "deterministic",
        ),
        Option(
            f"In repeated samples of {n}, the true slope typically changes by about {error}.",
            "The true slope is fixed. It is the sample's slope that varies.",
            "wrong_meaning",
        ),
        Option(
            f"In 95% of samples of {n}, the slope is within {error} of the true slope.",
            "That takes about two standard errors, not one.",
            "wrong_meaning",
        ),
    ]
    prompt = (
        f"In an invented random sample of {n} {context.cases}, the line for predicting {y} from {x} has a "
        f"slope of {slope}, with a standard error of {error}. What does that standard error mean?"
    )
    choice = Choice.shuffled(options, dice)
    return [Question("slope_error_meaning", prompt, choice.key(), model, choice)]
