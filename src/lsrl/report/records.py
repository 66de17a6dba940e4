"""The JSON view: every figure, unrounded."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, fields
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from lsrl.analysis.analysis import Analysis
from lsrl.analysis.checks.finding import ChiSquared
from lsrl.core.distributions import Coefficient, FTest, anova
from lsrl.core.terms import Terms
from lsrl.data import limits
from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions
from lsrl.data.row_list import RowList
from lsrl.data.variable import Variable
from lsrl.inference.coefficients import coefficient_tests, textbook_errors
from lsrl.inference.contrasts import contrast_test, contrasts_of
from lsrl.inference.prediction import INTERVALS, STATUSES
from lsrl.inference.term_tests import overall_test, term_tests
from lsrl.model.formula import formula_text
from lsrl.model.model import Model, Weighting
from lsrl.words.equation import column_names, equation, term_name
from lsrl.words.errors import why_these_errors
from lsrl.words.findings import findings_of
from lsrl.words.predictions import prediction_sentence, residual_sentence
from lsrl.words.reading import reading_record
from lsrl.words.rows import left_out_sentence
from lsrl.words.sentences import sentences_of
from lsrl.words.values import date_text, scale_name
from lsrl.words.verdict import sampling_note, verdict


def fit_record(analysis: Analysis) -> dict[str, Any]:
    model, terms = analysis.model, analysis.model.terms
    positions = {
        model.xs[each.variable].name: terms.design.positions[at,]
        for at, each in reversed(list(enumerate(terms.scales)))
    } | {model.y.name: -1}
    record = {
        "n": model.n,
        "x": [x.name for x in model.xs],
        "y": model.y.name,
        "units": {variable.name: variable.unit for variable in (*model.xs, model.y) if variable.unit},
        "level": model.level,
        "model": model_record(terms, [*model.xs, model.y], model.weighting),
        "equation": equation(model),
        "slope": model.solution.slope,
        "intercept": model.solution.intercept,
        "r": model.r,
        "r_squared": model.r_squared,
        "adjusted_r_squared": model.adjusted_r_squared,
        "r_squared_kind": "centred" if terms.intercept else "uncentred",
        "residual_sd": model.residual_sd,
        **_of_a_larger_model(analysis),
        "means": {name: model.solution.mean(at) for name, at in positions.items()}
        if model.knows_centre
        else None,
        "sds": {name: model.solution.sd(at) for name, at in positions.items()}
        if model.knows_centre
        else None,
        "ranges": {
            x.name: [json_value(x, end) for end in ends]
            for x, ends in zip(model.xs, model.moments.ranges or ())
            if x.kind != "category"
        },
        "levels": {
            scale_name(each, model.xs): levels for each, levels in zip(terms.categories, terms.levels)
        },
        "coefficients": coefficient_records(model),
        "terms": term_records(model),
        "contrasts": contrast_records(model),
        "anova": asdict(anova(model.solution)),
        "overall_test": f_record(overall_test(model)),
        "sentences": asdict(sentences_of(model)),
        "predictions": prediction_records(analysis),
        "verdict": verdict(model, analysis.results),
        **caveat_record(analysis),
        "sampling": sampling_note(analysis.sample),
        "left_out": left_out_records(model.left_out),
        **reading_record(analysis.provenance),
    }
    return finite(record)


def _of_a_larger_model(analysis: Analysis) -> dict[str, Any]:
    model, held_out = analysis.model, analysis.leave_one_out
    if not model.is_larger:
        return {}
    return {
        "focus": None if model.focus is None else model.xs[model.focus].name,
        "prediction_error": held_out and held_out.error,
        "predicted_r_squared": held_out and held_out.r_squared,
    }


def caveat_record(analysis: Analysis) -> dict[str, Any]:
    model, errors = analysis.model, analysis.model.errors
    record = {
        "errors": {
            "kind": model.covariance.kind,
            "why": why_these_errors(model),
            "column": errors and errors.column,
        },
        "findings": finding_records(analysis),
    }
    for each in analysis.results:
        if isinstance(each, ChiSquared) and each.dof:
            record["chi_squared"] = {"value": each.value, "df": each.dof, "p_value": each.p_value}
    return record


def finding_records(analysis: Analysis) -> list[dict[str, Any]]:
    """Values that were given in place of a column's name are data, and stay out of a remedy."""
    return [
        {field.name: getattr(each, field.name) for field in fields(each)}
        | {
            "remedy": each.remedy
            and {
                name: _plain(value)
                for name, value in each.remedy.items()
                if name not in ("x", "y", "weights", "sigma", "cluster", "time") or _is_name(value)
            }
        }
        for each in findings_of(analysis)
    ]


