"""Points and lists in brackets, as a textbook or a calculator writes them."""

import re
from collections.abc import Sequence

from lsrl.data.layout.across import require_equal_lengths
from lsrl.data.layout.sample import Grid

_VALUE = r"[-+−]?\$?[0-9.]+"
# A value may have a comma in it only where a space follows the one between the two.
_WITH_COMMAS = rf"{_VALUE}(?:,[0-9.]+)*"
_POINT = re.compile(rf"\( ?({_WITH_COMMAS} ?[,;] {_WITH_COMMAS}|{_VALUE} ?[,;]{_VALUE}) ?\)")
# Accountants put a negative amount in brackets.
_DEBT = re.compile(r"\(\$?[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?\)")
_LIST = re.compile(r"(?:([^=:<{\[]{1,60}?) ?(?:=|:|<-) ?)?(?:\{(.*)\}|\[(.*)\]|c?\(([^()]*)\));?")


def unbracketed(lines: Sequence[str]) -> Grid | None:
    """The rows of "(1, 2), (2, 4)", or of "x = {1, 2}" above "y = {2, 4}". None for any other text."""
    last = next(filter(str.strip, reversed(lines)), "")
    if not last.rstrip().rstrip(",;.").endswith((")", "]", "}")):
        return None
    filled = [" ".join(line.split()) for line in lines if line.strip()]
    is_table = re.search(r"\) *[\t;] *\(", last) or (len(_DEBT.findall(last)) > 1 and ", " not in last)
    if is_table and len(filled) > 1:
        return None
    has_names = not re.search("[0-9]", filled[0])
    text = " ".join(filled[has_names:])
    if len(points := _POINT.findall(text)) > 1 and re.fullmatch(
        r"(?:[ ,;.{}\[\]]|and)*", _POINT.sub("", text)
    ):
        names = re.split(" ?[,;] ?", re.sub(r"^\((.*)\)$", r"\1", filled[0])) if has_names else []
        return [names if len(names) == 2 else ["x", "y"], *map(_values, points)]
    lists = [match for line in filled if (match := _LIST.fullmatch(line))]
    if len(lists) != len(filled) or not 2 <= len(lists) <= 12:
        return None
    columns = [
        [match[1] or f"list {at}", *_values("".join(filter(None, match.groups()[1:])).strip())]
        for at, match in enumerate(lists, start=1)
    ]
    require_equal_lengths({column[0]: len(column) - 1 for column in columns})
    return list(map(list, zip(*columns)))


def _values(text: str) -> list[str]:
    """Where a space follows the commas between values, one without a space is inside a value."""
    return re.split(" ?[,;] " if re.search("[,;] ", text) else " ?[,;]| ", text)
