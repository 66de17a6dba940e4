"""Which way an answer says that y goes as x rises."""

from __future__ import annotations

import math
from dataclasses import dataclass

from lsrl.teach.review.lexicon import ADJECTIVES, DOWN, LESS, MORE, UP
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.residuals import compares_with_line
from lsrl.teach.review.tokens import RESPONSE

_SIGNS = dict.fromkeys(f"{UP}|{MORE}".split("|"), 1) | dict.fromkeys(f"{DOWN}|{LESS}".split("|"), -1)
_VERBS = frozenset(f"{UP}|{DOWN}".split("|"))
_IDIOMS = (
    "@more|less likely|often|accura*|reliab*|spread|scatter*|variation|data|or|than_#|precise*|"
    "certain|strongly",
    "more or @less",
    "@fall|falls|fell|falling on|within|inside|outside|near|close|right|exactly|along|above|below|"
    "between|in_the",
    "@high|low|large|small|higher|lower|larger|smaller r|r2|correlation|residual|sample|slope|error*|enough",
    "r|r2|correlation|residual|slope is|was ~1 @high|low|large|small",
    "@up to #",
    "end*|make*|made|show*|line*|add*|set|round*|break*|come*|slow*|speed*|warm*|cool* @up|down",
    "is|are|be|was|were|way|far|typically|usually @off",
    "too @high|low|large|small",
    "@hot chocolate|dog*|drink*",
)
_LINK = "association|relationship|correlation|slope|trend|direction|relation|link|pattern|r"
_WORDED = {
    1: "positive|positively|upward|uphill",
    -1: "negative|negatively|inverse|inversely|downward|downhill",
}
_FILLER = (
    "the|a|an|its|their|your|his|her|predicted|expected|average|estimated|mean|of|amount*|number*|level*"
)
_BREAKS = "for|with|per|as|when|if|than|and|,|to_have|have|has|had"


@dataclass(frozen=True, slots=True)
class Move:
    at: int
    variable: int
    sign: int


def moves_in(reading: Reading) -> list[Move]:
    """Each "rises", "fewer" or "older" whose variable can be told."""
    sentence = reading.sentence
    idioms = {hit.at for hit in sentence.find(*_IDIOMS)}
    moves = []
    for hit in sentence.find(f"{UP}|{DOWN}|{MORE}|{LESS}|{ADJECTIVES}|improve*"):
        at, word = hit.at, sentence.tokens[hit.at].word
        owners = reading.facts.mentions.signs.get("better" if word.startswith("improve") else word, {})
        if at in idioms or (word in ("more", "less") and sentence.starting(at + 1, "expensive|efficient")):
            continue
        variable = _subject(reading, at, owners)
        sign = owners.get(variable, _SIGNS.get(word, 0)) if variable is not None else 0
        if variable is not None and sign:
            is_reversed = word in ("expensive", "efficient") and sentence.follows(at, "less")
            moves.append(Move(at, variable, -sign if is_reversed else sign))
    return moves


def _subject(reading: Reading, at: int, owners: dict[int, int]) -> int | None:
    sentence, tokens = reading.sentence, reading.sentence.tokens
    word = tokens[at].word
    if word not in _SIGNS and len(owners) < 2:
        return min(owners, default=None)
    amounts = [
        each for each in reading.quantities if each.role in ("change", "step") and each.variable is not None
    ]
    for amount in amounts:
        if amount.at < at <= amount.last + 1 and (word not in _VERBS or not word.endswith("s")):
            return amount.variable
    # "As size goes up the price falls" lacks its comma: price is no object of the first verb.
    opening = sentence.follows(at, "as|when|if|whenever ~3 @X|Y ~4") if word in _VERBS else None
    if opening and not sentence.has(
        f"{UP}|{DOWN}|{MORE}|{LESS}|{ADJECTIVES}", within=range(opening.first, at)
    ):
        return tokens[opening.at].variable
    if word in _VERBS:
        if after := sentence.starting(at + 1, f"in {_FILLER}?3 X|Y?2 @X|Y"):
            return tokens[after.at].variable
        amount_after = sentence.starting(
            at + 1, "by|of|about|around|roughly|an|average|exactly|approximately?5 @#"
        )
        for amount in amounts:
            if amount_after and amount.at == amount_after.at:
                return amount.variable
    if after := sentence.starting(
        at + 1, f"{_FILLER}?3 X|Y?2 @X|Y", f"U|time|money ~1 of|on|in? {_FILLER}? @X|Y"
    ):
        return tokens[after.at].variable
    if word in ("more", "less", "fewer") and at + 1 < len(tokens) and tokens[at + 1].variable is not None:
        return tokens[at + 1].variable
    if len(owners) == 1:
        return min(owners)
    if sentence.follows(at, "the") and word not in _VERBS:  # "the more you study"
        after = sentence.starting(at + 1, "~3 @X|Y")
        return tokens[after.at].variable if after else None
    if (
        word not in _VERBS
        and sentence.starting(at + 1, "~1 X|Y")
        and not sentence.starting(at + 1, _BREAKS + "|at|on|in")
    ):
        return next(token.variable for token in tokens[at + 1 :] if token.symbol in ("X", "Y"))
    for before in range(at - 1, max(at - 9, sentence.clause(at).start - 1), -1):
        if tokens[before].symbol in ("X", "Y"):
            return tokens[before].variable
        if sentence.starting(before, _BREAKS):
            break
    return None


