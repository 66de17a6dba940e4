"""A full answer may still say something false. So every number and every clause must be accounted for."""

from lsrl.teach.review.direction import moves_in
from lsrl.teach.review.lexicon import DOWN, PREDICTED, UP
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.tokens import RESPONSE
from lsrl.teach.review.vocabulary import is_plain, strange_words

_MOST_STRANGE = 4  # words in a clause that a rule has read
_MOST_STRANGE_UNREAD = 2
_LINKING = "so|therefore|thus|hence|which|meaning|because|since|but|however|though|although|also"
_HEDGES = "could|might|may|maybe|probably|possib*|perhaps|idk"
_FAIR_CONDITIONS = (
    "random*|experiment*|even_if|plug*|put_in|if_you_use",
    "not|no|idk|knows|might|may ~4 if",
    "if ~3 within|inside",
)
_LINK = "relationship|association|correlation|related|link*"
_OF_RANGE = ("extrapolation", "intercept")
_WITHOUT_A_RATE = ("r_squared", "residual_sd", "prediction", "residual")
_IN_PROSE = ("extrapolation", "cause")
# Each subject that an answer may raise, and the questions whose rubrics check what is said of it.
_SUBJECTS = {
    "caus*|effect*|affect*|impact*|influenc*|prove*|proof": ("cause",),
    "outlier*|unusual|cluster*|curve|curved|bend*": ("association", "extrapolation"),
    "accura*|reliab*|trust*|useless|valid|appropriate|safe|perfect*": (*_OF_RANGE, "cause"),
    "good|bad|poor|great fit|model|line|predict*": (*_OF_RANGE, "cause"),
    "significan*|evidence": ("slope_interval", "cause"),
    "chance|probability|percentile|median": (),
    "sample_size|bigger_sample|larger_sample|more_data|small_sample|sample_is|too_small|too_few": (),
    "definitely|always|guarantee*|certainly|exactly|everyone|everybody|for_sure|for_certain|must": (),
    "max|maximum|minimum|the_most|at_least|at_most|highest|lowest|biggest|smallest": (
        *_OF_RANGE,
        "association",
    ),
    "all|most|half|none|never|nobody": (*_OF_RANGE, "association", "slope_interval", "cause", "r_squared"),
    "of_the_time|same|double*|twice|triple*|multipl*|proportional": _IN_PROSE,
    "each|every": ("slope", "slope_interval", *_IN_PROSE),
    "explain*|account*|r2": ("r_squared", "cause"),
    "r": ("association", "cause"),
    "slope": ("slope", "slope_interval", "association", "extrapolation"),
    "intercept": ("intercept",),
    "residual": ("residual", "residual_sd"),
    "the_mean|the_average_.|than_average|above_average|below_average": ("slope", "slope_interval"),
    "overest*|underest*|overpre*|underpre*|too_high|too_low": ("residual", *_OF_RANGE),
    f"{UP}|{DOWN.replace('|off', '').replace('|down', '')} by|#": ("slope", "slope_interval", *_IN_PROSE),
}
# That one case may differ from the line is true whatever the question.
_RESERVATION = (
    "may|might|could|can|will ~3 differ*|vary|be_off|be_higher|be_lower|be_more|be_less|more_or_less",
    "not|no ~4 exact*|guarantee*|every*|always|promise|necessarily|caus*|prove*|perfect*",
    "not ~4 for sure|certain",
    "just|only|its|is an|a rough? estimate|prediction|average|guess",
    *("give or take $", "sometimes ~2 sometimes", "either direction|way"),
)


def check_numbers(reading: Reading) -> None:
    by_place = {each.at: each for each in reading.quantities}
    for working in reversed(reading.workings):
        result = by_place.get(working.result)
        if not result:
            continue
        if not working.is_right:
            reading.doubt(result, f"how the working gives {{}}, since it comes to {working.value:.4g}")
        elif result.is_accounted:
            for each in reading.quantities:
                is_carried = any(each.value == reading.passage.tokens[at].value for at in working.operands)
                each.is_accounted |= is_carried
    for each in reading.quantities:
        is_repeated = any(_repeats(each, other) for other in reading.quantities)
        is_share = (
            each.unit == "%" and reading.about != "r_squared" and not reading.facts.mentions.sharing("%")
        )
        if _is_lsrls_own(reading, reading.passage.piece(each.at)):
            continue
        if each in reading.rates and reading.about in _WITHOUT_A_RATE:
            reading.doubt(each, "why there is a rate, {}")
        elif each.precision and not is_repeated and (is_share or not reading.is_true_figure(each)):
            reading.doubt(each, "what {} stands for")


def _repeats(figure: Quantity, other: Quantity) -> bool:
    """Whether it is a figure that was checked, perhaps rounded."""
    is_alike = other.is_accounted and (other.is_of_x or other.variable is None or not figure.is_of_x)
    return is_alike and abs(abs(other.value) - abs(figure.value)) <= figure.precision / 2


def check_clauses(reading: Reading) -> None:
    moves = moves_in(reading)
    for clause in reading.passage.pieces:
        if _is_lsrls_own(reading, clause):
            continue
        own = [move for move in moves if move.at in clause and move.variable is not None]
        of_y = [move.sign for move in own if move.variable == RESPONSE]
        of_x = [move.sign for move in own if move.variable != RESPONSE]
        is_trend = bool(of_x and of_y) and of_x[0] * of_y[0] * reading.facts.only_slope > 0
        is_prose = reading.about in _IN_PROSE or clause.start >= reading.prose_from
        is_read = _is_argued(reading, clause) if is_prose else _is_read(reading, clause, is_trend)
        if not is_read or _has_unchecked_subject(reading, clause):
            said = reading.passage.quote(clause.start, clause.stop - 1)
            reading.doubts.append(f"Could not check “{said}”.")
    # Words that no rule knows may be the missing part, or a falsehood in its place.
    everything = range(len(reading.passage))
    strange = [at for at in strange_words(reading.passage, everything) if at not in reading.checked]
    if strange and reading.is_asked and not all(part.is_found for part in reading.parts):
        reading.doubts.append("Part of a full answer was not found, and some of its words are unknown.")


