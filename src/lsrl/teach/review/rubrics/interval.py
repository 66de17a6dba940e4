"""The meaning of the slope's confidence interval."""

import math

from lsrl.teach.review.direction import why_direction
from lsrl.teach.review.lexicon import DOWN, LESS
from lsrl.teach.review.reading import OPENING, Reading
from lsrl.teach.review.roles import why_swapped
from lsrl.teach.review.rubrics.shared import has_foreign_unit, need_context
from lsrl.teach.review.rubrics.slope import UNIT_STEP
from lsrl.words.numbers import significant
from lsrl.words.values import level_text

_MISREAD = (
    *("# % of|chance|probability|likely", "probability|chance ~8 # %", "slope is|= # .? $"),
    "any|individual|single|particular|specific ~2 will|is|has",
    "confident|sure ~3 sample_slope|our_slope|estimated_slope|correlation|r|intercept",
)


def mark_slope_interval(reading: Reading) -> None:
    model, test, why = reading.model, reading.facts.slope_test, interval_sentence(reading)
    shares = [each for each in reading.quantities if each.unit == "%"]
    levels = [each for each in shares if each.value / 100 == model.level or reading.after(each, "conf*|sure")]
    steps = [each for each in reading.having("step", "change") if each.is_of_x or each.role == "step"]
    numbers = [each for each in reading.quantities if each not in levels + steps and each.precision]
    sizes = [s.value * by for s in steps or [UNIT_STEP] for by in reading.facts.mentions.factors(0, s.unit)]
    slack = 0.03 * (test.high - test.low)
    lows, highs = (
        [each for each in numbers if any(reading.gives(each, end * size, slack * size) for size in sizes)]
        for end in (test.low, test.high)
    )
    for each in [*levels, *steps, *lows, *highs]:
        each.is_accounted = True
    strays = [each for each in levels if not math.isclose(each.value, 100 * model.level)]
    is_rate, is_clear = steps or reading.has("slope|rate"), not test.low < 0 < test.high
    misread = None if reading.has("intervals ~6 captur*|contain*|include*") else reading.says(*_MISREAD)
    if lows and highs:
        if is_clear and (lows[0].value < 0 or bool(reading.says(f"{DOWN}|{LESS}"))) != (test.high < 0):
            reading.accuse("wrong_direction", lows[0], why_direction(reading))
        in_x = next((each for each in lows + highs if has_foreign_unit(reading, each)), None)
        reading.accuse("swapped_roles", in_x, why_swapped(model))
        misread = misread or (None if is_rate else reading.says("Y ~5 between|from"))
    elif not reading.has("±|/|plus_or_minus"):
        strays += [each for each in numbers if not each.is_accounted and each.role == "aside" and each.value]
    reading.accuse("wrong_number", next(iter(strays), None), why)
    reading.accuse("wrong_meaning", misread, f"The interval is about the true slope. {why}")
    reading.need(f"the confidence ({level_text(model)})", levels and reading.has("confiden*|sure|certain"))
    reading.need("both ends of the interval", lows and highs)
    is_general = reading.has("true|population|real|actual|average|mean|predicted|expected")
    reading.need("that it is about the true slope", is_rate and is_general)
    need_context(reading)
    _judge_conclusion(reading, is_clear)


def _judge_conclusion(reading: Reading, is_clear: bool) -> None:
    """An answer need not say whether the interval holds 0, but if it does it must be right."""
    passage, claims = reading.passage, []
    for hit in passage.find("contain*|include*|has|have|captur* ~1 @#", "@# is not? in|inside|within"):
        if not passage.tokens[hit.at].value:
            claims.append(passage.denies(hit.at) or bool(passage.starting(hit.at, "# is not")))
    is_null = reading.has("no|not ~3 evidence|relationship|association|correlation|significant")
    claims += [not is_null] if is_null or reading.says("convincing|significant") else []
    if set(claims) - {is_clear} or (reading.says("prove*") and not is_clear):
        why = "leaves out 0, which is evidence of" if is_clear else "holds 0, so it cannot show or rule out"
        reading.accuse("wrong_reason", OPENING, f"The interval {why} a linear relationship.")
    elif claims:
        reading.need("whether it holds 0", True)


def interval_sentence(reading: Reading) -> str:
    model, test = reading.model, reading.facts.slope_test
    ends = f"{reading.x_name} is between {significant(test.low)} and {significant(test.high)}"
    return f"We are {level_text(model)} confident that the true slope of {model.y.name} against {ends}."
