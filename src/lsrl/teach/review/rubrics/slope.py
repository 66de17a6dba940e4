"""The slope's meaning, and its interval."""

from __future__ import annotations

import math

from lsrl.teach.review.direction import SIGNS, judge_direction, moves_in, why_direction
from lsrl.teach.review.lexicon import DOWN, LESS, UP
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.roles import why_swapped
from lsrl.teach.review.rubrics.shared import has_foreign_unit, need_context, need_predicted, need_unit
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.numbers import significant
from lsrl.words.predictions import level_text

_UNIT_STEP = Quantity(-1, -1, 1, 0, "step")


def mark_slope(reading: Reading) -> None:
    facts = reading.facts
    if math.isnan(facts.slope()):
        reading.doubts.append("A curve has no single slope to check.")
        return
    steps, amounts = steps_and_amounts(reading)
    if not any(step.is_of_x for step in steps):
        for step in steps:
            if step.variable == RESPONSE and any(each.variable != RESPONSE for each in amounts):
                reading.accuse("swapped_roles", step, why_swapped(reading.model))
    steps = [step for step in steps if step.variable != RESPONSE]
    amounts = [] if reading.found("swapped_roles") else amounts
    pairs = [(step, each) for each in amounts if (step := _step_for(reading, each, steps))]
    claimed = [each for each in amounts if each.role != "slope"]
    is_right = any(each in claimed for _, each in pairs) if claimed else bool(pairs)
    if claimed and not is_right:
        each = max(claimed, key=lambda each: (each.role == "change", each.variable == RESPONSE))
        if not each.is_bound and _expected(reading, steps[0] if steps else _UNIT_STEP, each):
            reading.accuse("wrong_number", each, facts.sentences.slope)
            pairs.append((steps[0] if steps else _UNIT_STEP, each))
    ways = [_judge_way(reading, step, each) for step, each in pairs if each in claimed or not claimed]
    amount = next((each for _, each in pairs if each in claimed), pairs[0][1] if pairs else None)
    for step, each in pairs:
        each.is_accounted = True
        step.is_accounted = step is not _UNIT_STEP
    reading.need("the direction", any(ways) or judge_direction(reading, is_subject=not pairs))
    reading.need("the amount", is_right)
    if not reading.model.terms.response:
        need_unit(reading, amount)
    reading.need(f"the step in x ({reading.x_name})", steps)
    need_predicted(reading, amount if claimed else None)
    need_context(reading)


def steps_and_amounts(reading: Reading) -> tuple[list[Quantity], list[Quantity]]:
    """The changes that are supposed, and the numbers that may be what goes with them."""
    passage, steps = reading.passage, reading.having("step")
    numbers = reading.having("change", "level", "slope", "limit")
    for each in numbers:
        is_supposed = each.role == "change" and passage.follows(each.at, "if|when|as|whenever|time ~7")
        is_other = len(numbers) > 1 and not any(step.is_of_x and step.precision for step in steps)
        is_step = each.is_of_x if steps or each.value != 1 else is_supposed or each.role == "change"
        # In "for each extra inch, size rises by 1.6" the step is taken, so 1.6 is the amount.
        is_taken = any(step.variable == RESPONSE and step.at < each.at for step in steps)
        if is_other and (is_step or (each.value == 1 and each.role != "slope")) and not is_taken:
            steps.append(each)
    return steps, [each for each in numbers if each not in steps]


def _expected(reading: Reading, step: Quantity, amount: Quantity, slope: float | None = None) -> list[float]:
    """The changes that could go with this step. There are none where it cannot be told."""
    facts, terms, predictor = reading.facts, reading.model.terms, step.variable or 0
    if step.variable is None and len(reading.model.xs) > 1:
        return []
    slope = facts.slope(predictor) if slope is None else slope
    sizes = [step.value * factor for factor in facts.mentions.factors(predictor, step.unit)]
    if terms.transform_of(predictor) == "log":
        sizes = [math.log(2)] if reading.has("doubl*") else []
    moved = [each * size for each in (slope, float(f"{slope:.2g}")) for size in sizes]
    if not terms.response:
        return moved
    if amount.unit != "%" or max(map(abs, moved), default=0) > 50:
        return []
    return [100 * each for change in moved for each in (math.expm1(change), change)]


def _step_for(reading: Reading, amount: Quantity, steps: list[Quantity]) -> Quantity | None:
    """The step that makes this amount right. A named slope needs none."""
    nearest = sorted(steps, key=lambda step: abs(step.at - amount.at))
    # With "for every 10 hours" said, a stray "per day" or a bare slope cannot excuse the amount.
    nearest = [step for step in nearest if step.precision and step.role == "step"] or nearest
    for step in [*nearest, *[_UNIT_STEP] * (not steps or amount.role == "slope")]:
        if any(reading.gives(amount, each) for each in _expected(reading, step, amount)):
            return step
    return None


