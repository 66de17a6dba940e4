"""Saved models: versioned JSON that holds sums and ranges, and no row."""

import hashlib
import json
import math
from dataclasses import asdict, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from lsrl.advice import option
from lsrl.core.moments import CellSums, Moments, symmetric
from lsrl.core.terms import Cell, Terms, switched_terms
from lsrl.core.zones import is_zone
from lsrl.data import limits
from lsrl.data.request import CHOICES
from lsrl.data.row_list import RowList
from lsrl.data.variable import Variable
from lsrl.data.weights import weight_rule
from lsrl.data.writing import PathLike, as_path, replacing
from lsrl.exceptions import DataError
from lsrl.model.errors import ErrorOptions
from lsrl.model.formula import formula_text, parse
from lsrl.model.leverage import has_joint_limit, leverage_limit
from lsrl.model.model import Model, Origin, Weighting
from lsrl.model.solving import solve_or_explain
from lsrl.model.specification import check_level
from lsrl.model.stored_errors import errors_from, errors_record

FORMAT = "lsrl model"
VERSION = 3
_MOST_BYTES = 64 << 20
_MOST_DIGITS = 30_000


def save_model(model: Model, path: PathLike) -> None:
    moments, terms = model.moments, range(1, len(model.moments.sums))
    numbers = {
        "formula": formula_text(model.terms, _places(len(model.xs))),
        "n": moments.n,
        "weight": _text(moments.weight),
        "means": [_text(moments.mean(i)) for i in terms],
        "sums_about_means": [[_text(moments.centred(i, j)) for j in terms[:i]] for i in terms],
        "ranges": moments.ranges and [list(map(_text, ends)) for ends in moments.ranges],
        "cells": [
            {
                "levels": cell,
                "sums": list(map(_text, each.sums)),
                "ranges": [[at, *map(_text, ends)] for at, ends in each.ranges.items()],
            }
            for cell, each in moments.cells.items()
        ],
        "rounding": moments.rounding,
        "leverage_limit": leverage_limit(model) if has_joint_limit(model) else None,
        "stated": model.stated,
        "sigma": model.error_options.sigma,
        "errors": errors_record(model.errors),
    }
    record = {
        "format": FORMAT,
        "version": VERSION,
        "x": list(map(asdict, model.xs)),
        "y": asdict(model.y),
        "level": model.level,
        "focus": model.focus,
        "weights": model.weighting and asdict(model.weighting),
        "from_summary": model.origin == "summary",
        "formats": model.formats,
        "left_out": {reason: rows.count for reason, rows in model.left_out.items()},
        "flagged": model.caveats,
        "was_clear": model.was_clear,
        "is_poor": model.is_poor,
        "numbers": numbers,
        "checksum": _checksum(numbers),
    }
    with replacing(path, model.inputs) as stream:
        stream.write(json.dumps(record, indent=1).encode() + b"\n")


def load_model(path: PathLike) -> Model:
    source = as_path(path)
    try:
        with source.open("rb") as stream:
            record = json.loads(stream.read(_MOST_BYTES))
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} is not a saved model, or has been damaged: it is not valid JSON.") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise DataError(t"{path} is not a model that lsrl saved. Make one with {option('save')}.")
    version = record.get("version")
    if isinstance(version, int) and version > VERSION:
        raise DataError(
            f"{path} was saved by a newer lsrl, in format version {version}. Upgrade lsrl to read it."
        )
    try:
        _require(version in range(1, VERSION + 1) and record["checksum"] == _checksum(record["numbers"]))
        return _model(_from_format_1(record) if version == 1 else record, source.absolute())
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise DataError(
            f"The saved model {path} is damaged: its contents are not what lsrl wrote."
        ) from error


def _model(record: dict[str, Any], path: Path) -> Model:
    numbers = record["numbers"]
    terms = _terms(numbers["formula"])
    *xs, y = (_variable(each) for each in (*record["x"], record["y"]))
    weighting = record["weights"] and Weighting(**record["weights"])
    _require(weighting is None or (isinstance(weighting.column, str | None) and weighting.power in (0, 1, 2)))
    _require(len(xs) == terms.predictors and y.kind in ("number", "duration"))
    _require(all((x.kind == "category") == ((at, "factor") in terms.categories) for at, x in enumerate(xs)))
    _require(all(map(_is_count, record["left_out"].values())))
    check_level(record["level"])
    formats = record.get("formats", {})
    _require(all(way in CHOICES[name] for name, way in formats.items()))
    limit, stated = numbers["leverage_limit"], numbers["stated"]
    _require(limit is None or _is_figure(limit))
    _require(stated is None or (all(map(_is_figure, stated.values())) and abs(stated.get("r", 0)) <= 1))
    origin: Origin = "summary" if record["from_summary"] else "saved"
    solution = solve_or_explain(_moments(numbers, terms), terms, xs, {})
    sds = list(map(solution.sd, terms.design.places))
    _require(all(map(math.isfinite, [*solution.coefficients, *sds])))
    sigma, caveats = numbers["sigma"], record["flagged"]
    _require(sigma is None or (_is_figure(sigma) and sigma > 0))
    _require(isinstance(record["is_poor"], bool) and all(isinstance(each, str) for each in caveats.values()))
    focus = record.get("focus")
    _require(focus is None or (_is_count(focus) and focus < len(xs)))
    model = Model(
        error_options=ErrorOptions(sigma=sigma),
        caveats=caveats,
        was_clear=record.get("was_clear") is True,
        is_poor=record["is_poor"],
        solution=solution,
        xs=tuple(xs),
        y=y,
        level=record["level"],
        focus=focus,
        weighting=weighting,
        left_out={reason: RowList(count) for reason, count in record["left_out"].items()},
        origin=origin if stated is None else "equation",
        leverage_limit=limit,
        stated=stated,
        formats=formats,
        inputs=(path,),
    )
    return replace(model, errors=errors_from(numbers["errors"], model)) if numbers["errors"] else model


