"""A prediction stated as what must happen."""

from __future__ import annotations

from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, MODEL, PREDICTED, UP
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.sentence import Hit

_HEDGES = (
    f"{PREDICTED}|average*|mean_Y|the_mean|tend*|typical*|usual*|general*|likely|probabl*|associat*|"
    "linked|often"
    "|should|might|may|could|overall|median|plug*|normally|correspond*|suggest*|hat|goes_with|go_with|ln|log"
)
_CERTAIN = (
    "always|definitely|guarantee*|certainly|surely|for_sure|for_certain|without_fail|every_single|every_time"
    "|certain_to|bound_to|sure_to|no_exception*|without_exception|no_matter_what|exactly|precisely|exact|must"
    "|has_to|have_to|automatically|invariably"
)
_OF_THE_METHOD = (
    "through|residual|r|r2|sum|intercept|careful|cautious|extrapolat*|range|sign|units|interpret*"
)


def check_certainty(reading: Reading) -> None:
    sentence, model = reading.sentence, reading.model
    if model.is_perfect:
        return
    why = (
        f"The fit gives the predicted {model.y.name}, which is an average: single cases vary around it. "
        'Say "predicted" or "on average".'
    )
    for hit in sentence.asserted(_CERTAIN):
        if _promises(reading, hit):
            reading.topics = reading.topics or ["direction"]
            reading.accuse("deterministic", sentence.quote_clause(hit.at), why)
    if _is_hedged(reading):
        return
    for outcome in reading.outcomes:
        words = sentence.quote_clause(outcome.at)
        if outcome.is_rough or sentence.has("about|around|roughly|approximately|or_so|would"):
            reading.advise("say_predicted", words, 'Say "predicted": "about" alone may be read as rounding.')
        elif (
            not sentence.has("cause*|causing|lead*_to|makes")
            or sentence.has("will")
            or not reading.found("causal")
        ):
            reading.accuse("deterministic", words, why)
    if "direction" in reading.topics:
        for hit in sentence.asserted("every|all|any|anyone|everyone|anybody|everybody ~8 will"):
            reading.accuse("deterministic", sentence.quote_clause(hit.at), why)


def _is_hedged(reading: Reading) -> bool:
    sentence, following = reading.sentence, reading.neighbour(1)
    if sentence.has(_HEDGES):
        return True
    # "The line says" hedges a claim; "the slope of the line means" does not.
    if any(
        not sentence.follows(hit.at, "slope|intercept of|for the|this ~2") for hit in sentence.find(MODEL)
    ):
        return True
    earlier = reading.neighbour(-1)
    if earlier and sentence.has(f"it {UP}|{DOWN}|is") and earlier.sentence.has(PREDICTED):
        return True
    if following is None or following.having("level", "change", "share", "r", "r2"):
        return False
    return following.sentence.has(f"average|{PREDICTED}|vary|varies")


def _promises(reading: Reading, hit: Hit) -> bool:
    sentence = reading.sentence
    clause, word = sentence.clause(hit.at), sentence.tokens[hit.at].word
    if sentence.has(_OF_THE_METHOD, within=clause) and not reading.outcomes:
        return False
    if sentence.has("not", within=range(hit.at, hit.last + 3)):
        return False
    if reading.found("points_on_line") or sentence.follows(hit.at, "almost|nearly"):
        return False
    if word in ("exactly", "precisely", "exact"):
        if (
            sentence.starting(hit.at + 1, "# X", "on|the_same|what|as|at|equal*")
            or "residual" in reading.topics
        ):
            return False
        is_known = sentence.has(f"know|tell*|{PREDICTED}|calculate", within=clause) and sentence.starting(
            hit.at + 1, "how|what|Y", "~1 Y"
        )
        if is_known and not sentence.starting(hit.at + 1, "#"):
            return True
        if sentence.has("every|each|all|any ~4 exactly|precisely #") and not sentence.has(_HEDGES):
            return True
        return bool(reading.outcomes or sentence.has("will|going_to", within=clause)) and (
            sentence.has("will|going_to", within=clause) or not sentence.has(_HEDGES, within=clause)
        )
    if sentence.has(
        f"{PREDICTED}|average|tend*|associat*|relationship|correlation", within=range(hit.at, clause.stop)
    ):
        return False
    if sentence.follows(hit.at, f"predicted|prediction*|{MODEL} ~2") and not word.startswith("guarantee"):
        return False
    is_outcome = any(each.role in ("level", "change") and each.at in clause for each in reading.quantities)
    return is_outcome or sentence.has(f"{UP}|{DOWN}|{COMPARATIVE}", within=clause)
