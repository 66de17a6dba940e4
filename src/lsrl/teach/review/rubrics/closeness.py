"""How closely the line fits: r², and the standard deviation of the residuals."""

from __future__ import annotations

import math

from lsrl.teach.review.figures import judge_r_squared
from lsrl.teach.review.lexicon import ACTUAL, COMPARATIVE, DOWN, EXPLAINED, MODEL, PREDICTED, UP, VARIATION
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.rubrics.shared import need_unit
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.sentences import r_squared_symbol, shape_name

_RIGHT = "accura*|correct*|right|exact*|perfect*|precise*|reliab*|spot_on|chance|probability|sure|certain"
_REST = "unexplained|other|remaining|rest|left|leftover|leaves|leaving|not|else|remainder"
_COUNTED = (
    "all|every|each|most ~3 point*|dot*|data ~2 lie*|fall*|is|are|sit*|land* ~1 on the ~2 line",
    "line ~1 through|touches|hits all|every",
    "r2 ~5 %|percentage|proportion|fraction|many of? the? data? point*|dots|observations",
    "r2 ~5 how often|accurate",
)
_TYPICAL = "typical*|usual*|average|general*|normally|tend*|standard|expect*|mostly|normal"
_MOVED_BY = f"{UP}|{DOWN.replace('|off', '')} by"
MISS = "off|away|miss*|error*|differ*|deviat*|residual|wrong|far|from|vary|varies|within|distance"


def mark_r_squared(reading: Reading) -> None:
    model, passage = reading.model, reading.passage
    if math.isnan(model.r_squared):
        reading.doubts.append("This fit has no r² to check.")
        return
    shares = shares_in(reading)
    rights = [judge_r_squared(reading, each, may_be_rest=reading.has(_REST)) for each in shares]
    why = (
        f"{r_squared_symbol(model)} is the share of the variation in {model.y.name} that the "
        f"{shape_name(model)} explains."
    )
    not_a_count = f"{why} It does not count points or right predictions."
    for each in shares:
        if kind := _misreading(reading, each):
            reading.accuse(kind, Hit(each.at, each.at), not_a_count if kind == "points_on_line" else why)
    if (hit := reading.says(*_COUNTED)) and not model.is_perfect and not reading.has("if|would"):
        reading.accuse("points_on_line", hit, not_a_count)
    for each, is_right in zip(shares, rights):
        is_denied = passage.starting(each.last + 1, f"~9 not ~1 {EXPLAINED}", "~9 unexplained")
        if is_right and is_denied and len(shares) == 1:
            reading.accuse("wrong_meaning", each, why)
    hit = reading.says("r2 ~~9 so|means|shows|tells|therefore ~6 positive", "positive ~4 because|since ~1 r2")
    if hit and not reading.whole.has("slope|r|plot|scatterplot|graph|or_negative"):
        why = "r² is never negative, so it cannot show a direction. Read that from r or from the slope."
        reading.accuse("wrong_direction", hit, why)
    if hit := reading.says("variation in|of the? predicted Y"):
        why = f"r² is a share of the variation in the actual {model.y.name}, not in its predictions."
        reading.advise("predicted_variation", hit, why)
    is_of_y = reading.has(f"{VARIATION} ~5 Y", f"Y ~2 {VARIATION}") or reading.names(RESPONSE)
    reading.need("the percentage", any(rights))
    reading.need(f"the variation in y ({model.y.name})", reading.has(VARIATION) and is_of_y and not hit)
    is_by_x = reading.has(f"{MODEL}|linear") or reading.names(0)
    reading.need(f"what explains it ({reading.x_name})", reading.has(EXPLAINED) and is_by_x)


def shares_in(reading: Reading) -> list[Quantity]:
    return [
        each
        for each in reading.having("level", "limit", "change", "r2")
        if each.role == "r2"
        or each.unit == "%"
        or reading.passage.starting(each.at + 1, "out of")
        or (0 < each.value < 1 and reading.passage.starting(each.at + 1, "of"))
    ]


