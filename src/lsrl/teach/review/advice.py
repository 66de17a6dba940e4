"""What would make an answer fuller, though leaving it out is no mistake."""

from __future__ import annotations

from lsrl.teach.review.quantities import VARIATION
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.numbers import joined

_NEED_CONTEXT = {"slope", "intercept", "r", "r_squared", "prediction", "direction"}


def advise(readings: list[Reading]) -> None:
    """Names and units count wherever in the answer they are given."""
    first = next((each for each in readings if _NEED_CONTEXT & set(each.topics)), None)
    if first:
        _advise_on_context(first, readings)
    amounts = [
        (reading, each)
        for reading in readings
        for each in reading.having("change", "level", "slope", "intercept", "gap", "residual", "spread")
        if reading.topics and (each.variable == RESPONSE or (each.variable is None and each.role != "level"))
    ]
    if amounts and readings[0].model.y.unit and all(each.last == each.at for _, each in amounts):
        reading, amount = amounts[0]
        y = reading.model.y
        reading.advise("missing_units", reading.words(amount), f"Give the unit of {y.name}: {y.unit}.")
    for reading in readings:
        for share in reading.having("share"):
            if not reading.mistakes and not any(each.sentence.has(VARIATION) for each in readings):
                why = f"What is explained is a share of the variation in {reading.model.y.name}. Say so."
                reading.advise("say_variation", reading.sentence.quote_clause(share.at), why)


def _advise_on_context(first: Reading, readings: list[Reading]) -> None:
    model, signs = first.model, first.facts.mentions.signs
    named: set[int | None] = set()
    for token in (token for reading in readings for token in reading.sentence.tokens):
        named |= set(signs.get(token.symbol, ())) | {None if token.word in ("x", "y") else token.variable}
    wanted = [(RESPONSE, model.y), *(enumerate(model.xs) if len(model.xs) == 1 else ())]
    if absent := [each.name for at, each in wanted if at not in named and each.name not in ("x", "y")]:
        first.advise("missing_context", first.sentence.quote(), f"Put it in context: name {joined(absent)}.")
