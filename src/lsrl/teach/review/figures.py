"""What an answer states outright, whatever its question: r, r², the coefficients, and which variable is y."""

import math

from lsrl.teach.review.direction import why_direction
from lsrl.teach.review.lexicon import DOWN, EXPLAINED, LESS, PREDICTED, UP, VARIATION
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.words.equation import equation, printed_coefficients
from lsrl.words.numbers import correlation, joined, percent
from lsrl.words.sentences import r_squared_symbol

# A slope against time may be given per year, month, week, hour and so on.
_PER = (365.25, 30.4375, 7, 1 / 24, 1 / 1440, 60, 3600, 86_400)
_RESPONSE = "response|dependent|outcome|output"
_EXPLANATORY = "explanatory|independent|predictor|input"
_ITS = "the|a|an|its|their|his|her|your|our|how|much|many|number|amount|of|U?4"
_IS = "variable? here|in_this_model|in_this_case? is|was|as|=|:|(|would_be"
_PREDICTING = "predict|predicts|predicting|estimate|estimates|guess*|forecast|figure_out|work_out|tells_you"
_SWAPPED = (
    *(f"@X is|was|as|being the|our|a? {_RESPONSE}", f"@Y is|was|as|being the|our|an|a? {_EXPLANATORY}"),
    *(f"{_RESPONSE} {_IS} {_ITS} @X", f"{_EXPLANATORY} {_IS} {_ITS} @Y", "regression of @X on Y"),
    *("@X depends on the? Y", f"predicted|expected @X {UP}|{DOWN}|goes_up|goes_down by|about?2 #"),
    f"Y is|was|being|used|to|can|helps|will?4 predict|predicts|estimate|explain {_ITS} @X",
    f"@X is|can_be predicted|estimated from|by|using {_ITS} Y",
    "# ~1 Y ~4 predicted|expected to have|be a|an|about|around?2 # @X",
)


def check_figures(reading: Reading) -> None:
    model = reading.model
    for quantity in reading.having("r2") if not math.isnan(model.r_squared) else ():
        judge_r_squared(reading, quantity)
    for quantity in reading.having("r") if not math.isnan(model.r) else ():
        _judge_r(reading, quantity)
    for quantity in reading.having("slope", "coefficient", "intercept", "constant"):
        if reading.facts.is_plain and len(model.xs) == 1 and not (quantity.is_accounted or quantity.is_bound):
            _judge_coefficient(reading, quantity)
    if reading.has("r|r2|correlation ~6 high|close|large|near|strong") and not reading.has("residual|plot"):
        hit = reading.says("linear|line ~2 is appropriate|suitable|right", "must be linear")
        reading.advise("form_from_r", hit, "A curve can have a high r too. Judge from the residual plot.")


def _agrees(quantity: Quantity, truth: float, rival: float) -> bool:
    """Of a share. Leeway is given only to a number that is not plainly the rival figure."""
    scale = 100 if quantity.unit == "%" or (quantity.role != "r" and abs(quantity.value) > 1.5) else 1
    value, precision = abs(quantity.value) / scale, min(quantity.precision / scale, 0.1)
    if abs(value - truth) <= precision * 0.501 or 0 <= truth - value < min(precision, 0.01):
        return True
    is_round = quantity.is_rough and round(value * 100, 6) % 5 == 0
    is_rival = abs(value - rival) <= precision * 0.501
    return abs(value - truth) <= (0 if is_rival else 0.05 if is_round else 0.011)


def judge_r_squared(reading: Reading, quantity: Quantity, *, may_be_rest: bool = False) -> bool:
    """Whether the number is r². `may_be_rest` allows the share that is left unexplained."""
    model = reading.model
    truth, size = model.r_squared, math.sqrt(max(model.r_squared, 0))
    symbol, shown = r_squared_symbol(model), percent(truth, model.is_perfect)
    quantity.is_accounted = True
    is_right = _agrees(quantity, truth, size) or _agrees(quantity, round(size, 2) ** 2, size)
    if is_right and quantity.value < 0:
        reading.accuse("wrong_number", quantity, f"{symbol} has no sign: it is {shown}.")
    if is_right or quantity.is_bound or (may_be_rest and _agrees(quantity, 1 - truth, 1 - size)):
        return is_right
    if _agrees(quantity, size, truth):
        reading.accuse("r_vs_r_squared", quantity, f"That comes from r. {symbol} is its square, {shown}.")
    else:
        reading.accuse("wrong_number", quantity, f"{symbol} is {shown}.")
    return False


