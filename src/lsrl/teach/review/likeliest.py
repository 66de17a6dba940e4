"""The question that a sentence most likely answers."""

from lsrl.teach.review.direction import moves_in
from lsrl.teach.review.lexicon import EXPLAINED, MODEL, PREDICTED
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.rubrics.cases import NO_X, values_of_x
from lsrl.teach.review.rubrics.closeness import shares_in
from lsrl.teach.review.rubrics.residual import SIDES
from lsrl.teach.review.rubrics.slope import steps_and_amounts
from lsrl.teach.review.rubrics.verdicts import ANYWHERE
from lsrl.teach.review.tokens import RESPONSE

_TYPICAL_MISS = (
    "typical*|usual*|average|generally ~6 off|miss*|away|error|residual|above_or_below",
    "off|miss*|away ~6 on_average|typically|usually",
    *("deviation of the? residual", "residual standard", "s =|is #"),
)
_OF_R_SQUARED = ("r2", f"{EXPLAINED} ~8 variation", f"variation ~10 {EXPLAINED}")
_OF_A_RESIDUAL = ("residual", f"the|its|their {MODEL}|{PREDICTED} by ~1 #", *SIDES)
_DESCRIBING = "r|correlat*|associat*|relationship|related|unrelated|linear|strong|weak|moderate|trend"


def likeliest_question(reading: Reading) -> str | None:
    """The most particular cue wins."""
    facts, has = reading.facts, reading.has
    steps, amounts = steps_and_amounts(reading)
    xs = values_of_x(reading)
    is_rate = any(each.role in ("step", "change") for each in (*steps, *amounts)) and steps and amounts
    # A percentage may also be an amount of y, or a change in it.
    is_own_unit = facts.model.terms.response or facts.mentions.sharing("%") or is_rate or xs
    # "Half of them are above the line" only counts cases.
    shares = [each for each in shares_in(reading) if not reading.after(each, "~5 above|below|under|over")]
    is_share = shares and (not is_own_unit or has("% of", "out of #|every", "% accurate|chance"))
    has_y = any(each.variable in (None, RESPONSE) and each.value for each in reading.having("level"))
    is_at_start = has(*NO_X) or (has("starting|initial ~1 Y|value", "starts|begins out|off? at") and not xs)
    is_pointed_out = has("outlier*|unusual|stands_out") and not has(PREDICTED)  # a case, and not the line
    is_at_zero = any(not each.value for each in xs) and not is_pointed_out
    is_outside = any(each.value and facts.is_outside(each.predictor, each.value, each.margin) for each in xs)
    cues = {
        "slope_interval": has("% confiden*|sure", "intervals") and has("slope|each|every|per"),
        "r_squared": is_share or has(*_OF_R_SQUARED, "lie*|fall*|are|sit* ~1 on ~2 line"),
        "residual_sd": has(*_TYPICAL_MISS) and not is_rate and amounts,
        "residual": has(*_OF_A_RESIDUAL) and not has("residual plot"),
        "slope": is_rate or (has("slope") and not has("intercept")) or reading.having("coefficient"),
        "intercept": has("intercept") or is_at_zero or (is_at_start and has_y),
        "extrapolation": is_outside or has("*polat*", "outside|beyond ~3 range|data", *ANYWHERE),
        "prediction": (xs and has_y and not is_pointed_out)
        or (has_y and has(f"{PREDICTED}|{MODEL}") and not has(_DESCRIBING)),
        "cause": has("caus*|lurking|confound*|experiment*") and not reading.having("r"),
        "association": has(_DESCRIBING) or sum(move.variable is not None for move in moves_in(reading)) > 1,
    }
    return next((question for question, cue in cues.items() if cue), None)
