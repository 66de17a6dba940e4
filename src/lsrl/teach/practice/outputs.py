"""Questions that start from a program's output. Their keys are read back from the printed text."""

import math
from dataclasses import replace

from lsrl.model.summary import Background
from lsrl.teach.pasted import output_model
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.figures import prediction_question
from lsrl.teach.practice.honest import by_hand, exactly, worked
from lsrl.teach.practice.marking import Target
from lsrl.teach.practice.printouts import SCREENS, TABLES, adjusted_r_squared
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.supply import Supply
from lsrl.words.equation import equation, printed_coefficients
from lsrl.words.numbers import correlation, fixed
from lsrl.words.values import range_text


def output_questions(supply: Supply, dice: Dice) -> list[Question]:
    sample, name = supply.another(dice)
    data = sample.model
    # A perfect fit has no standard errors to fill a table with.
    printer = dice.one_of(SCREENS if data.is_perfect else (*SCREENS, *TABLES, *TABLES))
    text = printer(data)
    model = replace(output_model(text, Background(x_range=data.x_range())), xs=data.xs, y=data.y)
    x, y, slope = model.xs[0].name, model.y.name, model.solution.slope
    introduction = (
        f"This output is for predicting {y} from {x} in {name}, in which {x} runs from {range_text(model)}."
    )
    swapped = {"coefficients_swapped": by_hand(model.solution.intercept)}
    slope_target = Target(slope, exactly(slope), printed_coefficients(model)[1][1], swapped, figure="slope")
    honest = worked(lambda share: math.copysign(math.sqrt(share), slope), by_hand(model.r_squared))
    slips = {"r_squared_for_r": exactly(model.r_squared)}
    if printer in TABLES and (adjusted := adjusted_r_squared(data)) > 0:
        root = worked(lambda share: math.copysign(math.sqrt(share), slope), by_hand(adjusted))
        slips["adjusted_r_squared"] = root
    slope_answer = f"slope = {fixed(slope, slope_target.places)}, and {equation(model)}"
    r_answer = (
        f"r = {correlation(model.r, model.is_perfect)}: the square root of r² = "
        f"{correlation(model.r_squared, model.is_perfect)}, with the slope's sign."
    )
    asked = [
        Question(
            "slope", "From the output, what is the slope of the line?", slope_answer, model, slope_target
        ),
        Question(
            "r",
            "From the output, find the correlation, r.",
            r_answer,
            model,
            Target(model.r, honest, 3, slips, figure="r"),
        ),
        prediction_question(model, sample.x_inside(dice)),
    ]
    exhibit = Exhibit(introduction, output=text)
    return [replace(each, kind=f"output_{each.kind}", exhibit=exhibit) for each in asked]
