"""How far, and which way, a case lies from the line."""

from collections.abc import Iterator
from dataclasses import replace

from lsrl.teach.review.direction import SIGNS
from lsrl.teach.review.lexicon import ACTUAL, COMPARATIVE, MODEL, PREDICTED, inflected
from lsrl.teach.review.passage import Hit
from lsrl.teach.review.quantities import Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.rubrics.cases import cases_in, is_prediction
from lsrl.teach.review.rubrics.shared import need_unit
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.numbers import signed
from lsrl.words.values import y_text

_BASELINE = f"{PREDICTED}|{MODEL}|{ACTUAL}|should|supposed|thought"
_ABOVE = "above|over|past|outdid|outsold|" + inflected(
    "beat exceed surpass outperform outlive outlast outscore"
)
_BELOW = "below|under|beneath|short|shy|" + inflected("underperform")
_THAN = f"@{COMPARATIVE}|expensive ~5 than|then|that ~5 @{_BASELINE}"
_COMPARED = (_THAN, f"@{_ABOVE}|{_BELOW} of? ~3 @{_BASELINE}")
_TOO_MUCH = "high|much|many|big|large|far|long"
_ERRS = (
    "@overpredict*|overestimat*|oversho*|underpredict*|underestimat*|undersho*|lowball*|highball*",
    "@over|under predict*|estimat*|guess*",
    f"{PREDICTED}|{MODEL} ~6 too @{_TOO_MUCH}|low|few|little|small|short",
)
_GAP = f"{COMPARATIVE}|{_ABOVE}|{_BELOW}|off|away|too"
SIDES = (*_COMPARED, *_ERRS)
_SIGNS = SIGNS | dict.fromkeys(_ABOVE.split("|"), 1) | dict.fromkeys(_BELOW.split("|"), -1)


def sides_in(reading: Reading) -> Iterator[tuple[int, Hit]]:
    """Each statement that the case is above the line (1) or below it (-1). 0 could be either."""
    passage, tokens, signs = reading.passage, reading.passage.tokens, reading.facts.mentions.signs
    erring = list(passage.asserted(*_ERRS))
    for hit in erring:
        yield -1 if tokens[hit.at].word.startswith(("over", *_TOO_MUCH.split("|"))) else 1, hit
    for hit in passage.asserted(*_COMPARED):
        word = tokens[hit.at].word
        word = "faster" if word.startswith("beat") and signs.get("faster", {}).get(RESPONSE) else word
        sign = signs.get(word, {}).get(RESPONSE) or _SIGNS.get(word, 0)
        # "The prediction was higher than the actual value" is said from the line's side.
        is_reversed = passage.has(ACTUAL, within=range(hit.at, hit.marks[1] + 1))
        if all(hit.at != each.at for each in erring):
            yield -sign if is_reversed else sign, hit


def mark_residual(reading: Reading) -> None:
    model, passage = reading.model, reading.passage
    numbers = [each for each in reading.quantities if each.precision and not passage.denies(each.at)]
    cases = cases_in(reading)
    sizes = [each for each in numbers if _is_size(reading, each)]
    slack = reading.facts.slack(cases[0]) if cases else 0
    others = [each for each in numbers if each not in sizes]
    residuals = _worked(reading, cases) or _residuals(reading, cases, others)
    is_known = bool(residuals)
    if not cases and not residuals:  # its size alone may pick the case out
        residuals = [y - reading.facts.predicted(xs) for xs, y in reading.facts.rows[:60]]
    unread = sizes or [each for each in numbers if not each.is_accounted]
    pairs = [(each, truth) for each in unread for truth in residuals if reading.gives(each, truth, slack)]
    truths = [truth for _, truth in pairs] or (residuals if is_known else [])
    for each in numbers:
        each.is_accounted |= any(reading.gives(each, truth, slack) for truth in truths)
    for xs, y in reading.facts.rows[:60] if truths and not cases else ():
        if y - reading.facts.predicted(xs) in truths:  # the case that its residual picked out
            for each in numbers:
                each.is_accounted |= each.value in (*xs, y) or is_prediction(reading, each, xs)
    sides = list(sides_in(reading))
    stated: list[tuple[int, Hit | Quantity]] = []
    for hit in passage.asserted("@positive|negative residual", "residual|its|it is|was? @positive|negative"):
        stated.append((1 if passage.starting(hit.at, "positive") else -1, hit))
    sums = [each for each, _ in pairs if _is_difference(reading, each)]
    for each in (each for each in numbers if each.role == "residual" or each in sums):
        if each.value and not reading.after(each, f"(? {_GAP}"):
            stated.append((1 if each.value > 0 else -1, each))
    shown = signed(y_text(model, truths[0], is_difference=True)) if truths else "positive above the line"
    why = f"The residual, actual minus predicted, is {shown}."
    if is_known and sizes and not pairs and not sizes[0].is_bound:
        reading.accuse("wrong_number", sizes[0], why)
    for sign, where in (*sides, *stated):
        against = [each for each in truths if abs(each) > slack / 2] if truths else [way for way, _ in stated]
        if [*reading.facts.mentions.signs.get(passage.tokens[where.at].word, ())] == [0] and not sign:
            reading.accuse("swapped_roles", where, f"A residual is a difference in {model.y.name}. {why}")
        elif not sign or passage.follows(where.at, "so|and|,|because the? X X? is|was"):
            reading.doubt(where, "which side of the line {} means")
        elif against and all(sign * each < 0 for each in against):
            reading.accuse("wrong_direction", where, why)
    misread = None if sides else reading.says("above|below|than|from ~3 average|mean|others|everyone")
    reading.suspect("wrong_meaning", misread, f"A residual is measured from the prediction. {why}")
    reading.need("the size", pairs)
    need_unit(reading, [each for each, _ in pairs])
    reading.accept(*(where for _, where in (*sides, *stated) if isinstance(where, Hit)))
    # Actual minus predicted, with its sign, says which side as plainly as words do.
    is_signed = is_known and (sums or (stated and reading.has(f"{PREDICTED}|said|says")))
    reading.need("the side of the prediction on which the case lies", sides or is_signed)


