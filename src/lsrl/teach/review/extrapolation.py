"""Predictions that are trusted outside the data."""

from __future__ import annotations

from lsrl.teach.review.lexicon import MODEL, PREDICTED
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.words.numbers import significant
from lsrl.words.sentences import shape_name
from lsrl.words.values import range_text

_TRUST = (
    "trust*|rely|relied|reliabl*|safe|safely|fine|valid|accurate*|confident*|okay|ok|good|dependable|"
    "works|holds|applies"
)
_DOUBT = (
    "unreliable|risky|dangerous|unsafe|untrustworthy|caution|cautious|careful|doubt*|meaningless|nonsens*|"
    "silly|impossible|unrealistic|absurd|ridiculous|questionable|uncertain|inappropriate|unwise|invalid|"
    "suspect|shaky|inaccurate|unreasonable|anchor*|salt|stretch|bad|skeptical|sceptical|wary|refuse*|"
    "misleading|wrong|wild",
    f"not|no|never|little ~5 {_TRUST}|sense|meaning*|use|used|predict*|know|say|tell|hold|apply|data|"
    "realistic|possible|reasonable|appropriate|believe|count|sure|continue|extrapolat*|idea|guarantee*|"
    "practical|useful|work",
    "can|could|should|may|might not",
)
_AWARE = (
    "extrapolat*|outside|beyond|out_of_range|past|exceeds",
    "out of ~3 range|data",
    "data|sample|we|X only",
    "only ~4 to|from|between|up|until|through",
    "far|way|well|much from|above|below|more|higher|lower|bigger|larger|older|longer|less|smaller|too",
    "too far|high|large|big|old|low|small",
    "no|none|nobody|never|nothing ~6 data|sample|than|that|near|close|observed|measured|tested",
    "data|sample ~3 stop*|end*|start*|cover*|range*|run*",
)
_ANYWHERE = (
    f"{MODEL}|predict* ~8 for|at|to|of @any|all|every ~2 X|value*",
    "@no_matter|regardless_of how ~3 X|far|big|large|high",
    "continue*|keep*|hold*|go_on ~5 @forever|indefinitely",
)


def check_range(reading: Reading, xs: list[tuple[Quantity, int, float]], ys: list[Quantity]) -> None:
    model, sentence = reading.model, reading.sentence
    if sentence.has("extrapolat*|interpolat*", "outside|beyond|within|inside ~3 range|data", "data cover*"):
        reading.topics.append("range")
    if not sentence.has("in|within|inside|between|from ~3 range|data|#"):
        for hit in sentence.asserted(*_ANYWHERE):
            if not reading.having("step") and not _is_warned(reading):
                reading.topics.append("range")
                why = (
                    "The data show the pattern only over the values that they cover. It may not hold "
                    "beyond them."
                )
                reading.accuse("extrapolation", sentence.quote_clause(hit.at), why)
    for quantity, predictor, value in xs:
        x, words = model.xs[predictor], reading.words(quantity)
        margin = 183 if x.kind == "date" and quantity.unit == "year" else 0
        if reading.facts.is_outside(predictor, value, margin):
            reading.topics.append("range" if value else "intercept")
            is_used = ys or sentence.has(f"{PREDICTED}|{_TRUST}|will|use|plug*")
            if not is_used or sentence.denies(quantity.at) or _is_warned(reading):
                continue
            covered = f"The data cover {x.name} from {range_text(model, predictor)}"
            if value:
                why = f"{covered}. The pattern may not hold outside that range, however well it fits inside."
                reading.accuse("extrapolation", words, why)
            else:
                why = f"{covered}, so the intercept only anchors the {shape_name(model)}. Say so."
                reading.advise("intercept_outside", words, why)
        elif model.x_range() is None and model.knows_centre and ys and not _is_warned(reading):
            away = abs(value - model.solution.mean(1)) / model.solution.sd(1)
            if away > 3:
                why = (
                    f"The range of {x.name} is unknown, but this is {significant(away, 2)} standard "
                    "deviations from its mean, so it is likely to lie outside the data."
                )
                reading.advise("far_from_mean" if value else "intercept_outside", words, why)


def _is_warned(reading: Reading) -> bool:
    """Noting that a value is outside the data is a warning, unless the writer trusts it all the same."""
    sentences = [each.sentence for each in reading.answer]
    if any(not each.has("no doubt") and each.has(*_DOUBT) for each in sentences):
        return True
    trusting = (_TRUST, "can still|just? use|extend|extrapolate|predict")
    is_trusted = any(
        not each.has("only|within|inside|less", within=each.clause(hit.at))
        and not each.starting(hit.at, "good fit|r|r2|correlation")
        for each in sentences
        if each.has(*trusting)
        for hit in each.asserted(*trusting)
    )
    return not is_trusted and any(each.has(*_AWARE) for each in sentences)
