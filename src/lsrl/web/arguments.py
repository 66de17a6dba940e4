"""Turns the form into the arguments of `lsrl.fit`, and an error of the fit into one of a field."""

from collections.abc import Callable
from typing import Any

from lsrl.exceptions import DataError
from lsrl.model.solving import UnfittableError
from lsrl.web.choices import MORE_FIELDS, Choices, Chosen
from lsrl.web.datasets import ERROR_FIELDS, MODEL_FIELDS
from lsrl.web.form import FieldError, Form
from lsrl.web.reading import DATA_FIELDS, OpenedData
from lsrl.web.typed import rows_of


def labels_of(form: Form, choices: Choices) -> dict[str, Any]:
    return {"units": choices.labels(form, "unit", 100), "names": choices.labels(form, "name", 200)}


def line_arguments(form: Form, reading: OpenedData, choices: Choices) -> dict[str, Any]:
    """For a straight line through the chosen rows."""
    return {
        "data": reading.data,
        "x": form["x"],
        "y": form["y"],
        "exclude": rows_of(form, "exclude"),
        "read": reading.options,
        **labels_of(form, choices),
    }


def arguments_of(form: Form, reading: OpenedData, choices: Choices) -> dict[str, Any]:
    has_levels = [f"@{at}" for at, each in enumerate(choices.variables, start=1) if each.levels]
    baselines = choices.labels(form, "baseline", 200)
    arguments = line_arguments(form, reading, choices) | {
        "baseline": {slot: level for slot, level in baselines.items() if slot in has_levels},
        **{name: form[name] for name in ("weights", *ERROR_FIELDS) if form[name]},
    }
    xs = [each for each in choices.variables[:-1] if form[each.role]]
    if form["formula"]:
        return arguments | {"x": None, "y": None, "formula": form["formula"]}
    is_recast = any(each.levels and each.kind != "category" for each in xs)
    if is_recast or form["season"] or (form["interact"] and len(xs) > 1):
        return arguments | {"x": None, "y": None, "formula": _formula(form, xs)}
    switches = {name: bool(form[name]) for name in ("log_x", "log_y", "through_origin")}
    columns = [form[each.role] for each in xs] or form["x"]
    return arguments | switches | {"x": columns, "degree": int(form["degree"] or 1)}


def _formula(form: Form, xs: list[Chosen]) -> str:
    """What the controls ask for, where the fit has no switch for it."""

    def term(x: Chosen) -> str:
        if x.levels:
            return f"factor({form[x.role]})"
        scaled = f"log({form[x.role]})" if form["log_x"] else form[x.role]
        return f"poly({scaled}, {form['degree']})" if form["degree"] else scaled

    terms = " + ".join(map(term, xs))
    terms = f"({terms})^2" if form["interact"] and len(xs) > 1 else terms
    terms += f" + season({form['season']})" * bool(form["season"]) + " - 1" * bool(form["through_origin"])
    return f"log({form['y']}) ~ {terms}" if form["log_y"] else f"{form['y']} ~ {terms}"


def answer[T](form: Form, choices: Choices, work: Callable[[Form], T]) -> T:
    """What `work` makes of the form; failing that, an error beside the field at fault."""
    if form["x"] == form["y"] and not choices.formula:
        raise FieldError("y", "This column is x already. Choose another, or swap x and y.")

    def ask(form: Form) -> T:
        try:
            return work(form)
        except UnfittableError as error:
            if error.status != "constant_x" or len(choices.variables) != 2 or choices.formula:
                raise
            if form["exclude"]:
                raise DataError("The rows that remain all have the same x, so no line fits them.") from None
            raise FieldError("x", error) from None

    own = [each.field(what) for each in choices.variables for what in ("unit", "baseline")]
    suspects = ("exclude", *ERROR_FIELDS, *own)
    suspects += ("weights", "formula") if choices.formula else (*MODEL_FIELDS, *reversed(MORE_FIELDS))
    return form.attempt(ask, suspects, "formula" if choices.formula else DATA_FIELDS[form["source"]])
