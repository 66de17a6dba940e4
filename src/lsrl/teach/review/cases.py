"""Claims about a case at some value of x: its prediction, and what was observed."""

from __future__ import annotations

import math

from lsrl.teach.review.extrapolation import check_range
from lsrl.teach.review.lexicon import MODEL, PREDICTED
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.residuals import check_residual, compares_with_line
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.values import case_text, y_text

_ACTUAL = "actual*|observed|really|real|true|measured|recorded"
_FROM_LINE = f"{PREDICTED}|{MODEL}|average|typical*|should|plug*"
_FUTURE = "will|going_to|would|must|always|anybody|anyone|everyone|everybody|every|all|any"
_IRREGULAR_PAST = (
    "was|were|had|got|did|took|sold|slept|ran|grew|made|spent|paid|went|came|won|drove|ate|drank|saw|gave"
)


def check_case(reading: Reading) -> None:
    if reading.is_about_another_fit:
        return
    facts, sentence = reading.facts, reading.sentence
    xs = _values_of_x(reading)
    ys = [each for each in reading.having("level") if each.variable == RESPONSE]
    if not reading.found("swapped_roles"):
        check_range(reading, xs, ys)
    cases = _cases(reading, xs)
    if len(cases) == 1:
        reading.case = cases[0]
    if cases and ys:
        reading.topics.append("prediction" if any(map(any, cases)) else "intercept")
    truths = [(facts.predicted(case), facts.slack(case)) for case in cases]
    if not all(math.isfinite(truth) for truth, _ in truths) or reading.found("swapped_roles"):
        return
    cues = [_cue(reading, each, ys) for each in ys]
    right = [each for each in ys if any(_matches(each, truth, slack) for truth, slack in truths)]
    is_compared = compares_with_line(sentence)
    for quantity, cue in zip(ys, cues):
        is_claimed = cue == "predicted" or (cue == "future" and not is_compared)
        is_stated = cue == "future" or (cue == "present" and quantity in right and len(ys) == 1)
        if is_stated and xs and not is_compared:
            reading.outcomes.append(quantity)
        if is_claimed and cases and not right and not _is_other_figure(reading, quantity):
            model = reading.model
            why = (
                f"For {case_text(model, cases[0])}, the predicted {model.y.name} is "
                f"{y_text(model, truths[0][0])}."
            )
            reading.accuse("wrong_number", reading.words(quantity), why)
    residuals = _residuals(reading, list(zip(ys, cues)), right) if len(cases) < 2 else []
    check_residual(reading, residuals, truths[0][1] if truths else 0)


def _matches(quantity: Quantity, truth: float, slack: float) -> bool:
    has_sign = quantity.value * truth >= 0 or abs(truth) <= slack
    return has_sign and quantity.is_near(truth, slack, share=0.005)


def _is_other_figure(reading: Reading, quantity: Quantity) -> bool:
    """Some other true figure, whose role was misread."""
    model, sentence = reading.model, reading.sentence
    if sentence.has("slope|per|each|every", "difference") and quantity.is_near(reading.facts.only_slope):
        return True
    is_mean = (
        model.knows_centre
        and sentence.has("mean|average|overall")
        and quantity.is_near(model.solution.mean(-1))
    )
    return is_mean or sentence.has("ln|log")


def _values_of_x(reading: Reading) -> list[tuple[Quantity, int, float]]:
    """Each with its predictor, and its value in that predictor's unit."""
    model, found = reading.model, []
    dated = [at for at, x in enumerate(model.xs) if x.kind == "date"]
    yearly = [at for at, x in enumerate(model.xs) if x.name.lower().endswith("year")]
    for each in reading.quantities:
        if each.role != "level":
            continue
        is_year = 1000 < each.value < 3000 and each.precision == 1 and each.last == each.at
        is_year = is_year and bool(reading.sentence.follows(each.at, "in|by|for|year|X =|of|is?"))
        if reading.sentence.tokens[each.at].is_date:
            each.variable = dated[0] if len(dated) == 1 else None
        elif is_year and len(dated) == 1:
            each.variable, each.unit = dated[0], "year"
            found.append((each, dated[0], (each.value - 1969.5) * 365.25))
            continue
        elif is_year and len(yearly) == 1:
            each.variable, each.factors = yearly[0], [1.0]
        elif each.variable in dated or (each.variable in yearly and each.unit):
            continue  # "after 3 years" has no known start
        if each.variable is not None and each.variable != RESPONSE:
            values = [each.value * factor for factor in each.factors]
            inside = [value for value in values if not reading.facts.is_outside(each.variable, value)]
            found.append((each, each.variable, (inside or values)[0]))
    if len(model.xs) == 1 and not dated:
        for hit in reading.sentence.find(
            "with|had|has|have|gets|got|given|does|do @no|zero X", "@without any? X", "brand @new"
        ):
            found.append((Quantity(hit.at, hit.last, 0, 1, "level", variable=0, is_sure=True), 0, 0.0))
    return found


