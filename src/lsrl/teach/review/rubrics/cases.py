"""The line's value at some x: a prediction, or the intercept."""

import math
from dataclasses import replace
from typing import NamedTuple

from lsrl.teach.review.figures import is_intercept
from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, PREDICTED, UP
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import OPENING, Reading
from lsrl.teach.review.rubrics.shared import need_context, need_predicted, need_unit
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.values import case_text, range_text, y_text

NO_X = (
    *("no|without|zero ~1 X", "brand_new|an_empty", "X nobody|nothing|none|free", "not ~2 X at_all"),
    *(
        "new|newborn ~2 is|are|should|would|will|has|have|costs|starts",
        "who|you|they|it|that do|does|did not ~1 X",
    ),
    *("never X", "before ~3 X|start*|begin*", "starting|initial ~1 Y|value", "at the very? start|beginning"),
)
_AT_START = "no|not|never|none|nobody|nothing|without|new|start*|begin*|before|initial*|base*|axis|cross*"
_SWEEPING = "of_all|every|the_average|shortest|longest|lowest|highest|smallest|best|minimum|max*|least|most"
_NOT_A_VALUE = ("# % of ~2 have|had|are|were|live*", f"Y ~3 {UP}|{DOWN} by #")
_CONDITIONAL = "intercept|if|when|at|with|for|would|should"
_PLACES = "inside|within|between|middle|in|outside|beyond|past|far"
_CAUTION = (
    "extrapolat*|outside|beyond|anchor*|meaningless|impossible|unrealistic|nonsense|silly|nobody|can_not",
    "stretch|grain_of_salt|ridiculous|absurd|unreliable|far_from|far_below|out_of_range|ignore",
    "not|no|never ~4 sense|meaning*|realistic|possible|data|range|reliable|exist|useful|one",
    "not|no|never ~3 real|such|practical|mean_anything|mean_much|trust*",
    "idk ~4 trust*|accurate|reliable",
)
_SENSIBLE = "sense|reasonable|realistic|believable|meaningful|plausible|sensible"
_DATA_START = ("data|range|smallest|lowest|closest|youngest|lightest|shortest|least ~6 #",)
_HEDGE = "really|an|a|be|even|considered|count_as?3"
_NO_CAUTION = (
    f"is|are|was|its|would|does|.|,|so|and not {_HEDGE} extrapolati*|extrapolated|outside|beyond",
    *("not an extrapolation", "is|.|,|so no extrapolation", "extrapolation .|:|- no .? $"),
)
_INSIDE = (
    "#|it|this|that|which V?2 is|falls|lies well? @inside|within|in ~3 range|data",
    "is an? @interpolation",
)


class XValue(NamedTuple):
    quantity: Quantity
    predictor: int
    value: float  # in the predictor's own unit
    margin: float = 0  # a year stands for any day within this


def values_of_x(reading: Reading) -> list[XValue]:
    model, passage, found = reading.model, reading.passage, []
    dated = [at for at, x in enumerate(model.xs) if x.kind == "date"]
    yearly = [at for at, x in enumerate(model.xs) if x.name.lower().endswith("year")]
    put_in = [q for q in reading.quantities if reading.before(q, "# (|*") and reading.after(q, ")? =")]
    for each in (each for each in reading.quantities if each.role == "level" or each in put_in):
        is_bare = each.variable is None and each.last == each.at and len(model.xs) == 1
        is_year = 1000 < each.value < 3000 and each.precision == 1 and each.last == each.at
        is_year = is_year and reading.before(each, "in|by|for|year|X =|of|is?")
        if passage.tokens[each.at].word == "date" and len(dated) == 1:
            found.append(XValue(each, dated[0], each.value))
        elif is_year and len(dated) == 1:
            found.append(XValue(each, dated[0], (each.value - 1969.5) * 365.25, 183))
        elif is_year and len(yearly) == 1:
            found.append(XValue(each, yearly[0], each.value))
        elif each.variable in dated or (each.variable in yearly and each.unit):
            continue  # "after 3 years" has no known start
        elif each.is_of_x or (is_bare and (each in put_in or _is_placed_as_x(reading, each))):
            at = each.variable or 0
            values = [each.value * factor for factor in reading.facts.mentions.factors(at, each.unit)]
            name = passage.follows(each.at, "@X is|=|of|equals?")
            if name and passage.tokens[name.at].is_logged and not each.unit:
                values = [math.exp(min(each.value, 700))]
            inside = [value for value in values if not reading.facts.is_outside(at, value)]
            found.append(XValue(each, at, (inside or values)[0]))
    # Where x and y have units of one kind, the prediction may pass for another x.
    sharing = reading.facts.mentions.sharing
    cases = [
        [each.value] for each in found[:1] if len(model.xs) == 1 and RESPONSE in sharing(each.quantity.unit)
    ]
    return found[:1] + [x for x in found[1:] if not any(is_prediction(reading, x.quantity, c) for c in cases)]


