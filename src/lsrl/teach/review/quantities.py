"""What each number in a sentence stands for."""

from __future__ import annotations

from dataclasses import dataclass, field

from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, MODEL, PREDICTED, ROUGHLY, UP
from lsrl.teach.review.mentions import Mentions
from lsrl.teach.review.sentence import Sentence
from lsrl.teach.review.tokens import RESPONSE

_FILLER = f"{ROUGHLY}|only|just|exactly|precisely|a|an"
_IS = f"is|was|=|:|of|equals|equal|be|being|to|value|coefficient|here|would|comes|came|out|(|,|{_FILLER}"
_LATER = f"for|between|of|in ~8 is|was|=|equals {_FILLER}?2"
_EXTRA = "extra|additional|added|more|single|further|full|whole|new"
_AMOUNT = f"{_FILLER}|average|predicted|estimated|expected|of|,|on?6"
_OPERATOR = "+|-|*|/|^"
VARIATION = "variation|differences|spread|changes|change|scatter|variety"
EXPLAINED = "explain*|account*|attribut*|captur*"
BASELINE = f"{PREDICTED}|{MODEL}|actual*|observed|really|should|supposed|thought"
OVER_UNDER = "overpredict*|overestimat*|overshot|overshoot*|underpredict*|underestimat*|undershot|undershoot*"

# The first pattern that reaches a number decides its role.
_ROLES = {
    "constant": ("V|predicted|) = @# +|-? # *|(? V", "V|predicted|) = # *|(? V )? +|-? @#"),
    "coefficient": ("V|predicted|) = # +|-? @# *|(? V", "V|predicted|) = @# *|(? V )? +|-? #"),
    "aside": (
        "from|between @# V|%?2 to|and|-|through #",
        "from|between # V|%?2 to|and|-|through @#",
        "@# V|%? to|- #",
        "# V|%? to|- @#",
        f"@# )? {_OPERATOR} #|(",
        "@# )? ^",
        f"#|)|r2|r {_OPERATOR} (? @#",
        "# ( @# )",
        "( @# / X",
        "@# ( # )",
        "root of|(?2 @#",
        "@# standard|sd|sds|times|coefficients|predictors|rows",
        "@# % confiden*|level|interval|prediction_interval",
        "adjusted|adj|square|squaring|root|absolute|magnitude|size|- of|the|value|(?3 "
        f"r|r2|correlation {_IS}?6 @#",
        f"n|p|t|factor|degree|z {_IS}?2 @#",
        "whose ~8 ) is @#",
        "multiplied|divided by @#",
    ),
    "r2": (f"r2 {_IS}?6 @#", f"r2 {_LATER} @#", "r2 = ~7 = @#"),
    "r": (
        f"r|correlation {_IS}?6 @#",
        f"r|correlation coefficient? {_LATER} @#",
        "r = ~7 = @#",
        "@# %? correlat*",
    ),
    "share": (
        f"@# %? of ~3 {VARIATION}",
        f"{EXPLAINED} for? {_FILLER}?2 @# %",
        f"@# % is|are|can|of ~6 {EXPLAINED}",
        f"proportion|fraction|%|percentage|share of ~2 variation ~14 is|= {_FILLER}?2 @#",
    ),
    "slope": (f"slope {_IS}?6 @#", f"slope {_LATER} @#"),
    "intercept": (f"intercept {_IS}|predicted?5 @#", f"intercept {_LATER} @#"),
    "spread": (
        f"typical*|usually|average ~4 off|miss|misses|away|differ|differs|deviate* ~6 by {_FILLER}?2 @#",
        f"typical|average ~2 error|residual|miss ~4 is|of {_FILLER}?2 @#",
        f"typical*|usually {_FILLER}?2 @# V?2 off|away|from",
        f"s {_IS}?3 @#",
        f"deviation of the? residual {_IS}?3 @#",
    ),
    "other": (f"deviation|sd|error ~7 is|=|of {_FILLER}? @#",),
    "residual": (
        f"residual {_IS}?6 @#",
        f"residual for|at|of|when ~8 is|was|= {_FILLER}?2 @#",
        "@# V? residual",
    ),
    "gap": (
        f"@# V|%?2 {COMPARATIVE} ~3 than|then ~4 {BASELINE}",
        "@# V|%?2 above|below|under|over|short_of|off|away_from|from the|its|what|their|his|her?2 "
        f"{BASELINE}",
        "@# V|%?2 too high|low|much|many|few|little",
        f"{OVER_UNDER}|too|off|missed|beat|exceeded|short ~8 by {_FILLER}? @#",
        f"above|below|than ~3 {BASELINE} ~2 by {_FILLER}? @#",
    ),
    "step": (
        f"each|every|per {_EXTRA}|increase|decrease|rise|drop|of?3 @#",
        "each|every increase|rise in V?2 of|by @#",
    ),
    "limit": (
        f"more|less|fewer|{COMPARATIVE} than @#",
        "over|under|above|below|beyond|past|within|up_to|at_least|at_most|until|stop*_at|end*_at|"
        "go*_to|went_to @#",
        "max*|min*|largest|smallest|highest|lowest|oldest|longest|shortest|biggest ~5 is|was|of|(|= "
        f"{_FILLER}? @#",
    ),
    "change": (
        f"by {_AMOUNT} @#",
        f"{UP}|{DOWN}|change|changes|difference|differ V?2 {_AMOUNT} @#",
        f"increase|decrease|drop|rise|change|gain in ~3 of|is {_FILLER}? @#",
        "extra|additional|another @#",
        f"@# V|%|unit|units?2 {COMPARATIVE}|extra|additional|increase|decrease|drop|rise|gain|loss|"
        "change|jump|raise",
    ),
}
_UNIT_STEPS = (
    f"@each|every|per {_EXTRA}?2 V|%|unit",
    f"@each|every {_EXTRA}|increase|rise",
    "@an|a extra|additional|added V|unit",
    "@another V",
    f"@a|an V {COMPARATIVE}",
    "# V? @a|/ X",
)


