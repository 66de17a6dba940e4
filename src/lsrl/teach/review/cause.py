"""Association turned into cause."""

from lsrl.teach.review.direction import moves_in
from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, MODEL, PREDICTED, UP
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.tokens import RESPONSE

_OUTRIGHT = (
    "cause|causes|caused|causing|causal*|causation",
    "lead|leads|led|leading|contribute* to",
    "@result|results|resulted|resulting in",
    "a|the|direct result|consequence of",
    "due_to|thanks_to|because_of|responsible_for|blame|pays_off|is_why|are_why",
    "the|a main|only|real? reason",
    "effect|effects|impact|influence of|on",
    "affect*|impacts|impacted|influences|influenced|effects|determines|controls|dictates",
    "will|does|can|to|directly impact|influence|determine",
    "allows|enables|encourages|forces|motivates|gets_people|gets_you ~3 to",
    "X ~2 @brings|pulls|pushes|drives ~3 Y ~2 up|down",
    "X @produces|creates|generates|brings more|less|fewer|higher|lower|better",
    "X @wears|eats|takes|knocks|shaves|uses|bumps|drains down|away|up|into|off ~2 Y",
)
_ACTS = (
    "raise|raises|raised|lower|lowers|lowered|increase|increases|increased|decrease|decreases|decreased|"
    "reduce|reduces|reduced|boost*|improve|improves|improved|hurt|hurts|harm*|damage*|cut|cuts|drive|"
    "drives|drove|push*|bring*|pull*|drag*|shorten*|lengthen*|slow|slows|speeds|produce|produces|create*|"
    "generate*|kills|ruins|stunts|destroys|worsens|promotes|triggers|prevents|weakens|drains|wrecks|"
    "kill|ruin|wreck|drain"
)
_ITS = "the|a|an|its|their|your|his|her|you|people|up|down|more|less|higher|lower|better|of|number|amount?4"
_MAKES = (
    f"@make|makes|made|making|force*|help|helps|helped ~5 {UP}|{DOWN}|{COMPARATIVE}|improve|expensive|Y",
    "@make|makes|making|slows|speeds|keeps|wakes you|them|it|people",
    f"@gives|earns|buys|saves|gets|will_get|will_give|will_earn|will_cost|costs you ~5 {COMPARATIVE}|Y",
)
_URGING = "should|just|need|needs|must|have_to|simply|gotta"
_ADVICE = (
    f"want*|wanna ~6 Y|{COMPARATIVE} ~~8 @{_URGING}",
    f"to {_ACTS}|get|make|Y ~4 Y|{COMPARATIVE} ~~6 @{_URGING}",
    f"@should|need_to|ought_to ~8 to|so|if ~3 {_ACTS}|get|want*|make ~4 Y|{COMPARATIVE}",
    f"can|could|will @{_ACTS} {_ITS} ~1 Y ~4 by|if_you ~3 X",
    "if ~2 want* ~6 Y ~~6 @X",
    f"way|key|secret to @{_ACTS}|get*|{COMPARATIVE} ~3 Y",
)
_OF_THE_FIT = f"{PREDICTED}|{MODEL}|slope|r|r2|correlation|residual|intercept|outlier*|error*|fit|data|range"
OTHER_CAUSES = "lurking|confound*|third|other*|another|something|else|both|chance|factor*|coincidence|rest"
_UNSURE = "could|may|might|maybe|perhaps|possibl*|if_it|wonder|test|to_prove|to_show|to_say|experiment*"


def check_cause(reading: Reading) -> None:
    passage = reading.passage
    # A randomised experiment can show cause, and the fit cannot tell whether this was one.
    if any(reading.whole.asserted("randomi*|randomly_assigned|random_assignment")):
        return
    hits = [
        *(hit for hit in passage.asserted(*_OUTRIGHT) if _is_about_the_variables(reading, hit)),
        *(hit for hit in passage.asserted(*_MAKES) if _is_making(reading, hit)),
        *(hit for hit in passage.asserted(f"@{_ACTS} {_ITS} ~1 @Y") if _acts_on_y(reading, hit)),
        *(hit for hit in passage.asserted(*_ADVICE) if not reading.has(f"{PREDICTED}|plug*|{MODEL}")),
        *(hit for hit in passage.asserted("because") if _gives_x_as_reason(reading, hit)),
    ]
    for hit in hits:
        clause = passage.clause(hit.at)
        is_tentative = passage.has(_UNSURE, within=range(clause.start, hit.at))
        is_excused = is_tentative or passage.has(OTHER_CAUSES, within=clause)
        if not is_excused and not passage.starting(hit.last + 1, "is|can|does not"):
            reading.accuse("causal", hit, why_not_cause(reading))