def _misreading(reading: Reading, share: Quantity) -> str | None:
    """A share of anything but the variation is no reading of r²."""
    passage, after = reading.passage, share.last + 1
    clause = passage.clause(share.at)
    if passage.starting(after, f"of ~3 {VARIATION}|why|how") or passage.has(_REST, within=clause):
        return None
    if passage.starting(after, f"{_RIGHT}|likely|confident", "of the time") or passage.follows(
        share.at, f"{_RIGHT} ~3"
    ):
        return "points_on_line"
    if passage.has(VARIATION, within=clause) and passage.has(EXPLAINED, within=clause):
        return None
    is_explained = reading.has(EXPLAINED, VARIATION, "due|because_of|depend*|determin*|predictable")
    if passage.starting(after, "of|out") and not passage.has(VARIATION, within=clause):
        is_of_y = is_explained and passage.starting(after, "of ~3 Y|X")
        return "wrong_meaning" if is_of_y else "points_on_line"
    is_named = share.role == "r2" or len(passage) < 6 or reading.has("error*|squar*")
    return None if is_explained or is_named else "wrong_meaning"


def mark_residual_sd(reading: Reading) -> None:
    model, passage, why = reading.model, reading.passage, reading.facts.sentences.residual_sd
    if math.isnan(model.residual_sd) or model.terms.response:
        reading.doubts.append("This fit has no typical error in the units of y to check.")
        return
    numbers = [each for each in reading.quantities if each.role not in ("step", "r", "r2") and each.precision]
    truth = 0 if model.is_perfect else model.residual_sd
    amounts = [each for each in numbers if reading.gives(each, truth)]
    for each in amounts:
        each.is_accounted = True
    if numbers and not amounts and not numbers[-1].is_bound:
        reading.accuse("wrong_number", numbers[-1], why)
    sweeping = reading.says(
        "all|every|each|always|exactly|maximum|max|biggest|largest|at_most|the_most|worst|total"
    )
    sweeping = sweeping or next(passage.find("never|no|none|not ~6 more|further|farther|over"), None)
    if sweeping and not model.is_perfect and not reading.has(_TYPICAL, "not ~2 all|every|always"):
        reading.accuse("deterministic", sweeping, f"Some errors are larger, and some smaller. {why}")
    above = reading.says("too_high|above|over|overestimat*|overpredict*|higher|more_than_predicted")
    below = reading.says("too_low|below|under|underestimat*|underpredict*|lower|less_than_predicted")
    is_about_line = reading.has(f"{PREDICTED}|{MODEL}|residual")
    above = above or (
        None if reading.has("or") else reading.says(f"{COMPARATIVE} than ~2 {PREDICTED}|{MODEL}")
    )
    misread = (
        (None if above and below else above or below)
        or reading.says("from|of|around the|their? mean|average", "from each other", _MOVED_BY)
        or (None if is_about_line else reading.says("deviation of ~2 Y|X", "average ~2 Y|is|gets|has"))
        or (None if is_about_line or reading.has(MISS) else reading.says("each|every|per ~1 X", "Y ~4 # Y"))
    )
    is_error = reading.has("average ~2 error|miss|distance|residual")
    if (
        misread
        and not (is_error and passage.starting(misread.at, "average"))
        and not reading.has("off ~3 or")
    ):
        reading.accuse("wrong_meaning", misread, f"It measures misses on both sides of the line. {why}")
    if (hit := reading.says(f"{ACTUAL}|{PREDICTED} X")) and not reading.has("Y"):
        reading.accuse("swapped_roles", hit, why)
    reading.need("the amount", amounts)
    need_unit(reading, max(amounts, key=lambda each: each.last - each.at, default=None))
    reading.need("that it is a typical size", reading.has(_TYPICAL.replace("|standard", "")))
    reading.need("that it is the error of a prediction", is_about_line and reading.has(MISS))
