"""Claims about the slope, the intercept and the equation."""

from __future__ import annotations

import math

from lsrl.teach.review.direction import why_direction
from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, LESS, UP
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.roles import why_swapped
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.equation import equation, printed_coefficients
from lsrl.words.numbers import significant
from lsrl.words.values import change_text

_PER = (365.25, 30.4375, 7, 1 / 24, 1 / 1440, 60, 3600, 86_400)


def check_slope(reading: Reading) -> None:
    if reading.sentence.has("slope"):
        reading.topics.append("slope")
    if reading.sentence.has("intercept"):
        reading.topics.append("intercept")
    if reading.is_about_another_fit:
        return
    pair = _step_and_change(reading)
    if pair:
        reading.topics.append("slope")
        _check_rate(reading, *pair)
    if reading.facts.is_plain and len(reading.model.xs) == 1:
        _check_equation(reading)
        for quantity in reading.having("slope"):
            if not pair or quantity is not pair[1]:
                _check_named_slope(reading, quantity)
        for quantity in reading.having("intercept"):
            if not _is_intercept(reading, quantity):
                words = reading.sentence.quote_clause(quantity.at)
                reading.accuse("wrong_number", words, reading.facts.sentences.intercept)


def _step_and_change(reading: Reading) -> tuple[Quantity, Quantity] | None:
    """The change that is supposed, and the change that is said to go with it."""
    sentence = reading.sentence
    steps = [each for each in reading.having("step") if _is_real_step(reading, each)]
    changes = reading.having("change")
    if not steps and len(changes) == 2:
        supposed = [each for each in changes if sentence.follows(each.at, "if|when|as|whenever ~7")]
        in_x = [each for each in changes if each.variable not in (None, RESPONSE)]
        is_unit = [each for each in changes if each.value == 1 and each.variable == RESPONSE]
        if in_x and is_unit and not in_x[0].is_near(1 / (reading.facts.only_slope or math.nan)):
            steps = is_unit if in_x[0].is_near(reading.facts.only_slope) else []
        steps = steps or (supposed[:1] if supposed and supposed[0].is_sure else in_x[:1])
    in_x = [each for each in changes if each.variable not in (None, RESPONSE) and each.is_sure]
    if len(steps) == 1 and steps[0].precision == 0 and len(in_x) == 1 and len(changes) > 1:
        steps = in_x  # "10 more hours means 3 more points each term"
    steps.sort(key=lambda each: (each.variable == RESPONSE, not each.is_sure, each.precision == 0))
    if not steps:
        return None
    step = steps[0]
    others = [
        each for each in changes if each is not step and (each.variable != step.variable or not each.is_sure)
    ]
    # "0.4 cm per gram" is a change, though no word says so.
    others = others or [
        each
        for each in reading.having("level", "slope")
        if sentence.starting(each.last + 1, "V?2 per|for_each|for_every|with_each|/|a|each|every")
        and 0 < step.at - each.last < 5
        and each.variable != step.variable
    ]
    if not others or len({(each.variable, each.value) for each in steps if each.variable != RESPONSE}) > 1:
        return None
    change = min(others, key=lambda each: (each.variable is None, abs(each.at - step.at)))
    if len(others) > 1 and step.variable != RESPONSE:
        change = next((each for each in others if _fits(reading, step, each)), change)
    change.role = "slope" if change.role == "slope" else "change"
    return step, change


def _is_real_step(reading: Reading, step: Quantity) -> bool:
    """Not the "per day" of "hours of sleep per day"."""
    sentence = reading.sentence
    if step.precision or sentence.starting(step.at + 1, "extra|additional|added|more|increase|rise|unit"):
        return True
    if step.variable is None:
        return False
    own = reading.facts.mentions.measures[step.variable].unit
    is_dated = step.variable != RESPONSE and reading.model.xs[step.variable].kind == "date"
    is_named = sentence.starting(step.last + 1, f"of|in|{COMPARATIVE}|increase")
    return (
        step.unit in (None, "own", own)
        or is_dated
        or bool(is_named)
        or step.unit in ("hour", "minute", "decade")
    )


def _expected(reading: Reading, step: Quantity, change: Quantity) -> list[float]:
    """The changes that could go with this step. There are none where it cannot be told."""
    facts, terms = reading.facts, reading.model.terms
    slope = facts.slope(step.variable or 0)
    if (
        math.isnan(slope)
        or terms.transform_of(reading.predictor)
        or (step.variable is None and len(reading.model.xs) > 1)
    ):
        return []
    slopes = [slope, float(f"{slope:.2g}"), round(slope, 2) or slope]
    factors = facts.mentions.factors(step.variable or 0, step.unit)
    moved = [each * step.value * factor for each in slopes for factor in factors]
    if not terms.response:
        is_relative = "%" in (step.unit, change.unit) and not facts.mentions.sharing("%")
        return [] if is_relative else moved
    if change.unit != "%" or max(map(abs, moved)) > 50:
        return []
    return [100 * each for change in moved for each in (math.expm1(change), change)]


