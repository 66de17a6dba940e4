"""The cases that are typed after --predict."""

import re
from collections.abc import Sequence
from typing import Any

from lsrl.data.request import ReadOptions
from lsrl.exceptions import UsageError
lazy from lsrl.data.naming import matching, unknown
lazy from lsrl.data.values.typed import typed_number
lazy from lsrl.inference.new_values import read_typed
lazy from lsrl.model.model import Model


def cases_of(model: Model, texts: Sequence[str], options: ReadOptions) -> dict[str, list[Any]]:
    """Each text has one value per predictor, or one or more NAME=VALUE pairs, joined by commas."""
    names = [x.name for x in model.xs]
    known = list(names)
    if model.weighting and model.weighting.column:
        known.append(model.weighting.column)
    cases: dict[str, list[Any]] = {name: [] for name in names}
    for text in texts:
        for name, value in _pairs(text, names):
            if not (found := matching(name, known)):
                raise unknown("predictor", name, known, "this model")
            slot = found[0]
            read = read_typed(model, slot, value, options) if slot < len(names) else typed_number(value)
            cases.setdefault(known[slot], []).append(read)
    if len(set(map(len, cases.values()))) > 1:
        short = min(cases, key=lambda name: len(cases[name]))
        raise UsageError(f"Every prediction needs a value for {short!r}.")
    return cases


def values_of_y(model: Model, texts: Sequence[str] | None, options: ReadOptions) -> list[Any] | None:
    return [read_typed(model, len(model.xs), text, options) for text in texts] if texts else None


def _pairs(text: str, names: list[str]) -> list[tuple[str, str]]:
    if "=" in text:
        pairs = re.findall(r"\s*([^=]+?)\s*=([^=]*)(?:[,;]|$)", text)
    else:
        values = text.split(",") if len(names) > 1 else [text]
        pairs = list(zip(names, values)) if len(values) == len(names) else []
    if not pairs:
        example = ",".join(f"{name}=..." for name in names[:4])
        raise UsageError(f"Give a value for each predictor, as in {example}, not {text!r}.")
    return pairs
