"""Which way an answer says that y goes as x rises."""

from collections.abc import Iterator
from typing import NamedTuple

from lsrl.teach.review.lexicon import ADJECTIVES, COMPARATIVE, DOWN, LESS, MORE, UP, comparative_of
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.tokens import RESPONSE

SIGNS = dict.fromkeys(f"{UP}|{MORE}".split("|"), 1) | dict.fromkeys(f"{DOWN}|{LESS}".split("|"), -1)
_VERBS = frozenset(f"{UP}|{DOWN}".split("|"))
_IDIOMS = (
    "@more|less|most likely|often_than|accura*|reliab*|spread|scatter*|variation|data|or|than_#|precis*|sure",
    "@fall|falls|fell|falling on|within|inside|outside|near|close|right|exactly|along|above|below|between",
    "@high|low|large|small|big|higher|lower r|r2|correlation|residual|sample|slope|error*|enough|outlier*",
    *("r|r2|correlation|residual|slope is|was ~1 @high|low|large|small", "too @high|low|large|small"),
    *("end*|make*|made|show*|line*|set|round*|break*|come*|slow*|speed*|warm*|cool* @up|down", "@up to #"),
    *("is|are|be|was|were|way|far|typically|usually @off", "@hot chocolate|dog*|drink*", "more or @less"),
    *("how|V|# @old|tall|big|high|large|low|hot|cold|short", "one|point|outlier ~5 @high|low|higher|lower"),
    *("X that|which @fall|falls|fell", "@least|best|most square*|fit*|guess|estimate|part", "@add* up to"),
)
_LINK = "association|relationship|correlation|slope|trend|direction|link|pattern|r"
_WORDED = {1: "positive|positively|upward|uphill", -1: "negative|negatively|inverse*|downward|downhill"}
_TOGETHER = (f"{UP}|{DOWN} @together", f"{UP}|{DOWN} ,? @so does|do the? other|X|Y", "up ,? the other ~1 @up")
_APART = ("move*|go|goes|going in? the? @opposite|other_way", "up ,? the other ~1 @down")
_FILLER = "the|a|an|its|their|your|his|her|predicted|expected|average|estimated|mean|of|amount*|number*"
_VAGUE = frozenset(ADJECTIVES.split("|"))
_X_RISES = ("as ~2 X ~2 goes_on|passes|go_by|goes_by", "with X .? $", "over the? X|time", "as ~3 ages")
_BUCKING = "some|sometimes|even_though|despite|except*|may|might|could|still|outlier*"  # one case may differ
_BREAKS = "for|with|per|as|when|if|than|and|,|to_have|have|has|had"


class Move(NamedTuple):
    at: int
    variable: int | None  # None where the word is said of something else, which may run either way
    sign: int
    sign_of_y: int  # its sign if it is said of y, or 0 where that cannot be told


def moves_in(reading: Reading) -> list[Move]:
    """Each "rises", "fewer" or "older"."""
    passage, signs = reading.passage, reading.facts.mentions.signs
    idioms = {hit.at for hit in passage.find(*_IDIOMS, "@more|less expensive|efficient")}
    superlatives = {hit.at for hit in passage.find("the @*est|most|least|worst")}
    moves: list[Move] = []
    for at, token in enumerate(passage.tokens):
        word = {"improv": "better", "worsen": "worse"}.get(token.symbol[:6], token.symbol)
        word = (at in superlatives and comparative_of(word)) or word
        if at not in idioms and (word in SIGNS or signs.get(word) or word in _VAGUE):
            owners = signs.get(word, {})
            variable = _subject(reading, at, word, owners)
            moved = moves[-1].variable if moves else None
            if len(owners) == 2 and moved in owners and variable in (None, moved):  # "long arms are shorter"
                variable = min(owners.keys() - {moved})
            turn = -1 if passage.starting(at - 1, "less expensive|efficient") else 1
            sign, of_y = (turn * owners.get(each or 0, SIGNS.get(word, 0)) for each in (variable, RESPONSE))
            moves.append(Move(at, variable if sign else None, sign, of_y))
    return moves


