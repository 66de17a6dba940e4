"""Saved models: versioned JSON that holds sums and ranges, and no row."""

from __future__ import annotations

import hashlib
import json
import math
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

from lsrl.analysis.prediction import leverage_limit
from lsrl.core.moments import Moments, symmetric
from lsrl.core.solution import DependentTermsError, solve
from lsrl.core.terms import Terms
from lsrl.data import limits
from lsrl.data.source import RowList
from lsrl.data.variable import Variable
from lsrl.data.writing import PathLike, replacing
from lsrl.errors import DataError
from lsrl.fitting.model import Model, Weighting
from lsrl.fitting.question import check_level

FORMAT = "lsrl model"
VERSION = 1
_MOST_BYTES = 64 << 20
_MOST_DIGITS = 30_000


def save_model(model: Model, path: PathLike) -> None:
    moments, terms = model.moments, range(1, len(model.moments.sums))
    numbers = {
        "terms": asdict(model.terms),
        "n": moments.n,
        "weight": _text(moments.weight),
        "means": [_text(moments.mean(i)) for i in terms],
        "sums_about_means": [[_text(moments.centred(i, j)) for j in terms[:i]] for i in terms],
        "ranges": moments.ranges and [list(map(_text, ends)) for ends in moments.ranges],
        "rounding": moments.rounding,
        "leverage_limit": leverage_limit(model) if model.terms.predictors > 1 else None,
        "stated": model.stated,
    }
    record = {
        "format": FORMAT,
        "version": VERSION,
        "x": list(map(asdict, model.xs)),
        "y": asdict(model.y),
        "level": model.level,
        "weights": model.weighting and asdict(model.weighting),
        "from_summary": model.origin == "summary",
        "left_out": {reason: rows.count for reason, rows in model.left_out.items()},
        "numbers": numbers,
        "checksum": _checksum(numbers),
    }
    with replacing(path, model.inputs) as stream:
        stream.write(json.dumps(record, indent=1).encode() + b"\n")


def load_model(path: PathLike) -> Model:
    try:
        with Path(path).expanduser().open("rb") as stream:
            record = json.loads(stream.read(_MOST_BYTES))
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path} is not a saved model, or has been damaged: it is not valid JSON.") from error
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise DataError(f"{path} is not a model that lsrl saved. Make one with --save, or fit.save().")
    version = record.get("version")
    if isinstance(version, int) and version > VERSION:
        raise DataError(
            f"{path} was saved by a newer lsrl, in format version {version}. Upgrade lsrl to read it."
        )
    try:
        _require(version == VERSION and record["checksum"] == _checksum(record["numbers"]))
        return _model(record, Path(path).expanduser().absolute())
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        DependentTermsError,
    ) as error:
        raise DataError(
            f"The saved model {path} is damaged: its contents are not what lsrl wrote."
        ) from error


def _model(record: dict[str, Any], path: Path) -> Model:
    numbers = record["numbers"]
    terms = Terms(**numbers["terms"])
    *xs, y = (Variable(**each) for each in (*record["x"], record["y"]))
    weighting = Weighting(**record["weights"]) if record["weights"] is not None else None
    check_level(record["level"])
    _require(
        1 <= terms.count <= limits.TERMS
        and 1 <= terms.degree <= limits.DEGREE
        and len(xs) == terms.predictors
    )
    _require(
        all(
            isinstance(v.name, str)
            and isinstance(v.unit, str | None)
            and v.kind in ("number", "date", "duration")
            for v in (*xs, y)
        )
    )
    _require(not weighting or (isinstance(weighting.name, str) and weighting.power in (0, 1, 2)))
    _require(all(type(count) is int and count >= 0 for count in (numbers["n"], *record["left_out"].values())))
    _require(all(map(math.isfinite, [*numbers["rounding"], numbers["leverage_limit"] or 0])))
    weight, means = _fraction(numbers["weight"]), [Fraction(1), *map(_fraction, numbers["means"])]
    centred = [[Fraction(0)], *([Fraction(0), *map(_fraction, row)] for row in numbers["sums_about_means"])]
    _require(
        weight > 0
        and list(map(len, centred)) == list(range(1, terms.count + 3))
        and len(means) == len(centred)
    )
    sums = symmetric(
        [
            [value + weight * mean * other for value, other in zip(row, means)]
            for row, mean in zip(centred, means)
        ]
    )
    ranges = numbers["ranges"] and tuple((_fraction(low), _fraction(high)) for low, high in numbers["ranges"])
    moments = Moments(
        n=numbers["n"], sums=tuple(map(tuple, sums)), ranges=ranges, rounding=tuple(numbers["rounding"])
    )
    origin = "summary" if record["from_summary"] else "saved"
    return Model(
        solution=solve(moments, terms),
        xs=tuple(xs),
        y=y,
        level=record["level"],
        weighting=weighting,
        left_out={reason: RowList(count) for reason, count in record["left_out"].items()},
        origin=origin if numbers["stated"] is None else "equation",
        leverage_limit=numbers["leverage_limit"],
        stated=numbers["stated"],
        inputs=(path,),
    )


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
