"""Claims about r and r²."""

from __future__ import annotations

import math

from lsrl.teach.review.lexicon import MODEL, PREDICTED
from lsrl.teach.review.quantities import EXPLAINED, VARIATION, Quantity
from lsrl.teach.review.reading import Reading
from lsrl.words.numbers import correlation, percent
from lsrl.words.sentences import r_squared_symbol, shape_name

_RIGHT = "accura*|correct*|right|exact*|perfect*|precise*|reliab*|spot_on|true"
_ON_LINE = (
    "on|onto|along|near|close_to|touch*|hit|hits|follow*|fit|fits|match*|through|agree*_with ~5 "
    f"{MODEL}|{PREDICTED}",
    f"{PREDICTED}|{MODEL} ~6 {_RIGHT}",
    f"{_RIGHT} ~6 {PREDICTED}|{MODEL}",
    f"are|were|be|is {PREDICTED}|captured|covered by",
    f"miss|misses|off the ~2 {MODEL}",
    f"equal* ~3 {PREDICTED}",
    "residual of|is|=? #",
)
_REST = "unexplained|other|remaining|rest|left|leftover|leaves|leaving|not|else|remainder"


def check_strength(reading: Reading) -> None:
    sentence = reading.sentence
    if sentence.has("r2", f"{EXPLAINED} ~8 variation", f"variation ~10 {EXPLAINED}") or reading.having(
        "share"
    ):
        reading.topics.append("r_squared")
    if sentence.has("r|correlat*"):
        reading.topics.append("r")
    _check_counting(reading)
    if reading.is_about_another_fit or math.isnan(reading.model.r_squared):
        return
    for quantity in reading.having("r2", "share"):
        _check_r_squared(reading, quantity)
    for quantity in reading.having("r") if not math.isnan(reading.model.r) else ():
        _check_r(reading, quantity)


def _share(quantity: Quantity) -> tuple[float, float]:
    """As a fraction, with its precision."""
    scale = 100 if quantity.unit == "%" or (quantity.role != "r" and abs(quantity.value) > 1.5) else 1
    return abs(quantity.value) / scale, quantity.precision / scale


def _rounds_to(quantity: Quantity, truth: float) -> bool:
    value, precision = _share(quantity)
    return abs(value - truth) <= min(precision, 0.1) * 0.501


def _agrees(quantity: Quantity, truth: float, rival: float, *by_hand: float) -> bool:
    """Leeway is given only to a number that is not plainly the rival figure."""
    value, precision = _share(quantity)
    if any(_rounds_to(quantity, each) for each in (truth, *by_hand)) or 0 <= truth - value < min(
        precision, 0.01
    ):
        return True
    is_round = quantity.is_rough and round(value * 100, 6) % 5 == 0
    return abs(value - truth) <= (0.05 if is_round else 0 if _rounds_to(quantity, rival) else 0.011)


def _check_r_squared(reading: Reading, quantity: Quantity) -> None:
    model, sentence = reading.model, reading.sentence
    truth, size = model.r_squared, math.sqrt(max(model.r_squared, 0))
    symbol, shown = r_squared_symbol(model), percent(truth, model.is_perfect)
    words = sentence.quote_clause(quantity.at)
    if quantity.role == "r2" and quantity.value < 0:
        is_r = _agrees(quantity, size, truth) and not _rounds_to(quantity, truth)
        reading.accuse(
            "r_vs_r_squared" if is_r else "wrong_number", words, f"{symbol} has no sign: it is {shown}."
        )
    if quantity.is_bound or _agrees(quantity, truth, size, round(size, 2) ** 2):
        return
    is_rest = quantity.role == "share" and sentence.has(_REST)
    if is_rest and _agrees(quantity, 1 - truth, 1 - size, 1 - round(size, 2) ** 2):
        return
    if _agrees(quantity, size, truth) or (is_rest and _rounds_to(quantity, 1 - size)):
        why = (
            f"That figure comes from r. The share of the variation that is explained is its square, {shown}."
        )
        reading.accuse("r_vs_r_squared", words, why)
    else:
        reading.accuse("wrong_number", words, f"{symbol} is {shown}, not {reading.words(quantity)}.")


