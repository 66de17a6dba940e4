"""The description of an association: its direction, form and strength."""

from collections.abc import Iterator

from lsrl.teach.review.direction import judge_direction
from lsrl.teach.review.passage import Hit, Passage
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.rubrics.shared import need_context

_LINK = "correlation|relationship|association|connection|link|pattern|trend"
_STRONG, _WEAK = "strong|strongly|tight|tightly", "weak|weakly|loose|loosely|slight|faint"
_SOMEWHAT = "moderately|fairly|pretty|somewhat|kind_of|decently|relatively|quite|semi|medium|moderate_to"
# Courses draw the lines in different places. So each wording has the sizes of r for which it is fair, and
# around those a margin in which it is neither credited nor called wrong. The first to match a word counts.
_STRENGTHS = (
    (f"not ~2 @{_STRONG}", 0, 0.75),
    (f"not ~2 @{_WEAK}|perfect*", 0.3, 1),
    ("almost|nearly|near|basically|close_to|practically a? @perfect*", 0.9, 1),
    ("@perfect|perfectly", 1.09, 1),
    (f"{_SOMEWHAT} @{_STRONG}", 0.5, 0.97),
    (f"{_SOMEWHAT} @{_WEAK}", 0.15, 0.62),
    (f"very|really|super|extremely @{_STRONG}", 0.82, 1),
    (f"very|really|super|extremely @{_WEAK}", 0, 0.4),
    (f"@{_STRONG}|hug|hugs", 0.68, 1),
    ("@close|near|closely to|around? the|a? straight? line|it", 0.68, 1),
    ("line|pattern|it very|really|pretty? @closely", 0.68, 1),
    ("@close|packed together", 0.68, 1),
    ("really|very|pretty|quite|lot_of|lots_of @scatter|scattered|spread", 0, 0.7),
    (f"@{_WEAK}|barely|all_over_the_place|not_much_of_a|slightly_related|slightly_correlated", 0, 0.52),
    ("@moderate|moderately|medium|decent", 0.38, 0.85),
)
_MARGIN = 0.1
_NONE = (
    *(f"no|zero linear|real? {_LINK}", f"not really? a|any {_LINK}"),
    "not really|even|at_all? related|correlated|associated|connected|linked",
    "unrelated|uncorrelated|nothing_to_do|nonexistent|non_existent|just_random",
)
_CURVED = "curve*|curvy|nonlinear|non_linear|exponential*|quadratic|parabol*|bend*|you_shape*"
_STRAIGHT = "linear|linearly|straight|a_line|to_the_line|around_the_line|hug*_the_line|steadily|steady"
_UNUSUAL = (
    "outlier*|unusual|weird|odd|strange|stand*_out|stick*_out|stray*|influential|clusters|gap|gaps|extreme|"
    "far_from|way_off"
)
_SCATTER = ("some|bit|little|amount|slight ~2 scatter|spread|noise",)
_FEATURES_NEEDED = 3


def mark_association(reading: Reading) -> None:
    is_curved = "curvature" in reading.facts.flaws and not reading.has("linear ~12 r =")
    is_none = abs(reading.model.r) < 0.25 and reading.has(*_NONE)
    has_sign = any(each.value * reading.model.r > 0 for each in reading.having("r"))
    has_direction = judge_direction(reading, is_subject=True)
    if is_curved:  # r does not measure the strength of a curve, so any word for it stands
        has_strength = reading.accepts(f"{_STRONG}|{_WEAK}|moderate*", "no r can describe its strength")
    else:
        has_strength = judge_strength(reading, is_subject=True)
    features = {
        "the direction": has_direction or is_none or (has_sign and not reading.is_asked),
        "the form": _judge_form(reading, is_curved) or is_none,
        "the strength": has_strength or is_none,
        "any unusual points": _judge_unusual_points(reading),
    }
    is_enough = sum(map(bool, features.values())) >= _FEATURES_NEEDED
    for name, is_found in features.items():
        if is_found or not is_enough:
            reading.need(name, is_found)
    need_context(reading)
    reading.accepts(*_SCATTER, f"{_LINK} between")


