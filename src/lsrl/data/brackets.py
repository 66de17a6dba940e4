"""Points and lists in brackets, as a textbook or a calculator writes them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from lsrl.data.across import require_equal_lengths
from lsrl.data.sample import Grid

_VALUE = r" ?([-+−]?\$?[0-9.]+) ?"
_POINT = re.compile(rf"\({_VALUE}[,;]{_VALUE}\)")
# Accountants put a negative amount in brackets.
_DEBTS = re.compile(r"(?:\(\$?[0-9]{1,3},[0-9]{3}\)[ ,;]*){2,}")
_LIST = re.compile(r"(?:([^=:<{\[]{1,60}?) ?(?:=|:|<-) ?)?(?:\{(.*)\}|\[(.*)\]|c?\((.*)\));?")


def unbracketed(lines: Sequence[str]) -> Grid | None:
    """The rows of "(1, 2), (2, 4)", or of "x = {1, 2}" above "y = {2, 4}". None for any other text."""
    last = next(filter(str.strip, reversed(lines)), "")
    if not last.rstrip().rstrip(",;.").endswith((")", "]", "}")):
        return None
    filled = [" ".join(line.split()) for line in lines if line.strip()]
    if len(filled) > 1 and all(_DEBTS.fullmatch(line) for line in filled[1:]):
        return None
    has_names = not re.search("[0-9]", filled[0])
    text = " ".join(filled[has_names:])
    if len(points := _POINT.findall(text)) > 1 and re.fullmatch(
        r"(?:[ ,;.{}\[\]]|and)*", _POINT.sub("", text)
    ):
        names = [name.strip(" ()") for name in re.split("[,;]", filled[0])] if has_names else []
        return [names if len(names) == 2 else ["x", "y"], *map(list, points)]
    lists = [match for line in filled if (match := _LIST.fullmatch(line))]
    if len(lists) != len(filled) or not 2 <= len(lists) <= 12:
        return None
    columns = [
        [match[1] or f"list {at}", *re.split(", ?| ", "".join(filter(None, match.groups()[1:])).strip())]
        for at, match in enumerate(lists, start=1)
    ]
    require_equal_lengths({column[0]: len(column) - 1 for column in columns})
    return list(map(list, zip(*columns)))
