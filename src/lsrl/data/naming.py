"""Finds the column that a user means."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any
lazy from difflib import get_close_matches

from lsrl.data.variable import split_brackets
from lsrl.exceptions import DataError, UsageError

_MOST_LISTED = 30


@lru_cache(maxsize=4096)
def _loose(name: str) -> str:
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())


def matching(name: str, headers: Sequence[str]) -> list[int]:
    """The positions that match best: exactly, but for case and spacing, or but for a part in brackets."""
    if exact := [index for index, header in enumerate(headers) if header == name]:
        return exact
    if name[:1] == "@" and name[1:].isdecimal():
        return [int(name[1:]) - 1] if len(name) < 9 and 1 <= int(name[1:]) <= len(headers) else []
    wanted, bare = _loose(name), _loose(split_brackets(name.strip())[0])
    return (
        [index for index, header in enumerate(headers) if _loose(header) == wanted]
        or [index for index, header in enumerate(headers) if _loose(split_brackets(header)[0]) == wanted]
        or [index for index, header in enumerate(headers) if _loose(header) == bare]
    )


class UnknownNameError(DataError):
    name = ""


def unknown(what: str, name: str, choices: Sequence[str], place: str) -> DataError:
    by_key = {_loose(split_brackets(choice)[0])[:200]: choice for choice in choices}
    key = _loose(split_brackets(name)[0])[:200]
    close = get_close_matches(key, by_key, n=1) or [
        other for other in by_key if len(key) > 2 and key in other
    ]
    hint = f" Did you mean {quote(by_key[close[0]])}?" if close else ""
    error = UnknownNameError(
        f"There is no {what} {quote(name)} in {place}.{hint} The {what}s are: {listing(choices)}."
    )
    error.name = name
    return error


def listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(map(quote, names[:_MOST_LISTED])) + more


def quote(text: object) -> str:
    """Short, and with control characters escaped, so that it is safe in a terminal."""
    text = str(text)
    return repr(text if len(text) <= 80 else text[:77] + "...")


def require_type(name: str, value: object, kind: Any, example: str) -> None:
    if not isinstance(value, kind):
        raise UsageError(f"{name} must be given like {example}, not as {type(value).__name__}.")
