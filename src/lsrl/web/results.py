"""The Analyse view: the report's own document, with charts that can be touched."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from lsrl.analysis.comparison import Entry
from lsrl.analysis.groups import fit_each_group
from lsrl.analysis.new_values import read_typed
from lsrl.errors import LsrlError
from lsrl.fitting.model import Model
from lsrl.fitting.question import Question
from lsrl.fitting.run import fit_model
from lsrl.fitting.survey import survey_of
from lsrl.plots.axis import Axis
from lsrl.plots.scene import scene_of
from lsrl.report.analysis import Analysis, analyse
from lsrl.report.checklist import checklist, prediction_items
from lsrl.report.document import Document, Item
from lsrl.report.groups import GroupsView
from lsrl.web.chart import Chart
from lsrl.web.choices import Choices, answer, question_of
from lsrl.web.controls import for_the_page
from lsrl.web.form import FieldError, Form
from lsrl.web.reading import Reading
from lsrl.web.scatter import Whole, groups_chart, line_chart, require_plottable, residual_chart
from lsrl.web.suggestions import Suggestion, suggestions_for
from lsrl.web.typed import value_of
from lsrl.words.comparison import comparison_sentences, labels_for

_INSIST = "press “Predict anyway”"


@dataclass(frozen=True, kw_only=True)
class Results:
    document: Document
    report: Callable[[], Document]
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
        return any(_INSIST in getattr(item, "text", "") for item in self.answers)


def results_of_table(form: Form, reading: Reading, choices: Choices) -> Results:
    if form["by"]:
        return _results_of_groups(form, reading, choices)
    analysis = analyse(require_plottable(answer(form, reading, choices, fit_model)))
    analysis = _asked(form, analysis)
    whole = _whole(question_of(form, reading, choices), analysis.scene.x_axis)
    return replace(
        _results_of(analysis),
        chart=line_chart(analysis, whole),
        residuals=residual_chart(analysis),
        changes=_changes(whole.model, analysis.model) if whole else (),
        suggestions=suggestions_for(analysis, choices),
    )


def results_of_summary(form: Form, model: Model) -> Results:
    return _results_of(_asked(form, analyse(model)))


def _results_of(analysis: Analysis) -> Results:
    brief = checklist(analysis)
    # Of what a report adds, the page takes the residual plot, and leaves the tests until they are asked for.
    residuals = checklist(analysis, in_full=True).sections[-1:] if analysis.survey else []
    answers = prediction_items(analysis)
    # The answers are shown once, beside the field that asked for them.
    sections = [
        replace(section, items=[item for item in section.items if item not in answers])
        for section in (*brief.sections, *residuals)
    ]
    return Results(
        document=for_the_page(replace(brief, sections=sections)),
        report=lambda: for_the_page(checklist(analysis, in_full=True)),
        analysis=analysis,
        answers=answers,
    )


def _asked(form: Form, analysis: Analysis) -> Analysis:
    """A slip in one of these fields costs only what it asked for."""
    model, given = analysis.model, dict[str, list[Any]]()
    for slot, name in enumerate(("predict", "observed")):
        with form.noting_errors():
            if form[name]:
                given[name] = [value_of(form, name, partial(read_typed, model, slot))]
    if form["observed"] and not form["predict"]:
        form.errors["predict"] = "A residual needs this value as well."
    # Insisting holds for one value, so that the next one outside the data is refused afresh.
    is_insisted = form.action == "insist" or form["insisted"] == form["predict"]
    form["insisted"] = form["predict"] if is_insisted else ""
    analysis = analysis.asking(
        given.get("predict"),
        given.get("observed") if "predict" in given else None,
        extrapolate=is_insisted,
        inference=bool(form["inference"]),
        notation=("b0+b1x" if form["notation"] == "b0+b1x" else "a+bx") if form["steps"] else None,
        insist=_INSIST,
    )
    try:
        return analysis if analysis.notation and analysis.steps else replace(analysis, notation=None)
    except LsrlError as error:  # not every model has working to show
        form.errors["steps"] = str(error)
        return replace(analysis, notation=None)


def _whole(question: Question, x_axis: Axis) -> Whole | None:
    if not isinstance(question.exclude, set) or not question.exclude:
        return None
    try:
        model = require_plottable(fit_model(replace(question, exclude=None, by=None)))
    except (LsrlError, FieldError):  # a row was left out because it cannot be read
        return None
    return Whole(model, scene_of(model, survey_of(model), x_axis=x_axis), question.exclude)


def _changes(before: Model, after: Model) -> list[str]:
    if not after.terms.is_line:
        return []
    models = [before, after]
    # The last sentence would only say that fits to different rows are not ranked.
    return comparison_sentences([Entry(model, None) for model in models], labels_for(models))[:-1]


def _results_of_groups(form: Form, reading: Reading, choices: Choices) -> Results:
    view = GroupsView(answer(form, reading, choices, fit_each_group))
    model, chart = view.groups.overall and require_plottable(view.groups.overall), None
    document = for_the_page(view.document())
    if model and view.survey:
        overall = scene_of(model, view.survey)
        chart = groups_chart(view, overall, _whole(question_of(form, reading, choices), overall.x_axis))
    return Results(document=document, report=lambda: document, chart=chart)
