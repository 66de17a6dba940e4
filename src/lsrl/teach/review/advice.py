"""What would make an answer fuller, though leaving it out is no mistake."""

from __future__ import annotations

from collections.abc import Iterable

from lsrl.teach.review.lexicon import DOWN, PREDICTED
from lsrl.teach.review.quantities import VARIATION
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.sentence import Hit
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
        _advise_on_habits(reading)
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


def _advise_on_habits(reading: Reading) -> None:
    """Slips that cost marks, but whose wording is too varied to accuse anyone of."""
    sentence, model, y = reading.sentence, reading.model, reading.model.y.name

    def advise_at(hits: Iterable[Hit], kind: str, why: str) -> None:
        for hit in hits:
            reading.advise(kind, sentence.quote(hit.first, hit.last), why)

    if sentence.has("r|r2|correlation ~6 high|close|large|near|strong") and not any(
        each.sentence.has("residual|plot|scatterplot|graph") for each in reading.answer
    ):
        hits = sentence.asserted(
            "linear|line ~2 is appropriate|suitable|right|correct", "must|has_to be linear"
        )
        advise_at(
            hits, "form_from_r", "A curve can have a high r too. Judge the form from the residual plot."
        )
    for change in reading.having("change"):
        if change.value < 0 and sentence.follows(change.at, f"{DOWN} by ~1"):
            why = "A decrease by a negative amount is an increase. Give the direction or the sign, not both."
            reading.advise("double_negative", reading.words(change), why)
        is_plain = reading.facts.is_plain and not reading.facts.mentions.sharing("%")
        if change.unit == "%" and is_plain and change.is_near(reading.facts.only_slope):
            reading.advise(
                "slope_as_percent",
                reading.words(change),
                f"The slope is in the units of {y}, not a percentage.",
            )
    why = f"r² is a share of the variation in the actual {y}. The predictions hold only the explained part."
    advise_at(sentence.asserted("# %? of the? variation in the? predicted Y"), "predicted_variation", why)
    advise_at(sentence.asserted("r|correlation is|=|of # V per|/"), "r_has_no_unit", "r has no unit.")
    if "equation" in reading.topics and not sentence.has(f"{PREDICTED}|hat"):
        reading.advise(
            "say_predicted",
            sentence.quote(),
            f'An equation gives the predicted {y}: write "predicted", or a hat.',
        )
    if len(model.xs) == 1 and model.x_range() and not reading.facts.is_outside(0, 0):
        hits = sentence.find("intercept ~3 no|not ~3 meaning*|sense", "intercept ~2 meaningless")
        advise_at(
            hits,
            "intercept_inside",
            f"The data reach {model.xs[0].name} = 0, so the intercept has a meaning here.",
        )
