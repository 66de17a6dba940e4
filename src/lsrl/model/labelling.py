"""Gives the variables the names and units that a caller asks for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lsrl.data.naming import matching, quote, require_type, unknown
from lsrl.data.values.cells import level_name
from lsrl.data.variable import Variable, split_unit
from lsrl.exceptions import UsageError


def relabel(
    variables: list[Variable],
    units: Mapping[str, str] | None,
    names: Mapping[str, str] | None,
    headers: Sequence[str] = (),
) -> list[Variable]:
    """Both mappings are keyed by a column's name, or by "x", "y", "x1", "x2" and so on."""
    if units is None and names is None:
        return variables
    require_type("units", units, Mapping | None, '{"height": "inches"}')
    require_type("names", names, Mapping | None, '{"x": "shoe size"}')
    variables, known = list(variables), [variable.name for variable in variables]
    roles = {"x": 0, "y": len(variables) - 1} | {f"x{at + 1}": at for at in range(len(variables) - 1)}

    def slot(key: str) -> int:
        if key == "@y":  # for the command line, where a predictor may itself be called y
            return roles["y"]
        if key[:1] == "@" and key[1:].isdecimal() and not matching(key, known[:-1]):
            raise UsageError(f"There is a name or unit for predictor {key[1:]}, but no such predictor.")
        found = (
            matching(key, known)
            or matching(key, headers[: len(known)])
            or matching(key, [v.name for v in variables])
        )
        if not found and key not in roles:
            raise unknown("variable", key, known, "this fit")
        return found[0] if found else roles[key]

    for key, text in (names or {}).items():
        name, unit = split_unit(str(text))
        old = variables[at := slot(str(key))]
        variables[at] = replace(old, name=name, unit=unit if unit and old.kind == "number" else old.unit)
    for key, unit in (units or {}).items():
        old = variables[at := slot(str(key))]
        if old.kind in ("date", "duration") and str(unit).removesuffix("s") != str(old.unit).removesuffix(
            "s"
        ):
            raise UsageError(f"{quote(old.name)} is a {old.kind}, so it is always counted in {old.unit}.")
        variables[at] = replace(old, unit=str(unit) if unit else None)
    return variables


def with_baselines(
    variables: list[Variable], baseline: Mapping[str, Any] | None, headers: Sequence[str]
) -> list[Variable]:
    if baseline is None:
        return variables
    require_type("baseline", baseline, Mapping, '{"region": "North"}')
    names = [x.name for x in variables[:-1]]
    for key, level in baseline.items():
        if not (found := matching(str(key), names) or matching(str(key), headers[: len(names)])):
            raise unknown("predictor", str(key), names, "this fit")
        variables[found[0]] = replace(variables[found[0]], baseline=level_name(level))
    return variables
