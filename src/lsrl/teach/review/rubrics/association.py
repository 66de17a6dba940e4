"""The description of an association: its direction, form and strength."""

from collections.abc import Iterator

from lsrl.teach.review.direction import judge_direction
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.reading import OPENING, Reading
from lsrl.teach.review.tokens import RESPONSE

_LINK = "correlation|relationship|association|connection|link|pattern|trend"
_STRONG, _WEAK = "strong|strongly|tight|tightly", "weak|weakly|loose|loosely|slight|faint"
_SOMEWHAT = "moderately|fairly|pretty|somewhat|kind_of|decently|relatively|quite|semi|medium|moderate_to"
# Courses draw the lines in different places. So each wording has the sizes of r for which it is fair, and
# around those a margin in which it is neither credited nor called wrong. The first to match a word counts.
_STRENGTHS = (
    (f"not ~2 @{_STRONG}", 0, 0.75),
    (f"not ~2 @{_WEAK}|perfect*", 0.3, 1),
    ("almost|nearly|near|basically|close_to|practically @perfect*", 0.9, 1),
    ("@perfect|perfectly", 1.09, 1),
    (f"{_SOMEWHAT} @{_STRONG}", 0.5, 0.97),
    (f"{_SOMEWHAT} @{_WEAK}", 0.15, 0.62),
    (f"very|really|super|extremely @{_STRONG}", 0.82, 1),
    (f"very|really|super|extremely @{_WEAK}", 0, 0.4),
    (f"@{_STRONG}", 0.68, 1),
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


def mark_association(reading: Reading) -> None:
    is_curved = "curvature" in reading.facts.flaws and not reading.has("linear ~12 r =")
    is_none = abs(reading.model.r) < 0.25 and reading.has(*_NONE)
    has_sign = any(each.value * reading.model.r > 0 for each in reading.having("r"))
    has_direction = judge_direction(reading, is_subject=True)
    reading.need("the direction", has_direction or is_none or (has_sign and not reading.is_asked))
    reading.need("the form", _judge_form(reading, is_curved) or is_none)
    if not is_curved:  # r does not measure the strength of a curve
        reading.need("the strength", judge_strength(reading, is_subject=True) or is_none)
    _judge_unusual_points(reading)
    if not (reading.names(0) and reading.names(RESPONSE)):
        why = f"Put it in context: name {reading.x_name} and {reading.model.y.name}."
        reading.advise("missing_context", OPENING, why)


def judge_strength(reading: Reading, *, is_subject: bool = False) -> bool:
    passage, size, is_fair = reading.passage, abs(reading.model.r), False
    for hit, least, most in _strengths(reading):
        is_stated = passage.has(_LINK, within=passage.clause(hit.at))
        if not is_subject and (not is_stated or reading.has("interval*|significan*|evidence")):
            continue
        is_fair |= least <= size <= most or (reading.model.is_perfect and most == 1)
        if not is_fair and not passage.supposes(hit.at) and not least - _MARGIN <= size <= most + _MARGIN:
            reading.accuse("wrong_strength", hit, reading.facts.sentences.r)
    return is_fair


def _strengths(reading: Reading) -> Iterator[tuple[Hit, float, float]]:
    passage, seen = reading.passage, set()
    for pattern, least, most in _STRENGTHS:
        for hit in passage.find(pattern):
            is_of_form = passage.starting(hit.last + 1, f"{_CURVED}|outlier*")  # "a slight curve"
            if hit.at not in seen and not passage.denies(hit.first) and not is_of_form:
                seen.add(hit.at)
                yield hit, least, most
    for hit in () if reading.has("residual") else passage.asserted(*_NONE):
        yield hit, 0, 0.3


def _judge_form(reading: Reading, is_curved: bool) -> bool:
    curved = reading.says(_CURVED, "not really|very|a? linear|straight")
    if curved and reading.passage.follows(curved.at, "the|no|no_clear|no_obvious|no_real"):
        curved = None
    straight = reading.says("linear|linearly|straight|line|lineal")
    if not reading.facts.rows:
        reading.doubt(curved, "whether {} is so, without the rows")
    elif is_curved and not curved:
        reading.doubt(straight, "whether {} is fair, since the plot bends")
    elif not is_curved and not reading.has("slight*|little|bit|maybe|might|possibl*"):
        reading.accuse("wrong_form", curved, "The plot shows no clear bend: its form is linear.")
    elif not is_curved and not straight:  # the eye may see a bend that is too slight for the check
        reading.doubt(curved, "whether {} is fair, since the plot shows no clear bend")
    return bool(curved if is_curved else straight)


def _judge_unusual_points(reading: Reading) -> None:
    if "outlier" in reading.facts.flaws:
        reading.doubt(reading.says("no ~1 outlier*"), "whether {} is fair, since one point stands out")
    elif reading.facts.rows:
        many = reading.says("lots|many|several|tons|bunch|lot ~2 outliers")
        reading.accuse("wrong_form", many, "No point lies far from the pattern.")
    scales = {measure.scale for measure in reading.facts.mentions.measures.values()}
    for each in reading.quantities:  # a case that is pointed out
        sizes = {float(f"{each.value / scale:.15g}") for scale in scales} | {each.value}
        each.is_accounted |= any(not sizes.isdisjoint((*xs, y)) for xs, y in reading.facts.rows)
