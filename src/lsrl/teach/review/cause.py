"""Association turned into cause."""

from __future__ import annotations

from lsrl.teach.review.direction import moves_in
from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, MODEL, PREDICTED, UP
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.sentence import Hit
from lsrl.teach.review.tokens import RESPONSE

_OUTRIGHT = (
    "cause|causes|caused|causing|causal*|causation",
    "lead|leads|led|leading to",
    "@result|results|resulted|resulting in",
    "a|the|direct result|consequence of",
    "due|thanks|owing to",
    "because of",
    "responsible|blame for",
    "is|are to blame",
    "the|a main|only|real? reason",
    "is|are|explains why",
    "effect|effects|impact|influence of|on",
    "affect|affects|affected|affecting|impacts|impacted|influences|influenced|effects|determines|"
    "controls|dictates",
    "will|does|can|to|directly impact|influence|determine",
    "brings|bring about",
    "contribute* to",
    "pays|pay off",
    "allows|enables|encourages|forces|prompts|motivates|stimulates ~3 to",
    "driver|drivers|source|culprit of|behind",
    "X @promotes|triggers|stimulates|prevents|discourages|encourages|fuels|enhances|weakens|"
    "strengthens|changes ~2 Y",
    "X @wears|eats|takes|knocks|shaves|uses|bumps|runs|drains down|away|up|into|off ~2 Y",
)
_ACTS = (
    "raise|raises|raised|lower|lowers|lowered|increase|increases|increased|decrease|decreases|decreased|"
    "reduce|reduces|reduced|boost*|improve|improves|improved|hurt|hurts|harm*|damage*|cut|cuts|drive|"
    "drives|drove|push*|bring*|pull*|drag*|shorten*|lengthen*|slow|slows|speeds|produce|produces|create*|"
    "generate*|kills|ruins|stunts|destroys|worsens"
)
_ITS = "the|a|an|its|their|your|his|her|you|people|up|down|more|less|higher|lower|better|of|number|amount?4"
_MAKES = (
    "@make|makes|made|making|force*|help|helps|helped|get|gets ~5 "
    f"{UP}|{DOWN}|{COMPARATIVE}|improve|expensive|Y",
    f"will|would @get|give|earn|gain|buy|save|cost you ~5 {COMPARATIVE}|Y",
    f"@gives|earns|buys|saves you ~5 {COMPARATIVE}|Y",
)
_ADVICE = (
    f"want*|wish* ~6 Y|{COMPARATIVE} ~5 ,? ~3 @should|just|need|must|have_to|simply",
    f"to {_ACTS}|get|make ~4 Y ~3 ,? ~3 @should|just|need|must|have_to|simply",
    f"@should|need_to|ought_to ~8 to|so|if ~3 {_ACTS}|get|want*|make ~4 Y",
    f"can|could|will @{_ACTS} {_ITS} ~1 Y ~4 by|if_you|just_by|simply_by ~3 X",
    f"to ~1 {COMPARATIVE} ~1 Y ~4 ,? ~3 @should|need|needs|must|have_to|has_to|simply",
    "if ~2 want* ~6 Y ~3 , ~3 @X",
    f"way|key|secret to @{_ACTS}|get*|{COMPARATIVE} ~3 Y",
)
_OF_THE_FIT = (
    f"{PREDICTED}|{MODEL}|slope|r|r2|correlation|residual|intercept|outlier*|error*|fit|extrapolat*|data|"
    "range"
)
_ELSE = (
    "lurking|confound*|third|other|another|something|else|both|chance|random*|experiment*|factors|unexplained"
    "|coincidence|hidden|remaining|rest"
)
_UNSURE = (
    "could|may|might|maybe|perhaps|possibl*|if_it|wonder|plausibl*|question|test|to_prove|to_show|to_know"
)


def check_cause(reading: Reading) -> None:
    sentence = reading.sentence
    if sentence.has("cause*|causal*|causation|causing|lurking|confound*", "not show why"):
        reading.topics.append("cause")
    hits = [
        *(hit for hit in sentence.asserted(*_OUTRIGHT) if _is_about_the_variables(reading, hit)),
        *(hit for hit in sentence.asserted(*_MAKES) if _is_making(reading, hit)),
        *(hit for hit in sentence.asserted(f"@{_ACTS} {_ITS} ~1 @Y") if _acts_on_y(reading, hit)),
        *(hit for hit in sentence.asserted(*_ADVICE) if not sentence.has(f"{PREDICTED}|plug*|{MODEL}")),
        *sentence.asserted(
            "X will? @produce|produces|creates|generates|brings more|less|fewer|higher|lower|better"
        ),
        *(hit for hit in sentence.asserted("because") if _gives_x_as_reason(reading, hit)),
    ]
    # A randomised experiment can show cause, and the fit cannot tell whether this was one.
    if hits and any(_is_experiment(each) for each in reading.answer):
        return
    for hit in hits:
        clause = sentence.clause(hit.at)
        is_tentative = sentence.has(_UNSURE, within=range(clause.start, hit.at)) or sentence.has(
            _ELSE, within=clause
        )
        if not is_tentative and not sentence.starting(hit.last + 1, "is|was|can|has|does not"):
            reading.topics.append("cause")
            why = (
                f"A fit shows that {reading.x_name} and {reading.model.y.name} go together, not that "
                "one changes the other: something else may lie behind both. "
                "Only a randomised experiment can show cause."
            )
            reading.accuse("causal", sentence.quote_clause(hit.at), why)