def _is_placed_as_x(reading: Reading, bare: Quantity) -> bool:
    """A number's place may tell: "at 9", "9 is outside", "with 9 helpers". But not in "priced at 9"."""
    if any(each.is_of_x and each.precision and each.role == "level" for each in reading.quantities):
        return reading.before(bare, "for|plug*_in|at") and not reading.before(bare, "Y at|for")
    is_count = not reading.model.xs[0].unit and reading.model.y.unit and reading.before(bare, "with|a|an")
    is_placed = reading.after(bare, f"is|sits|falls|lies ~3 {_PLACES}") and not reading.before(bare, "r|of")
    return bool(is_count) or is_placed or reading.before(bare, "at|for|plug*_in|yes|no")


def cases_in(reading: Reading) -> list[list[float]]:
    """Each full set of values of the predictors that the question or the answer gives."""
    xs = [each for each in values_of_x(reading) if not each.margin]
    for each in xs:
        each.quantity.is_accounted = True
    if reading.case:
        return [list(reading.case)]
    values = [[each.value for each in xs if each.predictor == at] for at in range(len(reading.model.xs))]
    if len(values) == 1:
        return [[value] for value in dict.fromkeys(values[0][:8])]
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
                    other.is_accounted |= other.value in case or (case, other.value) in reading.facts.rows
                    other.is_accounted |= is_prediction(reading, other, case)
                return each, True
    claimed = [q for q in numbers if not (q.is_bound or q.is_of_x or reading.before(q, "by ~1"))]
    claimed = [q for q in claimed if q.value and [q.value] not in cases]
    claimed = [q for q in claimed if q.variable == RESPONSE or not (q.unit or reading.is_true_figure(q))]
    if not claimed or not cases or not math.isfinite(truth := reading.facts.predicted(cases[0])):
        return None, False
    reading.case, amount = cases[0], max(claimed, key=lambda each: (each.variable == RESPONSE, each.at))
    is_row = any(xs == cases[0] and reading.gives(amount, y, share=0) for xs, y in reading.facts.rows)
    is_of_logs = reading.takes_log(RESPONSE) or reading.takes_log(0)
    if not is_of_logs and not (is_row and not reading.is_asked and not reading.has("predict*")):
        why = f"For {case_text(model, cases[0])}, the predicted {model.y.name} is {y_text(model, truth)}."
        # Beside a verdict on extrapolation, a bare number may be anything.
        is_clear = amount.variable == RESPONSE or reading.about != "extrapolation"
        blame = reading.accuse if is_clear else reading.suspect
        blame("wrong_number", amount, why)
    return amount, False


def mark_prediction(reading: Reading) -> None:
    amount, is_right = judge_prediction(reading)
    for x in values_of_x(reading) if not amount and len(reading.model.xs) == 1 else ():
        digits = replace(x.quantity, unit=None)  # the right number, in x's unit
        others = [each for each in reading.quantities if each is not x.quantity]
        if any(is_prediction(reading, digits, [each.value]) for each in others):
            reading.accuse("wrong_number", x.quantity, f"A prediction is a value of {reading.model.y.name}.")
    if reading.case and not reading.model.x_range() and reading.model.knows_centre:
        is_far = abs(reading.case[0] - reading.model.solution.mean(1)) > 3 * reading.model.solution.sd(1)
        reading.advise("far_from_mean", amount if is_far else None, "That x is likely outside the data.")
    _check_level(reading, [amount] if amount else [])
    reading.need("the predicted value", is_right)
    need_unit(reading, [amount] if amount else [])
    need_predicted(reading, amount if is_right or reading.has("will") else None, is_implied=reading.is_asked)
    if reading.case and reading.model.x_range():
        is_outside = any(reading.facts.is_outside(*each) for each in enumerate(reading.case))
        if is_outside and not reading.accepts(*_CAUTION):
            reading.doubt(amount, "whether {} is meant to be trusted, since it is an extrapolation")
        elif not is_outside:
            reading.accepts(*_INSIDE, "inside|within|in the ~1 range|data", *_NO_CAUTION)
    reading.accepts("estimates the average|median among such cases")


def _check_level(reading: Reading, amounts: list[Quantity]) -> None:
    """The line's height is a value of y, and neither a change in it nor a limit."""
    for each in amounts:
        if each.role == "change" and reading.after(each, COMPARATIVE):
            reading.doubt(each, "why {} is given as a change")
        elif each.is_bound:
            reading.doubt(each, "why {} is given as a limit")