def _judge_r(reading: Reading, quantity: Quantity) -> None:
    model, passage = reading.model, reading.passage
    shown, quantity.is_accounted = correlation(model.r, model.is_perfect), True
    is_ideal = abs(quantity.value) in (0, 1) and reading.has("would|means|mean|perfect*|close*|near*")
    if quantity.is_bound or is_ideal:
        return
    if not _agrees(quantity, abs(model.r), model.r_squared):
        if _agrees(quantity, model.r_squared, abs(model.r)):
            reading.accuse("r_vs_r_squared", quantity, f"That figure is r². The correlation is r = {shown}.")
        else:
            reading.accuse("wrong_number", quantity, f"r is {shown}.")
    if quantity.value * model.r < 0 and not (model.r < 0 and reading.has("negative*|±|strength|or_#")):
        reading.accuse("wrong_direction", quantity, f"r has the sign of the slope: it is {shown}.")
    reading.advise("r_has_no_unit", passage.starting(quantity.at + 1, "V per|/"), "r has no unit.")


def is_intercept(reading: Reading, quantity: Quantity, sign: int = 1) -> bool:
    model = reading.model
    # By hand it is the mean of y less a rounded slope times the mean of x.
    slack = abs(model.solution.mean(1) * model.solution.slope) * 0.005
    return any(
        reading.gives(quantity, each, slack, share=0.01)
        and (sign * quantity.value * each >= 0 or abs(each) <= slack)
        for each in (model.solution.intercept, float(printed_coefficients(model)[0][0]))
    )


def _judge_coefficient(reading: Reading, quantity: Quantity) -> None:
    model, slope = reading.model, reading.facts.only_slope
    is_written_out = quantity.role in ("constant", "coefficient")
    sign = -1 if is_written_out and reading.passage.follows(quantity.at, "-") else 1
    why, quantity.is_accounted = f"The line is: {equation(model)}.", True
    if is_written_out and not reading.has(f"{PREDICTED}|hat"):
        advice = f'An equation gives the predicted {model.y.name}: write "predicted", or a hat.'
        reading.advise("say_predicted", quantity, advice)
    if is_written_out and reading.has("X )? = # Y? +|-? # Y? *|(? Y", "X )? = # *|(? Y"):
        reading.accuse("swapped_roles", quantity, why_swapped(reading))
    elif quantity.role in ("constant", "intercept"):
        if model.terms.intercept and not is_intercept(reading, quantity, sign):
            reading.accuse("wrong_number", quantity, why)
    elif any(reading.gives(quantity, slope * per) for per in (1, *_PER * (model.xs[0].kind != "number"))):
        if sign * quantity.value * slope < 0 and not reading.has(f"{DOWN}|{LESS}|negative"):
            reading.accuse("wrong_direction", quantity, why_direction(reading))
    elif slope and quantity.value and quantity.is_near(1 / slope):
        reading.accuse("swapped_roles", quantity, why_swapped(reading))
    elif (quantity.value or not reading.has("would|if|test*|null|not")) and not reading.found(
        "swapped_roles"
    ):
        reading.accuse("wrong_number", quantity, why)


def why_swapped(reading: Reading) -> str:
    y, names = reading.model.y.name, joined([x.name for x in reading.model.xs])
    return f"This fit predicts {y} from {names}. The other way round takes another line."


def check_roles(reading: Reading) -> None:
    passage = reading.passage
    hits = [] if reading.has("need|needs|requires ~4 line|regression") else list(passage.asserted(*_SWAPPED))
    if reading.has("use|uses|using|used|given|knowing|from|based_on|put_in|plug*_in ~4 Y"):
        adjectives = [word for word, owners in reading.facts.mentions.signs.items() if [*owners] == [0]]
        objects = f"{_ITS} ~1 @X", f"how ~3 @{'|'.join(['X', *adjectives])}"  # "how old it is"
        predicted = passage.asserted(*(f"{_PREDICTING} {each}" for each in objects))
        hits += (hit for hit in predicted if not passage.has("Y|for|from", within=range(hit.first, hit.at)))
    # "Variation in y is explained by variation in x" has both.
    if reading.has(EXPLAINED, "%") and not reading.has(f"{VARIATION} in|of {_ITS} ~2 Y", "Y variation"):
        hits += passage.asserted(f"{VARIATION} in|of {_ITS} ~1 @X", "of the? @X variation")
    if reading.has("# ~1 Y", "Y of|is|=? #"):
        hits += passage.asserted("predicted|expected @X X? of_the_*|of_a_*? is|of|would|will|=|for|at")
    for hit in passage.asserted("@X|Y is|goes|belongs on? the|our? @X|Y"):
        pair = [passage.tokens[at] for at in hit.marks]
        is_lettered = sum(each.word in ("x", "y") for each in pair) == 1
        hits += [hit] if is_lettered and pair[0].symbol != pair[1].symbol else []
    for hit in hits:
        if not passage.starting(hit.at, "X X?2 of? Y"):  # in "study scores" the last word says what is meant
            reading.accuse("swapped_roles", hit, why_swapped(reading))