def _is_name(value: Any) -> bool:
    return isinstance(value, str | int | float) or (
        isinstance(value, list | tuple)
        and len(value) <= limits.TERMS
        and all(isinstance(each, str) for each in value)
    )


def _plain(value: Any) -> Any:
    if isinstance(value, ReadOptions):
        return {
            name: _plain(each)
            for name, each in asdict(value).items()
            if each != getattr(DEFAULT_OPTIONS, name)
        }
    if isinstance(value, Mapping):
        return {str(name): _plain(each) for name, each in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return list(map(_plain, value))
    value = value.item() if isinstance(value, np.generic) else value
    return value if isinstance(value, str | int | float | None) else str(value)


def model_record(terms: Terms, variables: Sequence[Variable], weighting: Weighting | None) -> dict[str, Any]:
    formula = formula_text(terms, [each.name for each in variables])
    return {"formula": formula, **terms.switches, "weights": weighting and weighting.rule}


def _test_record(test: Coefficient) -> dict[str, float]:
    return {
        name: getattr(test, name) for name in ("estimate", "std_error", "t", "p_value", "low", "high", "df")
    }


def f_record(test: FTest) -> dict[str, Any]:
    return asdict(test) | {"p_value": test.p_value}


def term_records(model: Model) -> list[dict[str, Any]]:
    records = []
    for term, each in zip(model.terms.terms, term_tests(model)):
        test, textbook = each.test, each.textbook
        if model.stated is not None:
            test = textbook = FTest(coefficient_tests(model)[-1].t ** 2, 1, model.covariance.dof)
        removed = each.sum_of_squares if model.moments.n else math.nan
        records.append(
            {
                "term": term_name(term, model.xs),
                "df": test.df,
                "sum_of_squares": removed,
                "f": test.f,
                "p_value": test.p_value,
                "vif": each.vif,
                "errors": test.errors,
                "residual_df": test.residual_df,
                "classical_f": textbook.f,
                "classical_p_value": textbook.p_value,
            }
        )
    return records


def contrast_records(model: Model) -> list[dict[str, Any]]:
    """Those that are no coefficient, since they hold at given values of another variable."""
    return [
        {
            "of": scale_name(each.subject, model.xs),
            "level": each.level,
            "where": {
                model.xs[at.variable].name
                if at in model.terms.scales
                else scale_name(at, model.xs): json_value(model.xs[at.variable], value)
                for at, value in [
                    *each.given.items(),
                    *([] if each.near is None else [(each.subject, each.near)]),
                ]
            },
            **_test_record(contrast_test(model, each)),
        }
        for each in chain.from_iterable(contrasts_of(model))
        if each.given
    ]


def coefficient_records(model: Model) -> list[dict[str, Any]]:
    tests = coefficient_tests(model)
    figures = zip(column_names(model), tests, textbook_errors(model))
    return [
        {"term": name, **_test_record(test), "classical_std_error": error, "errors": model.covariance.kind}
        for name, test, error in figures
    ]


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


def json_value(variable: Variable, value: Fraction | float | str) -> Any:
    if isinstance(value, str):
        return value
    if variable.kind == "date":
        return date_text(value, variable.zone)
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
