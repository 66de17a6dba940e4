"""The slope's meaning."""

import math

from lsrl.teach.review.direction import judge_direction, moves_in, why_direction
from lsrl.teach.review.lexicon import DOWN, UP
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.roles import why_swapped
from lsrl.teach.review.rubrics.shared import need_context, need_predicted, need_unit
from lsrl.teach.review.tokens import RESPONSE

UNIT_STEP = Quantity(-1, -1, 1, 0, "step")
_A_CHANGE = "The slope is how much the prediction changes by, not what it changes to."


def mark_slope(reading: Reading) -> None:
    steps, amounts = steps_and_amounts(reading)
    has_other = any(each.variable != RESPONSE for each in amounts) or reading.has("each|every ~3 of Y")
    if amounts and has_other and not any(step.is_of_x for step in steps):
        in_y = next((step for step in steps if step.variable == RESPONSE), None)
        reading.accuse("swapped_roles", in_y, why_swapped(reading.model))
    steps = [step for step in steps if step.variable != RESPONSE]
    # A slope that is only named is judged with the other named figures.
    claimed = [each for each in amounts if each.role != "slope" and not reading.found("swapped_roles")]
    pairs = [(step, each) for each in claimed or amounts if (step := _step_for(reading, each, steps))]
    is_right, first = bool(pairs), steps[0] if steps else UNIT_STEP
    if claimed and not is_right:
        likeliest = max(claimed, key=lambda each: (each.role == "change", each.variable == RESPONSE))
        if (
            not likeliest.is_bound
            and (steps or not likeliest.is_of_x)
            and _expected(reading, first, likeliest)
        ):
            reading.accuse("wrong_number", likeliest, reading.facts.sentences.slope)
            pairs = [(first, likeliest)]
    for each in (each for pair in pairs for each in pair if each is not UNIT_STEP):
        each.is_accounted = True
    reading.accuse("wrong_meaning", reading.says(f"{UP}|{DOWN} to @#") if is_right else None, _A_CHANGE)
    ways = [_judge_way(reading, *pair) for pair in pairs if not reading.found("swapped_roles")]
    is_flat = not reading.facts.slope() and reading.has("not change")
    reading.need("the direction", is_flat or any(ways) or judge_direction(reading, is_subject=not pairs))
    reading.need("the amount", is_flat or is_right)
    if not reading.model.terms.response and not is_flat:
        need_unit(reading, [amount for _, amount in pairs])
    reading.need(f"the step in x ({reading.x_name})", steps)
    need_predicted(reading, pairs[0][1] if claimed and pairs else None)
    need_context(reading)


def steps_and_amounts(reading: Reading) -> tuple[list[Quantity], list[Quantity]]:
    """The changes that are supposed, and the numbers that may be what goes with them."""
    steps, numbers = reading.having("step"), reading.having("change", "level", "slope", "limit")
    numbers = [each for each in numbers if each.value or each.role == "change"]
    for each in numbers if len(numbers) > 1 else ():
        # In "for each extra inch, size rises by 1.6" the step is taken, so 1.6 is the amount.
        is_taken = any(s.precision if s.is_of_x else s.variable == RESPONSE and s.at < each.at for s in steps)
        if not is_taken and (each.is_of_x or (each.value == 1 and each.role != "slope")):
            steps.append(each)
    return steps, [each for each in numbers if each not in steps]


def _expected(reading: Reading, step: Quantity, amount: Quantity) -> list[float]:
    """The changes that could go with this step. There are none where it cannot be told."""
    facts, terms, predictor = reading.facts, reading.model.terms, step.variable or 0
    sizes = [step.value * factor for factor in facts.mentions.factors(predictor, step.unit)]
    if terms.transform_of(predictor) == "log":
        sizes = [math.log(2)] if reading.has("doubl*") else []
    slope = facts.slope(predictor)
    moved = [each * size for each in (slope, float(f"{slope:.2g}")) for size in sizes]
    if step.variable is None and len(reading.model.xs) > 1:
        return []
    if terms.response:
        logs = [each for each in moved if amount.unit == "%" and each < 50]
        return [100 * each for each in (*logs, *map(math.expm1, logs))]
    return moved


def _step_for(reading: Reading, amount: Quantity, steps: list[Quantity]) -> Quantity | None:
    """The step that makes this amount right. A named slope needs none."""
    nearest = sorted(steps, key=lambda step: abs(step.at - amount.at))
    # With "for every 10 hours" said, a stray "per day" cannot excuse the amount.
    nearest = [step for step in nearest if step.precision and step.role == "step"] or nearest
    for step in [*nearest, *[UNIT_STEP] * (not steps or amount.role == "slope")]:
        if any(reading.gives(amount, each) for each in _expected(reading, step, amount)):
            return step
    return None


def _judge_way(reading: Reading, step: Quantity, amount: Quantity) -> bool:
    """The word beside the amount says which way y goes, and any other says which way x does."""
    passage, sentence, predictor = reading.passage, reading.passage.sentence(amount.at), step.variable or 0
    moves = [move for move in moves_in(reading) if move.at in sentence]
    start, stop = (step.last + 1, sentence.stop) if step.at < amount.at else (sentence.start, step.at)
    start += step.at < amount.at and not passage.starting(start, f"{UP}|{DOWN} by|of|about? #")
    turn = next(passage.find("when|as|if|for|with|,", within=range(amount.at, stop)), None)
    after = [move for move in moves if amount.at < move.at < min(amount.last + 4, turn.at if turn else stop)]
    before = [move for move in moves if max(start, amount.at - 9) <= move.at < amount.at]
    before = [move for move in before if move.variable in (None, RESPONSE) or move.at > amount.at - 4][-1:]
    ways = {move.sign_of_y for move in before or after[:1]}
    ways |= {move.sign_of_y for move in after[:1] if not passage.starting(move.at, "more")}  # "loses 2 more"
    if amount.value < 0 and -1 in ways:
        why = "A decrease by a negative amount is an increase. Give the direction or the sign, not both."
        reading.advise("double_negative", amount, why)
        return False
    if passage.tokens[amount.at].is_signed or (amount.role == "slope" and not ways):
        ways = {int(math.copysign(1, amount.value))}
    if ways not in ({1}, {-1}):
        reading.doubt(amount if ways else None, "which way the change of {} goes")
        return False
    of_x = [move.sign for move in moves if move.variable == predictor and move not in before + after]
    is_right = min(ways) * min(of_x, default=1) * reading.facts.slope(predictor) >= 0
    reading.accuse("wrong_direction", None if is_right else amount, why_direction(reading, predictor))
    return is_right
