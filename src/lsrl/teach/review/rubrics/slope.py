"""The meaning of the slope, and of its confidence interval."""

import math

from lsrl.core.distributions import Coefficient
from lsrl.teach.review.direction import judge_direction, moves_in, why_direction
from lsrl.teach.review.figures import why_swapped
from lsrl.teach.review.lexicon import DOWN, LESS, UP
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import OPENING, Reading
from lsrl.teach.review.rubrics.shared import has_foreign_unit, need_context, need_predicted, need_unit
from lsrl.teach.review.tokens import RESPONSE
from lsrl.teach.review.vocabulary import strange_words
from lsrl.words.numbers import significant
from lsrl.words.values import level_text

UNIT_STEP = Quantity(-1, -1, 1, 0, "step")
_NO_CHANGE = (
    f"{UP}|{DOWN} the|predicted|Y?4 to @#",
    "predicted Y of_the_*? is @# V|%? .? $",
    "Y is|are|gets multiplied by #",
)
_MISREAD = (
    *("# % of|chance|probability|likely", "probability|chance ~8 # %", "slope is|= # .? $"),
    *("any|individual|single|particular|specific ~2 will|is|has", "confident ~3 slope of our|the sample"),
    "confident|sure ~3 sample_slope|our_slope|estimated_slope|correlation|r|intercept",
)
_EITHER_SIDE = "±|+_/|plus_or_minus|give_or_take"
_REPEATED = "intervals|samples ~8 captur*|contain*|include*|catch*|cover*|have|hold*"


def mark_slope(reading: Reading) -> None:
    steps, amounts = steps_and_amounts(reading)
    has_other = any(each.variable != RESPONSE for each in amounts) or reading.has("each|every ~3 of Y")
    if amounts and has_other and not any(step.is_of_x for step in steps):
        in_y = next((step for step in steps if step.variable == RESPONSE), None)
        reading.accuse("swapped_roles", in_y, why_swapped(reading))
    steps = [step for step in steps if step.variable != RESPONSE]
    # A slope that is only named is judged with the other named figures.
    claimed = [each for each in amounts if each.role != "slope" and not reading.found("swapped_roles")]
    pairs = [(step, each) for each in claimed or amounts if (step := _step_for(reading, each, steps))]
    is_right, first = bool(pairs), steps[0] if steps else UNIT_STEP
    if claimed and not is_right and (unlogged := _without_its_log(reading, first, claimed)):
        why = f"That is the slope on the log scale. {reading.facts.sentences.slope}"
        reading.accuse("wrong_meaning", unlogged, why)
        pairs = [(first, unlogged)]
    elif claimed and not is_right:
        likeliest = max(claimed, key=lambda each: (each.role == "change", each.variable == RESPONSE))
        is_firm = not likeliest.is_bound and (steps or not likeliest.is_of_x)
        if is_firm and _expected(reading, first, likeliest):
            is_swapped = likeliest.value == 1 != first.value and first.is_near(reading.facts.only_slope)
            kind = "swapped_roles" if is_swapped else "wrong_number"
            reading.accuse(kind, likeliest, reading.facts.sentences.slope)
            pairs = [(first, likeliest)]
    for each in (each for pair in pairs for each in pair if each is not UNIT_STEP):
        each.is_accounted = True
    misread = reading.says(*_NO_CHANGE) if reading.facts.is_plain and steps else None
    reading.accuse("wrong_meaning", misread, "The slope is how much is added to the prediction at each step.")
    reading.accepts("doubl* ~2 X", "X ~1 doubl*", "slope is positive|negative")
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
    has_y = any(each.variable == RESPONSE for each in numbers)
    for each in numbers if len(numbers) > 1 else ():
        # In "for each extra inch, size rises by 1.6" the step is taken, so 1.6 is the amount.
        is_taken = any(s.precision if s.is_of_x else s.variable == RESPONSE and s.at < each.at for s in steps)
        # Beside a change in y, a change in something that is not known by name can only be x's.
        is_other = each.variable is None and reading.after(each, "extra|additional|more") and has_y
        if not is_taken and (each.is_of_x or is_other or (each.value == 1 and each.role != "slope")):
            steps.append(each)
    return steps, [each for each in numbers if each not in steps]


