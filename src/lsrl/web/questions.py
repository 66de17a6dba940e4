"""What the user asks of a fit: a prediction, x from readings of y, and predictions for new rows."""

import codecs
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import polars as pl

import lsrl
from lsrl.api.grouped import GroupedFit
from lsrl.core.design import Scale
from lsrl.data.sources.opening import File
from lsrl.exceptions import ExtrapolationError, LsrlError
from lsrl.inference.new_values import read_typed
from lsrl.model.model import Model
from lsrl.report.document import Grid, Item, Paragraph
from lsrl.report.table_files import write_csv
from lsrl.web import limits
from lsrl.web.controls import PAGE, asked_for
from lsrl.web.form import FieldError, Form, UnfinishedError, digest
from lsrl.web.lists import cells_of
from lsrl.web.typed import value_of
from lsrl.web.uploads import held
from lsrl.words.numbers import counted, joined, significant

ESTIMATING = replace(PAGE, phrases={**PAGE.phrases, "extrapolate": "press “Estimate anyway”"})
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 12


@dataclass(frozen=True, slots=True)
class Predictor:
    field: str
    name: str
    levels: Sequence[str]


def predictors_of(model: Model, keys: Sequence[str]) -> list[Predictor]:
    """`keys` are those of the chosen columns. A season's dates may follow them."""
    levels = dict(zip(model.terms.categories, model.terms.levels))
    fields: list[str] = ["predict", *(f"predict_{key}" for key in (*keys[1:], "season"))]
    return [
        Predictor(field, x.name, levels.get(Scale(at, "factor"), ()))
        for at, (field, x) in enumerate(zip(fields, model.xs))
    ]


def asked_of[Asked: (lsrl.Answers, GroupedFit)](
    form: Form, ask: Callable[..., Asked], model: Model, predictors: Sequence[Predictor]
) -> Asked:
    """A slip in one of these fields costs only what it asked for."""
    for each in predictors:
        if each.levels and form[each.field] not in each.levels:  # its menu cannot show it
            form.clear(each.field)
    fields: list[str] = [each.field for each in predictors]
    given: dict[str, Any] = {}
    for slot, name in enumerate((*fields, "observed")):
        with form.noting_errors():
            if form[name]:
                given[name] = value_of(form, name, partial(read_typed, model, slot))
    empty = [name for name in fields if not form[name]]
    if empty and (given or form.action == "predict"):
        needer = "A residual" if form["observed"] else "A prediction"
        form.note(UnfinishedError(empty[0], f"{needer} needs this value."), button="predict")
    case = [(each.name, form[each.field]) for each in predictors]
    ask = partial(
        ask, extrapolate=_insists(form, "insist", "insisted", case), inference=bool(form["inference"])
    )
    attempts: list[tuple[str, dict[str, Any]]] = []
    if given.keys() >= set(fields):
        observed = [given["observed"]] if "observed" in given else None
        attempts.append(("predict", {"x": [given[name] for name in fields], "y": observed}))
    if form["steps"]:
        attempts.append(("steps", {"notation": "b0+b1x" if form["notation"] == "b0+b1x" else "a+bx"}))
    asked = None
    for name, more in attempts:
        try:
            asked = (fuller := partial(ask, **more))()
            if name == "steps":  # groups find out only now that a model has no working
                asked.document()
            ask = fuller
        except LsrlError as error:
            form.note(FieldError(name, error))
            asked = None
    return ask() if asked is None else asked


def _insists(form: Form, action: str, field: str, question: object) -> bool:
    """It holds for one question, so that the next one outside the data is refused afresh."""
    is_insisted = form.action == action or form[field] == digest(question)
    form[field] = digest(question) if is_insisted else ""
    return is_insisted


def can_calibrate(model: Model) -> bool:
    return model.origin == "data" and len(model.xs) == 1 and not model.terms.categories


def estimate_of(form: Form, fit: lsrl.Fit) -> Paragraph | None:
    """Of x, from the readings of one sample."""
    if not form["readings"]:
        if form.action == "estimate":
            form.note(FieldError("readings", "Type a reading first."))
        return None
    is_insisted = _insists(form, "insist readings", "insisted_readings", (fit.model.y.name, form["readings"]))
    text = form["readings"]
    cells = [text] if fit.model.formats.get("decimal") == "comma" and " " not in text else cells_of(text)
    try:
        readings = [read_typed(fit.model, 1, cell) for cell in cells[: limits.LIST_VALUES]]
        made = fit.calibrate(readings, extrapolate=is_insisted)
    except ExtrapolationError as refusal:
        return Paragraph(refusal.message, "refusal")
    except LsrlError as error:
        form.note(FieldError("readings", error))
        return None
    return Paragraph(made.sentence, "flag" if made.status == "extrapolated" else "plain")


def scores_of(form: Form, fit: lsrl.Fit) -> pl.DataFrame | None:
    """Every row of the uploaded table, with its prediction."""
    try:
        if "new_rows" in form.withheld:
            raise FieldError("new_rows", limits.TOO_LARGE_TOGETHER)
        if form.new_rows is None:
            if form.action == "download scores":
                raise FieldError("new_rows", "Choose a file of new rows first.")
            return None
        with held(form.new_rows) as file:
            try:
                return fit.predictions(file.path)
            except LsrlError as error:  # the user knows the file by its own name, not by that of its copy
                raise FieldError("new_rows", _renamed(error, file)) from None
    except LsrlError as error:
        form.note(FieldError("new_rows", error))
    except FieldError as error:
        form.note(error)
    return None


def _renamed(error: LsrlError, file: File) -> str:
    if asked_for(error.message):  # the reading options are those of the data, and not of this file
        question = PAGE(error.message).replace(str(file.path), file.name).rpartition(". ")[0]
        return f"{question}. Write dates in it as 2024-03-05, and numbers as 1200.5, on a single sheet."
    return PAGE(error.message).replace(str(file.path), file.name)


def scores_summary(scores: pl.DataFrame, name: str) -> list[Item]:
    counts = scores["status"].value_counts(sort=True).iter_rows()
    tally = joined(
        [f"{count:,} {status.replace('_', ' ')}" for status, count in counts] or ["none predicted"]
    )
    shown = scores.head(_PREVIEW_ROWS).select(scores.columns[-_PREVIEW_COLUMNS:])
    rows = [list(map(_cell, row)) for row in shown.iter_rows()]
    return [
        Paragraph(f"{counted(len(scores), 'row')} of {name}: {tally}."),
        Grid([header.replace("_", " ") for header in shown.columns], rows),
    ]


def _cell(value: object) -> str:
    return "" if value is None else significant(value, 6) if isinstance(value, float) else str(value)[:30]


def as_csv(frame: pl.DataFrame) -> bytes:
    """No cell can run as a formula. Without the mark, Excel garbles a header such as °C."""
    write_csv([frame], stream := io.BytesIO())
    return stream.getvalue() if stream.getvalue().isascii() else codecs.BOM_UTF8 + stream.getvalue()
