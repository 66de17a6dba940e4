"""The Analyse view: the report's own document, with charts that can be touched."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import lsrl
from lsrl.advice import options_in
from lsrl.errors import LsrlError
from lsrl.inference.analysis import Analysis, analyse
from lsrl.inference.comparison import Entry
from lsrl.inference.new_values import read_typed
from lsrl.model.model import Model
from lsrl.plots.axis import Axis
from lsrl.plots.scene import scene_of
from lsrl.report.checklist import prediction_items
from lsrl.report.document import Document, Item
from lsrl.web.chart import Chart
from lsrl.web.choices import Choices, answer, arguments_of
from lsrl.web.form import FieldError, Form
from lsrl.web.reading import OpenedData
from lsrl.web.scatter import Whole, groups_chart, line_chart, require_plottable, residual_chart
from lsrl.web.suggestions import Suggestion, suggestions_for
from lsrl.web.typed import value_of
from lsrl.words.comparison import comparison_sentences, labels_for


@dataclass(frozen=True, kw_only=True)
class Results:
    document: Document
    report: Document
    analysis: Analysis | None = None
    """None for groups."""
    chart: Chart | None = None
    residuals: Chart | None = None
    answers: Sequence[Item] = ()
    """To the prediction that was asked for."""
    changes: Sequence[str] = ()
    """What leaving rows out did."""
    suggestions: Sequence[Suggestion] = ()

    @property
    def can_insist(self) -> bool:
        return any(options_in(getattr(item, "text", "")) for item in self.answers)


def results_of_table(form: Form, reading: OpenedData, choices: Choices) -> Results:
    if form["by"]:
        return _results_of_groups(form, reading, choices)
    fit = answer(form, reading, choices, lsrl.fit)
    require_plottable(fit.model)
    asked = _asked(form, fit)
    analysis, scene = asked.analysis, scene_of(asked.analysis)
    whole = _whole(arguments_of(form, reading, choices), scene.x_axis)
    return replace(
        _results_of(asked),
        chart=line_chart(analysis, scene, whole),
        residuals=residual_chart(analysis.model, scene),
        changes=_changes(whole.model, analysis.model) if whole else (),
        suggestions=suggestions_for(analysis, choices),
    )


def results_of_summary(form: Form, fit: lsrl.Fit) -> Results:
    return _results_of(_asked(form, fit))


def _results_of(asked: lsrl.Answers) -> Results:
    analysis, brief, full = asked.analysis, asked.document(), asked.document(in_full=True)
    # Of what a report adds, the page takes the residual plot, and leaves the tests until they are asked for.
    residuals = full.sections[-1:] if analysis.survey else []
    answers = prediction_items(analysis, asked.inference)
    # The answers are shown once, beside the field that asked for them.
    sections = [
        replace(section, items=[item for item in section.items if item not in answers])
        for section in (*brief.sections, *residuals)
    ]
    return Results(
        document=replace(brief, sections=sections),
        report=full,
        analysis=analysis,
        answers=answers,
    )


def _asked(form: Form, fit: lsrl.Fit) -> lsrl.Answers:
    """A slip in one of these fields costs only what it asked for."""
    model, given = fit.model, dict[str, list[Any]]()
    for slot, name in enumerate(("predict", "observed")):
        with form.noting_errors():
            if form[name]:
                given[name] = [value_of(form, name, partial(read_typed, model, slot))]
    if form["observed"] and not form["predict"]:
        form.errors["predict"] = "A residual needs this value as well."
    # Insisting holds for one value, so that the next one outside the data is refused afresh.
    is_insisted = form.action == "insist" or form["insisted"] == form["predict"]
    form["insisted"] = form["predict"] if is_insisted else ""
    ask = partial(
        fit.ask,
        x=given.get("predict"),
        y=given.get("observed") if "predict" in given else None,
        extrapolate=is_insisted,
        inference=bool(form["inference"]),
    )
    try:
        return ask(notation=("b0+b1x" if form["notation"] == "b0+b1x" else "a+bx") if form["steps"] else None)
    except LsrlError as error:  # not every model has working to show
        form.errors["steps"] = str(error)
        return ask()


def _whole(arguments: dict[str, Any], x_axis: Axis) -> Whole | None:
    if not (excluded := arguments.pop("exclude")):
        return None
    try:
        model = require_plottable(lsrl.fit(**arguments).model)
    except (LsrlError, FieldError):  # a row was left out because it cannot be read
        return None
    return Whole(model, scene_of(analyse(model, checks=False, rows=True), x_axis), excluded)


def _changes(before: Model, after: Model) -> list[str]:
    if not after.terms.is_line:
        return []
    models = [before, after]
    # The last sentence would only say that fits to different rows are not ranked.
    return comparison_sentences([Entry(model, None) for model in models], labels_for(models))[:-1]


def _results_of_groups(form: Form, reading: OpenedData, choices: Choices) -> Results:
    groups = answer(form, reading, choices, partial(lsrl.analyse_groups, by=form["by"]))
    chart = None
    if groups.overall and require_plottable(groups.overall.model):
        overall, scenes = groups.view.scenes()
        chart = groups_chart(
            groups.view, overall, scenes, _whole(arguments_of(form, reading, choices), overall.x_axis)
        )
    return Results(document=groups.document(), report=groups.document(), chart=chart)
