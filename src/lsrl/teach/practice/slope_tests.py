"""Questions on the slope's test and interval, with the textbook's standard error."""

from dataclasses import replace

from lsrl.core.distributions import t_critical, t_tail
from lsrl.model.model import Model
from lsrl.model.summary import Background
from lsrl.teach.pasted import output_model
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.honest import by_hand, exactly, worked
from lsrl.teach.practice.invention import linear_sample
from lsrl.teach.practice.marking import Interval, Target
from lsrl.teach.practice.printouts import minitab
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.supply import Supply
from lsrl.teach.practice.written import Conclusion, Idea, Rubric
from lsrl.words.numbers import as_given, p_value, places_for, rounded
from lsrl.words.values import labelled

_ALPHA = 0.05
_CONCLUSION, _REASON = "the conclusion", "how p compares with 0.05"
_FOUND = ("reject*|evidence|significant",)
_NOT_FOUND = ("fail*|not ~2 reject", "no|not|insufficient ~3 evidence|significant")
_LESS = "less|smaller|lower|below|under|<|small|tiny|low"
_MORE = "greater|bigger|larger|higher|more|above|over|>|large|high|big"
_BELOW = (f"p|pvalue|#|it|its ~5 @{_LESS}", f"not {_MORE}")
_ABOVE = (f"p|pvalue|#|it|its ~5 @{_MORE}", f"not {_LESS}")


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
    asked = [*_test(model, slope, error, n - 2), *_interval(model, slope, error, n - 2)]
    return [replace(each, exhibit=exhibit) for each in asked]


def _test(model: Model, slope: float, error: float, dof: int) -> list[Question]:
    t, p = slope / error, t_tail(slope / error, dof)
    honest = worked(lambda b, se: b / se, by_hand(slope), by_hand(error))
    target = Target(t, honest, 2, {}, figure="t", givens=[0, dof])
    link = f"a linear relationship between {model.xs[0].name} and {model.y.name}"
    prompt = f"The two-sided p-value is {p_value(p)}. At the 5% level, is there evidence of {link}? Explain."
    if p < _ALPHA:
        answer = f"Yes. The p-value is below 0.05, so there is convincing evidence of {link}."
        ideas = [Idea(_CONCLUSION, _FOUND, _NOT_FOUND, opening=True), Idea(_REASON, _BELOW, _ABOVE)]
    else:
        answer = f"No. The p-value is above 0.05, so there is no convincing evidence of {link}."
        ideas = [Idea(_CONCLUSION, _NOT_FOUND, _FOUND, opening=False), Idea(_REASON, _ABOVE, _BELOW)]
    gist = "yes: p < 0.05" if p < _ALPHA else "no: p > 0.05"
    return [
        Question(
            "slope_t",
            "Find t for testing whether the true slope is 0.",
            f"t = slope / standard error = {target.shown}",
            model,
            target,
        ),
        Question("slope_test", prompt, answer, model, Conclusion(ideas), gist),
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
            "Interpret that interval in context.",
            meaning,
            model,
            Rubric("slope_interval"),
            "95% confident that it holds the true slope",
        ),
    ]
