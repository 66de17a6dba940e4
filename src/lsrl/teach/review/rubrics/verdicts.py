"""The yes-or-no questions, which need a verdict and its reason: extrapolation and cause."""

from __future__ import annotations

from lsrl.teach.review.cause import OTHER_CAUSES, why_not_cause
from lsrl.teach.review.lexicon import MODEL, PREDICTED
from lsrl.teach.review.passage import Hit, Passage
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.rubrics.cases import judge_prediction, values_of_x
from lsrl.words.values import range_text

_TRUST = (
    "trust*|rely|relied|reliabl*|safe|safely|fine|valid|accurate*|confident*|okay|ok|dependable|works|work|"
    "holds|applies|reasonable|reliably|count_on"
)
_DISTRUST = (
    "unreliable|risky|dangerous|unsafe|untrustworthy|caution|cautious|careful|doubt*|meaningless|nonsens*|"
    "silly|impossible|unrealistic|absurd|ridiculous|questionable|uncertain|inappropriate|unwise|invalid|"
    "suspect|shaky|sketchy|inaccurate|unreasonable|anchor*|salt|stretch|bad|wary|refuse*|misleading|wrong",
    f"not|no|never|little ~5 {_TRUST}|good|sense|meaning*|use|used|predict*|know|say|tell|hold|apply|"
    "realistic|possible|appropriate|believe|count|sure|continue|extrapolate|idea|guarantee*|useful",
    "can|could|should|may|might|would not",
)
_OUTSIDE = (
    "extrapolat*|outside|beyond|past|exceeds",
    "out_of|not_in|not_within|not_inside ~3 range|data|domain",
    "data|sample|we|X|it|they only",
    "only ~4 to|from|between|up|until|through",
    "far|way|well|much from|above|below|more|higher|lower|bigger|larger|older|longer|less|smaller|too|out",
    "too far|high|large|big|old|low|small",
    "no|none|nobody|never|nothing|not ~6 data|sample|than|near|close|observed|measured|tested",
    "data|sample ~3 stop*|end*|start*|cover*|range*|run*|goes|go|went",
    "max*|biggest|largest|highest|oldest|longest|smallest|lowest|most ~6 #",
)
_INSIDE = "interpolat*|inside|within|in_the_range|in_range|between|in_the_data"
ANYWHERE = (
    f"{MODEL}|predict* ~8 for|at|to|of @any|all|every ~2 X|value*|number",
    "@no_matter|regardless_of how ~3 X|far|big|large|high|old",
    "continue*|keep*|hold*|go_on|goes ~5 @forever|indefinitely",
)
_FIT = "r|r2|correlation|weak|strong|perfect|outlier*|slope|sample_size"
_NO_PROOF = (
    "not|no|never ~7 cause*|causa*|causing|prove*|proof|conclude|mean|say|show|tell|know|necessarily|sure",
    "only|just ~3 correlat*|associat*|related|relationship",
)
_NO_EXPERIMENT = (
    f"observ*|experiment*|random*|assign*|survey*|control*|variable*|reverse*|{OTHER_CAUSES}",
    "correlation|association|correlated|associated|related ~~6 not ~4 caus*",
    "only|just ~3 correlat*|associat*|related|relationship",
    "could|might|may|maybe ~2 be|have|just|also",
)


def opening_verdict(passage: Passage) -> bool | None:
    """The yes or no with which an answer starts."""
    lead = ",|well|i|think|would|say|um|probably|definitely|honestly?4"
    if passage.starting(0, f"{lead} no|not|never", "i do not think"):
        return False
    return True if passage.starting(0, f"{lead} yes|sure|of_course|absolutely|obviously") else None


def mark_extrapolation(reading: Reading) -> None:
    model, facts, passage = reading.model, reading.facts, reading.whole
    if model.x_range() is None:
        reading.doubts.append(f"The range of {reading.x_name} is unknown.")
        return
    is_case_given = bool(reading.case)
    xs = values_of_x(reading)
    amount, _ = judge_prediction(reading)
    outside = [each for each in xs if facts.is_outside(each.predictor, each.value, each.margin)]
    inside = [each for each in xs if each.value not in (model.x_range(each.predictor) or ())]
    is_outside = bool(outside or not inside or is_case_given or reading.says(*ANYWHERE))
    if is_case_given and reading.case:
        is_outside = facts.is_outside(0, reading.case[0])
    for each in reading.quantities:
        each.is_accounted |= not amount
    trust = [
        hit
        for hit in passage.asserted(_TRUST, "can still|just? use|extend|extrapolate|predict|plug")
        if not passage.has("only|within|inside|less", within=passage.clause(hit.at)) or not is_outside
    ]
    verdict = opening_verdict(passage)
    if verdict is None:
        is_wary = passage.has(*_DISTRUST) and not passage.has("no doubt")
        is_named = next(passage.find("is|its|be|was not? an? @extrapolati*|outside"), None)
        verdict = False if is_wary else True if trust else passage.denies(is_named.at) if is_named else None
    elif verdict and passage.has("but|though|however") and passage.has(*_DISTRUST):
        verdict = False  # "yes you can, but it would not be reliable"
    is_aware = any(passage.asserted(*_OUTSIDE))
    covered = (
        f"The data cover {reading.x_name} from {range_text(model, outside[0].predictor if outside else 0)}."
    )
    where = outside[0].quantity if outside else Hit(0, 0)
    is_predicted = amount or reading.says(*ANYWHERE) or (outside and reading.says(f"{PREDICTED}|will"))
    is_used = verdict or (verdict is None and not is_aware and is_predicted)
    if is_outside and is_used and (outside or is_case_given or not reading.says(_INSIDE)):
        why = f"{covered} The pattern may not hold outside that range, however well it fits inside."
        reading.accuse("extrapolation", where, why)
    elif not is_outside and verdict is False and is_aware and reading.is_asked:
        reading.accuse("wrong_reason", where, f"{covered} That value is inside the range.")
    elif is_outside and verdict is False and not is_aware and (hit := _other_reason(reading)):
        reading.accuse("wrong_reason", hit, f"The reason is the range, not the fit. {covered}")
    reading.need("the verdict", verdict is (not is_outside))
    reading.need("the reason (the range of the data)", is_aware if is_outside else reading.says(_INSIDE))


def mark_cause(reading: Reading) -> None:
    verdict = opening_verdict(reading.passage)
    has_reason = reading.has(*_NO_EXPERIMENT)
    if verdict and not (reading.has("but|though|however") and reading.has(*_NO_PROOF)):
        if reading.says("randomi*|randomly_assigned"):
            reading.doubts.append("Could not tell whether the data come from a randomised experiment.")
        else:
            reading.accuse("causal", Hit(0, 0), why_not_cause(reading))
    elif verdict is False and not has_reason and (hit := _other_reason(reading)):
        reading.accuse("wrong_reason", hit, f"No value of r would settle it. {why_not_cause(reading)}")
    reading.need("the verdict", verdict is False or reading.has(*_NO_PROOF))
    reading.need("the reason (no experiment, or another variable)", has_reason)


def _other_reason(reading: Reading) -> Hit | None:
    is_conceded = reading.has("even|though|although|despite|matter|but|just_because")
    return None if is_conceded or not reading.is_asked else next(reading.passage.find(_FIT), None)
