"""Which way an answer says that y goes as x rises."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from lsrl.teach.review.lexicon import ADJECTIVES, DOWN, LESS, MORE, UP
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.tokens import RESPONSE

SIGNS = dict.fromkeys(f"{UP}|{MORE}".split("|"), 1) | dict.fromkeys(f"{DOWN}|{LESS}".split("|"), -1)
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
    "how|V|# @old|tall|big|high|large|low|hot|cold|warm|short|young",
    "@high|low|large|small|big outlier*|gap*",
    "one|point|outlier ~5 @high|low|higher|lower",
    "@plus or minus",
)
_LINK = "association|relationship|correlation|slope|trend|direction|link|pattern|r"
_WORDED = {
    1: "positive|positively|upward|uphill",
    -1: "negative|negatively|inverse|inversely|downward|downhill",
}
_FILLER = (
    "the|a|an|its|their|your|his|her|predicted|expected|average|estimated|mean|of|amount*|number*|level*"
)
_VAGUE = frozenset(ADJECTIVES.split("|"))
_X_RISES = ("as ~2 X ~2 goes_on|passes|go_by|goes_by", "with X .? $", "over the? X|time", "as ~3 ages")
_BREAKS = "for|with|per|as|when|if|than|and|,|to_have|have|has|had"


@dataclass(frozen=True, slots=True)
class Move:
    at: int
    variable: int | None
    """None where the word is said of something else, which may run either way."""
    sign: int


def moves_in(reading: Reading) -> list[Move]:
    """Each "rises", "fewer" or "older"."""
    passage, signs = reading.passage, reading.facts.mentions.signs
    idioms = {hit.at for hit in passage.find(*_IDIOMS)}
    moves = []
    for at, token in enumerate(passage.tokens):
        word = "better" if token.symbol.startswith("improve") else token.symbol
        is_degree = word in ("more", "less") and passage.starting(at + 1, "expensive|efficient")
        if at in idioms or is_degree or not (word in SIGNS or signs.get(word) or word in _VAGUE):
            continue
        variable = _subject(reading, at, signs.get(word, {}))
        sign = 0 if variable is None else signs.get(word, {}).get(variable, SIGNS.get(word, 0))
        sign *= -1 if word in ("expensive", "efficient") and passage.follows(at, "less") else 1
        moves.append(Move(at, variable if sign else None, sign))
    return moves


def _subject(reading: Reading, at: int, owners: dict[int, int]) -> int | None:
    passage, tokens = reading.passage, reading.passage.tokens
    word = tokens[at].word
    if word not in SIGNS and len(owners) < 2:
        return min(owners, default=None)
    amounts = [
        each for each in reading.quantities if each.role in ("change", "step") and each.variable is not None
    ]
    for amount in amounts:
        if amount.at < at <= amount.last + 1 and (word not in _VERBS or not word.endswith("s")):
            return amount.variable
    # "As size goes up the price falls" lacks its comma: price is no object of the first verb.
    opening = passage.follows(at, "as|when|if|whenever ~3 @X|Y ~4") if word in _VERBS else None
    if opening and not passage.has(
        f"{UP}|{DOWN}|{MORE}|{LESS}|{ADJECTIVES}", within=range(opening.first, at)
    ):
        return tokens[opening.at].variable
    if word in _VERBS:
        if after := passage.starting(at + 1, f"in {_FILLER}?3 X|Y?2 @X|Y"):
            return tokens[after.at].variable
        amount_after = passage.starting(
            at + 1, "by|of|about|around|roughly|an|average|exactly|approximately?5 @#"
        )
        for amount in amounts:
            if amount_after and amount.at == amount_after.at:
                return amount.variable
    if after := passage.starting(
        at + 1, f"{_FILLER}?3 X|Y?2 @X|Y", f"U|time|money ~1 of|on|in? {_FILLER}? @X|Y"
    ):
        return tokens[after.at].variable
    if word in ("more", "less", "fewer") and at + 1 < len(tokens) and tokens[at + 1].variable is not None:
        # Half a name is no guide: "more fuel" is less fuel economy.
        return tokens[at + 1].variable if tokens[at + 1].symbol == "U" else None
    if len(owners) == 1:
        return min(owners)
    if passage.follows(at, "the") and word not in _VERBS:  # "the more you study"
        after = passage.starting(at + 1, "~3 @X|Y")
        return tokens[after.at].variable if after else None
    if (
        word not in _VERBS
        and passage.starting(at + 1, "~1 X|Y")
        and not passage.starting(at + 1, _BREAKS + "|at|on|in")
    ):
        return next(token.variable for token in tokens[at + 1 :] if token.symbol in ("X", "Y"))
    for before in range(at - 1, max(at - 9, passage.clause(at).start - 1), -1):
        if tokens[before].symbol in ("X", "Y"):
            return tokens[before].variable
        if passage.starting(before, _BREAKS):
            break
    return None


def judge_direction(reading: Reading, *, is_subject: bool = False) -> bool:
    """Whether the right direction is stated. If it `is_subject`, a bare "negative" states it."""
    is_general = is_subject or (reading.about in ("cause", "r_squared") and not reading.is_asked)
    claims = [*_worded(reading, is_subject), *(_paired(reading) if is_general else ())]
    slope = reading.facts.only_slope
    if math.isnan(slope):
        return False
    for sign, hit in claims:
        if sign * slope < 0:
            reading.accuse("wrong_direction", hit, why_direction(reading))
    if is_subject and not claims and len(moves := moves_in(reading)) > 1:
        reading.doubt(Hit(moves[-1].at, moves[-1].at), "which way {} goes")
    return bool(claims) and not reading.found("wrong_direction")


def why_direction(reading: Reading, predictor: int = 0) -> str:
    model, is_rising = reading.model, reading.facts.slope(predictor) > 0
    return (
        f"The slope is {'positive' if is_rising else 'negative'}: as {model.xs[predictor].name} rises, "
        f"the predicted {model.y.name} {'rises' if is_rising else 'falls'}."
    )


def _worded(reading: Reading, is_subject: bool) -> Iterator[tuple[int, Hit]]:
    if reading.has("positive or|and negative", "negative or|and positive", "would|could|might be"):
        return
    degree = ",|and|linear|curved|nonlinear|strong|weak|moderate*|fairly|very|pretty|straight|also|clearly?5"
    for sign, worded in _WORDED.items():
        patterns = (
            f"@{worded} {degree} {_LINK}|correlated|associated|related|linked|slop*",
            f"{_LINK} is|was|looks|seems|be {degree} @{worded}",
            f"{_LINK} between ~7 is|was {degree} @{worded}",
            f"line slopes|goes|trends|going @{worded}|{'up' if sign > 0 else 'down'}",
        )
        for hit in reading.passage.asserted(*patterns, *[worded] * is_subject):
            if not reading.passage.follows(hit.at, "r2 ~3"):
                yield sign, hit


def _paired(reading: Reading) -> Iterator[tuple[int, Hit]]:
    """A move of x beside a move of y. The product of their signs is the claim, in either order."""
    passage = reading.passage
    moves = [move for move in moves_in(reading) if move.variable is not None and not passage.denies(move.at)]
    for sentence in passage.sentences:
        # One case may buck the trend.
        if passage.has("some|sometimes|even_though|despite|except*|may|might|could|still", within=sentence):
            continue
        own = [move for move in moves if move.at in sentence]
        if len(own) == 1 and (rise := next(passage.find(*_X_RISES, within=sentence), None)):
            own.append(Move(rise.at, 0, 1))
        while len(own) > 1:
            first = own.pop(0)
            if (first.variable == RESPONSE) != (own[0].variable == RESPONSE):
                second = own.pop(0)
                yield first.sign * second.sign, Hit(second.at, second.at)
