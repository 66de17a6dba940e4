"""Questions with a number for an answer, on any line: from data, from a summary or from output."""

from lsrl.advice import READER
from lsrl.model.model import Model
from lsrl.teach.practice.honest import Routes, Span, by_hand, from_equation, spread_of, worked
from lsrl.teach.practice.marking import Equation, Target
from lsrl.teach.practice.question import Question
from lsrl.teach.practice.sample import prediction_at
from lsrl.words.equation import equation, printed_coefficients
from lsrl.words.numbers import fixed
from lsrl.words.predictions import prediction_sentence
from lsrl.words.values import case_text, fitted_places


def slope_question(routes: Routes) -> Question:
    model = routes.model
    slope, places = printed_coefficients(model)[1]
    slips = {
        "sds_upside_down": routes.rescaled(routes.sd_x, routes.sd_y),
        "coefficients_swapped": routes.intercept,
        **reciprocal_of(routes.slope, "reciprocal_slope"),
    }
    return Question(
        "slope",
        f"Find the slope of the least-squares line for predicting {model.y.name} from {model.xs[0].name}.",
        f"slope = r × sy / sx = {fixed(slope, places)}",
        model,
        Target(model.solution.slope, routes.slope, places, slips, figure="slope"),
    )


def intercept_question(routes: Routes) -> Question:
    model = routes.model
    intercept, places = printed_coefficients(model)[0]
    added = worked(lambda y, b, x: y + b * x, routes.mean_y, by_hand(routes.slope), routes.mean_x)
    slips = {"coefficients_swapped": routes.slope, "added_for_intercept": added}
    return Question(
        "intercept",
        "Find the intercept of the least-squares line.",
        f"intercept = ȳ - slope × x̄ = {fixed(intercept, places)}, so {equation(model)}",
        model,
        Target(model.solution.intercept, routes.intercept, places, slips, figure="intercept", givens=[0]),
    )


def equation_question(routes: Routes) -> Question:
    model, slope, intercept = routes.model, slope_question(routes).target, intercept_question(routes).target
    assert slope and intercept
    prompt = "Write the equation of the least-squares line, with the names of the variables."
    return Question("equation", prompt, equation(model), model, Equation(slope, intercept), equation(model))


def prediction_question(model: Model, x: float, routes: Routes | None = None) -> Question:
    """Without `routes`, only the equation is known."""
    made, solution = prediction_at(model, x), model.solution
    predicted = float(made.predicted[0])
    a, b = by_hand(solution.intercept), by_hand(solution.slope)
    honest = routes.prediction(x, predicted) if routes else from_equation(model, x, predicted)
    slips = {
        "coefficients_swapped": worked(lambda a, b: b + a * x, a, b),
        "intercept_left_out": worked(lambda b: b * x, b),
    }
    return Question(
        "prediction",
        f"Use the line to predict {model.y.name} for {case_text(model, [x])}.",
        READER(prediction_sentence(model, made, 0)),
        model,
        Target(predicted, honest, fitted_places(model), slips, spread_of(model), givens=[x]),
    )


def reciprocal_of(slope: Span, slip: str) -> dict[str, Span]:
    return {slip: worked(lambda b: 1 / b, by_hand(slope))} if slope.low * slope.high > 0 else {}
