"""x, y, weights, by and the like may each be names of columns, or values. Here they all become names."""

from collections.abc import Mapping
from typing import Any

from lsrl.data.naming import matching
from lsrl.data.sources.memory import MemoryTable, name_of, named_columns, predictor_columns
from lsrl.data.values.cells import library_of
from lsrl.exceptions import UsageError

_LABELS = ("by", "cluster")
"""The roles beside x that take several columns."""


def as_names(data: Any, given: Mapping[str, Any]) -> tuple[Any, dict[str, tuple[str, ...]]]:
    """Values join the table as columns of its own. It gives that table, and each role's columns."""
    items = {role: _items(data, role, value) for role, value in given.items() if value is not None}
    names: dict[str, tuple[str, ...]] = dict.fromkeys(given, ())
    for role, each in items.items():
        names[role] = tuple([item for item in each if isinstance(item, str)])
    if data is None and (not items.get("x") or not items.get("y") or names["x"] or names["y"]):
        raise UsageError("Give a table and the names of its columns, or give both x and y as values.")
    if several := [role for role, each in items.items() if len(each) > 1 and role not in ("x", *_LABELS)]:
        raise UsageError(f"{several[0]} takes one column.")
    if data is not None and all(len(names[role]) == len(each) for role, each in items.items()):
        return data, names
    table = ([], []) if data is None else named_columns(data)
    if table is None:
        raise UsageError(
            "With a file or a stream, give x, y, weights and by as the names of its columns. "
            "Without one, give the values by keyword: x=..., y=...."
        )
    own, (headers, columns) = table[0], map(list, table)
    for role, each in items.items():
        names[role] = ()
        for item in each:
            if isinstance(item, str):
                # By position, because a series that was worked out from a column keeps its name.
                found = matching(item, own)
                names[role] += (f"@{found[0] + 1}" if len(found) == 1 else item,)
            else:
                headers.append(item[0])
                columns.append(item[1])
                names[role] += (f"@{len(headers)}",)
    return MemoryTable(headers, columns), names


def are_names(data: Any, role: str, value: Any) -> bool:
    return data is not None and any(isinstance(each, str) for each in _items(data, role, value))


def _items(data: Any, role: str, value: Any) -> list[str | tuple[str, Any]]:
    """Each is a column's name, or a header with its values."""
    if value is None:
        return []
    if isinstance(value, str) or (data is not None and (isinstance(value, int) or _is_label(data, value))):
        return [str(value)]
    if (
        data is not None
        and (isinstance(value, list | tuple) or type(value).__name__ == "Index")
        and len(value)
    ):
        if all(isinstance(each, str) for each in value):
            return list(value) if role == "x" else list(dict.fromkeys(value))
        if all(_is_label(data, each) for each in value) and len(value) != len(data):
            return list(map(str, value))
        if role in _LABELS and any(isinstance(each, str) for each in value) and any(map(_is_series, value)):
            return [item for each in value for item in _items(data, role, each)]
    if role == "x":
        return list(zip(*predictor_columns(value)))
    if role in _LABELS and isinstance(value, list | tuple) and value and all(map(_is_series, value)):
        return [(name_of(each, f"{role}{at}"), each) for at, each in enumerate(value, start=1)]
    # 1 / frame.sd ** 2 is still called sd, and new cases must not be weighted by that column.
    return [(role if role in ("weights", "sigma") else name_of(value, role), value)]


def _is_series(value: Any) -> bool:
    return bool(getattr(value, "shape", ()))


def _is_label(data: Any, value: Any) -> bool:
    """A pandas frame's columns may be labelled by numbers or tuples."""
    labels = data.columns if library_of(data) == "pandas" and hasattr(data, "columns") else ()
    return isinstance(value, int | tuple) and str(value) in map(str, labels)