def _expected(reading: Reading, step: Quantity, amount: Quantity) -> list[float]:
    """The changes that could go with this step. There are none where it cannot be told."""
    facts, terms, predictor = reading.facts, reading.model.terms, step.variable or 0
    sizes = [step.value * factor for factor in facts.mentions.factors(predictor, step.unit)]
    if predictor in facts.logged:
        is_share = step.unit == "%" and step.value > 0
        ratios = [2.0] if reading.has("doubl*") else [1 + step.value / 100] if is_share else []
        sizes = [*map(math.log, ratios)] or [step.value] * reading.takes_log(predictor)
    slope = facts.slope(predictor)
    moved = [each * size for each in (slope, float(f"{slope:.2g}")) for size in sizes]
    if step.variable is None and len(reading.model.xs) > 1:
        return []
    if terms.response and amount.unit == "%":
        logs = [each for each in moved if each < 50]
        return [100 * each for each in (*logs, *map(math.expm1, logs))]
    return moved if not terms.response or reading.takes_log(RESPONSE) else []


def _without_its_log(reading: Reading, step: Quantity, amounts: list[Quantity]) -> Quantity | None:
    """The fitted slope, given as if it were for the variables themselves."""
    predictor = step.variable or 0
    is_left_out = any(not reading.takes_log(each) for each in reading.facts.logged & {predictor, RESPONSE})
    if step is UNIT_STEP or not is_left_out or reading.has("%|doubl*|factor|times|multipl*"):
        return None
    return next((q for q in amounts if reading.gives(q, reading.facts.slope(predictor) * step.value)), None)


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
    # "Each pound that you take out" is a step down, in words that no rule knows.
    trailing = range(step.last + 1, min(passage.piece(max(step.at, 0)).stop, step.last + 4, len(passage)))
    is_plain = step is UNIT_STEP or not (
        strange_words(passage, trailing) or passage.has("out|off|away", within=trailing)
    )
    blame = reading.accuse if is_plain else reading.suspect
    blame("wrong_direction", None if is_right else amount, why_direction(reading, predictor))
    if is_right:
        reading.checked.update(move.at for move in before + after)
    return is_right


