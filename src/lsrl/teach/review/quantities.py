"""What each number in a passage stands for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, PREDICTED, ROUGHLY, UP
from lsrl.teach.review.mentions import Mentions
from lsrl.teach.review.passage import Passage
from lsrl.teach.review.tokens import RESPONSE

_FILLER = f"{ROUGHLY}|only|just|exactly|precisely|a|an"
_IS = f"is|was|=|:|of|equal*|be|being|to|value|coefficient|here|would|comes|came|works|out|(|,|{_FILLER}"
_LATER = f"for|between|of|in|at|when ~8 is|was|=|equals {_FILLER}?2"
_EXTRA = "extra|additional|added|more|single|further|full|whole"
_AMOUNT = f"{_FILLER}|average|predicted|estimated|expected|of|,|on?6"
_GIVES, _TIMES_X = "V|predicted|) =", "Y? *|(? X )? +|-?"
_OPERATOR = "+|-|*|/|^"

# The first pattern that reaches a number decides its role.
_ROLES = {
    "constant": (
        f"{_GIVES} @# Y? +|-? # Y? *|(? V",
        f"{_GIVES} # {_TIMES_X} @#",
        "X )? = # *|(? Y )? +|-? @#",
    ),
    "coefficient": (f"{_GIVES} # Y? +|-? @# Y? *|(? V", f"{_GIVES} @# {_TIMES_X} #"),
    "aside": (
        *("from|between @# V|%?2 to|and|-|through #", "from|between # V|%?2 to|and|-|through @#"),
        *("@# V|%? to|- #", "# V|%? to|- @#", "# ( @# )", "@# ( # )", "@# )? ^", "root of|(?2 @#"),
        *(f"@# )? {_OPERATOR} #|(", f"#|)|r2|r {_OPERATOR} (? @#", "multiplied|divided by @#"),
        "@# standard|sd|sds|times_as|times_the|times_X|times_#|coefficients|predictors|rows",
        f"adjusted|adj|square|squaring|root|absolute|size|- of|the|value|(?3 r|r2|correlation {_IS}?6 @#",
        *(
            f"n|p|t|factor|degree|z {_IS}?2 @#",
            "whose ~8 ) is @#",
            "out of @#",
            "@# % confiden*|level|interval",
        ),
    ),
    "r2": (f"r2 {_IS}?6 @#", f"r2 {_LATER} @#", "r2 = ~7 = @#"),
    "r": (f"r|correlation {_IS}?6 @#", f"r|correlation ~1 {_LATER} @#", "@# %? correlat*", "r = ~7 = @#"),
    "slope": (f"slope {_IS}?6 @#", f"slope {_LATER} @#"),
    "intercept": (f"intercept {_IS}|predicted?5 @#", f"intercept {_LATER} @#"),
    "residual": (f"residual {_IS}?6 @#", f"residual {_LATER} @#", "@# V? residual"),
    "step": (f"each|every|per {_EXTRA}|increase|decrease|rise|of?3 @#", "each increase in V?2 of @#"),
    "limit": (
        "over|under|above|below|beyond|past|within|up_to|at_least|at_most|until @#",
        f"max*|min*|largest|smallest|highest|lowest|oldest|longest|biggest ~5 is|was|of|(|= {_FILLER}? @#",
        "than|stop*_at|end*_at|go*_to|went_to @#",
    ),
    "change": (
        f"by {_AMOUNT} @#",
        f"{UP}|{DOWN}|change|changes|difference|differ V?2 {_AMOUNT} @#",
        f"increase|decrease|drop|rise|change|gain in ~3 of|is {_FILLER}? @#",
        f"@# V|%|unit|units?2 {COMPARATIVE}|extra|additional|increase|decrease|drop|rise|gain|loss|change",
        "extra|additional|another @#",
    ),
}
_UNIT_STEPS = (
    *(f"@each|every|per {_EXTRA}?2 V|%|unit", f"@each|every {_EXTRA}|increase|rise|doubling", "@another V"),
    *("@an|a extra|additional|added V|unit", f"@a|an V {COMPARATIVE}|apart"),
    *(f"{UP}|{DOWN} by|about?2 @a|an V", f"# V|%?2 {COMPARATIVE}|{UP}|{DOWN}|Y?2 @a|an|/ X"),
)
_LINKS = f"{_IS}|{UP}|{DOWN}|{PREDICTED}|will|by|goes|go|going|are|at|on|average|changes|for|gets|get?7"


@dataclass(slots=True)
class Quantity:
    at: int
    last: int  # its last token, which may be its unit
    value: float
    precision: float
    role: str  # a key of the table above, or "level": a value of a variable
    unit: str | None = None
    variable: int | None = None
    is_rough: bool = False
    is_bound: bool = False
    is_accounted: bool = False  # whether some rule has found what it stands for

    @property
    def is_of_x(self) -> bool:
        return self.variable not in (None, RESPONSE)

    def is_near(self, true: float, slack: float = 0, share: float = 0.02, by: Sequence[float] = (1,)) -> bool:
        """Whether honest rounding, or cutting short, could turn `true` into this size. Signs are ignored."""
        size, truth = abs(self.value), abs(true)
        place = self.precision
        while place and size and (size / place / 10).is_integer():
            place *= 10
        # The zeros of "1,400" may be rounding, but only so far.
        rounding = max(self.precision / 2, min(place / 2, size * min(6 * share, 0.12) / (2 - self.is_rough)))
        return any(
            abs(size * factor - truth)
            <= max(rounding * factor * 1.001, truth * share * (1 + self.is_rough), slack)
            or (0 <= truth - size * factor < min(self.precision * factor, truth / 10))
            for factor in by
        )


def quantities_in(passage: Passage, mentions: Mentions) -> list[Quantity]:
    roles: dict[int, str] = {}
    for role, patterns in _ROLES.items():
        for hit in passage.find(*patterns):
            if _suits(passage, hit.at, role):
                roles.setdefault(hit.at, role)
    found = [
        Quantity(at, at, token.value, token.precision, roles.get(at, "level"))
        for at, token in enumerate(passage.tokens)
        if token.symbol == "#"
        and (token.word not in ("one", "two") or passage.starting(at + 1, f"V|%|unit*|{_EXTRA}|less|fewer"))
    ]
    for at in sorted({hit.at for hit in passage.find(*_UNIT_STEPS)}):
        if not passage.starting(at + 1, f"{_EXTRA}|increase|rise|of?3 #", "increase|rise in V?2 of|by #"):
            found.append(Quantity(at, at, 1, 0, "step"))
    for quantity in found:
        _describe(quantity, passage, mentions)
        # After "10 km more", "a point less" is the amount, and no step.
        is_late = any(each.is_of_x and each.precision and each.at < quantity.at for each in found)
        if is_late and quantity.variable == RESPONSE and passage.starting(quantity.at, "a|an"):
            quantity.role, quantity.precision = "change", 1
    # In "between 60 and 96 cents", one unit serves both.
    for first, second in pairwise(found):
        if not first.unit and second.at == first.at + 2 and passage.starting(first.at + 1, "and|to|-"):
            first.unit, first.variable = second.unit, second.variable
    # The week of "miles per week" is part of a unit, and no step.
    units = {None, "own", *(each.unit for each in mentions.measures.values())}
    spurious = [q for q in found if not q.precision and q.unit not in units and passage.follows(q.at, "# X")]
    return sorted((each for each in found if each not in spurious), key=lambda each: each.at)


def _suits(passage: Passage, at: int, role: str) -> bool:
    """A number with a variable's unit is no correlation, and "the residual of 9 years" names a case."""
    if role in ("r", "r2"):
        is_are = passage.follows(at, f"X|Y|they|we r {ROUGHLY}?")
        return not (is_are or passage.starting(at + 1, "V")) or abs(passage.tokens[at].value) < 1
    if role in ("residual", "intercept"):
        is_subject = passage.follows(at, "residual|intercept for|at|of ~6 X is|was")
        is_case = passage.follows(at, "X_of|X_is|X_=|X|(") and not is_subject
        return not is_case and not passage.starting(at + 1, "X")
    # "Over 3 years the price drops" and "goes up to 3 more" set no limit on the data.
    return not passage.starting(at + 1, {"limit": f"V? {COMPARATIVE}", "change": "X Y"}.get(role, "$"))


