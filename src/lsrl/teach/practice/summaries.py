"""Questions that start from five summary numbers."""

from dataclasses import replace

from lsrl.model.model import Model
from lsrl.model.summary import Background, summary_model
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.figures import intercept_question, prediction_question, slope_question
from lsrl.teach.practice.honest import Routes, by_hand, exactly, worked
from lsrl.teach.practice.marking import Target
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.sample import DataTable, Sample
from lsrl.teach.practice.supply import Supply
from lsrl.words.numbers import correlation, places_for, rounded
from lsrl.words.values import range_text


def summary_questions(supply: Supply, dice: Dice) -> list[Question]:
    sample, name = supply.another(dice)
    printed = _printed_summary(sample)
    model = _model_of(sample, printed)
    rows = [(label, printed[f"mean_{v}"], printed[f"sd_{v}"]) for label, v in zip(sample.table.headers, "xy")]
    exhibit = Exhibit(
        f"Here is a summary of {name}, in which {model.xs[0].name} runs from {range_text(model)}. "
        f"The correlation is r = {printed['r']}.",
        DataTable(("variable", "mean", "standard deviation"), tuple(rows)),
    )
    routes = Routes(model)
    asked = [
        slope_question(routes),
        intercept_question(routes),
        prediction_question(model, sample.x_inside(dice), routes),
    ]
    questions = [replace(each, kind=f"summary_{each.kind}", exhibit=exhibit) for each in asked]
    return questions + _r_from_slope(*supply.another(dice))


def _r_from_slope(sample: Sample, name: str) -> list[Question]:
    slope = sample.model.solution.slope
    printed = _printed_summary(sample) | {"slope": f"{rounded(slope, places_for(slope, 3)):f}"}
    del printed["r"]
    slope, sd_x, sd_y = (float(printed[figure]) for figure in ("slope", "sd_x", "sd_y"))
    if abs(slope * sd_x / sd_y) > 0.999:  # rounded figures from a near-perfect fit can give an impossible r
        return []
    model = _model_of(sample, printed)
    x, y = model.xs[0].name, model.y.name
    honest = worked(lambda ratio: slope * ratio, by_hand(sd_x / sd_y)) | exactly(model.r)
    slips = {"sds_upside_down": worked(lambda ratio: slope * ratio, by_hand(sd_y / sd_x))}
    prompt = (
        f"In {name}, the line for predicting {y} from {x} has a slope of {printed['slope']}. The standard "
        f"deviation is {printed['sd_x']} for {x} and {printed['sd_y']} for {y}. Find r."
    )
    answer = f"r = slope × sx / sy = {correlation(model.r)}"
    return [Question("summary_r", prompt, answer, model, Target(model.r, honest, 3, slips, figure="r"))]


def _printed_summary(sample: Sample) -> dict[str, str]:
    solution = sample.model.solution
    printed = {"r": f"{rounded(sample.model.r, 2):f}"}
    for term, letter in enumerate("xy", start=1):
        places = places_for(solution.sd(term), 3)
        printed[f"mean_{letter}"] = f"{rounded(solution.mean(term), places):f}"
        printed[f"sd_{letter}"] = f"{rounded(solution.sd(term), places):f}"
    return printed


def _model_of(sample: Sample, printed: dict[str, str]) -> Model:
    data, given = sample.model, {name: float(text) for name, text in printed.items()}
    model = summary_model(given, Background(n=data.n, x_range=data.x_range()))
    return replace(model, xs=data.xs, y=data.y)
