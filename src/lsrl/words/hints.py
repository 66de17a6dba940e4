"""Advice names its option in brackets, which only those at a keyboard need."""

from __future__ import annotations

import re

_HINT = re.compile(
    r" \((?:no )?--(?:by \".*?\"|(?:degree|log-|weights|exclude|through-origin|keep-)[^()]*)\)"
)


def without_hints(text: str) -> str:
    return _HINT.sub("", text)


def for_a_reader(text: str) -> str:
    """Of a report, who has neither the command nor the page."""
    return re.sub(r"To insist, [^.]+\.$", "To insist, ask lsrl to extrapolate.", without_hints(text))
