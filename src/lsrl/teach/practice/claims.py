"""The question that asks for the errors in a claim."""

from dataclasses import dataclass
from itertools import product

from lsrl.teach.practice.choice import Choice, Option
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.question import Exhibit, Question
from lsrl.teach.practice.sample import Sample
from lsrl.teach.practice.supply import Supply
from lsrl.words.equation import equation
from lsrl.words.numbers import correlation, percent, significant
from lsrl.words.sentences import sentences_of
from lsrl.words.values import change_text, range_text, readable_step, value_text, y_text

_DIAGNOSES = {
    "causal": "claims a cause",
    "deterministic": "states a prediction as certain",
    "wrong_direction": "has the wrong direction",
    "swapped_roles": "swaps the two variables",
    "points_on_line": "reads r² as a count or as accuracy",
    "r_vs_r_squared": "uses r in place of r²",
    "extrapolation": "trusts the line far outside the data",
    "wrong_number": "has a slip in its arithmetic",
}
# For each error, a diagnosis on the same subject that is plainly not true of it.
_DECOYS = {
    "causal": "swapped_roles",
    "deterministic": "wrong_direction",
    "wrong_direction": "causal",
    "swapped_roles": "deterministic",
    "points_on_line": "r_vs_r_squared",
    "r_vs_r_squared": "points_on_line",
    "extrapolation": "wrong_number",
}


@dataclass(frozen=True, slots=True)
class Error:
    kind: str
    """As the review of an answer names it."""
    claim: str
    why: str


def claim_questions(supply: Supply, dice: Dice) -> list[Question]:
    sample, name = supply.another(dice)
    model = sample.model
    first, second = errors_for(sample, dice)
    exhibit = Exhibit(
        f"In {name}, {model.xs[0].name} runs from {range_text(model)}. The line is {equation(model)}, with "
        f"r = {correlation(model.r, model.is_perfect)} and r² = "
        f"{correlation(model.r_squared, model.is_perfect)}."
    )
    prompt = f"A student writes of that line: “{first.claim} {second.claim}” What is wrong with it?"
    options = [Option("Nothing: both sentences are right.", "Each sentence has an error.")]
    for one, other in product((first.kind, _DECOYS[first.kind]), (second.kind, _DECOYS[second.kind])):
        missed = [error for error, kind in ((first, one), (second, other)) if kind != error.kind]
        why_not = " ".join(f"Look again at “{error.claim}”" for error in missed)
        text = f"The first sentence {_DIAGNOSES[one]}, and the second {_DIAGNOSES[other]}."
        options.append(Option(text, why_not, is_half_right=len(missed) == 1))
    choice = Choice.shuffled(options, dice)
    answer = choice.key(f"First: {first.why} Second: {second.why}")
    return [Question("claim", prompt, answer, model, choice, exhibit=exhibit)]


def errors_for(sample: Sample, dice: Dice) -> list[Error]:
    """Two errors on different subjects, so that neither sentence contradicts the other."""
    subjects = [_about_slope(sample), _about_fit(sample), [_beyond_range(sample, dice)]]
    return [dice.one_of(errors) for errors in dice.shuffled([each for each in subjects if each])[:2]]


def _about_slope(sample: Sample) -> list[Error]:
    model, slope = sample.model, sample.model.solution.slope
    if not slope:
        return []
    x, y, step = model.xs[0].name, model.y.name, readable_step(model, 0, slope)
    amount, better = change_text(model.y, abs(slope) * step.size), f"Better: “{sentences_of(model).slope}”"
    way, other_way = ("increase", "decrease") if slope > 0 else ("decrease", "increase")
    errors = [
        Error(
            "causal",
            f"Raising {x} by {step.text} causes {y} to {way} by {amount}, on average.",
            f"“causes” claims more than an association can show. {better}",
        ),
        Error(
            "deterministic",
            f"For each increase of {step.text} in {x}, {y} will always {way} by exactly {amount}.",
            f"the slope describes predictions, and promises nothing about every case. {better}",
        ),
        Error(
            "wrong_direction",
            f"For each increase of {step.text} in {x}, the predicted {y} {other_way}s by {amount}.",
            f"the direction is wrong, since the slope is {significant(slope)}. {better}",
        ),
        Error(
            "swapped_roles",
            f"For each increase of {change_text(model.y, 1)} in {y}, the predicted {x} {way}s by "
            f"{change_text(model.xs[0], abs(slope))}.",
            f"the variables have changed places, since the line predicts {y} from {x}. {better}",
        ),
    ]
    return errors[:3] if model.is_perfect else errors


def _about_fit(sample: Sample) -> list[Error]:
    model = sample.model
    share, of_r = percent(model.r_squared, model.is_perfect), percent(abs(model.r), model.is_perfect)
    better = f"Better: “{sentences_of(model).r_squared}”"
    errors = [
        Error(
            "points_on_line",
            f"The value of r² shows that {share} of the points lie on the line.",
            f"r² is a share of the variation, and does not count points. {better}",
        ),
        Error(
            "points_on_line",
            f"The value of r² shows that the predictions are {share} accurate.",
            f"r² is a share of the variation. It does not say how often a prediction is right. {better}",
        ),
    ]
    if abs(model.r) - model.r_squared > 0.02:
        claim = sentences_of(model).r_squared.replace(share, of_r, 1)
        errors.append(
            Error("r_vs_r_squared", f"About {claim}", f"{of_r} comes from r, not from r². {better}")
        )
    return errors


def _beyond_range(sample: Sample, dice: Dice) -> Error:
    model, far = sample.model, sample.x_far_outside(dice)
    x, predicted = model.xs[0], model.solution.intercept + model.solution.slope * far
    return Error(
        "extrapolation",
        f"When {x.name} is {value_text(x, far)}, we can safely predict that {model.y.name} is about "
        f"{y_text(model, predicted)}.",
        f"that is an extrapolation. In the data, {x.name} runs only from {range_text(model)}.",
    )