def _from_format_1(record: dict[str, Any]) -> dict[str, Any]:
    """It gave every predictor the same degree and log, and wrote the weights as a rule."""
    numbers, weights = record["numbers"], record["weights"]
    shape = [numbers["terms"][name] for name in ("predictors", "degree", "intercept", "log_x", "log_y")]
    _require(list(map(type, shape)) == [int, int, bool, bool, bool])
    predictors, degree, intercept, log_x, log_y = shape
    _require(1 <= predictors * degree <= limits.TERMS and 1 <= degree <= limits.DEGREE)
    terms = switched_terms((False,) * predictors, degree, log_x, log_y, not intercept)
    if weights is not None:
        column, power = (None, weights["power"]) if weights["power"] else weight_rule(weights["name"], [])
        weights = {"column": column, "power": power}
    numbers = numbers | {
        "formula": formula_text(terms, _places(predictors)),
        "cells": [],
        "sigma": None,
        "errors": None,
    }
    return record | {"numbers": numbers, "weights": weights, "flagged": {}, "is_poor": False}


def _places(predictors: int) -> list[str]:
    return [f"@{at + 1}" for at in range(predictors + 1)]


def _terms(text: str) -> Terms:
    formula = parse(text)
    places = [int(name[1:]) - 1 for name in formula.xs]
    _require(
        sorted(places) == list(range(len(places)))
        and "season" not in (each.transform for each in formula.terms.factors)
    )
    terms = (
        tuple(each._replace(variable=places[each.variable]) for each in term) for term in formula.terms.terms
    )
    return replace(formula.terms, terms=tuple(terms))


def _variable(record: dict[str, Any]) -> Variable:
    variable = replace(Variable(**record), order=tuple(record.get("order", ())))
    _require(all(isinstance(level, str) for level in (*variable.order, variable.baseline or "")))
    _require(isinstance(variable.name, str) and isinstance(variable.unit, str | None))
    _require(variable.kind in ("number", "date", "duration", "category"))
    _require(variable.zone is None or (variable.kind == "date" and is_zone(variable.zone)))
    return variable


def _moments(numbers: dict[str, Any], terms: Terms) -> Moments:
    weight, means = _fraction(numbers["weight"]), [Fraction(1), *map(_fraction, numbers["means"])]
    centred = [[Fraction(0)], *([Fraction(0), *map(_fraction, row)] for row in numbers["sums_about_means"])]
    _require(list(map(len, centred)) == list(range(1, terms.design.width + 1)) and len(means) == len(centred))
    _require(_is_count(numbers["n"]) and float(weight) > 0 and all(row[-1] >= 0 for row in centred))
    sums = [
        [value + weight * mean * other for value, other in zip(row, means)]
        for row, mean in zip(centred, means)
    ]
    ranges = None
    if numbers["ranges"] is not None:
        ranges = tuple((_fraction(low), _fraction(high)) for low, high in numbers["ranges"])
        _require(len(ranges) == terms.predictors)
        _require(all(low <= high for low, high in ranges))
        _require(all(ranges[at][0] > 0 for at, transform in terms.scales if transform == "log"))
    cells = dict(_cell(each, terms) for each in numbers["cells"])
    rounding = tuple(numbers["rounding"])
    _require(len(rounding) == terms.predictors + 1 and all(0 <= each < 1 for each in rounding))
    return Moments(
        n=numbers["n"], sums=tuple(map(tuple, symmetric(sums))), ranges=ranges, rounding=rounding, cells=cells
    )


def _cell(record: dict[str, Any], terms: Terms) -> tuple[Cell, CellSums]:
    cell, sums = tuple((at, level) for at, level in record["levels"]), tuple(map(_fraction, record["sums"]))
    _require(len(sums) == len(terms.groupings[tuple(at for at, _ in cell)].monomials))
    _require(
        all(isinstance(level, str) for _, level in cell)
        and all(at in terms.numbers for at, *_ in record["ranges"])
    )
    return cell, CellSums(sums, {at: (_fraction(low), _fraction(high)) for at, low, high in record["ranges"]})


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_figure(value: object) -> bool:
    return isinstance(value, float) and math.isfinite(value)


def _text(value: Fraction) -> str:
    """In hexadecimal, which Python converts at any length."""
    return f"{value.numerator:#x}/{value.denominator:#x}"


def _fraction(text: str) -> Fraction:
    _require(len(text) < _MOST_DIGITS)
    numerator, denominator = text.split("/")
    return Fraction(int(numerator, 16), int(denominator, 16))


def _checksum(numbers: Any) -> str:
    return hashlib.sha256(json.dumps(numbers, sort_keys=True).encode()).hexdigest()


def _require(is_sound: bool) -> None:
    if not is_sound:
        raise ValueError