@dataclass(slots=True)
class Quantity:
    at: int
    last: int
    """Its last token, which may be its unit."""
    value: float
    precision: float
    role: str
    """A key of the table above, or "level": a value of a variable."""
    unit: str | None = None
    variable: int | None = None
    is_sure: bool = False
    """Of its variable."""
    is_rough: bool = False
    is_bound: bool = False
    factors: list[float] = field(default_factory=lambda: [1.0])

    def is_near(self, truth: float, slack: float = 0, *, share: float = 0.02) -> bool:
        """Whether honest rounding, or cutting short, could turn `truth` into this size. Signs are ignored."""
        size, truth = abs(self.value), abs(truth)
        place = self.precision
        while place and size and (size / place / 10).is_integer():
            place *= 10
        # The zeros of "1,400" may be rounding, but only so far.
        rounding = max(self.precision / 2, min(place / 2, size * (0.12 if self.is_rough else 0.05)))
        return any(
            abs(size * factor - truth)
            <= max(rounding * factor * 1.001, truth * share * (1 + self.is_rough), slack)
            or (0 <= truth - size * factor < min(self.precision * factor, truth / 10))
            for factor in self.factors
        )


def quantities_in(sentence: Sentence, mentions: Mentions) -> list[Quantity]:
    roles: dict[int, str] = {}
    for role, patterns in _ROLES.items():
        for hit in sentence.find(*patterns):
            if _suits(sentence, hit.at, role):
                roles.setdefault(hit.at, role)
    found = [
        Quantity(at, at, token.value, token.precision, roles.get(at, "level"))
        for at, token in enumerate(sentence.tokens)
        if token.symbol == "#"
        and (token.word != "one" or sentence.starting(at + 1, f"V|%|unit|{_EXTRA}|less|fewer"))
    ]
    for at in sorted({hit.at for hit in sentence.find(*_UNIT_STEPS)}):
        if not sentence.starting(at + 1, f"{_EXTRA}|increase|rise|of?3 #", "increase|rise in V?2 of|by #"):
            found.append(Quantity(at, at, 1, 0, "step"))
    for quantity in found:
        _describe(quantity, sentence, mentions)
    return sorted(found, key=lambda quantity: quantity.at)


