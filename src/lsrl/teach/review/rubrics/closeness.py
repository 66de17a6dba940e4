"""How closely the line fits: r², and the standard deviation of the residuals."""

from itertools import islice

from lsrl.teach.review.figures import judge_r_squared
from lsrl.teach.review.lexicon import ACTUAL, COMPARATIVE, DOWN, EXPLAINED, MODEL, PREDICTED, UP, VARIATION
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.rubrics.shared import need_unit
from lsrl.teach.review.tokens import RESPONSE
from lsrl.teach.review.vocabulary import is_plain
from lsrl.words.sentences import r_squared_symbol

_RIGHT = "accura*|correct*|right|exact*|perfect*|precise*|reliab*|spot_on|chance|probability|sure|certain"
_REST = "unexplained|other|remaining|rest|left|leftover|leaves|leaving|not|else|remainder"
_GOOD_FIT = "good|great|strong fit|model|predictor"
_ACCOUNTS = f"{EXPLAINED}|due_to|down_to|comes_from|predictable|predicted_by|predicted_from"
_OF_THE_REST = (
    "rest|remainder|remaining|other|leftover ~8 other|else|unexplained|random*|not|chance|"
    "factor*|things|stuff|probably|maybe",
    *("# % ~12 not", "other # %? ~4 like|such_as|could|might|maybe|probably"),
)
_COUNTED = (
    "all|every|each|most ~4 lie*|fall*|is|are|sit*|land* ~1 on the ~2 line",
    "r2 ~5 %|percentage|proportion|fraction|many of? the? data? point*|dots|observations",
    *("line ~1 through|touches|hits ~1 all|every|most", "r2 ~5 how often|accurate"),
    "how many ~5 on the line",
)
_TYPICAL = "typical*|usual*|average|general*|normally|tend*|expect*|mostly|normal|commonly|give_or_take"
_MOVED_BY = f"{UP}|{DOWN.replace('|off', '')} by"
_SWEEPING = "all|every|each|always|exactly|maximum|max|biggest|largest|at_most|the_most|worst|total"
_ONE_SIDED = (
    "too_high|too_low|above|below|overest*|underest*|overpre*|underpre*",
    f"{COMPARATIVE} than the|what|*ed|it",
)
_NOT_A_MISS = ("deviation of ~2 Y|X", "average ~2 Y|is|gets|has", "each|every|per|another ~1 X", "Y # V on")
_MISS = "off|away|miss*|error*|differ*|deviat*|residual|wrong|far|from|vary|varies|within|distance"
_MISS += "|out|apart|between|above_or_below|over_or_under|higher_or_lower|more_or_less"
_AS_INPUT = "use|uses|using|used|from|on|with|given|knowing|know|by|=|its|their|for_a|for_the ~3"


def mark_r_squared(reading: Reading) -> None:
    model = reading.model
    shares = shares_in(reading)
    rights = [judge_r_squared(reading, each, may_be_rest=reading.has(_REST)) for each in shares]
    why = f"{r_squared_symbol(model)} is the share of the variation in {model.y.name} that is explained."
    not_a_count = f"{why} It does not count points or right predictions."
    for each in shares:
        if kind := _misreading(reading, each):
            if kind == "points_on_line":
                reading.accuse(kind, Hit(each.at, each.at), not_a_count)
            else:
                reading.suspect(kind, Hit(each.at, each.at), why)
    if not model.is_perfect and not reading.has("if|would"):
        reading.accuse("points_on_line", reading.says(*_COUNTED), not_a_count)
    if rights == [True] and reading.after(shares[0], f"~9 not ~1 {EXPLAINED}", "~9 unexplained"):
        reading.accuse("wrong_meaning", shares[0], why)
    if not reading.whole.has("slope|r|plot|scatterplot|graph|or_negative"):
        hit = reading.says("r2 ~~9 so|means|shows|tells|therefore ~6 positive", "positive ~4 since r2")
        reading.accuse("wrong_direction", hit, "r² is never negative, so it cannot show a direction.")
    hit = reading.says("variation in|of the? predicted Y")
    reading.advise("predicted_variation", hit, f"It is the variation in the actual {model.y.name}.")
    if any(rights):
        reading.accepts(*_OF_THE_REST)
    # What the line leaves is unexplained, so nothing is known to account for it.
    named = reading.says(f"other|rest|remaining|remainder ~5 @{_ACCOUNTS}")
    if named and not reading.has(*_OF_THE_REST):
        reading.doubt(named, "whether {} claims too much for the rest of the variation")
    if model.r_squared < 0.5:
        reading.accepts(
            "most ~4 unexplained|not", "not much|a_lot", f"not ~2 {_GOOD_FIT}", "which|that is ~1 low"
        )
    elif model.r_squared > 0.7:
        reading.accept(*reading.passage.asserted(_GOOD_FIT, "which|that is really|pretty|very? high|good"))
    reading.accepts(_ACCOUNTS)
    reading.need("the percentage", any(rights))
    is_of_y = reading.has(VARIATION) and reading.names(RESPONSE) and not hit
    reading.need(f"the variation in y ({model.y.name})", is_of_y)
    if model.terms.response:
        reading.need(f"that it is the variation in ln({model.y.name})", reading.takes_log(RESPONSE))
    is_by_x = reading.has(f"{MODEL}|linear") or reading.names(0)
    reading.need_in_own_words(f"what explains it ({reading.x_name})", reading.has(_ACCOUNTS) and is_by_x)


