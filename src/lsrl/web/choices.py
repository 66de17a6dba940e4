"""Which columns, rows and model the form asks for."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from lsrl.data.request import Request
from lsrl.data.selection import select
from lsrl.data.variable import split_unit
from lsrl.model.solving import UnfittableError
from lsrl.web.form import FieldError, Form, digest
from lsrl.web.reading import DATA_FIELDS, OpenedData
from lsrl.web.typed import rows_of, whole_number_of

T = TypeVar("T")
Menu = dict[str, str]

MODEL_FIELDS = ("log_x", "log_y", "degree", "through_origin", "weights")
TABLE_FIELDS = ("x", "y", "by", "exclude", "predict", "observed", "insisted", *MODEL_FIELDS)
"""These mean nothing for a table with other columns."""
_MOST_COLUMNS_OFFERED = 500


@dataclass(frozen=True, slots=True)
class Naming:
    """The fields that rename a column and give its unit. They are the column's own, and follow it about."""

    role: str
    name_field: str
    unit_field: str
    name: str
    unit: str


@dataclass(frozen=True, slots=True)
class Choices:
    namings: Sequence[Naming]
    measured: Menu
    groups: Menu


def naming_of(role: str, header: str, place: int, unit: str | None = None) -> Naming:
    key, (name, bracketed) = digest((place, header)), split_unit(header)
    return Naming(role, f"name_{key}", f"unit_{key}", name, bracketed or unit or "")


def units_and_names(form: Form, namings: Sequence[Naming]) -> tuple[Menu, Menu]:
    """As a fit takes them."""
    roles = list(zip(("@1", "@y"), namings))
    return (
        {role: form[each.unit_field][:100] for role, each in roles if form[each.unit_field]},
        {role: form[each.name_field][:200] for role, each in roles if form[each.name_field]},
    )


def choose(form: Form, reading: OpenedData) -> Choices:
    """Brings the form into line with the table, and with the button that was pressed."""
    table, usable = reading.table, reading.usable[:_MOST_COLUMNS_OFFERED]
    if len(usable) < 2:
        # The reader has the words for why not.
        form.attempt(lambda _: select(table, Request()), (), DATA_FIELDS[form["source"]])
    if form.has_moved_on("for_columns", list(table.headers)):
        form.clear(*TABLE_FIELDS)
    if form.has_moved_on("for_rows", reading.extent):
        form.clear("exclude")
    measured = {f"@{at + 1}": table.headers[at] for at in usable}
    for role, other in ("xy", "yx"):
        if form[role] not in measured:
            free = [column for column in measured if column != form[other]]
            numbers = [column for column in free if "date" not in table.kind(int(column[1:]) - 1)]
            form[role] = (numbers or free)[0] if role == "y" else free[0]
    _obey(form)
    everything = {f"@{at + 1}": name for at, name in enumerate(table.headers[:_MOST_COLUMNS_OFFERED])}
    groups = {column: name for column, name in everything.items() if column not in (form["x"], form["y"])}
    if form["by"] not in groups:
        form.clear("by")
    if form["weights"] not in (*measured, "1/x", "1/x^2"):
        form.clear("weights")
    places = {role: int(form[role][1:]) - 1 for role in "xy"}
    namings = [naming_of(role, table.headers[at], at, table.units.get(at)) for role, at in places.items()]
    return Choices(namings, measured, groups)


def _obey(form: Form) -> None:
    verb, _, subject = form.action.partition(" ")
    if verb == "swap":
        form["x"], form["y"] = form["y"], form["x"]
        form["log_x"], form["log_y"] = form["log_y"], form["log_x"]
        form.clear("predict", "observed", "insisted")
    elif verb == "toggle":
        with form.noting_errors():
            rows = rows_of(form, "exclude") ^ rows_of(Form({"exclude": subject}), "exclude")
            form["exclude"] = ", ".join(map(str, sorted(rows)))
    elif verb == "set":
        for name, _, text in (pair.partition("=") for pair in subject.split()):
            if name in (*MODEL_FIELDS, "by", "exclude"):
                form[name] = text


def arguments_of(form: Form, reading: OpenedData, choices: Choices) -> dict[str, Any]:
    """Those of `lsrl.fit`."""
    units, names = units_and_names(form, choices.namings)
    return {
        "data": reading.data,
        "x": form["x"],
        "y": form["y"],
        "weights": form["weights"] or None,
        "degree": whole_number_of(form, "degree") or 1,
        **{name: bool(form[name]) for name in ("log_x", "log_y", "through_origin")},
        "exclude": rows_of(form, "exclude"),
        "sheet": reading.sheet,
        "units": units,
        "names": names,
        "read": reading.options,
    }


def answer(form: Form, reading: OpenedData, choices: Choices, work: Callable[..., T]) -> T:
    """What `work` makes of the form's arguments; failing that, an error beside the field at fault."""
    if form["x"] == form["y"]:
        raise FieldError("y", "This column is x already. Choose another, or swap x and y.")

    def ask(form: Form) -> T:
        try:
            return work(**arguments_of(form, reading, choices))
        except UnfittableError as error:
            if error.status == "constant_x" and not form["exclude"]:
                raise FieldError("x", error) from None
            raise

    suspects = (*MODEL_FIELDS, "exclude", *(naming.unit_field for naming in choices.namings))
    return form.attempt(ask, suspects, DATA_FIELDS[form["source"]])