def _suits(sentence: Sentence, at: int, role: str) -> bool:
    """A number with a variable's unit is no correlation, and "the residual of 9 years" names a case."""
    if role in ("r", "r2"):
        return not sentence.starting(at + 1, "V") or abs(sentence.tokens[at].value) < 1
    if role in ("residual", "intercept"):
        if sentence.follows(at, "residual|intercept for|at|of ~6 X is|was") and not sentence.starting(
            at + 1, "X"
        ):
            return True
        return not (
            sentence.starting(at + 1, "X") or sentence.follows(at, "X =|of|is?") or sentence.follows(at, "(")
        )
    if role == "limit":  # "over 3 years the price drops by ..." and "goes up to" set no limit on the data
        return not sentence.starting(at + 1, f"V? {COMPARATIVE}")
    return True


def _describe(quantity: Quantity, sentence: Sentence, mentions: Mentions) -> None:
    at, tokens = quantity.at, sentence.tokens
    quantity.is_rough = bool(sentence.follows(at, ROUGHLY))
    quantity.is_bound = bool(sentence.follows(at, "over|under|above|below|than|least|most|<|>"))
    counted = sentence.starting(at + 1, f"{_EXTRA}|fewer|less?2 @V|%")
    if counted:
        quantity.last = counted.at
        quantity.unit = "%" if tokens[counted.at].symbol == "%" else tokens[counted.at].unit
    quantity.variable, quantity.is_sure = _owner(quantity, sentence, mentions)
    if quantity.variable is not None:
        quantity.factors = mentions.factors(quantity.variable, quantity.unit)


def _owner(quantity: Quantity, sentence: Sentence, mentions: Mentions) -> tuple[int | None, bool]:
    at, tokens = quantity.at, sentence.tokens
    by_unit = tokens[quantity.last].variable if quantity.last > at else None
    sharing = mentions.sharing(quantity.unit)
    if quantity.unit == "%":
        by_unit = sharing[0] if len(sharing) == 1 else None
    if by_unit is not None and (len(sharing) < 2 or tokens[quantity.last].unit is None):
        return by_unit, True
    moved = f"{_EXTRA}|{COMPARATIVE}|unit|units|increase|decrease|rise|drop|gain|change?3"
    after = sentence.starting(quantity.last + 1, f"{moved} of|in|on the|a|its|their|predicted?2 @X|Y", "@X|Y")
    if after and (quantity.role != "level" or quantity.last > at):
        return tokens[after.at].variable, True
    if (word := sentence.starting(quantity.last + 1, COMPARATIVE)) and len(
        owners := mentions.signs.get(tokens[word.at].word, {})
    ) == 1:
        return min(owners), by_unit in (None, min(owners))
    links = (
        f"{_IS}|{UP}|{DOWN}|{PREDICTED}|will|by|goes|go|going|are|at|on|average|changes|for|gets|get|"
        "reaches?7"
    )
    # In "the predicted score for 5 hours studied is 95", the nearer name is not the subject.
    if quantity.unit is None and sentence.follows(
        at, f"{PREDICTED} Y Y? for|at|with ~3 # ~4 is|be {_FILLER}?"
    ):
        return RESPONSE, False
    before = sentence.follows(at, f"@X|Y {links}")
    # In "the height for size 9", and in "the height at 9", the 9 is no height.
    if (
        before
        and not sentence.follows(at, "Y ~3 at|for a|an?")
        and not (tokens[before.at].unit and by_unit is not None)
    ):
        variable = tokens[before.at].variable
        is_counted = before.at and tokens[before.at - 1].symbol == "#"
        if not is_counted and (quantity.unit is None or variable in sharing or not sharing):
            return variable, by_unit in (None, variable) and before.at > at - 4
    if by_unit is None and sentence.follows(at, "predicted Y? = # +|- # *? ( # ) ="):
        return RESPONSE, False
    outcome = f"{PREDICTED}|actual*|said|says|gives|get|gets|got|scored {_IS}|it|they|he|she|get?5"
    if (
        by_unit is None
        and quantity.role == "level"
        and quantity.unit is None
        and sentence.follows(at, outcome)
    ):
        return RESPONSE, False
    return by_unit, False