def _fits(reading: Reading, step: Quantity, change: Quantity) -> bool:
    if not reading.model.terms.response:
        change.factors = reading.facts.mentions.factors(RESPONSE, change.unit)
    return any(change.is_near(each) for each in _expected(reading, step, change))


def _check_rate(reading: Reading, step: Quantity, change: Quantity) -> None:
    sentence, model = reading.sentence, reading.model
    words = sentence.quote(min(step.at, change.at), max(step.last, change.last))
    if step.variable == RESPONSE:
        if change.variable not in (None, RESPONSE) and (step.is_sure or change.is_sure):
            reading.accuse("swapped_roles", words, why_swapped(model))
        return
    reading.predictor = step.variable or 0
    if change.role == "change":
        reading.outcomes.append(change)
    is_right, expected = _fits(reading, step, change), _expected(reading, step, change)
    if not expected:
        return
    if not is_right and not change.is_bound:
        size = (
            f"{significant(abs(expected[0]))}%"
            if model.terms.response
            else change_text(model.y, abs(expected[0]))
        )
        why = (
            f"For that step in {model.xs[reading.predictor].name}, the predicted {model.y.name} changes "
            f"by {size}."
        )
        reading.accuse("wrong_number", reading.words(change), why)
    is_worded = sentence.has(f"{DOWN}|{LESS}", "negative") or (
        change.value > 0 and sentence.has(f"{UP}|{COMPARATIVE}")
    )
    is_signed = sentence.tokens[change.at].is_signed or change.role == "slope"
    if is_signed and not is_worded and change.value * expected[0] < 0:
        reading.accuse("wrong_direction", words, why_direction(reading, reading.predictor))


def _is_slope(reading: Reading, quantity: Quantity) -> bool:
    slope, is_timed = reading.facts.only_slope, reading.model.xs[0].kind != "number"
    quantity.factors = reading.facts.mentions.factors(RESPONSE, quantity.unit)
    return any(quantity.is_near(slope * per) for per in (1, *(_PER if is_timed else ())))


def _is_intercept(reading: Reading, quantity: Quantity, sign: int = 1) -> bool:
    model = reading.model
    if not model.terms.intercept or quantity.is_bound:
        return True
    # By hand it is the mean of y less a rounded slope times the mean of x.
    slack = abs(model.solution.mean(1) * model.solution.slope) * 0.005
    quantity.factors = reading.facts.mentions.factors(RESPONSE, quantity.unit)
    return any(
        quantity.is_near(each, slack, share=0.01)
        and (sign * quantity.value * each >= 0 or abs(each) <= slack)
        for each in (model.solution.intercept, float(printed_coefficients(model)[0][0]))
    )


def _check_named_slope(reading: Reading, quantity: Quantity) -> None:
    sentence, slope = reading.sentence, reading.facts.only_slope
    words = sentence.quote_clause(quantity.at)
    if quantity.is_bound or (quantity.value == 0 and sentence.has("would|if|test*|hypothesis|null")):
        return
    if _is_slope(reading, quantity):
        if quantity.value * slope < 0 and not sentence.has(f"{DOWN}|{LESS}|negative"):
            reading.accuse("wrong_direction", words, why_direction(reading))
    elif slope and quantity.is_near(1 / slope):
        reading.accuse("swapped_roles", words, why_swapped(reading.model))
    elif not reading.found("swapped_roles"):
        reading.accuse("wrong_number", words, f"The slope is {significant(slope, 4)}.")


def _check_equation(reading: Reading) -> None:
    sentence, model = reading.sentence, reading.model
    why = f"The line is: {equation(model)}." if reading.having("constant", "coefficient") else ""
    for quantity in reading.having("constant", "coefficient"):
        reading.topics.append("equation")
        sign = -1 if sentence.follows(quantity.at, "-") else 1
        if sentence.has("X )? = # +|-? # *|(? Y", "X )? = # *|(? Y"):
            reading.accuse("swapped_roles", sentence.quote(), why_swapped(model))
        elif quantity.role == "constant":
            if not _is_intercept(reading, quantity, sign):
                reading.accuse("wrong_number", reading.words(quantity), why)
        elif not _is_slope(reading, quantity):
            reading.accuse("wrong_number", reading.words(quantity), why)
        elif sign * quantity.value * reading.facts.only_slope < 0:
            reading.accuse("wrong_direction", sentence.quote(quantity.at - 1, quantity.last), why)
