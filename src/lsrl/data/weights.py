"""Weights are inverse variances: a column, or 1 over a power of one."""

import re
from collections.abc import Sequence
from string.templatelib import Template

import numpy as np

from lsrl.advice import Option, option
from lsrl.core.column import Column, Floats
from lsrl.data.naming import quote
from lsrl.data.variable import split_brackets
from lsrl.exceptions import UsageError

_RULE = re.compile(r"1 ?/ ?\(?(.+?)\)?( ?(?:\^|\*\*) ?2|²|(?<=\b[xy])2)?\)?")
_SPREAD = re.compile(
    r"""(?:.*[ _.-]|[xy])?
        (?:s\.?d|s\.?e\.?m?|sigma|sig|σ|st(?:d|andard)?[. _]*(?:dev|err)\w*|std|err(?:or)?s?|unc|uncert\w*
        |(?P<variance>var|variance))
        \.?(?:[ _.-](?:of[ ])?\w{1,12})?
    |.*(?:±|\+/-).*|(?:[dδΔus]|delta)[ _]?\(?y\)?|u\(.+\)""",
    re.IGNORECASE | re.VERBOSE,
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
    spread = _SPREAD.fullmatch(name) or _SPREAD.fullmatch(header)
    if spread and not re.search(r"inv|recip|weight|over|/(?!-)", name, re.IGNORECASE):
        advice: Option | Template = option("weights", rule_text(name, 1 if spread["variance"] else 2))
        if not spread["variance"]:
            advice = (
                t"{option('sigma', name if _SPREAD.fullmatch(name) else header)} if these are the "
                t"uncertainties of y, or {advice} if they are only in proportion to them"
            )
        raise UsageError(
            t"Weights are inverse variances, but {quote(header)} is named like a spread. Give {advice}. "
            t"If it does hold weights, rename it."
        )


def weights_by_rule(column: Column, power: int) -> Column:
    with np.errstate(all="ignore"):  # a value of zero or less is refused by the screening
        return Column(np.where(column.values <= 0, -1, 1 / column.floats() ** power))


def usable_weights(values: Floats, power: int) -> Floats:
    """For new cases, where a weight that is not above zero costs only its own interval."""
    weights = weights_by_rule(Column(values), power).values if power else values
    return np.where(weights > 0, weights, np.nan)