def _is_experiment(reading: Reading) -> bool:
    assigned = "randomi*|randomly_assigned|random_assignment"
    return reading.sentence.has(assigned) and any(reading.sentence.asserted(assigned))


def _is_about_the_variables(reading: Reading, hit: Hit) -> bool:
    sentence = reading.sentence
    clause, is_cause = sentence.clause(hit.at), sentence.tokens[hit.at].word.startswith("caus")
    if sentence.starting(hit.last + 1, f"~3 {_OF_THE_FIT}") or sentence.has("outlier*", within=clause):
        return False
    if sentence.follows(hit.at, "plug* ~6") or sentence.follows(hit.at, "differ*_from|versus|vs|than"):
        return False
    if is_cause:
        return sentence.has(
            f"V|prove*|show*|means|is_a|is_causal|one|{UP}|{DOWN}|{COMPARATIVE}", within=clause
        )
    if sentence.has("variation", within=clause):
        return False
    is_reason = sentence.starting(hit.first, "due|because|thanks|owing|the|a|is|are|explains")
    if is_reason and sentence.has(_OF_THE_FIT, within=range(hit.at, clause.stop)):
        return False
    if sentence.starting(hit.at, "because|due") and sentence.has(
        _OF_THE_FIT, within=range(clause.start, hit.at)
    ):
        return False
    return _speaks_of_x(reading, range(len(sentence))) or (not is_reason and sentence.has("Y", within=clause))


def _speaks_of_x(reading: Reading, within: range) -> bool:
    signs = reading.facts.mentions.signs
    return any(
        token.variable not in (None, RESPONSE) or set(signs.get(token.symbol, ())) - {RESPONSE}
        for token in reading.sentence.tokens[within.start : within.stop]
    )


def _is_making(reading: Reading, hit: Hit) -> bool:
    sentence = reading.sentence
    start, word = sentence.clause(hit.at).start, sentence.tokens[hit.at].word
    if sentence.has(f"{_OF_THE_FIT}|sense|sure|it_hard*|it_eas*", within=range(hit.at, hit.last + 2)):
        return False
    if word.startswith(("mak", "made", "get")) and hit.at == hit.first:
        # "Older workers make more money" and "cars get cheaper" have no object that is made to do anything.
        amount = (
            f"{COMPARATIVE}|#|about|around|roughly|an_average|on_average|an_extra|approximately|exactly|"
            "much|a_lot"
        )
        is_earning = sentence.starting(hit.at + 1, amount) or sentence.follows(
            hit.at, f"{PREDICTED}|tend* to"
        )
        if word.startswith("get") or is_earning or sentence.follows(hit.at, "who|that|they"):
            return False
    if sentence.follows(hit.at, f"{_OF_THE_FIT} ~1"):
        return False
    if sentence.has("outlier*|point|square*|squaring|rounding|units", within=range(start, hit.at)):
        return False
    is_moved = sentence.starting(hit.last, f"{UP}|{DOWN}|{COMPARATIVE}") and word.startswith("mak")
    return _speaks_of_x(reading, range(hit.at)) or bool(is_moved and hit.at > start)


def _acts_on_y(reading: Reading, hit: Hit) -> bool:
    """A verb with x as its subject and y as its object."""
    sentence = reading.sentence
    start, between = sentence.clause(hit.at).start, range(hit.at + 1, hit.marks[1])
    if sentence.has(f"{_OF_THE_FIT}|#|in|by|and|as|with|when|per|for|average|mean|so|then", within=between):
        return False
    has_subject = _speaks_of_x(reading, range(start, hit.at)) or sentence.follows(hit.at, "it will|would?")
    is_activity = sentence.starting(start, "being|having|getting|going|taking|using|doing")
    if sentence.starting(hit.at + 1, "of") or not (has_subject or is_activity):
        return False
    # "A lower price" is no verb, and "as age increases price falls" only lacks its comma.
    is_verb = sentence.follows(hit.at, "will|would|can|does|helps|directly|really|definitely")
    word = sentence.tokens[hit.at].word
    is_adjective = word.endswith("ed") and not sentence.follows(hit.at, "X")
    if not is_verb and (is_adjective or word in ("lower", "produce", "drive")):
        return False
    if sentence.follows(hit.at, "as|when|if|whenever|time|each|every ~5") and sentence.starting(
        hit.marks[1] + 1, f"~4 {UP}|{DOWN}|is|will|tends|goes|also"
    ):
        return False
    if sentence.follows(hit.at, f"{PREDICTED}|tend*|associated to|with"):
        return False
    # A slope that is worded as an average is loosely put, but it claims no more than the line does.
    return not (reading.having("step", "change") and sentence.has(f"{PREDICTED}|average|{MODEL}|typical*"))


def _gives_x_as_reason(reading: Reading, hit: Hit) -> bool:
    sentence = reading.sentence
    clause = sentence.clause(hit.at)
    if sentence.has(
        f"{_OF_THE_FIT}|association|relationship|trust*|tend*",
        within=range(sentence.clause(max(hit.at - 1, 0)).start, clause.stop),
    ):
        return False
    moves = moves_in(reading)
    has_outcome = any(
        move.variable == RESPONSE and move.at < hit.at and not sentence.denies(move.at) for move in moves
    )
    return has_outcome and _speaks_of_x(reading, range(hit.at, clause.stop))
