"""The yes-or-no questions, which need a verdict and its reason: extrapolation and cause."""

from lsrl.teach.review.cause import OTHER_CAUSES, why_not_cause
from lsrl.teach.review.lexicon import COMPARATIVE, MODEL, PREDICTED
from lsrl.teach.review.passage import Hit, Passage
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import OPENING, Reading
from lsrl.teach.review.rubrics.cases import is_prediction, judge_prediction, values_of_x
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.values import range_text

_TRUST = (
    "trust*|rely|relied|reliabl*|safe|safely|fine|valid|accurate*|confident*|okay|ok|dependable|works|work|"
    "holds|applies|reasonable|reliably|count_on|no_problem|legit|solid|no_reason_to_doubt|should_be_good"
)
_DISTRUST = (
    "unreliable|risky|dangerous|unsafe|untrustworthy|caution|cautious|careful|doubt*|meaningless|nonsens*|"
    "silly|impossible|unrealistic|absurd|ridiculous|questionable|uncertain|inappropriate|unwise|invalid|"
    "suspect|shaky|sketchy|inaccurate|unreasonable|anchor*|salt|stretch|bad|wary|refuse*|wrong|break*|"
    "garbage|junk|useless|iffy|dodgy|sus|worthless|pointless|skeptic*|sceptic*|gamble|way_off",
    f"not|no|never|little ~5 {_TRUST}|good|sense|meaning*|use|used|predict*|know_*|say|tell|hold|apply|"
    "realistic|possible|appropriate|believe|count|sure_*|continue|extrapolate|guarantee*|useful",
    *("can|could|should|may|might|would not", "but not", "only good|valid|works|holds for|from|between"),
)
_OUTSIDE = (
    *("extrapolat*|outside|beyond|past|exceeds", "out_of|not_in|not_within|not_inside ~3 range|data|domain"),
    *("data|sample|we|X|it|they only", "only ~4 to|from|between|up|until|through"),
    f"far|way|well|much|lot from|above|below|too|out|{COMPARATIVE}",
    "no|none|nobody|never|nothing|nowhere|not ~6 data|sample|than|near|close|observed|measured|tested",
    *("data|sample ~3 stop*|end*|start*|cover*|range*|run*|goes|go|went", "too far|high|large|big|old|low"),
    "max*|most|*est ~6 #|measured|recorded",
    *(
        "*er ~2 than any*|every*|all|the|what|we|they|our",
        "that|so|this far|*y|old|big|high|large|long|low|small",
    ),
)
_INSIDE = "interpolat*|inside|within|in_the_range|in_range|between|in_the_data|middle|both_sides"
ANYWHERE = (
    f"{MODEL}|predict* ~8 for|at|to|of @any|all|every ~2 X|value*|number",
    *(f"{MODEL} ~2 works|holds|good for|at @any*", "@no_matter|regardless_of how ~3 X|far|big|high|old"),
    "continue*|keep*|hold*|go_on|goes ~5 @forever|indefinitely",
)
_AGREEING = ("it does_because|does_,|proves_it", "definitely|clearly ,", "i think so", "its|it_is caus*")
_USABLE = "can still|just? use|extend|extrapolate|predict|plug"
_FIT = "r|r2|correlation|slope is|was|=|has|needs|of ~3 #|negative|positive|high|low|close|strong|caus*"
_ONLY_LINKED = "only|just ~3 correlat*|associat*|related|relationship|together|link*|pattern|trend"
_NO_PROOF = (
    "not|no|never ~7 caus*|prove*|proof|conclude|establish*|mean|say|show|tell|know_*|necessarily|sure_*"
)
_RESERVED = ("not|no|never|but|though|only|alone|needs|would|hard|different", "prove*|show* ~3 link*|*relat*")
_NO_RIVAL = ("nothing else could|can|explains|would", "no way ~2 not", "too ~3 to be a? coincidence|chance")
_NEEDS_EXPERIMENT = "need*|take|takes|have_to|only|require* ~5 experiment*|random*"
_ASSOCIATED = "show|shows|is an|a association|correlation|relationship|link"
_HEDGED = "could|might|may|maybe|probably|possib*|perhaps"
_CONCEDED = ("even|though|although|despite|matter|just_because ~6 r|r2|correlation|strong|high",)
_NO_EXPERIMENT = (
    f"observ*|experiment*|random*|assign*|survey*|chose|picked|control*|variable*|reverse*|{OTHER_CAUSES}",
    "correlation|association|correlated|associated|related ~~6 not ~4 caus*|mean|imply|prove*",
    "correlation|association|r|relationship|link ~3 alone|on_its_own|by_itself",
    *(_ONLY_LINKED, "association|correlation only", "could|might|may|maybe|also|too_."),
)