def _subject(reading: Reading, at: int, word: str, owners: dict[int, int]) -> int | None:
    passage, tokens, is_verb = reading.passage, reading.passage.tokens, word in _VERBS
    if word not in SIGNS and len(owners) < 2:
        return min(owners, default=None)
    for amount in reading.having("change", "step"):
        is_after = amount.at < at <= amount.last + 1 and not word.endswith("es")
        if amount.variable is not None and (is_after or (is_verb and at + 1 == amount.at)):
            return amount.variable
    # "As size goes up the price falls" lacks its comma: price is no object of the first verb.
    opening = passage.follows(at, "as|when|if|whenever ~3 @X|Y ~4") if is_verb else None
    if opening and not passage.has(f"{UP}|{DOWN}|{COMPARATIVE}", within=range(opening.first, at)):
        return tokens[opening.at].variable
    objects = f"in? {_FILLER}?3 X|Y?2 @X|Y", f"U|time|money ~1 of|on|in? {_FILLER}? @X|Y"
    if after := passage.starting(at + 1, *objects):
        return tokens[after.at].variable
    if word in ("more", "less", "fewer") and at + 1 < len(tokens) and tokens[at + 1].variable is not None:
        return None  # half a name is no guide: "more fuel" is less fuel economy
    if len(owners) == 1 and not passage.follows(at, "X|Y is|are|was|be|gets|get|to_be"):
        return min(owners)
    if not is_verb and not passage.starting(at + 1, f"{_BREAKS}|at|on|in"):
        is_fronted = passage.follows(at, "the") and word == tokens[at].word  # "the more you study"
        if (after := passage.starting(at + 1, "~3 @X|Y" if is_fronted else "~1 @X|Y")) or is_fronted:
            return tokens[after.at].variable if after else None
    nearest = passage.find(f"X|Y|{_BREAKS}", within=range(max(at - 8, passage.clause(at).start), at))
    return next((tokens[hit.at].variable for hit in reversed([*nearest])), None)


def judge_direction(reading: Reading, *, is_subject: bool = False) -> bool:
    """Whether the right direction is stated. If it `is_subject`, a bare "negative" states it."""
    claims = [*_worded(reading, is_subject), *_paired(reading, is_subject)]
    for sign, hit in claims:
        if sign * reading.facts.only_slope < 0:
            reading.accuse("wrong_direction", hit, why_direction(reading))
        elif sign * reading.facts.only_slope > 0:
            reading.accept(hit)
    if is_subject and not claims and len(moves := moves_in(reading)) > 1:
        reading.doubt(Hit(moves[-1].at, moves[-1].at), "which way {} goes")
    return bool(claims) and not reading.found("wrong_direction")


def why_direction(reading: Reading, predictor: int = 0) -> str:
    x, y = reading.model.xs[predictor].name, reading.model.y.name
    sign, way = ("positive", "rises") if reading.facts.slope(predictor) > 0 else ("negative", "falls")
    return f"The slope is {sign}: as {x} rises, the predicted {y} {way}."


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
            f"@{'upward' if sign > 0 else 'downward'} {degree} line",
            *(_TOGETHER if sign > 0 else _APART),
        )
        for hit in reading.passage.asserted(*patterns, *[worded] * is_subject):
            if not reading.passage.follows(hit.at, "r2 ~3"):
                yield sign, hit


def _paired(reading: Reading, is_subject: bool) -> Iterator[tuple[int, Hit]]:
    """A move of x beside a move of y. The product of their signs is the claim, in either order."""
    passage = reading.passage
    moves = [move for move in moves_in(reading) if move.variable is not None and not passage.denies(move.at)]
    if not is_subject:  # a move beside a number is judged with it, and a rival cause may run either way
        is_aside = reading.about in ("residual", "extrapolation") or reading.has("maybe|also|both")
        moves = [] if is_aside else [m for m in moves if not passage.has("#", within=passage.clause(m.at))]
    for sentence in passage.sentences:
        if passage.has(_BUCKING, within=sentence):
            continue
        own = [move for move in moves if move.at in sentence]
        if len(own) == 1 and (rise := next(passage.find(*_X_RISES, within=sentence), None)):
            own.append(Move(rise.at, 0, 1, 1))
        while len(own) > 1:
            first = own.pop(0)
            if (first.variable == RESPONSE) != (own[0].variable == RESPONSE):
                second = own.pop(0)
                reading.checked.add(first.at)
                yield first.sign * second.sign, Hit(second.at, second.at)
