"""Advice names its option in brackets, which only those at a keyboard need."""

from __future__ import annotations

import re

_HINT = re.compile(
    r" \((?:no )?--(?:by \".*?\"|(?:degree|log-|weights|exclude|through-origin|keep-)[^()]*)\)"
)


def without_hints(text: str) -> str:
    return _HINT.sub("", text)
