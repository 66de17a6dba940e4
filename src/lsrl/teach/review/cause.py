"""Association turned into cause."""

from lsrl.teach.review.direction import moves_in
from lsrl.teach.review.lexicon import COMPARATIVE, DOWN, MODEL, PREDICTED, UP, inflected
from lsrl.teach.review.passage import Hit, Passage
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.tokens import RESPONSE

_OUTRIGHT = (
    "cause|causes|caused|causing|causal*|causation",
    *("lead|leads|led|leading|contribute* to", "result|results|resulted|resulting in"),
    *("a|the|direct result|consequence of", "the|a main|only|real? reason"),
    "due_to|thanks_to|because_of|responsible_for|blame|pay*_off|is_why|are_why|a_toll",
    "affect*|impacts|impacted|influences|influenced|effects|determines|controls|dictates",
    f"X is|are what ~3 Y|you|people|{COMPARATIVE}",
    *("effect|effects|impact|influence of|on", "will|does|can|to|directly impact|influence|determine"),
    "allows|enables|encourages|forces|motivates|gets_people|gets_you ~3 to",
)
# These verbs always have an object, so whatever follows them is acted on.
_FORCES = inflected(
    "boost hurt harm damage shorten lengthen kill ruin stunt destroy promote trigger prevent weaken wreck "
    "encourage discourage deter enhance strengthen stimulate hinder impair suppress inflate erode prolong"
)
# These have other uses, and claim a cause only with y as their object.
_ACTS = f"{_FORCES}|drove|brought|" + inflected(
    "raise lower increase decrease reduce improve worsen cut drive push bring pull drag slow speed produce "
    "create generate drain lift extend wear eat knock shave bump shrink stop change build send fix save"
)
_ITS = "the|a|an|its|their|your|his|her|you|people|up|down|more|less|higher|lower|better|of|number|amount?4"
_OBJECTS = (f"{_ITS} ~1 Y", "away|into|off|out ~2 Y", "how|your|you|their", "*s|people|them|it from|up|down")
_MAKES = (
    f"@make|makes|made|making|force*|help|helps|helped ~5 {UP}|{DOWN}|{COMPARATIVE}|improve|expensive|Y",
    "@make|makes|making|slows|speeds|keeps|wakes you|them|it|people",
    f"@gives|earns|buys|saves|gets|will_get|will_give|will_earn|will_cost|costs you ~5 {COMPARATIVE}|Y",
)
_URGING = "should|just|need|needs|must|have_to|simply"
_ADVICE = (
    *(f"want* ~6 Y|{COMPARATIVE} ~~8 @{_URGING}", "if ~2 want* ~6 Y ~~6 @X"),
    f"to {_ACTS}|get|make|Y ~4 Y|{COMPARATIVE} ~~6 @{_URGING}",
    f"@should|need_to|ought_to ~8 to|so|if ~3 {_ACTS}|get|want*|make ~4 Y|{COMPARATIVE}",
    f"can|could|will @{_ACTS} {_ITS} ~1 Y ~4 by|if_you ~3 X",
    f"Y is|are|gets @{_ACTS}|driven|determined by the|more|their? X",
    *(f"way|key|secret to @{_ACTS}|get*|{COMPARATIVE} ~3 Y", f"to ~1 {COMPARATIVE}|Y ~2 ,? you @{_URGING}"),
)
_OF_THE_FIT = f"{PREDICTED}|{MODEL}|slope|r|r2|correlation|residual|intercept|outlier*|error*|fit|data|range"
OTHER_CAUSES = "lurking|confound*|third|other*|another|something|else|both|chance|factor*|coincidence|rest"


def check_cause(reading: Reading) -> None:
    passage = reading.passage
    # A randomised experiment can show cause, and the fit cannot tell whether this was one.
    if any(reading.whole.asserted("randomi*|randomly_assigned|random_assignment")):
        return
    hits = [
        *(hit for hit in passage.asserted(*_OUTRIGHT) if _is_about_the_variables(reading, hit)),
        *(hit for hit in passage.asserted(*_MAKES) if _is_making(reading, hit)),
        *(hit for hit in passage.asserted(_ACTS) if _acts_on_y(reading, hit.at)),
        *(hit for hit in passage.asserted(*_ADVICE) if not reading.has(f"{PREDICTED}|plug*|{MODEL}")),
        *(hit for hit in passage.asserted("because") if _gives_x_as_reason(reading, hit)),
    ]
    for hit in hits:
        is_excused = passage.supposes(hit.at) or passage.has(OTHER_CAUSES, within=passage.clause(hit.at))
        is_quoted = passage.follows(hit.at, "saying|claiming|who_says|who_thinks|who_claims ~4")
        if not is_excused and not is_quoted and not passage.starting(hit.last + 1, "is|can|does not"):
            # Why a pattern might not go on is a fair thing to guess at.
            is_guess = reading.about == "extrapolation" or passage.has(
                "probably|would", within=passage.clause(hit.at)
            )
            blame = reading.suspect if is_guess else reading.accuse
            blame("causal", hit, why_not_cause(reading))


