"""The sentence that lsrl would write on the same question."""

import numpy as np

from lsrl.advice import READER
from lsrl.core.column import Column
from lsrl.inference.prediction import predict_at
from lsrl.teach.review.cause import why_not_cause
from lsrl.teach.review.reading import Reading
from lsrl.teach.review.rubrics.slope import interval_sentence
from lsrl.words.predictions import prediction_sentence, residual_sentence
from lsrl.words.values import range_text


def model_answer(reading: Reading) -> str | None:
    model, about, case = reading.model, reading.about, reading.case
    if not about or not reading.parts:
        return None
    if about in ("association", "slope", "intercept", "r_squared", "residual_sd"):
        return str(getattr(reading.facts.sentences, about.replace("association", "r")))
    if about in ("cause", "slope_interval"):
        return why_not_cause(reading) if about == "cause" else interval_sentence(reading)
    outside = [at for at, value in enumerate(case or ()) if reading.facts.is_outside(at, value)]
    if outside or (about == "extrapolation" and not case):
        at = min(outside, default=0)
        covered = f"The data cover {model.xs[at].name} from {range_text(model, at)}"
        return f"{covered}, so a prediction outside that range is an extrapolation, and cannot be relied on."
    if not case:
        return None
    made = predict_at(model, [Column(np.array([float(value)])) for value in case])
    if about == "residual" and reading.actual is not None:
        return residual_sentence(model, made, 0, reading.actual, reading.actual - float(made.predicted[0]))
    return READER(prediction_sentence(model, made, 0))