def _is_lsrls_own(reading: Reading, clause: range) -> bool:
    """What the fit's own sentence on this question says needs no checking."""
    own = getattr(reading.facts.sentences, str(reading.about), "")
    return len(clause) > 1 and reading.passage.quote(clause.start, clause.stop - 1) in " ".join(own.split())


def _has_unchecked_subject(reading: Reading, clause: range) -> bool:
    passage = reading.passage
    reserved = _reserved(reading, clause)
    for subject, questions in _SUBJECTS.items():
        for hit in () if reading.about in questions else passage.find(subject, within=clause):
            is_excused = hit.at in reading.checked or hit.at in reserved
            is_idiom = passage.follows(hit.at, "at|of") and passage.starting(hit.at, "all")
            is_idiom = is_idiom or passage.starting(hit.at, "definitely|certainly not|no")
            if not (is_excused or is_idiom) and not _names_a_figure(reading, hit, clause):
                return True
    return False


def _reserved(reading: Reading, clause: range) -> range:
    """The rest of a clause, from where it makes a reservation."""
    starts = [hit.first for hit in reading.passage.find(*_RESERVATION, within=clause)]
    return range(min(starts, default=clause.stop), clause.stop)


def _names_a_figure(reading: Reading, hit: Hit, clause: range) -> bool:
    """In "r is 0.8", the number has been checked."""
    name = reading.passage.tokens[hit.at].symbol
    return any(each.role == name and each.at in clause and each.is_accounted for each in reading.quantities)


def _is_argued(reading: Reading, clause: range) -> bool:
    """A reason may go on in the writer's own words, so long as they only say what might be."""
    passage = reading.passage
    # "It would be fine if r were 1" takes the answer back.
    if passage.has("if|unless|until", within=clause) and not passage.has(*_FAIR_CONDITIONS, within=clause):
        return False
    if any(at in reading.checked for at in clause) or _reserved(reading, clause):
        return True
    if all(is_plain(passage.tokens[at]) for at in clause) or not clause.start:
        return True
    if reading.about == "intercept" and passage.starting(clause.start, "because|since"):
        return True  # why x = 0 does or does not make sense
    if passage.has("therefore|thus|but|however|means|meaning", _LINK, within=clause):
        return passage.has(_HEDGES, within=clause)
    sentence = passage.sentence(clause.start)
    is_conclusion = passage.has("so", within=clause)
    is_limit = passage.has("not|no|never|#|like|such_as|for_example", within=clause) and not is_conclusion
    leads_up = not is_conclusion and any(at in reading.checked for at in range(clause.stop, sentence.stop))
    return is_limit or leads_up or passage.has(_HEDGES, "also", within=range(sentence.start, clause.stop))


def _is_read(reading: Reading, clause: range, is_trend: bool) -> bool:
    passage, reserved = reading.passage, _reserved(reading, clause)
    unread = [at for at in clause if at not in reading.checked and at not in reserved]
    strange = [at for at in strange_words(passage, clause) if at in unread]
    if any(hit.at in unread for hit in passage.find("not|no|never|nothing", within=clause)):
        return False
    if reading.about != "association" and passage.starting(clause.start, "because ~4 X"):
        return False  # it offers a cause
    figures = [each for each in reading.quantities if each.at in clause]
    if is_trend or len(unread) < len(clause) or any(_is_news(reading, each) for each in figures):
        return len(strange) <= _MOST_STRANGE
    if figures:
        if _is_comment(reading, clause):
            return not strange and passage.has(f"{PREDICTED}|residual|slope", within=clause)
        return not strange
    # What leads up to the figures only sets the scene. What follows them adds a claim.
    is_lead_in = any(each.at >= clause.stop for each in reading.quantities) or not clause.start
    if not _is_comment(reading, clause) and is_lead_in:
        return len(strange) <= _MOST_STRANGE_UNREAD
    if passage.starting(
        clause.start, f"{_LINKING}|,|and|(?2 using|according|for|when|if|with|at|by|based|in|on"
    ):
        return not strange
    return all(is_plain(passage.tokens[at]) or passage.starting(at, PREDICTED) for at in clause)


def _is_comment(reading: Reading, clause: range) -> bool:
    passage = reading.passage
    is_linked = passage.has(f"{_LINKING}|and", within=range(clause.start, clause.start + 2))
    return clause.start > 0 and (is_linked or clause.start == passage.sentence(clause.start).start)


def _is_news(reading: Reading, figure: Quantity) -> bool:
    """Whether a rule has checked this figure here. To repeat it, or to drop in a true one, earns no trust."""
    worked = {at for each in reading.workings for at in (*each.operands, each.result)}
    earlier = [each for each in reading.quantities if each.at < figure.at and each.at not in worked]
    said = {abs(each.value) for each in earlier if each.role not in ("slope", "intercept", "r2", "residual")}
    is_checked = figure.is_accounted or figure.role == "step" or figure.at in worked
    return is_checked and abs(figure.value) not in said