def why_not_cause(reading: Reading) -> str:
    shown = f"A fit shows that {reading.x_name} and {reading.model.y.name} go together"
    return f"{shown}, but something else may lie behind both. Only a randomised experiment can show cause."


def _is_about_the_variables(reading: Reading, hit: Hit) -> bool:
    passage = reading.passage
    clause = range(_subject(passage, hit.at).start, passage.clause(hit.at).stop)
    if passage.starting(hit.last + 1, f"~3 {_OF_THE_FIT}") or passage.has("outlier*|plug*", within=clause):
        return False
    if passage.starting(hit.at, "caus*"):
        claiming = f"V|prove*|proof|show*|means|is_a|is_the|one|{UP}|{DOWN}|{COMPARATIVE}"
        return passage.has(claiming, within=passage.clause(hit.at))
    is_reason = passage.starting(hit.first, "due|because|thanks|the|a|is|are")
    if passage.has("variation", within=clause) or (is_reason and passage.has(_OF_THE_FIT, within=clause)):
        return False
    is_of_y = (not is_reason or passage.starting(hit.last + 1, "it|this")) and passage.has("Y", within=clause)
    return bool(is_of_y) or _speaks_of_x(reading, passage.sentence(hit.at))


def _subject(passage: Passage, verb: int) -> range:
    """The words before a verb, without any "the data show that"."""
    start = passage.clause(verb).start
    frames = passage.find("prove*|show*|mean|means|proof|confirm*|know that?", within=range(start, verb))
    return range(max([start, *(hit.last + 1 for hit in frames)]), verb)


def _is_x_acting(reading: Reading, verb: int) -> bool:
    """X acts, and so does a deed such as "adding staff". In "hives with more beds" only the hives do."""
    passage, subject = reading.passage, _subject(reading.passage, verb)
    if passage.has(f"{_OF_THE_FIT}|using|according|looking|plug*|comparing", within=subject):
        return bool(passage.follows(verb, "X will|would?"))
    deed = passage.starting(subject.start, "so|,|and?2 @*ing") if subject else None
    is_modifier = passage.has("with|who|whose|near|where ~4 X", within=subject)
    is_named = _speaks_of_x(reading, subject) and not is_modifier
    return bool(is_named or deed or passage.follows(verb, "it will|would?"))


def _speaks_of_x(reading: Reading, within: range) -> bool:
    signs, tokens = reading.facts.mentions.signs, reading.passage.tokens[within.start : within.stop]
    return any(t.variable not in (None, RESPONSE) or {*signs.get(t.symbol, ())} - {RESPONSE} for t in tokens)


def _is_making(reading: Reading, hit: Hit) -> bool:
    passage = reading.passage
    if passage.has(f"{_OF_THE_FIT}|sense|sure|it_hard*|it_eas*|it_look", within=range(hit.at, hit.last + 2)):
        return False
    # "Older workers make more money" has no object that is made to do anything.
    amount = f"{COMPARATIVE}|#|about|around|roughly|like|an_average|on_average|an_extra|exactly|much|a_lot"
    is_earning = passage.starting(hit.at, f"make|makes|made|making {amount}")
    is_passive = passage.starting(hit.at, "made from|by|using|with|for")
    if is_earning or is_passive or passage.follows(hit.at, f"{_OF_THE_FIT}|point|tend*|who|they ~1"):
        return False
    is_moved = passage.starting(hit.last, f"Y? {UP}|{DOWN}|{COMPARATIVE}")
    lead = range(passage.sentence(hit.at).start, hit.at)
    return _speaks_of_x(reading, lead) or _is_x_acting(reading, hit.at) or bool(is_moved and lead)


def _acts_on_y(reading: Reading, verb: int) -> bool:
    """A verb with x as its subject and y as its object."""
    passage, word = reading.passage, reading.passage.tokens[verb].word
    is_forced = reading.has("X|Y") and not passage.starting(verb + 1, f"~2 {_OF_THE_FIT}")
    acted_on = passage.starting(verb + 1, *_OBJECTS) or (is_forced and passage.starting(verb, _FORCES))
    if not acted_on or not _is_x_acting(reading, verb):
        return False
    between = range(verb + 1, acted_on.last + 1)
    # "A lower price" is no verb, and "as age increases price falls" only lacks its comma.
    is_adjective = word in ("lower", "drive") or (word.endswith("ed") and not passage.follows(verb, "X"))
    is_run_on = passage.follows(verb, "as|when|if|whenever|time|each|every ~5")
    return not (
        passage.has(f"{_OF_THE_FIT}|#|in|by|and|as|with|when|per|for|average|mean|so|then", within=between)
        or (is_adjective and not passage.follows(verb, "will|would|can|does|helps|directly|definitely"))
        or (is_run_on and passage.starting(acted_on.last + 1, f"~4 {UP}|{DOWN}|is|will|tends|goes|also"))
        or passage.starting(verb + 1, "of|which|that|is|and|.|,")
        or passage.follows(verb, "the|a|an|of|some|and_more|have_more|tend*_to|expect*_to|predict*_to|with")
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
