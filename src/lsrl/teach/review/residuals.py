"""Claims about how far, and which way, a case lies from the line."""

from __future__ import annotations

import math
from collections.abc import Iterator

from lsrl.teach.review.lexicon import COMPARATIVE, LESS, MODEL, MORE, PREDICTED
from lsrl.teach.review.quantities import BASELINE, OVER_UNDER, Quantity
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.sentence import Sentence
from lsrl.teach.review.tokens import RESPONSE
from lsrl.words.numbers import signed
from lsrl.words.values import y_text

_ACTUAL = "actual*|observed|really|real|true"
_THAN = f"@{COMPARATIVE} ~4 than|then ~4 @{BASELINE}"
_SIDE = (
    "@above|below|under|over|beneath|exceed*|beat|short_of the|its|what|their|his|her|regression?3 "
    f"@{BASELINE}"
)
_ERRS = (
    f"@{OVER_UNDER}",
    "@over|under predict*|estimat*",
    f"{PREDICTED}|{MODEL} ~6 too @high|low|much|many|few|little",
)
_SIGNED = ("@positive|negative residual", "residual is|was @positive|negative")

_SIGNS = {
    **dict.fromkeys(f"{MORE}|above|over|beat|exceeds|exceeded".split("|"), 1),
    **dict.fromkeys(f"{LESS}|below|under|beneath|short".split("|"), -1),
}


def compares_with_line(sentence: Sentence) -> bool:
    return sentence.has("residual", _THAN, _SIDE, *_ERRS)


def _sides(reading: Reading) -> Iterator[tuple[int, str]]:
    """Each statement that the case is above the line (1) or below it (-1), with its words."""
    sentence, tokens = reading.sentence, reading.sentence.tokens
    for hit in sentence.asserted(_THAN, _SIDE):
        word = tokens[hit.at].word
        sign = reading.facts.mentions.signs.get(word, {}).get(RESPONSE) or _SIGNS.get(word)
        # "The prediction was higher than the actual value" is said from the line's side.
        is_reversed = sentence.has(_ACTUAL, within=range(hit.at, hit.marks[1] + 1))
        if sign:
            yield -sign if is_reversed else sign, sentence.quote(hit.first, hit.last)
    for hit in sentence.asserted(*_ERRS):
        is_over = tokens[hit.at].word.startswith(("over", "high", "much", "many"))
        yield -1 if is_over else 1, sentence.quote(hit.first, hit.last)


def _stated_signs(reading: Reading) -> list[tuple[int, str]]:
    sentence = reading.sentence
    signs = [
        (1 if sentence.tokens[hit.at].word == "positive" else -1, sentence.quote(hit.first, hit.last))
        for hit in sentence.asserted(*_SIGNED)
    ]
    is_size_only = any(_sides(reading))  # "a residual of 3 below the line"
    return signs + [
        (1 if each.value > 0 else -1, sentence.quote_clause(each.at))
        for each in reading.having("residual")
        if each.value
        and (sentence.tokens[each.at].is_signed or not is_size_only or _stands_alone(reading, each))
    ]


def _stands_alone(reading: Reading, residual: Quantity) -> bool:
    return not reading.sentence.starting(residual.last + 1, f"(? {COMPARATIVE}|above|below|under|over")


def check_residual(reading: Reading, residuals: list[float], slack: float) -> None:
    """`residuals` are those that the case could have: none where it is not known."""
    sentence, model = reading.sentence, reading.model
    sizes, sides, stated = reading.having("residual", "gap"), list(_sides(reading)), _stated_signs(reading)
    for quantity in reading.having("spread"):
        _check_spread(reading, quantity)
    if not (sizes or sides or stated):
        return
    reading.topics.append("residual")
    if sizes and not any(any(_sides(each)) for each in (reading, reading.neighbour(1)) if each):
        why = "Say which way the residual goes: whether the actual value is above or below the prediction."
        reading.advise("residual_direction", reading.words(sizes[0]), why)
    for size in sizes:
        size.factors = reading.facts.mentions.factors(RESPONSE, size.unit)
    matching = [each for each in residuals if any(size.is_near(each, slack) for size in sizes)]
    if residuals:
        shown = signed(y_text(model, (matching or residuals)[0], is_difference=True))
        why = f"The residual, actual minus predicted, is {shown}"
        if sizes and not matching and not any(size.unit == "%" or size.is_bound for size in sizes):
            reading.accuse("wrong_number", reading.words(sizes[0]), why + ".")
        for sign, words in (*sides, *stated):
            if all(sign * each < 0 and abs(each) > slack / 2 for each in matching or residuals):
                side = (
                    "below the line, which overestimates"
                    if sign > 0
                    else "above the line, which underestimates"
                )
                reading.accuse("wrong_direction", words, f"{why}: the case is {side} it.")
        return
    earlier = reading.neighbour(-1)
    stated = stated or (_stated_signs(earlier) if earlier and not sentence.has("X") else [])
    if len({sign for sign, _ in stated}) == 1 and sides and all(sign != stated[0][0] for sign, _ in sides):
        named, where, errs = (
            ("positive", "above", "under") if stated[0][0] > 0 else ("negative", "below", "over")
        )
        why = f"A {named} residual means that the case is {where} the line, which {errs}estimates it."
        reading.accuse("wrong_direction", sides[0][1], why)


def _check_spread(reading: Reading, quantity: Quantity) -> None:
    model = reading.model
    reading.topics.append("residual_sd")
    if math.isnan(model.residual_sd) or model.terms.response or model.is_perfect or quantity.is_bound:
        return
    quantity.factors = reading.facts.mentions.factors(RESPONSE, quantity.unit)
    # The mean size of the residuals, which is smaller, is a fair reading of "on average" too.
    is_mean = reading.sentence.has("average") and (
        quantity.value == 0 or quantity.is_near(0.75 * model.residual_sd, share=0.25)
    )
    if not quantity.is_near(model.residual_sd) and not is_mean and quantity.variable in (None, RESPONSE):
        reading.accuse("wrong_number", reading.words(quantity), reading.facts.sentences.residual_sd)
