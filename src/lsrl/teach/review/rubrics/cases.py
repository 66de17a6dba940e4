"""The line's value at some x: a prediction, or the intercept."""

from __future__ import annotations

import math
from dataclasses import dataclass

from lsrl.teach.review.figures import is_intercept
from lsrl.teach.review.lexicon import DOWN, PREDICTED, UP
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.roles import why_swapped
from lsrl.teach.review.rubrics.shared import has_foreign_unit, need_context, need_predicted, need_unit
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.values import case_text, y_text

NO_X = (
    "no|without|zero any? X",
    "brand new",
    "X nobody|nothing|none",
    "never X",
    "new|newborn ~2 is|are|should|would|will|has|have|costs|starts",
    "not ~1 X at_all",
    "who|you|they do|does|did not ~1 X",
)
_AT_START = (
    "no|not|never|none|nobody|nothing|without|new|fresh|start*|begin*|before|initial*|base*|axis|cross*"
)
_CAUTION = (
    "extrapolat*|outside|beyond|anchor*|meaningless|impossible|unrealistic|nonsense|silly",
    "not|no|never ~4 sense|meaning*|realistic|possible|data|range|reliable|exist|useful",
    "nobody|no_one|can_not",
)


@dataclass(frozen=True, slots=True)
class XValue:
    quantity: Quantity
    predictor: int
    value: float
    """In the predictor's own unit."""
    margin: float = 0
    """A year stands for any of its days."""


def values_of_x(reading: Reading) -> list[XValue]:
    model, passage, found = reading.model, reading.passage, []
    dated = [at for at, x in enumerate(model.xs) if x.kind == "date"]
    yearly = [at for at, x in enumerate(model.xs) if x.name.lower().endswith("year")]
    for each in reading.quantities:
        if each.role != "level":
            continue
        is_bare = each.variable is None and each.last == each.at
        is_year = 1000 < each.value < 3000 and each.precision == 1 and each.last == each.at
        is_year = is_year and bool(passage.follows(each.at, "in|by|for|year|X =|of|is?"))
        if passage.tokens[each.at].is_date and len(dated) == 1:
            found.append(XValue(each, dated[0], each.value))
        elif is_year and len(dated) == 1:
            found.append(XValue(each, dated[0], (each.value - 1969.5) * 365.25, 183))
        elif is_year and len(yearly) == 1:
            found.append(XValue(each, yearly[0], each.value))
        elif each.variable in dated or (each.variable in yearly and each.unit):
            continue  # "after 3 years" has no known start
        elif each.is_of_x or (is_bare and len(model.xs) == 1 and passage.follows(each.at, "at|for|plug*_in")):
            at = each.variable or 0
            values = [each.value * factor for factor in reading.facts.mentions.factors(at, each.unit)]
            inside = [value for value in values if not reading.facts.is_outside(at, value)]
            found.append(XValue(each, at, (inside or values)[0]))
    return found


def cases_in(reading: Reading) -> list[list[float]]:
    """Each full set of values of the predictors that the question or the answer gives."""
    xs = [each for each in values_of_x(reading) if not each.margin]
    for each in xs:
        each.quantity.is_accounted = True
    if reading.case:
        return [list(reading.case)]
    values = [
        list(dict.fromkeys(each.value for each in xs if each.predictor == at))
        for at in range(len(reading.model.xs))
    ]
    if len(values) == 1:
        return [[value] for value in values[0][:8]]
    return [[each[0] for each in values]] if all(len(each) == 1 for each in values) else []


def is_prediction(reading: Reading, quantity: Quantity, case: list[float]) -> bool:
    truth, slack = reading.facts.predicted(case), reading.facts.slack(case)
    has_sign = quantity.value * truth >= 0 or abs(truth) <= slack
    return math.isfinite(truth) and has_sign and reading.gives(quantity, truth, slack, share=0.005)


def judge_prediction(reading: Reading) -> tuple[Quantity | None, bool]:
    """The number that is given as the prediction, and whether it is right."""
    model, cases = reading.model, cases_in(reading)
    numbers = [each for each in reading.having("level", "change", "limit") if not each.is_accounted]
    # The x may stand only in the working, or without its name.
    unnamed = [] if cases or len(model.xs) > 1 else [each for each in reading.quantities if each.precision]
    for case, source in [*((case, None) for case in cases), *(([each.value], each) for each in unnamed[:12])]:
        for each in numbers:
            if each is not source and is_prediction(reading, each, case):
                reading.case = case
                for other in reading.quantities:
                    other.is_accounted |= other.value in case or is_prediction(reading, other, case)
                return each, True
    claimed = [
        each
        for each in numbers
        if not each.is_bound and not each.is_of_x and not has_foreign_unit(reading, each)
    ]
    claimed = [each for each in claimed if each.variable == RESPONSE or not reading.is_true_figure(each)]
    if not claimed or not cases or not math.isfinite(truth := reading.facts.predicted(cases[0])):
        return None, False
    reading.case, amount = cases[0], max(claimed, key=lambda each: (each.variable == RESPONSE, each.at))
    is_row = any(xs == cases[0] and reading.gives(amount, y, share=0) for xs, y in reading.facts.rows)
    if not reading.has("ln|log") and not (is_row and not reading.is_asked and not reading.has("predict*")):
        why = f"For {case_text(model, cases[0])}, the predicted {model.y.name} is {y_text(model, truth)}."
        reading.accuse("wrong_number", amount, why)
    return amount, False