def shares_in(reading: Reading) -> list[Quantity]:
    numbers = reading.having("level", "limit", "change", "r2")
    parts = [q for q in numbers if reading.after(q, "of|the" if q.value < 1 else "~1 out of #|every")]
    return [each for each in numbers if each.role == "r2" or each.unit == "%" or each in parts]


def _misreading(reading: Reading, share: Quantity) -> str | None:
    """A share of anything but the variation is no reading of r²."""
    passage, clause = reading.passage, reading.passage.clause(share.at)
    beside = clause if reading.has(EXPLAINED) else range(clause.start, share.at + 4)
    if reading.after(share, f"of|the ~3 {VARIATION}|why|how") or passage.has(_REST, within=beside):
        return None
    if reading.after(share, f"{_RIGHT}|likely|of_the_time") or reading.before(share, f"{_RIGHT} ~3"):
        return "points_on_line"
    is_explained = reading.has(EXPLAINED, VARIATION, "due|because_of|depend*|determin*|predictable")
    if reading.after(share, "of|out") and not passage.has(VARIATION, within=clause):
        return "wrong_meaning" if is_explained and reading.after(share, "of ~3 Y|X") else "points_on_line"
    is_named = share.role == "r2" or len(passage) < 6 or reading.has("error*|squar*", "% r2")
    return None if is_explained or is_named else "wrong_meaning"


def mark_residual_sd(reading: Reading) -> None:
    model, says, why = reading.model, reading.says, reading.facts.sentences.residual_sd
    numbers = [each for each in reading.quantities if each.role not in ("step", "r", "r2") and each.precision]
    amounts = [each for each in numbers if reading.gives(each, 0 if model.is_perfect else model.residual_sd)]
    for each in amounts:
        each.is_accounted = True
    if numbers and not amounts and not numbers[-1].is_bound:
        reading.accuse("wrong_number", numbers[-1], why)
    if not model.is_perfect and not reading.has(_TYPICAL, "standard", "not ~2 all|every|always"):
        sweeping = says(_SWEEPING, "never|no|none|not ~6 more|further|farther|over")
        reading.accuse("deterministic", sweeping, f"Some errors are larger, and some smaller. {why}")
    is_about_line = reading.has(f"{PREDICTED}|{MODEL}|residual")
    misread = says("from|around the|their? class? mean|average", "from each other", _MOVED_BY)
    misread = misread or (None if reading.has("or|either|both|sometimes") else says(*_ONE_SIDED))
    if not is_about_line and not reading.has("off|away|miss*|error*"):
        misread = misread or says(*_NOT_A_MISS)
    reading.suspect("wrong_meaning", misread, f"It measures misses on both sides of the line. {why}")
    of_x = None if reading.has("Y") else says(f"{ACTUAL}|predicted X", "X is|are")
    reading.accuse("swapped_roles", of_x, why)
    if reading.is_asked:
        reading.suspect("swapped_roles", _x_as_subject(reading), why)
    reading.accept(*islice(reading.passage.find(_TYPICAL), 1))
    reading.need("the amount", amounts)
    need_unit(reading, amounts)
    reading.need("that it is a typical size", reading.has(_TYPICAL))
    is_miss = reading.has(_MISS) if is_about_line else reading.has("off|miss*|error*|out_by")
    reading.need("that it is the error of a prediction", is_miss)


def _x_as_subject(reading: Reading) -> Hit | None:
    """The errors are in y, so x may be named only as what the predictions start from."""
    passage = reading.passage
    for hit in passage.find("X"):
        token = passage.tokens[hit.at]
        if (
            token.unit
            or is_plain(token)
            or passage.follows(hit.at, "X")
            or passage.starting(hit.at, "X X? Y")
        ):
            continue
        is_predicted = passage.follows(hit.at, f"{ACTUAL}|{PREDICTED} the|of|number|amount?3")
        if is_predicted or not passage.follows(hit.at, _AS_INPUT):
            return hit
    return None