def mark_intercept(reading: Reading) -> None:
    why = reading.facts.sentences.intercept
    zeros = [each for each in reading.quantities if not each.value]
    is_at_zero = any(each.variable != RESPONSE for each in zeros) or reading.has(*NO_X)
    numbers = [each for each in reading.having("level", "change", "limit", "intercept") if each.value]
    numbers = numbers or zeros[1:]  # the intercept may be 0 too
    is_swapped = not is_at_zero
    amounts = [each for each in numbers if is_intercept(reading, each) and not (each.is_of_x and is_swapped)]
    for each in numbers:
        each.is_accounted |= each in amounts
        if each not in amounts and each.is_of_x and is_intercept(reading, replace(each, unit=None)):
            reading.accuse("swapped_roles" if is_swapped else "wrong_number", each, why)
    claimed = [each for each in numbers if not each.is_of_x and not each.is_bound and not amounts]
    reading.accuse("wrong_number", max(claimed, key=lambda each: bool(each.variable), default=None), why)
    is_rate = any(not reading.after(each, "Y") for each in reading.rates)
    if amounts and reading.says(*_NOT_A_VALUE):
        reading.accuse("wrong_meaning", Hit(amounts[0].at, amounts[0].at), why)
    elif amounts and (is_rate or not (is_at_zero or _is_vague(reading))):
        reading.suspect("wrong_meaning", Hit(amounts[0].at, amounts[0].at), why)
    reading.accepts(*NO_X)
    for each in zeros:
        each.is_accounted = True
    reading.need_in_own_words(f"that x is 0 ({reading.x_name})", is_at_zero)
    _check_level(reading, amounts)
    reading.need("the amount", amounts)
    need_unit(reading, amounts)
    need_predicted(reading, next((each for each in amounts if is_at_zero and each.role != "intercept"), None))
    need_context(reading)
    _judge_warning(reading, has_amount=bool(amounts))


def _judge_warning(reading: Reading, *, has_amount: bool) -> None:
    """Whether the answer is right about 0 being an extrapolation."""
    model, facts, passage = reading.model, reading.facts, reading.passage
    low, high = model.x_range() or (math.nan, math.nan)
    denials = [Hit(hit.last, hit.last) for hit in passage.find(*_NO_CAUTION)]
    for hit in passage.asserted(*_INSIDE):  # "it holds only if it is within the range" is a warning
        denials += [] if passage.has("only|if|when|unless", within=passage.clause(hit.at)) else [hit]
    denial, is_warned = next(iter(denials), None), reading.whole.has(*_CAUTION)
    reading.accept(*denials)
    reading.accepts(*_CAUTION, *_DATA_START, "only ~6 within|inside")
    comments = [
        hit.at
        for hit in passage.find(
            *_CAUTION, _SENSIBLE, "could|might|maybe|probably|basically|like_the|like_a", "no ~3 #"
        )
    ]
    figures = [each.at for each in reading.quantities if each.is_accounted and each.value]
    if comments:
        reading.prose_from = max([passage.piece(min(comments)).start, *figures[:1]])
    if not facts.is_outside(0, 0, (high - low) / 2):
        reading.accepts(_SENSIBLE)
    if reading.asks_range and not facts.is_outside(0, 0, (high - low) / 2):
        reading.need("whether that is an extrapolation", is_warned or denial)
    if facts.is_outside(0, 0, (high - low) / 2):
        why = f"The data cover {reading.x_name} from {range_text(model)}, so 0 is an extrapolation."
        reading.accuse("extrapolation", denial, why)
        reading.need("that 0 is far outside the data", is_warned and not denial)
    elif facts.is_outside(0, 0):
        reading.doubt(denial, "whether {} is fair, since 0 is just outside the data")
        why = "0 is outside the data, a slight extrapolation."
        reading.advise("intercept_outside", None if is_warned else OPENING, why)
    elif low <= 0 <= high and not denial and (warning := reading.says(*_CAUTION)):
        reading.advise("intercept_inside", warning, "0 is inside the data, so this is no extrapolation.")
        reading.need("that 0 is inside the data", False)
        if reading.is_asked and not has_amount and low == 0:
            reading.accuse("wrong_meaning", warning, f"The data include x = 0. {facts.sentences.intercept}")


def _is_vague(reading: Reading) -> bool:
    """With no x = 0, an answer may only be loose. Or it gives a rate, another x or a fact about every y."""
    has_other_x = any(not each.quantity.is_accounted for each in values_of_x(reading))
    if reading.having("step") or has_other_x or reading.has(_SWEEPING, f"{UP}|{DOWN} ~2 #"):
        return reading.has(_AT_START, *_CAUTION)
    return len(reading.passage) < 6 or reading.has(_AT_START, PREDICTED, _CONDITIONAL, *_CAUTION)