def check_direction(reading: Reading) -> None:
    sentence = reading.sentence
    if sentence.has("association|associated|relationship|related|linked") and not reading.topics:
        reading.topics.append("r")
    if reading.is_about_another_fit:
        return
    _check_wording(reading)
    if compares_with_line(sentence) or reading.found("swapped_roles"):
        return
    moves = [move for move in moves_in(reading) if not sentence.denies(move.at)]
    steps = [each for each in reading.having("step") if each.variable != RESPONSE and each.role == "step"]
    xs = {(move.variable, move.sign) for move in moves if move.variable != RESPONSE}
    if not xs and steps and "slope" in reading.topics:
        xs = {(reading.predictor, 1)}
    if not xs and len(reading.model.xs) == 1:
        xs = {
            (0, 1)
            for _ in sentence.find("as ~2 X ~2 goes_on|passes|go_by|goes_by", "with X $", "over the? X")
        }
    ys = [move for move in moves if move.variable == RESPONSE]
    if len(xs) != 1 or len({move.sign for move in ys}) != 1:
        return
    (predictor, sign), slope = min(xs), reading.facts.slope(min(xs)[0])
    if not reading.topics:
        reading.topics.append("direction")
    # One case may buck the trend; and with several predictors, the others may not have been held fixed.
    is_exception = sentence.has(
        "some|sometimes|occasionally|even_though|despite|exception*|may|might|could|can_still"
    )
    if is_exception or (len(reading.model.xs) > 1 and "slope" not in reading.topics):
        return
    # "Changes by -3" is checked as a number.
    is_double = any(each.value < 0 for each in reading.having("change"))
    if sign * ys[0].sign * slope < 0 and not is_double:
        at = [ys[0].at, *(move.at for move in moves), *(step.at for step in steps)]
        reading.accuse(
            "wrong_direction", sentence.quote(min(at) - 1, max(at) + 1), why_direction(reading, predictor)
        )


def why_direction(reading: Reading, predictor: int = 0) -> str:
    model, is_rising = reading.model, reading.facts.slope(predictor) > 0
    return (
        f"The slope is {'positive' if is_rising else 'negative'}: as {model.xs[predictor].name} rises, "
        f"the predicted {model.y.name} {'rises' if is_rising else 'falls'}."
    )


def _check_wording(reading: Reading) -> None:
    sentence, slope = reading.sentence, reading.facts.only_slope
    if math.isnan(slope) or sentence.has(
        "positive or|and negative", "negative or|and positive", "would|could|might"
    ):
        return
    for sign, worded in _WORDED.items():
        patterns = (
            f"@{worded} ,|and|linear|curved|nonlinear|strong|weak|moderate*|fairly|very|straight|line?5 "
            f"{_LINK}",
            f"@{worded} and|linearly?2 correlated|associated|related|linked|sloping|sloped",
            f"{_LINK} is|was|looks|seems|be ,|and|linear|strong|weak|moderate*|fairly|very|also|"
            f"clearly?6 @{worded}",
            f"{_LINK} between ~7 is|was ,|and|linear|strong|weak|moderate*|fairly|very?6 @{worded}",
            f"line slopes|goes|trends @{worded}|{'up' if sign > 0 else 'down'}",
        )
        for hit in sentence.asserted(*patterns):
            words = sentence.quote(hit.first, hit.last)
            reading.topics.append("direction")
            if sign * slope < 0:
                reading.accuse("wrong_direction", words, why_direction(reading))
            elif _is_read_from_r_squared(reading, hit.at):
                why = (
                    "r² is never negative, so it cannot show a direction. Read that from r or from the slope."
                )
                reading.accuse("wrong_direction", sentence.quote(), why)
    for hit in sentence.asserted("r2 ~4 is @positive"):
        if sentence.has(f"{UP}|{DOWN}|{MORE}", within=range(hit.last, len(sentence))) and not sentence.has(
            "not|always|slope|r|even|although"
        ):
            reading.accuse(
                "wrong_direction", sentence.quote(), "r² is never negative, so it cannot show a direction."
            )


def _is_read_from_r_squared(reading: Reading, at: int) -> bool:
    if any(each.sentence.has("slope|r|plot|scatterplot|graph") for each in reading.answer):
        return False
    before = range(at)
    return reading.sentence.has(
        "r2 ~6 ,? so|means|meaning|shows|tells|indicat*|therefore|which",
        "since|because the? r2",
        within=before,
    ) or reading.sentence.has("because|since the? r2", within=range(at, len(reading.sentence)))
