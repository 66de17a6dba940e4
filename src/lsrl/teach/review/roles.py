"""Which variable an answer takes to be predicted, and which to do the predicting."""

from lsrl.model.model import Model
from lsrl.teach.review.lexicon import EXPLAINED, VARIATION
from lsrl.teach.review.reading import Reading
from lsrl.words.numbers import joined

_RESPONSE = "response|dependent|outcome|output"
_EXPLANATORY = "explanatory|independent|predictor|input"
_ITS = "the|a|an|its|their|his|her|your|our|how|much|many|number|amount|of|U?4"
_IS = "variable? here|in_this_model|in_this_case? is|was|as|=|:|(|would_be"
_SWAPPED = (
    *(f"@X is|was|as|being the|our|a? {_RESPONSE}", f"@Y is|was|as|being the|our|an|a? {_EXPLANATORY}"),
    *(f"{_RESPONSE} {_IS} {_ITS} @X", f"{_EXPLANATORY} {_IS} {_ITS} @Y", "regression of @X on Y"),
    f"predict*|estimat* {_ITS} ~1 @X ~4 from|using|based_on|given {_ITS} ~5 Y",
    f"use|uses|using|used|given|knowing {_ITS} ~1 Y ~~5 predict|predicts|estimate*|guess {_ITS} ~1 @X",
    f"Y is|was|being|used|to|can|helps|will?4 predict|predicts|estimate|explain {_ITS} @X",
    f"@X is|can_be predicted|estimated from|by|using {_ITS} Y",
    "# ~1 Y ~4 predicted|expected to have|be a|an|about|around?2 # @X",
)


def why_swapped(model: Model) -> str:
    names = joined([x.name for x in model.xs])
    return f"This fit predicts {model.y.name} from {names}. The other way round takes another line."


def check_roles(reading: Reading) -> None:
    passage = reading.passage
    hits = [] if reading.has("need|needs|requires ~4 line|regression") else list(passage.asserted(*_SWAPPED))
    # "Variation in y is explained by variation in x" has both.
    if reading.has(EXPLAINED, "%") and not reading.has(f"{VARIATION} in|of {_ITS} ~2 Y", "Y variation"):
        hits += passage.asserted(f"{VARIATION} in|of {_ITS} ~1 @X", "of the? @X variation")
    if reading.has("# ~1 Y", "Y of|is|=? #"):
        hits += passage.asserted(
            "predicted|estimated|expected @X X? of_the_*|of_a_*? is|of|would|will|=|for|at"
        )
    for hit in passage.asserted("@X|Y is|goes|belongs on? the|our? @X|Y"):
        pair = [passage.tokens[at] for at in hit.marks]
        is_lettered = sum(each.word in ("x", "y") for each in pair) == 1
        hits += [hit] if is_lettered and pair[0].symbol != pair[1].symbol else []
    for hit in hits:
        if not passage.starting(hit.at, "X X?2 of? Y"):  # in "study scores" the last word says what is meant
            reading.accuse("swapped_roles", hit, why_swapped(reading.model))