def _judge_way(reading: Reading, step: Quantity, amount: Quantity) -> bool:
    """The word beside the amount says which way y goes, and any other says which way x does."""
    passage, signs = reading.passage, reading.facts.mentions.signs
    sentence = passage.sentence(amount.at)
    moves = {move.at: move for move in moves_in(reading) if move.at in sentence}
    start = step.last + 1 if step.at < amount.at else sentence.start
    start += step.at < amount.at and not passage.starting(start, f"{UP}|{DOWN} by|of|about? #")
    stop = step.at if step.at > amount.at else sentence.stop
    after = [at for at in moves if amount.at < at < min(amount.last + 4, stop)]
    after = [at for at in after if not passage.has("when|as|if|for|with|,", within=range(amount.at, at))]
    before = [at for at in moves if max(start, amount.at - 9) <= at < amount.at]
    before = [at for at in before if moves[at].variable in (None, RESPONSE) or at > amount.at - 4][-1:]
    words = [passage.tokens[at].word for at in before + after[:1]]
    ways = [signs.get(word, {}).get(RESPONSE) or SIGNS.get(word, 0) for word in words]
    if amount.value < 0 and any(word in f"{DOWN}|{LESS}".split("|") for word in words):
        why = "A decrease by a negative amount is an increase. Give the direction or the sign, not both."
        reading.advise("double_negative", amount, why)
        return False
    if passage.tokens[amount.at].is_signed or (amount.role == "slope" and not ways):
        ways = [int(math.copysign(1, amount.value))]
    ways = ways[:1] if words[1:] == ["more"] else ways  # "loses 2 more"
    if 0 in ways or len(set(ways)) > 1:
        reading.doubt(amount, "which way the change of {} goes")
    if len(set(ways)) != 1 or not ways[0]:
        return False
    predictor = step.variable or 0
    of_x = {
        move.sign for at, move in moves.items() if move.variable == predictor and at not in before + after
    }
    is_right = ways[0] * min(of_x, default=1) * reading.facts.slope(predictor) >= 0
    if not is_right:
        reading.accuse("wrong_direction", amount, why_direction(reading, predictor))
    return is_right


def mark_slope_interval(reading: Reading) -> None:
    model, passage = reading.model, reading.passage
    if not model.terms.is_plain_line or math.isnan(reading.facts.slope_test.low):
        reading.doubts.append("Only the interval of a straight line's slope can be checked.")
        return
    test = reading.facts.slope_test
    levels = [
        each
        for each in reading.quantities
        if each.unit == "%" and math.isclose(each.value, 100 * model.level)
    ]
    steps = [
        each for each in reading.having("step", "change", "level") if each.is_of_x or each.role == "step"
    ]
    numbers = [each for each in reading.quantities if each not in levels + steps and each.precision]
    slack, why = 0.03 * (test.high - test.low), interval_sentence(reading)
    ends = [
        [
            each
            for each in numbers
            for step in steps or [_UNIT_STEP]
            for size in reading.facts.mentions.factors(0, step.unit)
            if reading.gives(each, end * step.value * size, slack * step.value * size)
        ]
        for end in (test.low, test.high)
    ]
    for each in [*levels, *steps, *ends[0], *ends[1]]:
        each.is_accounted = True
    strays = [each for each in numbers if not each.is_accounted and each.role == "aside" and each.value]
    if strays and not all(ends) and not reading.has("±|+_/_-|plus_or_minus"):
        reading.accuse("wrong_number", strays[0], why)
    is_turned = all(ends) and ends[0][0].value * test.low < 0 and ends[1][0].value * test.high < 0
    falls, rises = reading.says(f"{DOWN}|{LESS}"), reading.says(f"Y ~5 {UP}")
    if all(ends) and test.low * test.high > 0:
        is_negative = ends[0][0].value < 0 or bool(falls)
        if is_negative != (test.high < 0) and (is_turned or falls or rises):
            reading.accuse("wrong_direction", ends[0][0], why_direction(reading))
    is_rate = steps or reading.has("slope|rate")
    misread = reading.says(
        "# % of",
        "any|individual|single|particular|specific ~2 will|is|has",
        "# % chance|probability|likely|of_the_time",
        "probability|chance ~8 # %",
        "confident|sure ~3 sample|our|this|estimated slope",
        "confident|sure ~3 correlation|r|r2|intercept",
    )
    is_method = reading.has("intervals ~6 captur*|contain*|include*")
    if (misread and not is_method) or (all(ends) and not is_rate and reading.has("Y ~5 between|from")):
        reading.accuse("wrong_meaning", misread or ends[0][0], f"The interval is about the true slope. {why}")
    for hit in passage.find("contain*|include*|has|captur* ~1 @#", "@# is not? in|inside|within"):
        is_denied = passage.denies(hit.at) or passage.starting(hit.at, "# is not")
        if not passage.tokens[hit.at].value and bool(is_denied) == (test.low < 0 < test.high):
            reading.accuse("wrong_meaning", hit, why)
    is_null = reading.has("no|not ~3 evidence|relationship|association|correlation|significant|sure|conclude")
    is_clear = not test.low < 0 < test.high
    if hit := reading.says("prove*") if is_null else reading.says("convincing|significant|prove*"):
        if is_null or not is_clear:
            reading.accuse("wrong_reason", hit, f"An interval that holds 0 leaves the question open. {why}")
    if is_null and is_clear and reading.has("no|not ~3 evidence|relationship|association|significant"):
        reading.accuse("wrong_reason", Hit(0, 0), f"The interval leaves out 0, which is evidence. {why}")
    for each in numbers:
        if each.unit == "%" and passage.starting(each.last + 1, "confiden*|sure|certain"):
            reading.accuse("wrong_number", each, why)
    if all(ends) and has_foreign_unit(reading, ends[1][-1]):
        reading.accuse("swapped_roles", ends[1][-1], why_swapped(model))
    reading.need(f"the confidence ({level_text(model)})", levels and reading.has("confiden*|sure|certain"))
    reading.need("both ends of the interval", all(ends))
    is_general = reading.has("true|population|real|actual|average|mean|predicted|expected")
    reading.need("that it is about the true slope", is_rate and is_general)
    need_context(reading)


def interval_sentence(reading: Reading) -> str:
    model, test = reading.model, reading.facts.slope_test
    return (
        f"We are {level_text(model)} confident that the true slope of {model.y.name} against "
        f"{reading.x_name} is between {significant(test.low)} and {significant(test.high)}."
    )
