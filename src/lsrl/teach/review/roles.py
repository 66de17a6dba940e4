"""Which variable an answer takes to be predicted, and which to do the predicting."""

from __future__ import annotations

from lsrl.model.model import Model
from lsrl.teach.review.quantities import EXPLAINED, VARIATION
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.sentence import Hit
from lsrl.words.numbers import joined

_RESPONSE = "response|dependent|outcome|output"
_EXPLANATORY = "explanatory|independent|predictor|input"
_ITS = "the|a|an|its|their|his|her|your|our|how|much|many|number|amount|of?4"
_IS = "variable? here|in_this_model|in_this_case? is|was|as|=|:|,|(|would_be"


def why_swapped(model: Model) -> str:
    return (
        f"This fit predicts {model.y.name} from {joined([x.name for x in model.xs])}. Predicting the other "
        "way round takes another line, which is not this one turned over."
    )


def check_roles(reading: Reading) -> None:
    sentence = reading.sentence
    if sentence.has(f"{_RESPONSE}|{_EXPLANATORY} variable|is", f"the {_RESPONSE}|{_EXPLANATORY}"):
        reading.topics.append("roles")
    if reading.is_about_another_fit or sentence.has(
        "would need|have|require", "need|needs|requires ~3 line|regression"
    ):
        return
    hits = [
        *sentence.asserted(
            f"@X is|was|as|being the|our|a? {_RESPONSE}", f"@Y is|was|as|being the|our|an|a? {_EXPLANATORY}"
        ),
        *sentence.asserted(f"{_RESPONSE} {_IS} {_ITS} @X", f"{_EXPLANATORY} {_IS} {_ITS} @Y"),
        *sentence.asserted(f"predict*|estimat* {_ITS} ~1 @X ~4 from|using|based_on|given {_ITS} ~1 Y"),
        *sentence.asserted(f"use|uses|using|used {_ITS} ~1 Y ~4 to predict|estimate {_ITS} ~1 @X"),
        *sentence.asserted(
            f"Y is|was ~1 used to predict|estimate|explain {_ITS} ~1 @X",
            f"using|given|knowing|from {_ITS} Y ,? ~4 predict|predicts|estimate|estimates {_ITS} @X",
            f"Y can|helps|will predict {_ITS} @X",
            f"@X is|can_be predicted|estimated from|by|using {_ITS} Y",
        ),
        *sentence.asserted(f"Y predicts {_ITS} @X", "regression of @X on Y"),
    ]
    hits += _misplaced_letters(reading)
    if sentence.has(EXPLAINED):
        hits += sentence.asserted(f"{VARIATION} in|of {_ITS} @X", "of the? @X variation")
        hits += [
            hit for hit in sentence.asserted(f"variation in|of {_ITS} ~1 @X") if _is_only_x(reading, hit)
        ]
        # "Variation in y is explained by variation in x" has both.
        if sentence.has(f"{VARIATION} in|of {_ITS} ~2 Y", "Y variation"):
            hits = [hit for hit in hits if not sentence.has(VARIATION, within=range(hit.first, hit.last + 1))]
    if sentence.has("# ~1 Y", "Y of|is|=? #"):
        hits += sentence.asserted(
            "predicted|estimated|expected @X X? of_the_*|of_a_*? is|of|would|will|=",
            "predicted|estimated|expected @X X? for|at|when ~3 Y|#_Y",
        )
    for hit in hits:
        if not _continues(reading, hit) and not _is_other_role(reading, hit):
            reading.topics.append("roles")
            reading.accuse("swapped_roles", sentence.quote(hit.first, hit.last), why_swapped(reading.model))


def _misplaced_letters(reading: Reading) -> list[Hit]:
    """As in "price is the x variable", or "price goes on the x axis"."""
    sentence = reading.sentence
    patterns = [
        f"@{name} is|goes|belongs on? the|our @{letter} variable|axis" for name, letter in ("XY", "YX")
    ]
    return [hit for hit in sentence.asserted(*patterns) if sentence.tokens[hit.marks[1]].word in ("x", "y")]


def _is_only_x(reading: Reading, hit: Hit) -> bool:
    return not reading.sentence.has("Y|by|with|that|is|from", within=range(hit.first, hit.last))


def _continues(reading: Reading, hit: Hit) -> bool:
    """In "study scores" the last word says what is meant."""
    sentence = reading.sentence
    return sentence.tokens[hit.at].symbol == "X" and bool(sentence.starting(hit.at + 1, "X?2 of? Y"))


def _is_other_role(reading: Reading, hit: Hit) -> bool:
    """In "y is the response, x is the predictor", x follows "response" and is none."""
    return hit.at == hit.last and bool(
        reading.sentence.starting(hit.at + 1, f"V?2 is|as|was? the|our? {_RESPONSE}|{_EXPLANATORY}")
        and reading.sentence.has(",", within=range(hit.first, hit.last))
    )