def plain_verdict(passage: Passage) -> bool | None:
    """The yes or no with which an answer starts or ends."""
    lead = ",|well|i|think|would|say|um|probably|definitely|honestly?4"
    if passage.starting(0, "no|not idea|clue|sure"):
        return None
    if passage.starting(0, f"{lead} no|not|never", "i do not think") or passage.has("so no ,|.", "so no $"):
        return False
    is_yes = passage.starting(0, f"{lead} yes|sure|of_course|absolutely|obviously", *_AGREEING)
    return True if is_yes or passage.has("so yes") else None


def _trusts(passage: Passage, is_outside: bool) -> bool | None:
    verdict, is_wary = plain_verdict(passage), passage.has(*_DISTRUST) and not passage.has("no ~2 doubt")
    if verdict is not None:  # "yes you can, but it would not be reliable" is a no
        return verdict and not (is_wary and passage.has("but|though|however"))
    clauses = [passage.clause(hit.at) for hit in passage.asserted(_TRUST, _USABLE)]
    # The last word stands: "it works, but that is extrapolation".
    is_wary |= is_outside and any(passage.asserted("but|, ~6 @extrapolat*|outside|too_far|beyond ~4 .? $"))
    is_trusted = any(not (is_outside and passage.has("only|within|inside|less", within=at)) for at in clauses)
    named = next(passage.find("is|its|be|was not? an? @extrapolati*|outside"), None)
    return False if is_wary else True if is_trusted else passage.denies(named.at) if named else None


def mark_extrapolation(reading: Reading) -> None:
    model, facts, asked = reading.model, reading.facts, reading.case
    xs, anywhere = values_of_x(reading), reading.says(*ANYWHERE)
    outside = [each for each in xs if facts.is_outside(each.predictor, each.value, each.margin)]
    inside = [each for each in xs if each.value not in (model.x_range(each.predictor) or ())]
    # Unless the answer says otherwise, such a question is about a value outside the data.
    is_within = reading.says(_INSIDE, "not ~2 outside|beyond|extrapolat*")
    is_outside = bool(outside or anywhere or not (inside or is_within))
    is_outside = facts.is_outside(0, asked[0]) if asked else is_outside
    amount, _ = judge_prediction(reading)
    ends = [each for each in reading.quantities if _is_end(reading, each)]
    _account_for_values(reading, ends)
    verdict, whole = _trusts(reading.whole, is_outside), reading.whole
    # The "not" of "not safe, 90 is outside the data" is the verdict, and denies nothing after it.
    is_aware = any(not whole.follows(hit.first, "not|no ~2") for hit in whole.find(*_OUTSIDE))
    is_aware |= any(whole.asserted(*_OUTSIDE))
    is_outside |= verdict is False and not inside
    where, predictor = (outside[0].quantity, outside[0].predictor) if outside else (OPENING, 0)
    covered = f"The data cover {model.xs[predictor].name} from {range_text(model, predictor)}."
    is_predicted = amount or anywhere or (outside and reading.says(f"{PREDICTED}|will"))
    is_unwarned = verdict is None and is_predicted and not is_aware and not reading.has("but|though|however")
    is_misplaced = verdict is None and outside and reading.says("is|as|its interpolat*")
    why = f"{covered} The pattern may not hold outside that range, however well it fits inside."
    # With no value in the question or the answer, "yes" may be about one inside the data.
    if is_outside and (verdict or is_misplaced) and (asked or outside or anywhere):
        reading.accuse("extrapolation", where, why)
    elif is_outside and (verdict or is_unwarned):
        reading.suspect("extrapolation", where, why)
    elif verdict is False and is_aware and not is_outside and reading.is_asked:
        blame = reading.accuse if asked else reading.suspect
        blame("wrong_reason", where, f"{covered} That value is inside the range.")
    elif verdict is False and not is_aware:
        reading.suspect("wrong_reason", _other_reason(reading), f"What matters is the range. {covered}")
    is_warning = verdict is None and is_outside and is_aware and not reading.says(_TRUST, _USABLE)
    reading.need("the verdict", verdict is (not is_outside) or is_warning)
    is_aware |= reading.has("not ~4 in|inside|within|near ~5 range|data")
    reading.need("the reason (the range of the data)", ends or (is_aware if is_outside else is_within))
    if is_outside:
        reading.accepts(
            *_OUTSIDE, *_DISTRUST, _HEDGED, "no|not|never", "get|gets|give|gives|predict*|be|to ~2 negative"
        )
        trusting = reading.says("still|anyway|probably ~4 @accurate|reliable|right|fine|work|close|good")
        for hit in reading.passage.asserted(f"is|its|are|be|was ~2 @{_TRUST}"):
            if not reading.passage.has(f"only|{_INSIDE}|less|if|#", within=reading.passage.piece(hit.at)):
                trusting = hit
        trusting = trusting or reading.says(f"extrapolat* is|are ~1 @{_TRUST}")
        reading.doubt(trusting, "whether {} trusts the line")
    else:
        reading.accepts(_INSIDE, _TRUST, "yes", "not ~2 outside|beyond|extrapolat*")
    reading.accepts(*_CONCEDED)