def mark_slope_interval(reading: Reading) -> None:
    model, why = reading.model, interval_sentence(reading)
    shares = [each for each in reading.quantities if each.unit == "%"]
    levels = [each for each in shares if each.value / 100 == model.level or reading.after(each, "conf*|sure")]
    steps = [each for each in reading.having("step", "change") if each.is_of_x or each.role == "step"]
    numbers = [each for each in reading.quantities if each not in levels + steps and each.precision]
    sizes = [s.value * by for s in steps or [UNIT_STEP] for by in reading.facts.mentions.factors(0, s.unit)]
    found = [(test, *_parts_of(reading, test, numbers, sizes)) for test in reading.facts.slope_tests]
    given = [each for each in found if each[1] and each[2]] or [each for each in found if each[3]] or found
    test, lows, highs, margins = given[0]
    centres = [each for each in numbers if reading.gives(each, test.estimate)]
    has_ends = (lows and highs) or (centres and margins and reading.has(_EITHER_SIDE))
    for each in lows + highs:
        if each.value and reading.passage.denies(each.at):
            reading.doubt(each, "why {} is denied")
    for each in [*levels, *steps, *(each for _, *parts in given for part in parts for each in part)]:
        each.is_accounted = True
    strays = [each for each in levels if not math.isclose(each.value, 100 * model.level)]
    is_rate, is_clear = steps or reading.has("slope|rate"), not test.low < 0 < test.high
    misread = None if reading.has(_REPEATED) else reading.says(*_MISREAD)
    if lows and highs:
        if is_clear and (lows[0].value < 0 or bool(reading.says(f"{DOWN}|{LESS}"))) != (test.high < 0):
            reading.accuse("wrong_direction", lows[0], why_direction(reading))
        in_x = next((each for each in lows + highs if has_foreign_unit(reading, each)), None)
        reading.accuse("swapped_roles", in_x, why_swapped(reading))
        of_y = ("Y|average ~5 between|from", "confident|sure that? between")
        misread = misread or (None if is_rate else reading.says(*of_y))
    elif not reading.has(_EITHER_SIDE):
        strays += [each for each in numbers if not each.is_accounted and each.role == "aside" and each.value]
    reading.accuse("wrong_number", next(iter(strays), None), why)
    reading.accuse("wrong_meaning", misread, f"The interval is about the true slope. {why}")
    reading.need(f"the confidence ({level_text(model)})", levels and reading.has("confiden*|sure|certain"))
    reading.need("both ends of the interval", has_ends)
    reading.accepts(_REPEATED, "repeat* ~6 times|samples", "confiden*", "interval")
    is_general = reading.has("true|population|real|actual|average|mean|predicted|expected|for_all")
    reading.need("that it is about the true slope", is_rate and is_general)
    need_context(reading)
    # Where two intervals disagree about 0 and the answer may mean either, both conclusions are fair.
    if all(is_clear != (each.low < 0 < each.high) for each, *_ in given):
        _judge_conclusion(reading, is_clear)


def _parts_of(
    reading: Reading, test: Coefficient, numbers: list[Quantity], sizes: list[float]
) -> tuple[list[Quantity], list[Quantity], list[Quantity]]:
    """The numbers that may be an interval's low end, its high end and its margin."""
    slack = 0.03 * (test.high - test.low)
    lows, highs = (
        [each for each in numbers if any(reading.gives(each, end * size, slack * size) for size in sizes)]
        for end in (test.low, test.high)
    )
    return lows, highs, [each for each in numbers if reading.gives(each, (test.high - test.low) / 2, slack)]


def _judge_conclusion(reading: Reading, is_clear: bool) -> None:
    """An answer need not say whether the interval holds 0, but if it does it must be right."""
    passage, claims = reading.passage, []
    for hit in passage.find(
        "contain*|include*|has|have|captur* ~1 @#", "@# is not? in|inside|within|plausible"
    ):
        if not passage.tokens[hit.at].value:
            reading.accept(hit)
            claims.append(passage.denies(hit.at) or bool(passage.starting(hit.at, "# is not")))
    is_null = reading.has("no|not|fail* ~3 evidence|relationship|association|correlation|significant")
    claims += [not is_null] if is_null or reading.says("convincing|significant") else []
    is_shown = reading.says("prove*", f"shows|show ~9 {UP}|{DOWN}") and not reading.has("or|could|might|may")
    if set(claims) - {is_clear} or (is_shown and not is_clear):
        why = "leaves out 0, which is evidence of" if is_clear else "holds 0, so it cannot show or rule out"
        reading.accuse("wrong_reason", OPENING, f"The interval {why} a linear relationship.")
    elif claims:
        reading.accepts("evidence|significan*|convincing|plausible", "could|might|may ~3 no|#")
        reading.accepts("not|no ~3 evidence|relationship|significant|conclude|say", "# is not", "not ~2 #")
        reading.need("whether it holds 0", True)


def interval_sentence(reading: Reading) -> str:
    model = reading.model
    own, *taught = (f"{significant(t.low)} and {significant(t.high)}" for t in reading.facts.slope_tests)
    ends = f"{reading.x_name} is between {own}"
    ends += "".join(f" (or, by the textbook's formula, between {each})" for each in taught if each != own)
    return f"We are {level_text(model)} confident that the true slope of {model.y.name} against {ends}."
