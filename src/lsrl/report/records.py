"""The JSON view: every figure, unrounded."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import asdict
from fractions import Fraction
from typing import Any

from lsrl.core.distributions import anova
from lsrl.core.terms import Terms
from lsrl.data.source import RowList
from lsrl.data.variable import Variable
from lsrl.inference.analysis import Analysis
from lsrl.inference.coefficients import coefficient_tests
from lsrl.inference.prediction import INTERVALS, STATUSES
from lsrl.model.model import Model, Weighting
from lsrl.words.equation import equation, term_names
from lsrl.words.findings import findings_of
from lsrl.words.predictions import prediction_sentence, residual_sentence
from lsrl.words.rows import left_out_sentence
from lsrl.words.sentences import sentences_of
from lsrl.words.values import date_text
from lsrl.words.verdict import sampling_note, verdict


def fit_record(analysis: Analysis) -> dict[str, Any]:
    model, terms = analysis.model, analysis.model.terms
    positions = {x.name: terms.design.positions[at,] for at, x in enumerate(model.xs)} | {model.y.name: -1}
    record = {
        "n": model.n,
        "x": [x.name for x in model.xs],
        "y": model.y.name,
        "units": {variable.name: variable.unit for variable in (*model.xs, model.y) if variable.unit},
        "level": model.level,
        "model": model_record(terms, model.weighting),
        "equation": equation(model),
        "slope": model.solution.slope,
        "intercept": model.solution.intercept,
        "r": model.r,
        "r_squared": model.r_squared,
        "r_squared_kind": "centred" if terms.intercept else "uncentred",
        "residual_sd": model.residual_sd,
        "means": {name: model.solution.mean(at) for name, at in positions.items()}
        if model.knows_centre
        else None,
        "sds": {name: model.solution.sd(at) for name, at in positions.items()}
        if model.knows_centre
        else None,
        "ranges": {
            x.name: [json_value(x, end) for end in ends]
            for x, ends in zip(model.xs, model.moments.ranges or ())
        },
        "coefficients": coefficient_records(model),
        "anova": asdict(anova(model.solution)),
        "sentences": asdict(sentences_of(model)),
        "predictions": prediction_records(analysis),
        "verdict": verdict(model, analysis.results),
        "findings": list(map(asdict, findings_of(analysis))),
        "sampling": sampling_note(analysis.survey),
        "left_out": left_out_records(model.left_out),
    }
    return finite(record)


def model_record(terms: Terms, weighting: Weighting | None) -> dict[str, Any]:
    return terms.switches | {"weights": weighting and weighting.rule}


def coefficient_records(model: Model) -> list[dict[str, Any]]:
    tests = coefficient_tests(model)
    return [{"term": name, **asdict(test)} for name, test in zip(term_names(model), tests)]


def left_out_records(left_out: Mapping[str, RowList]) -> list[dict[str, Any]]:
    return [
        {"reason": reason, **_rows(rows), "message": left_out_sentence(reason, rows)}
        for reason, rows in left_out.items()
    ]


def prediction_records(analysis: Analysis) -> list[dict[str, Any]]:
    model, made, records = analysis.model, analysis.predictions, []
    if made is None:
        return []
    for index in range(len(made)):
        values = {
            x.name: None if made.new.missing[index] else json_value(x, v)
            for x, v in zip(model.xs, made.at(index))
        }
        record = {
            "x": values if len(values) > 1 else values[model.xs[0].name],
            "status": STATUSES[made.status[index]],
            "predicted": float(made.predicted[index]),
            **{name: float(made.intervals[name][index]) for name in INTERVALS},
            "sentence": prediction_sentence(model, made, index),
        }
        if analysis.observed:
            observed = analysis.observed[index]
            residual = observed - float(made.predicted[index])
            said = (
                residual_sentence(model, made, index, observed, residual) if math.isfinite(residual) else None
            )
            record |= {"observed": observed, "residual": residual, "residual_sentence": said}
        records.append(record)
    return records


def json_value(variable: Variable, value: Fraction | float) -> Any:
    if variable.kind == "date":
        return date_text(value)
    return (
        int(value)
        if isinstance(value, Fraction) and value.denominator == 1 and abs(value) < 2**63
        else float(value)
    )


def finite(record: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN or infinity."""

    def cleaned(value: Any) -> Any:
        if isinstance(value, dict):
            return finite(value)
        if isinstance(value, list | tuple):
            return list(map(cleaned, value))
        return (float(value) if math.isfinite(value) else None) if isinstance(value, float) else value

    return {key: cleaned(value) for key, value in record.items()}


def _rows(rows: RowList) -> dict[str, Any]:
    return {"count": rows.count, "rows": list(rows.rows)} | (
        {"files": list(rows.files)} if rows.files else {}
    )
