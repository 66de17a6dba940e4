"""Reviews a written interpretation of a fit, by rule. Where a rule is in doubt, it does not accuse."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lsrl.errors import DataError, UsageError
from lsrl.model.model import Model
from lsrl.teach.review.advice import advise
from lsrl.teach.review.cases import check_case
from lsrl.teach.review.cause import check_cause
from lsrl.teach.review.certainty import check_certainty
from lsrl.teach.review.direction import check_direction
from lsrl.teach.review.facts import Facts
from lsrl.teach.review.model_answer import model_answer
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.roles import check_roles
from lsrl.teach.review.sentence import sentences_in
from lsrl.teach.review.slope import check_slope
from lsrl.teach.review.strength import check_strength
from lsrl.teach.review.tokens import tokens_of
from lsrl.teach.review.verdict import KINDS, Remark, Verdict

__all__ = ["KINDS", "MOST_CHARACTERS", "Remark", "Verdict", "review_text", "review_texts"]

MOST_CHARACTERS = 5000

# Later rules use what earlier ones have understood.
_RULES = (check_strength, check_roles, check_slope, check_case, check_direction, check_cause, check_certainty)


def review_text(model: Model, text: str) -> Verdict:
    if not isinstance(text, str):
        raise UsageError(f"The answer to review must be text, not {type(text).__name__}.")
    if not text.strip():
        raise UsageError("There is no answer to review: the text is empty.")
    if len(text) > MOST_CHARACTERS:
        raise DataError(f"The answer has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
    return _review(Facts(model), text)


def review_texts(model: Model, texts: Iterable[str]) -> Iterator[Verdict]:
    """A blank or overlong answer gets a verdict that says so, and does not stop the rest."""
    facts = Facts(model)
    for text in texts:
        if len(text) > MOST_CHARACTERS:
            yield Verdict(text=text, skipped="too_long")
        else:
            yield _review(facts, text) if text.strip() else Verdict(text=text, skipped="blank")


def _review(facts: Facts, text: str) -> Verdict:
    readings: list[Reading] = []
    for sentence in sentences_in(text, facts.mentions.mark(tokens_of(text))):
        readings.append(Reading(facts, sentence, readings))
    for reading in readings:
        for rule in _RULES:
            rule(reading)
    advise(readings)
    return Verdict(
        text=text,
        topics=tuple(dict.fromkeys(topic for each in readings for topic in each.topics)),
        mistakes=tuple(dict.fromkeys(remark for each in readings for remark in each.mistakes)),
        advice=tuple({remark.kind: remark for each in readings for remark in each.advice}.values()),
        model_sentence=model_answer(readings),
    )