def _is_difference(reading: Reading, quantity: Quantity) -> bool:
    return any(each.is_difference and each.result == quantity.at for each in reading.workings)


def _worked(reading: Reading, cases: list[list[float]]) -> list[float]:
    """From a subtraction of a prediction and an actual value, in whichever order they were taken."""
    by_place = {each.at: each for each in reading.quantities}
    for working in (each for each in reading.workings if each.is_difference):
        if not by_place.keys() >= set(working.operands):
            continue
        first, second = (by_place[at] for at in working.operands)
        second = replace(second, value=abs(second.value))
        for actual, predicted in ((first, second), (second, first)):
            rows = [xs for xs, y in reading.facts.rows if y == actual.value]
            for case in cases[:1] or rows:
                if is_prediction(reading, predicted, case):
                    reading.case, reading.actual = case, actual.value
                    for each in reading.quantities:
                        each.is_accounted |= each.value in case
                    return [actual.value - reading.facts.predicted(case)]
    return []


def _is_size(reading: Reading, quantity: Quantity) -> bool:
    is_gap = reading.after(quantity, f"V?2 {_GAP}") or reading.passage.starting(quantity.at + 1, _GAP)
    is_result = _is_difference(reading, quantity) or reading.before(quantity, "by about|like|around?")
    return bool(is_gap) or is_result or quantity.role == "residual"


def _residuals(reading: Reading, cases: list[list[float]], numbers: list[Quantity]) -> list[float]:
    """Those that the case could have, from the y that the answer gives or else from the rows."""
    facts, passage = reading.facts, reading.passage
    values = [each for each in numbers if not each.is_accounted and each.role in ("level", "aside", "limit")]
    said = [each for each in values if passage.follows(each.at, f"{PREDICTED}|said|says ~4")]
    said = [each for each in said if not passage.follows(each.at, f"{ACTUAL}|but|got ~3")]
    if len(cases) != 1:
        seen = [each for each in values if each not in said and each.variable == RESPONSE]
        if len(said) != 1 or len(seen) != 1:
            return []
        said[0].is_accounted = seen[0].is_accounted = True
        return [seen[0].value - said[0].value]
    case = reading.case = cases[0]
    predicted = facts.predicted(case)
    rows = [y for xs, y in facts.rows if xs == case]
    for each in values:
        each.is_accounted = is_prediction(reading, each, case) or any(reading.gives(each, y) for y in rows)
    if (wrong := [each for each in said if not each.is_accounted]) and len(said) == 1:
        reading.accuse("wrong_number", wrong[0], f"The prediction is {y_text(reading.model, predicted)}.")
    seen = [each for each in values if not each.is_accounted and each.variable == RESPONSE]
    if len(seen) == 1:
        seen[0].is_accounted = True
        rows = [seen[0].value * factor for factor in facts.mentions.factors(RESPONSE, seen[0].unit)]
    elif named := [y for y in rows if any(reading.gives(each, y, share=0) for each in values)]:
        rows = named
    elif rows:  # a number of no known kind may be the actual value, so it can excuse but not accuse
        rows += [each.value for each in values if not each.is_accounted and each.variable is None]
    reading.actual = rows[0] if len(rows) == 1 else None
    return [y - predicted for y in rows]
