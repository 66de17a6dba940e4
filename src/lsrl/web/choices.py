"""Which columns and rows the form asks for, and the menus that it chooses them from."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import parse_qsl

from lsrl.data.request import Request
from lsrl.data.selection import find, select
from lsrl.data.table import Table
from lsrl.data.values.categories import NO_VALUE, category_of
from lsrl.data.values.cells import series_of
from lsrl.data.variable import split_unit
from lsrl.exceptions import LsrlError
from lsrl.model.dot import spelt_out
from lsrl.model.formula import has_dot, parse
from lsrl.web import limits
from lsrl.web.datasets import ERROR_FIELDS, MODEL_FIELDS
from lsrl.web.edits import column_keys, follow_edits, note_rows
from lsrl.web.form import Form
from lsrl.web.reading import DATA_FIELDS, OpenedData
from lsrl.web.typed import rows_of

Menu = dict[str, str]

MORE_FIELDS = tuple(f"x_{at}" for at in range(2, limits.PREDICTORS + 1))
SETTABLE = (*MODEL_FIELDS, *ERROR_FIELDS, "by", "exclude")
ERRORS = {"classical": "textbook", "robust": "allow for unequal spread", "serial": "allow for runs in time"}
_MOST_LEVELS_OFFERED = 100


@dataclass(frozen=True, slots=True)
class Chosen:
    """A column of the model. Its name, unit and baseline are its own, and follow it about."""

    role: str
    """The field that chose it."""
    key: str
    name: str
    unit: str = ""
    kind: str = "number"
    """Or "date", or "category" where it can be nothing else."""
    levels: Sequence[str] = ()
    """Empty unless it is fitted as a category."""

    def field(self, what: str) -> str:
        return f"{what}_{self.key}"


@dataclass(frozen=True, slots=True)
class Choices:
    variables: Sequence[Chosen]
    """The predictors, and then y. Empty while a formula cannot be read."""
    columns: Menu = field(default_factory=dict)
    measured: Menu = field(default_factory=dict)
    dates: Menu = field(default_factory=dict)
    groups: Menu = field(default_factory=dict)
    weights: Menu = field(default_factory=dict)
    formula: str = ""
    """Where one stands in for the menus."""

    @property
    def spare_field(self) -> str | None:
        """The menu that adds a predictor."""
        has_room = len(self.variables) < min(len(self.columns), limits.PREDICTORS + 1)
        return MORE_FIELDS[len(self.variables) - 2] if has_room and not self.formula else None

    def labels(self, form: Form, what: str, most: int) -> Menu:
        """The names, units or baselines, as a fit takes them."""
        slots = [*(f"@{at}" for at in range(1, len(self.variables))), "@y"]
        return {
            slot: text[:most] for slot, each in zip(slots, self.variables) if (text := form[each.field(what)])
        }


def choose(form: Form, reading: OpenedData, *, is_plain: bool = False) -> Choices:
    """Brings the form into line with the table, and with the button that was pressed.

    `is_plain` is for a view that fits one number against another, whatever else the form asks.
    """
    table = reading.table
    columns = {f"@{at + 1}": name for at, name in enumerate(table.headers[: limits.COLUMNS])}
    measured = {f"@{at + 1}": table.headers[at] for at in reading.usable if at < limits.COLUMNS}
    dates = {column: name for column, name in measured.items() if "date" in table.kind(_place(column))}
    if len(measured) < 2 and not (measured.keys() - dates.keys() and _has_a_category(table)):
        # The reader has the words for why not.
        form.attempt(lambda _: select(table, Request()), (), DATA_FIELDS[form["source"]])
    follow_edits(form, table)
    _default_columns(form, table, columns, measured, dates)
    _obey(form, measured)
    note_rows(form, table)
    more = [each for each in dict.fromkeys(form[name] for name in MORE_FIELDS) if each in columns]
    more = [each for each in more if each not in (form["x"], form["y"])]
    form.clear(*MORE_FIELDS)
    form.values |= dict(zip(MORE_FIELDS, more))
    roles = ("x", "y") if is_plain else ("x", *MORE_FIELDS[: len(more)], "y")
    with suppress(LsrlError):  # the fit will say why
        if has_dot(form["formula"]):
            taken = [form[name] for name in ("weights", "by", *ERROR_FIELDS) if form[name] in columns]
            form["formula"] = spelt_out(form["formula"], table, Request(), taken)[0]
    formula = "" if is_plain else form["formula"]
    places = _places_in(formula, table) if formula else {role: _place(form[role]) for role in roles}
    groups = {column: name for column, name in columns.items() if _place(column) not in places.values()}
    menus: dict[str, Mapping[str, str]] = {"by": groups, "season": dates, "time": measured, "sigma": measured}
    menus |= {"cluster": columns, "errors": ERRORS, "degree": dict.fromkeys("2345", "")}
    form.clear(*(name for name, menu in menus.items() if form[name] not in menu))
    weights = {"1/x": "1/x", "1/x^2": "1/x²"} | measured
    if form["weights"]:  # a remedy may bring a rule of its own
        weights.setdefault(form["weights"], form["weights"])
    variables = [_chosen(form, table, role, at, is_plain or bool(formula)) for role, at in places.items()]
    return Choices(variables, columns, measured, dates, groups, weights, formula)


def _place(column: str) -> int:
    return int(column[1:]) - 1


def _has_a_category(table: Table) -> bool:
    return any(_is_repeated_text(table, at) for at in range(min(len(table.headers), limits.COLUMNS)))


def _is_repeated_text(table: Table, at: int) -> bool:
    cells = list(map(str, table.head(at)))
    return table.kind(at) == "text" and 2 <= len(set(cells)) <= len(cells) / 2


def _default_columns(form: Form, table: Table, columns: Menu, measured: Menu, dates: Menu) -> None:
    if form["y"] not in measured:
        form.clear("y")
    if form["x"] not in columns:
        free = [column for column in measured if column != form["y"] and len(measured) > 1]
        form["x"] = (free or [column for column in columns if _is_repeated_text(table, _place(column))])[0]
    if not form["y"]:
        free = [column for column in measured if column != form["x"]] or list(measured)
        form["y"] = next((column for column in free if column not in dates), free[0])


def _obey(form: Form, measured: Menu) -> None:
    verb, _, subject = form.action.partition(" ")
    if verb == "swap" and form["x"] in measured:
        form["x"], form["y"] = form["y"], form["x"]
        form["log_x"], form["log_y"] = form["log_y"], form["log_x"]
        form.clear("predict", "observed", "readings")
    elif verb == "toggle":
        with form.noting_errors():
            rows = rows_of(form, "exclude") ^ rows_of(Form({"exclude": subject}), "exclude")
            form["exclude"] = ", ".join(map(str, sorted(rows)))
    elif verb == "set":
        form.values |= {name: text for name, text in parse_qsl(subject, True) if name in SETTABLE}


def _places_in(formula: str, table: Table) -> dict[str, int]:
    try:
        parsed = parse(formula)
        roles = ["x", *(f"x_{at}" for at in range(2, len(parsed.xs) + 1)), "y"]
        return {role: find(table, name) for role, name in zip(roles, (*parsed.xs, parsed.y))}
    except LsrlError:  # the fit will say why
        return {}


def _chosen(form: Form, table: Table, role: str, at: int, is_as_read: bool) -> Chosen:
    key, (name, unit) = column_keys(table.headers[: at + 1])[at], split_unit(table.headers[at])
    is_text = table.kind(at) == "text" or table.declared_levels(at) is not None
    kind = "category" if is_text else "date" if "date" in table.kind(at) else "number"
    levels: list[str] = []
    if role != "y" and (is_text or (form[f"category_{key}"] and kind == "number" and not is_as_read)):
        found = category_of(series_of(list(table.head(at)))).column.levels or ()
        found = tuple(each for each in found if form["keep_markers"] or not NO_VALUE.fullmatch(each))
        levels = sorted(found)[:_MOST_LEVELS_OFFERED]
    if form[f"baseline_{key}"] not in levels and not (is_as_read and not is_text):
        form.clear(f"baseline_{key}")
    return Chosen(role, key, name, unit or table.units.get(at) or "", kind, levels)
