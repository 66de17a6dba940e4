"""Which variable an answer takes to be predicted, and which to do the predicting."""

from __future__ import annotations

from lsrl.model.model import Model
from lsrl.teach.review.lexicon import EXPLAINED, VARIATION
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.reading import Reading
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
    passage = reading.passage
    if reading.has("would need|have|require", "need|needs|requires ~3 line|regression"):
        return
    hits = [
        *passage.asserted(
            f"@X is|was|as|being the|our|a? {_RESPONSE}", f"@Y is|was|as|being the|our|an|a? {_EXPLANATORY}"
        ),
        *passage.asserted(f"{_RESPONSE} {_IS} {_ITS} @X", f"{_EXPLANATORY} {_IS} {_ITS} @Y"),
        *passage.asserted(f"predict*|estimat* {_ITS} ~1 @X ~4 from|using|based_on|given {_ITS} ~5 Y"),
        *passage.asserted(f"use|uses|using|used {_ITS} ~1 Y ~4 to predict|estimate {_ITS} ~1 @X"),
        *passage.asserted(
            f"Y is|was ~2 used to predict|estimate|explain {_ITS} ~1 @X",
            f"using|given|knowing|from {_ITS} Y Y? ,? ~4 predict|predicts|estimate|estimates {_ITS} @X",
            f"Y can|helps|will predict {_ITS} @X",
            f"@X is|can_be predicted|estimated from|by|using {_ITS} Y",
        ),
        *passage.asserted(f"Y predicts {_ITS} @X", "regression of @X on Y"),
    ]
    hits += _misplaced_letters(reading)
    if passage.has(EXPLAINED, "%"):
        hits += passage.asserted(f"{VARIATION} in|of {_ITS} @X", "of the? @X variation")
        hits += [hit for hit in passage.asserted(f"variation in|of {_ITS} ~1 @X") if _is_only_x(reading, hit)]
        # "Variation in y is explained by variation in x" has both.
        if passage.has(f"{VARIATION} in|of {_ITS} ~2 Y", "Y variation"):
            hits = [hit for hit in hits if not passage.has(VARIATION, within=range(hit.first, hit.last + 1))]
    if passage.has("# ~1 Y", "Y of|is|=? #"):
        hits += passage.asserted(
            "predicted|estimated|expected @X X? of_the_*|of_a_*? is|of|would|will|=",
            "predicted|estimated|expected @X X? for|at|when ~3 Y|#_Y",
        )
    for hit in hits:
        if not _continues(reading, hit) and not _is_other_role(reading, hit):
            reading.accuse("swapped_roles", hit, why_swapped(reading.model))


def _misplaced_letters(reading: Reading) -> list[Hit]:
    """As in "price is the x variable", or "price goes on the x axis"."""
    passage = reading.passage
    patterns = [
        f"@{name} is|goes|belongs on? the|our @{letter} variable|axis" for name, letter in ("XY", "YX")
    ]
    return [hit for hit in passage.asserted(*patterns) if passage.tokens[hit.marks[1]].word in ("x", "y")]


def _is_only_x(reading: Reading, hit: Hit) -> bool:
    return not reading.passage.has("Y|by|with|that|is|from", within=range(hit.first, hit.last))


def _continues(reading: Reading, hit: Hit) -> bool:
    """In "study scores" the last word says what is meant."""
    passage = reading.passage
    return passage.tokens[hit.at].symbol == "X" and bool(passage.starting(hit.at + 1, "X?2 of? Y"))


def _is_other_role(reading: Reading, hit: Hit) -> bool:
    """In "y is the response, x is the predictor", x follows "response" and is none."""
    return hit.at == hit.last and bool(
        reading.passage.starting(hit.at + 1, f"V?2 is|as|was? the|our? {_RESPONSE}|{_EXPLANATORY}")
        and reading.passage.has(",", within=range(hit.first, hit.last))
    )