def _cases(reading: Reading, xs: list[tuple[Quantity, int, float]]) -> list[list[float]]:
    model = reading.model
    if any(model.xs[at].kind == "date" and quantity.unit == "year" for quantity, at, _ in xs):
        return []
    values = [list(dict.fromkeys(value for _, at, value in xs if at == own)) for own in range(len(model.xs))]
    if len(values) == 1 and values[0]:
        return [[value] for value in values[0][:8]]
    if all(len(each) == 1 for each in values):
        return [[each[0] for each in values]]
    earlier = reading.neighbour(-1)
    # "The line overestimated its price" carries on about the same case.
    is_carried = not xs and not reading.topics and not reading.having("step", "change", "aside", "limit")
    is_carried = is_carried and all(each.variable == RESPONSE for each in reading.having("level"))
    return [earlier.case] if earlier and earlier.case and is_carried else []


def _cue(reading: Reading, quantity: Quantity, ys: list[Quantity]) -> str:
    """Whether a value of y is given as "predicted" or "actual", or else its tense: "future" or "present"."""
    sentence = reading.sentence
    start = max(
        [each.last + 1 for each in ys if each.at < quantity.at] + [sentence.clause(quantity.at).start]
    )
    before = range(start, quantity.at)
    cues = sorted(sentence.find(_ACTUAL, _FROM_LINE, "said|says"), key=lambda hit: hit.at)
    if nearest := [hit for hit in cues if hit.at in before]:
        return "actual" if sentence.starting(nearest[-1].at, _ACTUAL) else "predicted"
    if sentence.starting(quantity.last + 1, f"V?3 on_average|{PREDICTED}"):
        return "predicted"
    if sentence.has(_FUTURE, within=before):
        return "future"
    words = [sentence.tokens[at].word for at in before]
    is_past = any(
        word in _IRREGULAR_PAST.split("|") or (word.endswith("ed") and not word.endswith("eed"))
        for word in words[-4:]
    )
    return "actual" if is_past else "present"


def _residuals(reading: Reading, ys: list[tuple[Quantity, str]], right: list[Quantity]) -> list[float]:
    facts, sentence, case = reading.facts, reading.sentence, reading.case
    said = [each.value * each.factors[0] for each, cue in ys if cue == "predicted"]
    seen = [each for each, cue in ys if cue != "predicted" and (cue == "actual" or each not in right)]
    predicted = ([facts.predicted(case)] if case else []) + said[:1]
    earlier = reading.neighbour(-1)
    if len(seen) > 1 or len(said) > 1:
        return []
    if seen:
        actuals = [seen[0].value * factor for factor in seen[0].factors]
    elif earlier and earlier.actual is not None and earlier.case == case:
        actuals = [earlier.actual]
    else:
        # "The 7 mile order" is a row of the data. "A 7 mile order" may be any order.
        opening = (earlier if earlier and earlier.case is case else reading).sentence
        is_row = not opening.has("a|an|if|suppose|someone|my|i", within=range(2)) and not sentence.has(
            "if|suppose"
        )
        is_unread = any(
            each.role in ("aside", "level") and each.variable is None for each in reading.quantities
        )
        actuals = facts.observed(case) if case and is_row and not is_unread else []
    if actuals and predicted and (seen or len(actuals) == 1):
        reading.actual = min(actuals, key=lambda actual: abs(actual - predicted[0]))
    return [actual - each for actual in actuals for each in predicted]
