"""Saved models: versioned JSON that holds sums and ranges, and no row."""

from __future__ import annotations

import hashlib
import json
import math
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

from lsrl.advice import option
from lsrl.core.moments import Moments, symmetric
from lsrl.core.terms import Terms, switched_terms
from lsrl.data import limits
from lsrl.data.request import CHOICES
from lsrl.data.source import RowList
from lsrl.data.variable import Variable
from lsrl.data.weights import weight_rule
from lsrl.data.writing import PathLike, as_path, replacing
from lsrl.errors import DataError
from lsrl.model.fitting import solve_or_explain
from lsrl.model.model import Model, Origin, Weighting
from lsrl.model.reach import leverage_limit
from lsrl.model.specification import check_level

FORMAT = "lsrl model"
VERSION = 1
_SHAPE = ("predictors", "degree", "intercept", "log_x", "log_y")
_MOST_BYTES = 64 << 20
_MOST_DIGITS = 30_000


def save_model(model: Model, path: PathLike) -> None:
    moments, terms = model.moments, range(1, len(model.moments.sums))
    numbers = {
        "terms": _terms_record(model.terms),
        "n": moments.n,
        "weight": _text(moments.weight),
        "means": [_text(moments.mean(i)) for i in terms],
        "sums_about_means": [[_text(moments.centred(i, j)) for j in terms[:i]] for i in terms],
        "ranges": moments.ranges and [list(map(_text, ends)) for ends in moments.ranges],
        "rounding": moments.rounding,
        "leverage_limit": leverage_limit(model) if model.terms.predictors > 1 else None,
        "stated": model.stated,
    }
    weighting = model.weighting
    record = {
        "format": FORMAT,
        "version": VERSION,
        "x": list(map(asdict, model.xs)),
        "y": asdict(model.y),
        "level": model.level,
        "weights": weighting
        and {"name": weighting.rule, "power": 0 if weighting.column else weighting.power},
        "from_summary": model.origin == "summary",
        "formats": model.formats,
        "left_out": {reason: rows.count for reason, rows in model.left_out.items()},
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
        raise DataError(f"{path} is not a model that lsrl saved. Make one with " + option("save") + ".")
    version = record.get("version")
    if isinstance(version, int) and version > VERSION:
        raise DataError(
            f"{path} was saved by a newer lsrl, in format version {version}. Upgrade lsrl to read it."
        )
    try:
        _require(version == VERSION and record["checksum"] == _checksum(record["numbers"]))
        return _model(record, source.absolute())
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise DataError(
            f"The saved model {path} is damaged: its contents are not what lsrl wrote."
        ) from error


def _model(record: dict[str, Any], path: Path) -> Model:
    numbers = record["numbers"]
    predictors, degree, intercept, log_x, log_y = shape = [numbers["terms"][name] for name in _SHAPE]
    _require(list(map(type, shape)) == [int, int, bool, bool, bool])
    _require(1 <= predictors * degree <= limits.TERMS and 1 <= degree <= limits.DEGREE)
    terms = switched_terms(predictors, degree, log_x, log_y, not intercept)
    *xs, y = (_variable(each) for each in (*record["x"], record["y"]))
    weighting = None if record["weights"] is None else _weighting(**record["weights"])
    _require(len(xs) == terms.predictors and y.kind != "date")
    _require(all(map(_is_count, record["left_out"].values())))
    check_level(record["level"])
    formats = record.get("formats", {})
    _require(all(way in CHOICES[name] for name, way in formats.items()))
    limit, stated = numbers["leverage_limit"], numbers["stated"]
    _require(limit is None or _is_figure(limit))
    _require(stated is None or (all(map(_is_figure, stated.values())) and abs(stated.get("r", 0)) <= 1))
    origin: Origin = "summary" if record["from_summary"] else "saved"
    solution = solve_or_explain(_moments(numbers, terms), terms, xs, {})
    sds = [solution.sd(at) for at in (*(terms.design.positions[each,] for each in range(predictors)), -1)]
    _require(all(map(math.isfinite, [*solution.coefficients, *sds])))
    return Model(
        solution=solution,
        xs=tuple(xs),
        y=y,
        level=record["level"],
        weighting=weighting,
        left_out={reason: RowList(count) for reason, count in record["left_out"].items()},
        origin=origin if stated is None else "equation",
        leverage_limit=limit,
        stated=stated,
        formats=formats,
        inputs=(path,),
    )


def _terms_record(terms: Terms) -> dict[str, int]:
    shape = terms.switches | {"predictors": terms.predictors, "intercept": terms.intercept}
    return {name: shape[name] for name in _SHAPE}


def _weighting(name: str, power: int) -> Weighting:
    _require(isinstance(name, str) and power in (0, 1, 2))
    return Weighting(None, power) if power else Weighting(*weight_rule(name, []))


def _variable(record: dict[str, Any]) -> Variable:
    variable = Variable(**record)
    _require(isinstance(variable.name, str) and isinstance(variable.unit, str | None))
    _require(variable.kind in ("number", "date", "duration"))
    return variable


def _moments(numbers: dict[str, Any], terms: Terms) -> Moments:
    weight, means = _fraction(numbers["weight"]), [Fraction(1), *map(_fraction, numbers["means"])]
    centred = [[Fraction(0)], *([Fraction(0), *map(_fraction, row)] for row in numbers["sums_about_means"])]
    _require(list(map(len, centred)) == list(range(1, terms.count + 3)) and len(means) == len(centred))
    _require(_is_count(numbers["n"]) and float(weight) > 0 and all(row[-1] >= 0 for row in centred))
    sums = [
        [value + weight * mean * other for value, other in zip(row, means)]
        for row, mean in zip(centred, means)
    ]
    ranges = None
    if numbers["ranges"] is not None:
        ranges = tuple((_fraction(low), _fraction(high)) for low, high in numbers["ranges"])
        _require(len(ranges) == terms.predictors)
        _require(all(low <= high and (low > 0 or not terms.transform_of(0)) for low, high in ranges))
    rounding = tuple(numbers["rounding"])
    _require(len(rounding) == terms.predictors + 1 and all(0 <= each < 1 for each in rounding))
    return Moments(n=numbers["n"], sums=tuple(map(tuple, symmetric(sums))), ranges=ranges, rounding=rounding)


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