def _check_r(reading: Reading, quantity: Quantity) -> None:
    model, sentence = reading.model, reading.sentence
    words, shown = sentence.quote_clause(quantity.at), correlation(model.r, model.is_perfect)
    if quantity.is_bound or sentence.follows(quantity.at, "close_to|near|nearly|almost"):
        return
    if not _agrees(quantity, abs(model.r), model.r_squared):
        if _agrees(quantity, model.r_squared, abs(model.r)):
            reading.accuse("r_vs_r_squared", words, f"That figure is r². The correlation is r = {shown}.")
        elif abs(quantity.value) in (0, 1) and sentence.has("would|means|mean|perfect*"):
            return  # what r would be, and not what it is
        else:
            reading.accuse("wrong_number", words, f"r is {shown}, not {reading.words(quantity)}.")
    is_said_apart = model.r < 0 and sentence.has("negative*|±|strength|or_#")
    if quantity.value * model.r < 0 and not is_said_apart:
        reading.accuse("wrong_direction", words, f"r has the sign of the slope: it is {shown}.")
    if (
        quantity.unit != "%"
        and not sentence.has("r2|squar*|^|#_%")
        and sentence.has("proportion|fraction|share")
    ):
        for hit in sentence.asserted(f"is the proportion|fraction|share of ~2 {VARIATION}"):
            why = "It is r², not r, that gives the share of the variation that is explained."
            reading.accuse("r_vs_r_squared", sentence.quote_clause(hit.at), why)


def _check_counting(reading: Reading) -> None:
    """r² taken for a share of the cases, or for how often the line is right."""
    sentence, model = reading.sentence, reading.model
    why = (
        f"{r_squared_symbol(model)} is the share of the variation in {model.y.name} that the "
        f"{shape_name(model)} explains. It does not count points or right predictions: "
        "it can be high when no prediction is exact."
    )
    for quantity in reading.having("level", "limit", "share", "r2", "change"):
        is_share = quantity.unit == "%" or sentence.starting(quantity.at + 1, "out of")
        if is_share and _counts_cases(reading, quantity):
            reading.topics.append("r_squared")
            reading.accuse("points_on_line", sentence.quote_clause(quantity.at), why)
            if quantity.role == "level" and quantity.unit == "%":
                quantity.role = "aside"
                size = abs(model.r)
                if _rounds_to(quantity, size) and not _agrees(quantity, model.r_squared, size):
                    _check_r_squared(reading, quantity)
    patterns = (
        "all|every|each ~3 point*|dot*|data|observation* ~2 lie*|fall*|is|are|sit*|land* ~1 on the "
        f"~2 {MODEL}",
        "line ~1 through|touches|hits all|every",
        "r2 ~5 %|percentage|proportion|fraction|many of? the? data? point*|dots|observations ~3 on "
        f"~2 {MODEL}",
        "r2 ~5 how often|accurate",
    )
    for hit in () if model.is_perfect else sentence.find(*patterns):
        if not sentence.denies(hit.last) and not sentence.has("if|would|only_when"):
            reading.accuse("points_on_line", sentence.quote(hit.first, hit.last), why)


def _counts_cases(reading: Reading, quantity: Quantity) -> bool:
    sentence, after = reading.sentence, quantity.last + 1
    clause = sentence.clause(quantity.at)
    rest = range(after, clause.stop)
    if (
        sentence.has("variation|within|interval*|between_#|above|below", within=clause)
        or reading.model.is_perfect
    ):
        return False
    if sentence.starting(after, f"of ~3 {VARIATION}") or sentence.has("not", within=range(after, after + 2)):
        return False
    if sentence.starting(after, f"{_RIGHT}|certain|sure|chance|probability|likely|success*"):
        return True
    if sentence.follows(quantity.at, "accura*|correct*|right ~3"):
        return True
    if [token.word for token in sentence.tokens[after : after + 3]] == ["of", "the", "time"]:
        return not sentence.has(EXPLAINED, within=rest)
    if not sentence.starting(after, "of|out|lie*|fall*|are|land*|were"):
        return False
    return sentence.has(*_ON_LINE, within=rest) or bool(
        sentence.follows(
            quantity.at, "through|hits|touches|fits|matches|predict|predicts|gets about|around|exactly?"
        )
    )
