"""The sentence that lsrl would write on the same point."""

from __future__ import annotations

import numpy as np

from lsrl.core.column import Column
from lsrl.inference.prediction import predict_at
from lsrl.teach.review.reading import Reading
from lsrl.words.equation import equation
from lsrl.words.predictions import prediction_sentence, range_sentences, residual_sentence
from lsrl.words.sentences import shape_name
from lsrl.words.values import case_text, range_text

_MOST_SENTENCES = 3


def model_answer(readings: list[Reading]) -> str | None:
    """Sentences with mistakes come first."""
    ordered = sorted(readings, key=lambda reading: not reading.mistakes)
    sentences = [_on(reading, topic) for reading in ordered for topic in _main_topics(reading)]
    return " ".join(list(dict.fromkeys(sentences))[:_MOST_SENTENCES]) or None


def _main_topics(reading: Reading) -> list[str]:
    topics = list(dict.fromkeys(reading.topics))
    covered = {"prediction"} if {"residual", "range"} & set(topics) else set()
    covered |= {"direction", "roles"} if set(topics) - {"direction", "roles", "cause"} else set()
    return [topic for topic in topics if topic not in covered]


def _on(reading: Reading, topic: str) -> str:
    model, sentences = reading.model, reading.facts.sentences
    if topic in ("prediction", "residual", "range") and reading.case:
        return _on_case(reading, reading.case, is_residual=topic == "residual")
    return {
        "intercept": sentences.intercept,
        "r": sentences.r,
        "direction": sentences.r if model.terms.is_line else sentences.slope,
        "r_squared": sentences.r_squared,
        "residual_sd": sentences.residual_sd,
        "residual": "A residual is the actual value minus the predicted one: it is positive above the line.",
        "equation": f"The {shape_name(model)} is: {equation(model)}.",
        "range": range_sentences(model)[0].partition(" A prediction ")[0],
        "cause": range_sentences(model)[1],
    }.get(topic, sentences.slope)


def _on_case(reading: Reading, case: list[float], *, is_residual: bool) -> str:
    model = reading.model
    for at, (x, value) in enumerate(zip(model.xs, case)):
        if reading.facts.is_outside(at, value):
            return (
                f"The data cover {x.name} from {range_text(model, at)}, so a prediction for "
                f"{case_text(model, case)} would be an extrapolation, and cannot be relied on."
            )
    made = predict_at(model, [Column(np.array([float(value)])) for value in case])
    if is_residual and reading.actual is not None:
        return residual_sentence(model, made, 0, reading.actual, reading.actual - float(made.predicted[0]))
    return prediction_sentence(model, made, 0)