def _describe(quantity: Quantity, passage: Passage, mentions: Mentions) -> None:
    at, tokens = quantity.at, passage.tokens
    quantity.is_rough = bool(passage.follows(at, ROUGHLY))
    quantity.is_bound = bool(passage.follows(at, "over|under|above|below|than|least|most|<|>"))
    counted = passage.starting(at + 1, f"{_EXTRA}|fewer|less|predicted?2 @V|%")
    if tokens[at].word == "fraction" and not counted:  # "half of them" is too loose to fault
        quantity.is_bound |= not passage.starting(at + 1, "of? the variation")
    if counted:
        quantity.last = counted.at
        quantity.unit = "%" if tokens[counted.at].symbol == "%" else tokens[counted.at].unit
    quantity.variable = _owner(quantity, passage, mentions)


def _owner(quantity: Quantity, passage: Passage, mentions: Mentions) -> int | None:
    """By its unit where only one variable has that kind, or else by the name beside it."""
    at, tokens, sharing = quantity.at, passage.tokens, mentions.sharing(quantity.unit)
    by_unit = tokens[quantity.last].variable if quantity.last > at else None
    if quantity.unit == "%":
        by_unit = sharing[0] if len(sharing) == 1 else None
    if by_unit is not None and (len(sharing) < 2 or tokens[quantity.last].unit is None):
        return by_unit
    moved = f"{_EXTRA}|{COMPARATIVE}|unit|units|increase|decrease|rise|drop|gain|change?3"
    names = f"{moved} of|in|on the|a|its|their|predicted?2 @X|Y", f"{moved} @X|Y"
    after = passage.starting(quantity.last + 1, *names)
    if after and (quantity.role != "level" or quantity.last > at):
        return tokens[after.at].variable
    word = passage.starting(quantity.last + 1, COMPARATIVE)
    if word and len(owners := mentions.signs.get(tokens[word.at].word, {})) == 1:
        return min(owners)
    # In "the height for size 9", and in "the height at 9", the 9 is no height.
    before = None if passage.follows(at, "Y ~3 at|for a|an?") else passage.follows(at, f"@X|Y {_LINKS}")
    if not before or passage.follows(before.at, "#") or (tokens[before.at].unit and by_unit is not None):
        return by_unit
    return tokens[before.at].variable if tokens[before.at].variable in sharing or not sharing else by_unit