def judge_strength(reading: Reading, *, is_subject: bool = False) -> bool:
    passage, size, is_fair = reading.passage, abs(reading.model.r), False
    for hit, least, most in _strengths(reading):
        is_stated = passage.has(_LINK, within=passage.clause(hit.at))
        if reading.about == "slope" and least <= size <= most:
            continue  # true, but it does not follow from the slope
        if not is_subject and (not is_stated or reading.has("interval*|significan*|evidence")):
            if least <= size <= most:
                reading.accept(hit)
            continue
        if least <= size <= most or (reading.model.is_perfect and most == 1):
            is_fair = True
            reading.accept(hit)
        elif least - _MARGIN <= size <= most + _MARGIN:
            reading.accept(hit)
        elif is_fair:
            reading.doubt(hit, "whether {} is fair")
        elif not passage.supposes(hit.at):
            reading.accuse("wrong_strength", hit, reading.facts.sentences.r)
    return is_fair


def _strengths(reading: Reading) -> Iterator[tuple[Hit, float, float]]:
    passage, seen = reading.passage, set()
    for pattern, least, most in _STRENGTHS:
        for hit in passage.find(pattern):
            # "A slight curve" and "slight scatter" say nothing of the strength.
            is_of_form = passage.starting(hit.last + 1, f"{_CURVED}|outlier*|scatter|spread|bit")
            if hit.at not in seen and not passage.denies(hit.first) and not is_of_form:
                seen.add(hit.at)
                yield hit, least, most
    for hit in () if reading.has("residual") else passage.asserted(*_NONE):
        is_answer = hit.first == 0 and passage.starting(hit.last + 1, "does|is|alone|only|just|=")
        if not is_answer:
            yield hit, 0, 0.3


def _judge_form(reading: Reading, is_curved: bool) -> bool:
    curved = reading.says(_CURVED, "not really|very|a? linear|straight")
    if curved and reading.passage.follows(curved.at, "the|no|no_clear|no_obvious|no_real"):
        curved = None
    straight = reading.says(_STRAIGHT, f"no|nothing ~2 {_CURVED}")
    if not reading.facts.rows:
        reading.doubt(curved, "whether {} is so, without the rows")
    elif is_curved and not curved:
        reading.doubt(straight, "whether {} is fair, since the plot bends")
    elif not is_curved and not reading.has("slight*|little|bit|maybe|might|possibl*"):
        reading.accuse("wrong_form", curved, "The plot shows no clear bend: its form is linear.")
    elif not is_curved and not straight:  # the eye may see a bend that is too slight for the check
        reading.doubt(curved, "whether {} is fair, since the plot shows no clear bend")
    reading.accepts(_CURVED, f"no|not|nothing ~2 {_CURVED}", _STRAIGHT)
    return bool(curved if is_curved else straight)


def _judge_unusual_points(reading: Reading) -> bool:
    """Whether the answer speaks of them. The eye may differ from the checks, so they are seldom wrong."""
    passage, facts = reading.passage, reading.facts
    hits, is_flagged = list(passage.find(_UNUSUAL)), bool(facts.flaws & {"outlier", "influence"})
    claims = [hit for hit in hits if not _is_ruled_out(passage, hit.at)]
    is_sweeping = reading.says("lots|many|several|tons|bunch|lot|huge|big|extreme|major|massive ~2 outlier*")
    if claims and not is_flagged and (is_sweeping or not facts.odd_rows):
        reading.doubt(claims[0], "whether {} is fair, since no point is known to lie far from the pattern")
    elif hits and not claims and "outlier" in facts.flaws:
        reading.doubt(hits[0], "whether {} is fair, since one point stands out")
    reading.accept(*(Hit(passage.piece(hit.at).start, hit.last) for hit in hits))
    reading.accepts("none")
    reading.accepts("may be chance")
    scales = {measure.scale for measure in reading.facts.mentions.measures.values()}
    for each in reading.quantities:  # a case that is pointed out
        sizes = {float(f"{each.value / scale:.15g}") for scale in scales} | {each.value}
        is_case = any(not sizes.isdisjoint((*xs, y)) for xs, y in facts.rows)
        is_odd = any(not sizes.isdisjoint((*xs, y)) for xs, y in facts.odd_rows)
        if is_case and not is_odd and any(each.at in passage.sentence(hit.at) for hit in claims):
            reading.doubt(each, "whether the case with {} is the one that stands out")
        each.is_accounted |= is_case
    return bool(hits)


def _is_ruled_out(passage: Passage, at: int) -> bool:
    is_listed_as_none = passage.starting(at + 1, "~2 none")  # "outliers: none"
    return bool(passage.denies(at) or passage.follows(at, "no|without ~4") or is_listed_as_none)