def _is_end(reading: Reading, quantity: Quantity) -> bool:
    """Whether a number is the least or the greatest x."""
    factors = reading.facts.mentions.factors(0, quantity.unit)
    return any(
        quantity.is_near(end, by=factors) for end in reading.model.x_range() or () if quantity.precision
    )


def _account_for_values(reading: Reading, ends: list[Quantity]) -> None:
    """One value of x is asked about. Any other must be an end of the range, or the prediction there."""
    others = [each for each in reading.quantities if each.precision and each not in ends]
    case = reading.case or [each.value for each in values_of_x(reading) if each.quantity in others][:1]
    values = [each for each in others if each.variable != RESPONSE]
    asked = next((each.value for each in values if each.is_of_x), values[0].value if values else None)
    for each in others:
        is_predicted = len(case) == len(reading.model.xs) and is_prediction(reading, each, list(case))
        is_ceiling = not each.is_of_x and reading.before(each, "would|could ~4 over|above|below|under|than")
        each.is_accounted = is_ceiling or each.value == asked or is_predicted or len(reading.model.xs) > 1
    for each in ends:
        each.is_accounted = True


def mark_cause(reading: Reading) -> None:
    verdict = plain_verdict(reading.passage)
    has_reason, is_denied = reading.has(*_NO_EXPERIMENT), reading.has(_NO_PROOF, _ONLY_LINKED)
    # Asked outright, an answer that claims cause with no reservation at all has said yes.
    is_unreserved = not (has_reason or reading.has(*_RESERVED)) or reading.says(*_NO_RIVAL)
    if verdict is None and reading.is_asked and is_unreserved:
        verdict = bool(reading.says("caus*|prove*|proof|effect|makes|leads|reason", *_NO_RIVAL)) or None
    if verdict and not (reading.has("but|though|however") and is_denied):
        if reading.says("randomi*|randomly_assigned"):
            reading.doubts.append("Could not tell whether the data come from a randomised experiment.")
        else:
            reading.accuse("causal", OPENING, why_not_cause(reading))
    elif verdict is False and not has_reason:
        reading.suspect("wrong_reason", _other_reason(reading), why_not_cause(reading))
    reading.need("the verdict", verdict is False or is_denied or reading.has(_NEEDS_EXPERIMENT))
    reading.accepts("all we|you|it can say|conclude|know ~~12 associated|related|correlated|linked")
    reading.accepts("only that ~~8 associated|related|correlated|linked")
    reading.accepts(*_NO_EXPERIMENT, _NO_PROOF, _NEEDS_EXPERIMENT, "no|not ,|.", _ASSOCIATED)
    # That nothing is shown does not show that there is nothing.
    too_far = reading.says(
        "has|have no ~1 effect|impact|influence",
        "nothing to do",
        "experiments ~1 not",
        "is|its just? a? coincidence",
    )
    if too_far and not reading.passage.supposes(too_far.at):
        reading.doubt(too_far, "whether {} claims too much")
    if not reading.has(*_CONCEDED):
        reading.doubt(_as_reason(reading), "why {} matters")
    reading.need("the reason (no experiment, or another variable)", has_reason)


def _other_reason(reading: Reading) -> Hit | None:
    is_conceded = reading.has("even|though|although|despite|matter|but|just_because")
    reasons = reading.passage.find(_FIT, "weak|perfect|outlier*|sample_size|strong_enough")
    return None if is_conceded or not reading.is_asked else next(reasons, None)


def _as_reason(reading: Reading) -> Hit | None:
    """How strong the association is has no bearing on cause."""
    return next(reading.passage.find("because|since ~6 weak|r|r2|perfect", "strong|high enough"), None)