def why_not_cause(reading: Reading) -> str:
    shown = f"A fit shows that {reading.x_name} and {reading.model.y.name} go together"
    return f"{shown}, but something else may lie behind both. Only a randomised experiment can show cause."


def _is_about_the_variables(reading: Reading, hit: Hit) -> bool:
    passage = reading.passage
    clause = passage.clause(hit.at)
    if passage.starting(hit.last + 1, f"~3 {_OF_THE_FIT}") or passage.has("outlier*|plug*", within=clause):
        return False
    if passage.starting(hit.at, "caus*"):
        return passage.has(f"V|prove*|show*|means|is_a|one|{UP}|{DOWN}|{COMPARATIVE}", within=clause)
    is_reason = passage.starting(hit.first, "due|because|thanks|the|a|is|are")
    if passage.has("variation", within=clause) or (is_reason and passage.has(_OF_THE_FIT, within=clause)):
        return False
    is_of_y = not is_reason and passage.has("Y", within=clause)
    return is_of_y or _speaks_of_x(reading, passage.sentence(hit.at))


def _speaks_of_x(reading: Reading, within: range) -> bool:
    signs = reading.facts.mentions.signs
    return any(
        token.variable not in (None, RESPONSE) or set(signs.get(token.symbol, ())) - {RESPONSE}
        for token in reading.passage.tokens[within.start : within.stop]
    )


def _is_making(reading: Reading, hit: Hit) -> bool:
    passage = reading.passage
    if passage.has(f"{_OF_THE_FIT}|sense|sure|it_hard*|it_eas*|it_look", within=range(hit.at, hit.last + 2)):
        return False
    # "Older workers make more money" has no object that is made to do anything.
    amount = f"{COMPARATIVE}|#|about|around|roughly|like|an_average|on_average|an_extra|exactly|much|a_lot"
    is_earning = passage.starting(hit.at, f"make|makes|made|making {amount}")
    if is_earning or passage.follows(hit.at, f"{_OF_THE_FIT}|point|tend*|who|they ~1"):
        return False
    is_moved = passage.starting(hit.last, f"Y? {UP}|{DOWN}|{COMPARATIVE}")
    start = passage.sentence(hit.at).start
    return _speaks_of_x(reading, range(start, hit.at)) or bool(is_moved and hit.at > start)


def _acts_on_y(reading: Reading, hit: Hit) -> bool:
    """A verb with x as its subject and y as its object."""
    passage, word = reading.passage, reading.passage.tokens[hit.at].word
    subject, between = range(passage.clause(hit.at).start, hit.at), range(hit.at + 1, hit.marks[1])
    # "A lower price" is no verb, and "as age increases price falls" only lacks its comma.
    is_adjective = word in ("lower", "drive") or (word.endswith("ed") and not passage.follows(hit.at, "X"))
    is_run_on = passage.follows(hit.at, "as|when|if|whenever|time|each|every ~5")
    return not (
        passage.has(f"{_OF_THE_FIT}|#|in|by|and|as|with|when|per|for|average|mean|so|then", within=between)
        or not (_speaks_of_x(reading, subject) or passage.follows(hit.at, "it will|would?"))
        or (is_adjective and not passage.follows(hit.at, "will|would|can|does|helps|directly|definitely"))
        or (is_run_on and passage.starting(hit.marks[1] + 1, f"~4 {UP}|{DOWN}|is|will|tends|goes|also"))
        or passage.starting(hit.at + 1, "of")
        or passage.follows(hit.at, f"{PREDICTED}|tend*|associated to|with")
        # A slope that is worded as an average is loosely put, but it claims no more than the line does.
        or (reading.having("step", "change") and reading.has(f"{PREDICTED}|average|{MODEL}|typical*"))
    )


def _gives_x_as_reason(reading: Reading, hit: Hit) -> bool:
    passage = reading.passage
    clause, before = passage.clause(hit.at), passage.clause(max(hit.at - 1, 0))
    hedges = f"{_OF_THE_FIT}|association|relationship|trust*|tend*|positive|negative"
    if passage.has(hedges, within=range(before.start, clause.stop)):
        return False
    outcomes = [move for move in moves_in(reading) if move.variable == RESPONSE and move.at in before]
    return any(not passage.denies(move.at) for move in outcomes) and _speaks_of_x(reading, clause)
