"""Rewrites each program's oddities as the plain table and labels that the readers know."""

import re

from lsrl.data.naming import quote
from lsrl.exceptions import DataError
from lsrl.teach.pasted.packages import from_package

_FLAGS = re.IGNORECASE | re.MULTILINE


def in_plain_layout(text: str) -> str:
    # Newer Minitab prints "S R-sq R-sq(adj)" on one line, and the values on the next.
    text = re.sub(r"^(S R-sq(?: [a-z][^ =\n]*)*)\n(.*)", _labelled, text, flags=_FLAGS)
    # R prints a bare lm() with the names on one line and the coefficients on the next.
    text = re.sub(r"^(\(Intercept\)(?: [^\W\d]\S*)+)\n(.*)", _upright, text, flags=re.MULTILINE)
    return from_package(text)


def _labelled(match: re.Match[str]) -> str:
    labels, values = match[1].split(), match[2].split()
    if len(labels) != len(values):
        raise DataError(f"Cannot match the values {quote(match[2])} to the headings {quote(match[1])}.")
    return "\n".join(f"{label} = {value}" for label, value in zip(labels, values) if value != "*")


def _upright(match: re.Match[str]) -> str:
    names, values = match[1].split(), match[2].split()
    return "\n".join(map(" ".join, zip(names, values))) if len(names) == len(values) else match[0]
