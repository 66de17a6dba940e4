"""The question that works back from a residual to the actual y."""

from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.honest import Span, any_of, by_hand, from_equation, spread_of, worked
from lsrl.teach.practice.marking import Target
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.supply import Supply
from lsrl.words.equation import equation, printed_coefficients
from lsrl.words.numbers import rounded, signed
from lsrl.words.values import case_text, fitted_places, y_text


def actual_questions(supply: Supply, dice: Dice) -> list[Question]:
    sample, name = supply.another(dice)
    model, places = sample.model, fitted_places(sample.model)
    a, b = (float(rounded(*coefficient)) for coefficient in printed_coefficients(model))
    # A point well off the line, so that adding its residual differs plainly from subtracting it.
    points = sorted(zip(sample.xs, sample.ys), key=lambda point: -abs(point[1] - a - b * point[0]))
    x, y = dice.one_of(points[:3])
    predicted = a + b * x
    residual = float(rounded(y - predicted, places))
    most = spread_of(model) / 20

    def moved_by(amount: float) -> Span:
        pieces = from_equation(model, x, predicted).pieces
        rough = [by_hand(each).within(each.low - most, each.high + most) for each in pieces]
        return any_of((worked(lambda value: value + amount, each) for each in rough), model)

    slips = {"residual_subtracted": moved_by(-residual), "residual_left_out": moved_by(0)}
    target = Target(predicted + residual, moved_by(residual), places, slips, spread_of(model), givens=[x])
    shown = signed(y_text(model, residual, is_difference=True))
    prompt = f"A case with {case_text(model, [x])} has a residual of {shown}. Find its actual {model.y.name}."
    answer = f"actual = predicted + residual = {y_text(model, predicted + residual)}"
    exhibit = Exhibit(f"In {name}, the line is {equation(model)}.")
    return [Question("actual", prompt, answer, model, target, exhibit=exhibit)]
