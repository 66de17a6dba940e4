"""The parts that several rubrics ask for: the unit, "predicted" and the context."""

from lsrl.teach.review.lexicon import MODEL, PREDICTED, UNITS, stem
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.tokens import RESPONSE, SCALES

_AS_PREDICTION = f"{PREDICTED}|average*|mean_Y|the_mean|tend*|typical*|usual*|general*|median|hat"
_SOFTENED = "likely|probabl*|associat*|linked|often|should|might|may|could|overall|plug*|normally|correspond*"
_SOFTENED += "|suggest*|goes_with|go_with|about|around|roughly|approximately|or_so|would|ish|supposed"
_CERTAIN = (
    "always|definitely|guarantee*|certainly|for_sure|for_certain|without_fail|every_single|certain_to|"
    "bound_to|no_exception*|no_matter_what|exactly|precisely|exact|automatically|each_and_every",
    *("no more ,|and? no less", "without exception", "must|has_to ~1 #|Y", "Y ~2 @must|has_to"),
    *("every|each time .|,", "every|each time $", "know|tell* you? exactly"),
    "every|all|any|anyone|anybody|everyone|everybody ~8 will",
    *("every*|all ~9 than every*|all|any*", "completely determin*"),
)


def need_unit(reading: Reading, amounts: list[Quantity]) -> None:
    """`amounts` should be in y's unit. It is enough that one says so."""
    amount = max(amounts, key=lambda each: each.last - each.at, default=None)
    y, mentions, passage = reading.model.y, reading.facts.mentions, reading.passage
    if amount and has_foreign_unit(reading, amount):
        own = f"in {y.unit}" if y.unit else "in its own units"
        reading.accuse("wrong_number", amount, f"That figure is an amount of {y.name}, so it is {own}.")
    if amount and amount.unit == "%" and not y.unit and not reading.model.terms.response:
        reading.doubt(amount, "whether {} is a percentage")
    if y.unit:
        has_own = amount and (amount.last > amount.at or passage.starting(amount.at + 1, "Y"))
        # A population may be in "millions" and no more, and that word is read as part of its number.
        is_scaled = amount and stem(y.unit.lower()) in SCALES.keys() & reading.words(amount).lower().split()
        unit = mentions.measures[RESPONSE].unit or "own"
        is_elsewhere = any(token.unit == unit and token.symbol != "X" for token in passage.tokens)
        # Calories are counted in calories, so to name them is to give the unit.
        is_elsewhere |= stem(y.unit.lower()) in map(stem, y.name.lower().split()) and reading.names(RESPONSE)
        is_given = (
            amount and (has_own or is_scaled or is_elsewhere) and not has_unrelated_unit(reading, amount)
        )
        reading.need(f"the unit ({y.unit})", is_given)


def has_unrelated_unit(reading: Reading, amount: Quantity) -> bool:
    """Whether it is in a known unit of another kind than y's, such as feet for cubic feet."""
    mentions, key = reading.facts.mentions, stem(amount.unit or "")
    own, written = mentions.measures[RESPONSE], (reading.model.y.unit or "").lower()
    if " per " in written and amount.last > amount.at and _is_other_rate(reading, amount):
        return True  # "words per second", for words per minute
    # Pounds may be money, "m" millions, and a point a step on any scale.
    is_loose = key in ("%", "point") or (key in ("pound", "meter") and own.dimension == "money")
    is_of_y = reading.passage.tokens[amount.last].symbol == "Y" or RESPONSE in mentions.sharing(amount.unit)
    return bool(reading.model.y.unit) and key in UNITS and not (is_loose or is_of_y)


def _is_other_rate(reading: Reading, amount: Quantity) -> bool:
    if not reading.after(amount, "per") or amount.last + 2 >= len(reading.passage):
        return False
    return reading.passage.tokens[amount.last + 2].symbol == "U"


def has_foreign_unit(reading: Reading, amount: Quantity) -> bool:
    mentions = reading.facts.mentions
    if amount.unit == "%":
        is_share = mentions.measures[RESPONSE].dimension in ("share", "points")  # a score may be a percentage
        return bool(reading.model.y.unit) and not is_share and not reading.model.terms.response
    is_convertible = mentions.measures[RESPONSE].unit and RESPONSE in mentions.sharing(amount.unit)
    return amount.is_of_x and reading.passage.tokens[amount.last].symbol == "X" and not is_convertible


def need_predicted(reading: Reading, amount: Quantity | None, *, is_implied: bool = False) -> None:
    """Without "predicted" an answer is partial. Where the question implies it, a hedge will do."""
    passage = reading.passage
    # "The line says" speaks of a prediction, and "the slope of the line means" does not.
    is_said = reading.whole.has(_AS_PREDICTION) or any(
        not passage.follows(hit.at, "slope|intercept of|for the|this ~2") for hit in passage.find(MODEL)
    )
    is_said |= is_implied and (reading.has(_SOFTENED) or bool(reading.workings))
    reading.need('the word "predicted"', is_said)
    # Unasked, a sentence states a fact. A figure that is jotted down or worked out does not.
    is_jotted = (
        len(passage) < 7
        or reading.has("=")
        or (reading.has("slope|intercept") and not reading.names(RESPONSE))
    )
    is_stated = not (reading.is_asked or reading.found("causal") or is_jotted)
    if amount and not is_said and not reading.model.is_perfect:
        if amount.is_rough or reading.has(_SOFTENED):
            reading.advise("say_predicted", amount, 'Say "predicted": "about" alone may be read as rounding.')
        elif is_stated or reading.has("will|going_to|everyone|everybody|anyone|all", "really does"):
            reading.suspect("deterministic", amount, _why_uncertain(reading))


def check_certainty(reading: Reading) -> None:
    passage = reading.passage
    is_hedged = reading.has(_AS_PREDICTION, _SOFTENED) or reading.having("step")
    for hit in () if reading.model.is_perfect else passage.asserted(*_CERTAIN):
        clause = passage.clause(hit.at)
        if not (
            passage.follows(hit.at, "almost|nearly|for")
            or passage.starting(hit.at + 1, "# X", "on|the_same|what|at|be_careful", "~1 not")
            or passage.has("through|r|negative|positive|careful|*polat*|range|vary|differ*", within=clause)
            or (is_hedged and passage.starting(hit.last, "will"))
            or passage.has(_AS_PREDICTION, within=range(hit.at, min(hit.at + 4, clause.stop)))
        ):
            blame = reading.accuse if passage.has("#|Y", within=clause) else reading.suspect
            blame("deterministic", hit, _why_uncertain(reading))


def _why_uncertain(reading: Reading) -> str:
    return f'The fit gives an average {reading.model.y.name}, around which cases vary. Say "predicted".'


def need_context(reading: Reading) -> None:
    names = f"{reading.x_name} and {reading.model.y.name}"
    has_x = any(map(reading.names, range(len(reading.model.xs))))
    reading.need_in_own_words(f"the context ({names})", has_x and reading.names(RESPONSE))
