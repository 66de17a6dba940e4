"""The question on a line that was fitted to the log of y."""

import math
from statistics import linear_regression

from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.honest import by_hand, exactly, worked
from lsrl.teach.practice.invention import linear_sample
from lsrl.teach.practice.marking import Target
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.supply import Supply
from lsrl.words.numbers import fixed, places_for, rounded
from lsrl.words.values import case_text, fitted_places, labelled, range_text, y_text

_ROWS = 20


def log_questions(supply: Supply, dice: Dice) -> list[Question]:
    """On invented data, in which y is always positive."""
    context = supply.context_for_flaws(dice)
    sample = linear_sample(context, dice, _ROWS, context.sign * 0.9, vetted=False)
    model, at = sample.model, sample.x_inside(dice)
    slope, intercept = linear_regression(sample.xs, list(map(math.log, sample.ys)))
    a, b = rounded(intercept, 3), rounded(slope, places_for(slope, 3))
    line = f"predicted ln({model.y.name}) = {a:f} {'-' if b < 0 else '+'} {abs(b):f} × {model.xs[0].name}"
    exhibit = Exhibit(
        f"In an invented sample of {_ROWS} {context.cases}, {model.xs[0].name} runs from "
        f"{range_text(model)}. A line is fitted to the natural log of {labelled(model.y)}: {line}."
    )
    log = float(a) + float(b) * at
    slips = {"log_not_undone": by_hand(log), "wrong_base": worked(lambda each: 10**each, by_hand(log))}
    honest = worked(math.exp, by_hand(log)) | exactly(math.exp(log))
    target = Target(math.exp(log), honest, fitted_places(model), slips, givens=[at])
    prompt = f"Use that line to predict {model.y.name} for {case_text(model, [at])}."
    answer = f"Undo the log: e^{fixed(log, 4)} = {y_text(model, math.exp(log))}"
    return [Question("log_prediction", prompt, answer, model, target, exhibit=exhibit)]
