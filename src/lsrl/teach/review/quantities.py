"""What each number in a passage stands for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, PREDICTED, ROUGHLY, UP
from lsrl.teach.review.mentions import Mentions
from lsrl.teach.review.passage import Passage
from lsrl.teach.review.tokens import RESPONSE

_FILLER = f"{ROUGHLY}|only|just|exactly|precisely|a|an"
_IS = f"is|was|=|:|of|equals|equal|be|being|to|value|coefficient|here|would|comes|came|out|(|,|{_FILLER}"
_LATER = f"for|between|of|in ~8 is|was|=|equals {_FILLER}?2"
_EXTRA = "extra|additional|added|more|single|further|full|whole|new"
_AMOUNT = f"{_FILLER}|average|predicted|estimated|expected|of|,|on?6"
_OPERATOR = "+|-|*|/|^"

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
    "slope": (f"slope {_IS}?6 @#", f"slope {_LATER} @#"),
    "intercept": (f"intercept {_IS}|predicted?5 @#", f"intercept {_LATER} @#"),
    "residual": (
        f"residual {_IS}?6 @#",
        f"residual for|at|of|when ~8 is|was|= {_FILLER}?2 @#",
        "@# V? residual",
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
    f"@each|every {_EXTRA}|increase|rise|doubling",
    "@an|a extra|additional|added V|unit",
    "@another V",
    f"@a|an V {COMPARATIVE}",
    "# V|%?2 ~2 @a|an|/ X",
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
    is_accounted: bool = False
    """Whether some rule has found what it stands for."""

    @property
    def is_of_x(self) -> bool:
        return self.variable not in (None, RESPONSE)

    def is_near(
        self, truth: float, slack: float = 0, *, share: float = 0.02, factors: Sequence[float] = (1,)
    ) -> bool:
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
            for factor in factors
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
        and (token.word != "one" or passage.starting(at + 1, f"V|%|unit|{_EXTRA}|less|fewer"))
    ]
    for at in sorted({hit.at for hit in passage.find(*_UNIT_STEPS)}):
        if not passage.starting(at + 1, f"{_EXTRA}|increase|rise|of?3 #", "increase|rise in V?2 of|by #"):
            found.append(Quantity(at, at, 1, 0, "step"))
    for quantity in found:
        _describe(quantity, passage, mentions)
    return sorted(found, key=lambda quantity: quantity.at)


def _suits(passage: Passage, at: int, role: str) -> bool:
    """A number with a variable's unit is no correlation, and "the residual of 9 years" names a case."""
    if role in ("r", "r2"):
        return not passage.starting(at + 1, "V") or abs(passage.tokens[at].value) < 1
    if role in ("residual", "intercept"):
        if passage.follows(at, "residual|intercept for|at|of ~6 X is|was") and not passage.starting(
            at + 1, "X"
        ):
            return True
        return not (
            passage.starting(at + 1, "X") or passage.follows(at, "X =|of|is?") or passage.follows(at, "(")
        )
    if role == "limit":  # "over 3 years the price drops by ..." and "goes up to" set no limit on the data
        return not passage.starting(at + 1, f"V? {COMPARATIVE}")
    return True


def _describe(quantity: Quantity, passage: Passage, mentions: Mentions) -> None:
    at, tokens = quantity.at, passage.tokens
    quantity.is_rough = bool(passage.follows(at, ROUGHLY))
    quantity.is_bound = bool(passage.follows(at, "over|under|above|below|than|least|most|<|>"))
    counted = passage.starting(at + 1, f"{_EXTRA}|fewer|less?2 @V|%")
    if counted:
        quantity.last = counted.at
        quantity.unit = "%" if tokens[counted.at].symbol == "%" else tokens[counted.at].unit
    quantity.variable, quantity.is_sure = _owner(quantity, passage, mentions)


def _owner(quantity: Quantity, passage: Passage, mentions: Mentions) -> tuple[int | None, bool]:
    at, tokens = quantity.at, passage.tokens
    by_unit = tokens[quantity.last].variable if quantity.last > at else None
    sharing = mentions.sharing(quantity.unit)
    if quantity.unit == "%":
        by_unit = sharing[0] if len(sharing) == 1 else None
    if by_unit is not None and (len(sharing) < 2 or tokens[quantity.last].unit is None):
        return by_unit, True
    moved = f"{_EXTRA}|{COMPARATIVE}|unit|units|increase|decrease|rise|drop|gain|change?3"
    after = passage.starting(quantity.last + 1, f"{moved} of|in|on the|a|its|their|predicted?2 @X|Y", "@X|Y")
    if after and (quantity.role != "level" or quantity.last > at):
        return tokens[after.at].variable, True
    if (word := passage.starting(quantity.last + 1, COMPARATIVE)) and len(
        owners := mentions.signs.get(tokens[word.at].word, {})
    ) == 1:
        return min(owners), by_unit in (None, min(owners))
    links = (
        f"{_IS}|{UP}|{DOWN}|{PREDICTED}|will|by|goes|go|going|are|at|on|average|changes|for|gets|get|"
        "reaches?7"
    )
    before = passage.follows(at, f"@X|Y {links}")
    # In "the height for size 9", and in "the height at 9", the 9 is no height.
    if (
        before
        and not passage.follows(at, "Y ~3 at|for a|an?")
        and not (tokens[before.at].unit and by_unit is not None)
    ):
        variable = tokens[before.at].variable
        is_counted = before.at and tokens[before.at - 1].symbol == "#"
        if not is_counted and (quantity.unit is None or variable in sharing or not sharing):
            return variable, by_unit in (None, variable) and before.at > at - 4
    return by_unit, False