def mark_prediction(reading: Reading) -> None:
    amount, is_right = judge_prediction(reading)
    if not amount and len(reading.model.xs) == 1:
        for y in (each for each in reading.having("level") if each.variable == RESPONSE):
            for x in values_of_x(reading):
                if is_prediction(reading, x.quantity, [y.value]):
                    reading.accuse("swapped_roles", x.quantity, why_swapped(reading.model))
    reading.need("the predicted value", is_right)
    need_unit(reading, amount)
    need_predicted(reading, amount if is_right or reading.has("will") else None)


def _is_bare_intercept(reading: Reading, quantity: Quantity) -> bool:
    """The right digits, whatever the unit."""
    return quantity.is_of_x and quantity.is_near(reading.model.solution.intercept, share=0.005)


def _is_misread(reading: Reading, amount: Quantity) -> bool:
    """The intercept is given as a rate, or as a fact about y with no hint of where x stands."""
    if reading.having("step") and not reading.has(_AT_START):
        return True
    if any(each.quantity is not amount for each in values_of_x(reading)) and not reading.has(*_CAUTION):
        return True
    is_fact = reading.has(
        "all|every|average|mean|shortest|longest|lowest|highest|smallest|biggest|cheapest|min*|max*|least|most",
        f"{UP}|{DOWN} ~2 #",
    )
    is_bare = (
        amount.role == "intercept" or len(reading.passage) < 6 or reading.has(PREDICTED, "if|when|at|with")
    )
    return not reading.has(_AT_START) and (is_fact or not is_bare)


def mark_intercept(reading: Reading) -> None:
    model, facts, why = reading.model, reading.facts, reading.facts.sentences.intercept
    if not model.terms.is_plain_line or model.xs[0].kind == "date":
        reading.doubts.append("Only the intercept of a straight line against a number can be checked.")
        return
    zeros = [each for each in reading.quantities if not each.value]
    numbers = [each for each in reading.having("level", "change", "limit", "intercept") if each.value]
    numbers = numbers or [each for each in reading.quantities if each.value and each.role == "level"]
    amounts = [each for each in numbers if is_intercept(reading, each) or _is_bare_intercept(reading, each)]
    amount = max(amounts, key=lambda each: each.last - each.at, default=None)
    for each in amounts:
        each.is_accounted = True
    is_at_zero = any(each.variable != RESPONSE for each in zeros) or reading.has(*NO_X)
    claimed = [each for each in numbers if not each.is_of_x and not each.is_bound]
    if reading.says("# % of ~2 have|had|are|were|got|get") and amount:
        reading.accuse("wrong_meaning", amount, why)
    if claimed and not amount:
        reading.accuse("wrong_number", max(claimed, key=lambda each: each.variable == RESPONSE), why)
    if amount and amount.is_of_x and (has_foreign_unit(reading, amount) or not is_intercept(reading, amount)):
        is_swapped = zeros and not is_at_zero
        reading.accuse(
            *(("swapped_roles", amount, why_swapped(model)) if is_swapped else ("wrong_number", amount, why))
        )
    elif amount and not is_at_zero and _is_misread(reading, amount):
        reading.accuse("wrong_meaning", Hit(amount.at, amount.at), why)
    reading.need(f"that x is 0 ({reading.x_name})", is_at_zero)
    reading.need("the amount", amount)
    need_unit(reading, amount)
    need_predicted(reading, amount if is_at_zero and amount and amount.role != "intercept" else None)
    need_context(reading)
    is_cautious = reading.whole.has(*_CAUTION)
    if facts.is_far_outside(0):
        reading.need("that 0 is far outside the data", is_cautious)
    elif facts.is_outside(0, 0) and not is_cautious:
        reading.advise("intercept_outside", Hit(0, 0), "0 is outside the data, so this is an extrapolation.")
    elif model.x_range() and not facts.is_outside(0, 0) and is_cautious:
        inside = f"The data reach {reading.x_name} = 0, so the intercept is no extrapolation."
        reading.advise("intercept_inside", Hit(0, 0), inside)
        reading.need("that 0 is inside the data", not reading.says(*_CAUTION))
