"""The Analyse view: the report's own document, with charts that can be touched."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

import lsrl
from lsrl.advice import options_in
from lsrl.analysis.analysis import Analysis, Step
from lsrl.exceptions import LsrlError
from lsrl.plots.excluded import excluded_of
from lsrl.plots.scene import scene_of
from lsrl.report.answer import ANSWER, WHOLE_MODEL
from lsrl.report.checklist import prediction_items
from lsrl.report.document import Document, Item, Paragraph, Plot, Section
from lsrl.web import questions
from lsrl.web.arguments import answer, arguments_of
from lsrl.web.chart import Chart
from lsrl.web.choices import Choices
from lsrl.web.form import FieldError, Form
from lsrl.web.questions import Predictor, asked_of, predictors_of
from lsrl.web.reading import OpenedData
from lsrl.web.scatter import groups_chart, line_chart, require_plottable, residual_chart, unfitted_chart
from lsrl.web.suggestions import Suggestion, suggestions_for
from lsrl.web.typed import rows_of
from lsrl.words.groups import group_name


@dataclass(frozen=True, kw_only=True)
class Results:
    document: Document
    report: Document
    analysis: Analysis | None = None
    """None for groups."""
    chart: Chart | None = None
    residuals: Chart | None = None
    predictors: Sequence[Predictor] = ()
    y_name: str = ""
    answers: Sequence[Item] = ()
    """To the prediction that was asked for."""
    suggestions: Sequence[Suggestion] = ()
    can_calibrate: bool = False
    estimate: Paragraph | None = None
    scores: pl.DataFrame | None = None
    scored: Sequence[Item] = ()

    @property
    def can_insist(self) -> bool:
        return any(options_in(getattr(item, "text", "")) for item in self.answers)


def results_of_table(form: Form, reading: OpenedData, choices: Choices) -> Results:
    if form["by"]:
        return _results_of_groups(form, reading, choices)
    fit = answer(form, choices, lambda form: _checked(lsrl.fit(**arguments_of(form, reading, choices))))
    results, asked = _results_of(form, fit, choices)
    analysis, scene = asked.analysis, scene_of(asked.analysis)
    can_calibrate = questions.can_calibrate(fit.model)
    estimate = questions.estimate_of(form, fit) if can_calibrate else None
    scores = questions.scores_of(form, fit)
    scored = (
        questions.scores_summary(scores, form.new_rows.name) if scores is not None and form.new_rows else []
    )
    more = [Section("Calibration", [estimate] if estimate else []), Section("New rows", scored)]
    return replace(
        results,
        report=replace(
            results.report, sections=[*results.report.sections, *(each for each in more if each.items)]
        ),
        chart=line_chart(analysis, scene, asked.excluded),
        residuals=residual_chart(analysis.model, scene),
        suggestions=suggestions_for([analysis], choices),
        can_calibrate=can_calibrate,
        estimate=estimate,
        scores=scores,
        scored=scored,
    )


def results_of_summary(form: Form, fit: lsrl.Fit, choices: Choices) -> Results:
    return _results_of(form, fit, choices)[0]


def chart_without_a_fit(form: Form, reading: OpenedData, choices: Choices) -> Chart | None:
    """Where the rows that remain have no line, the plot is the way back to those that were left out."""
    try:
        arguments = arguments_of(form, reading, choices)
        del arguments["exclude"]
        fit = lsrl.fit(**arguments)
        whole = require_plottable(fit.model)
        scene = scene_of(fit.analysed(Step.SAMPLE))
    except LsrlError, FieldError:
        return None
    return unfitted_chart(whole, scene, rows_of(form, "exclude"))


def _checked(fit: lsrl.Fit) -> lsrl.Fit:
    """The errors and the checks are worked out on demand, and may find a fault of their own."""
    require_plottable(fit.model)
    fit.ask()
    return fit


def _results_of(form: Form, fit: lsrl.Fit, choices: Choices) -> tuple[Results, lsrl.Answers]:
    predictors = predictors_of(fit.model, [each.key for each in choices.variables[:-1]])
    asked = asked_of(form, fit.ask, fit.model, predictors)
    analysis, brief, full = asked.analysis, asked.document(), asked.document(in_full=True)
    answers = prediction_items(analysis, asked.inference)
    # Of what a report adds, the page takes the residuals, and leaves the tests until they are asked for.
    shown = [*brief.sections, *(full.sections[-1:] if analysis.sample else [])]
    if fit.model.is_larger:
        shown = _for_a_larger_model(shown, full)
    sections = [replace(each, items=_on_the_page(each.items, answers)) for each in shown]
    results = Results(
        document=replace(
            brief, sections=[each for each in sections if each.items or not fit.model.is_larger]
        ),
        report=full,
        analysis=analysis,
        predictors=predictors,
        y_name=fit.model.y.name,
        answers=answers,
    )
    return results, asked


def _for_a_larger_model(sections: Sequence[Section], report: Document) -> list[Section]:
    """The scatterplot, which can be touched, follows the answer. The model's other plots are the report's."""
    plots = [item for each in report.sections for item in each.items if isinstance(item, Plot) and item.scene]
    whole = next(each for each in report.sections if each.title == WHOLE_MODEL)
    shown = []
    for section in sections:
        items = whole.items if section.title == WHOLE_MODEL else section.items
        if section.title in (ANSWER, WHOLE_MODEL):
            items = [item for item in items if not isinstance(item, Plot)]
        shown.append(replace(section, items=[*items, *plots[:1]] if section.title == ANSWER else items))
    return shown


def _on_the_page(items: Sequence[Item], answers: Sequence[Item]) -> list[Item]:
    """The answers are shown once, beside their fields. Of several plots, the page draws the first."""
    later_plots = [item for item in items if isinstance(item, Plot)][1:]
    return [item for item in items if item not in answers and item not in later_plots]


def _results_of_groups(form: Form, reading: OpenedData, choices: Choices) -> Results:
    def fitted(form: Form) -> lsrl.GroupedFit:
        groups = lsrl.analyse_groups(**arguments_of(form, reading, choices), by=form["by"])
        if groups.overall:
            require_plottable(groups.overall.model)
        return groups.ask()

    groups = answer(form, choices, fitted)
    if not groups.overall:
        return Results(document=groups.document(), report=groups.document())
    whole, model = groups.overall, groups.overall.model
    predictors = predictors_of(model, [each.key for each in choices.variables[:-1]])
    try:
        groups = asked_of(form, groups.ask, model, predictors)
    except LsrlError as error:  # there are too many groups to show tests for
        form.note(FieldError("inference", error))
    view, (overall, scenes) = groups.view, groups.view.scenes()
    excluded = excluded_of(whole.analysed(Step.EXCLUDED))
    report = groups.document(in_full=True)
    answers = [
        replace(item, text=t"{group_name(view.groups, at)}: {item.text}")
        for at, member in view.members.items()
        for item in prediction_items(member, view.inference)
        if isinstance(item, Paragraph)
    ]
    return Results(
        document=report,
        report=report,
        chart=groups_chart(view, overall, scenes, excluded) if scenes else None,
        predictors=predictors,
        y_name=model.y.name,
        answers=answers,
        suggestions=suggestions_for(list(view.members.values()), choices),
    )
