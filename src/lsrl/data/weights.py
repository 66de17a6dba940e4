"""Weights are inverse variances: a column, or 1 over a power of one."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from lsrl.core.column import Column, Floats
from lsrl.data.naming import quote
from lsrl.data.variable import split_brackets
from lsrl.errors import UsageError

_RULE = re.compile(r"1 ?/ ?\(?(.+?)\)?( ?(?:\^|\*\*) ?2|²|(?<=\b[xy])2)?\)?")
_SPREAD = re.compile(
    r"(?:.*[ _])?(?:s\.?d\.?|s\.?e\.?m?|sigma|σ|st(?:d|andard)?[. _]*(?:dev|err)\w*|std|error|uncertainty"
    r"|(?P<variance>var|variance))",
    re.IGNORECASE,
)


def weight_rule(text: str | None, headers: Sequence[str]) -> tuple[str | None, int]:
    """The column that is named, and the power of it to divide by: 0 where it holds the weights themselves."""
    rule = _RULE.fullmatch(text.strip()) if text and len(text) < 500 and text not in headers else None
    if not rule:
        return text, 0
    name = rule[1] + ")" * (rule[1].count("(") - rule[1].count(")"))
    return name, 2 if rule[2] else 1


def rule_text(name: str, power: int) -> str:
    return {0: name, 1: f"1/{name}", 2: f"1/{name}^2"}[power]


def require_inverse_variances(header: str) -> None:
    """A column of spreads would give the noisiest rows the most say."""
    name = split_brackets(header)[0]
    if (spread := _SPREAD.fullmatch(name)) and not re.search("inv|recip|weight|over|/", name, re.IGNORECASE):
        rule = rule_text(name, 1 if spread["variance"] else 2)
        raise UsageError(
            f"Weights are inverse variances, but {quote(header)} is named like a spread. Give {quote(rule)} "
            "or, if it does hold weights, rename it."
        )


def weights_by_rule(column: Column, power: int) -> Column:
    with np.errstate(all="ignore"):  # a value of zero or less is refused by the screening
        return Column(np.where(column.values <= 0, -1, 1 / column.floats() ** power))


def usable_weights(values: Floats, power: int) -> Floats:
    """For new cases, where a weight that is not above zero costs only its own interval."""
    weights = weights_by_rule(Column(values), power).values if power else values
    return np.where(weights > 0, weights, np.nan)
