"""A larger model as a document: the answer, whether it holds, and then the rest."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lsrl.advice import Message, sentences
from lsrl.analysis.analysis import Analysis, OtherAnalysis
from lsrl.analysis.checks.catalogue import SUBJECTS
from lsrl.core.design import Scale
from lsrl.core.distributions import FTest
from lsrl.inference.adjusted import Difference, differences, mean_at
from lsrl.inference.combinations import Point
from lsrl.inference.directions import term_directions, y_coordinates
from lsrl.inference.headline import Headline
from lsrl.inference.predictors import (
    MOST_LEVELS_NAMED,
    Subject,
    focus_of,
    is_curved,
    joint_test,
    lead_of,
    leading,
    partners_in,
    predictors_in,
    unshared_partner,
)
from lsrl.inference.sensitivity import Answer
from lsrl.inference.term_tests import hypothesis_test
from lsrl.model.model import Model
from lsrl.plots.catalogue import draw
from lsrl.plots.scene import across_variable, scene_of
from lsrl.report.checklist import (
    evidence_sections,
    left_out_sections,
    of_the_rows_kept,
    preamble_of,
    prediction_items,
)
from lsrl.report.document import Document, Grid, Item, Paragraph, Plot, Section
from lsrl.report.predictor_table import answer_cells, predictor_table
from lsrl.words.answer import (
    answer_title,
    figures,
    headline_of,
    headline_sentences,
    interaction_sentence,
    nothing_clear_sentence,
    overall_sentence,
    pairs_sentence,
    prediction_error_sentence,
    step_for,
    subject_name,
    unadjusted_sentence,
    unshared_sentence,
)
from lsrl.words.equation import equation, equation_notes
from lsrl.words.errors import allowance
from lsrl.words.findings import findings_of, near_misses
from lsrl.words.method import method_paragraph
from lsrl.words.numbers import joined, percent, rounded
from lsrl.words.predictions import range_sentences
from lsrl.words.rows import title
from lsrl.words.sensitivity import alternative_label, holding_sentence
from lsrl.words.sentences import r_squared_figures, r_squared_sentence, residual_sd_sentence
from lsrl.words.slopes import turns_sentence
from lsrl.words.uncertainty import error_notes
from lsrl.words.values import fitted_name, level_text, y_places
from lsrl.words.verdict import sampling_note, verdict

ANSWER, WHOLE_MODEL = "Answer", "The whole model"
_MOST_LEADS = 3
_MOST_IN_AN_EQUATION = 8


def answer_first(
    analysis: Analysis, *, in_full: bool, inference: bool, working: Sequence[Section]
) -> Document:
    model, subject = analysis.model, lead_of(analysis.model)
    headline = headline_of(model, subject) if subject else None
    answers = compared_answers(analysis, headline) if headline else []
    sections = [
        Section(ANSWER, _answer(analysis, subject, headline, answers, inference)),
        Section("Does it hold?", _holding(analysis, answers)),
        Section("Prediction", prediction_items(analysis, inference)),
        Section(WHOLE_MODEL, _whole_model(analysis, in_full=in_full, inference=inference)),
        Section("Checks", _checks(analysis)),
        Section("Method", _method(analysis, in_full=in_full)),
        *left_out_sections(model.left_out),
        *working,
        *evidence_sections(analysis, in_full=in_full, inference=inference),
    ]
    return Document(answer_title(model), [preamble_of(analysis)], [each for each in sections if each.items])


def compared_answers(analysis: Analysis, headline: Headline) -> list[tuple[OtherAnalysis | None, Difference]]:
    """This model's, and then that of each alternative that has one."""
    fits = [(None, analysis.model), *((each, each.model) for each in analysis.alternatives)]
    return [(each, found) for each, model in fits if (found := headline.of(model))]


type _Answers = list[tuple[OtherAnalysis | None, Difference]]


def _answer(
    analysis: Analysis, subject: Subject | None, headline: Headline | None, answers: _Answers, inference: bool
) -> list[Item]:
    model, items = analysis.model, list[Item]()
    if model.is_poor and _unmended(analysis):
        items.append(Paragraph(of_the_rows_kept(model, verdict(model, analysis.results)), "flag"))
    if subject and headline:
        items += _about(model, subject, headline, answers)
    else:
        items.append(Paragraph(nothing_clear_sentence(model)))
    if not focus_of(model):
        others = [each for each, _ in leading(model)[1:]]
        for other in others[: _MOST_LEADS - 1]:
            items.append(
                Paragraph(headline_sentences(model, other, headline_of(model, other), is_first=False))
            )
        if rest := [subject_name(model, each) for each in others[_MOST_LEADS - 1 :]]:
            items.append(Paragraph(f"Smaller, but also clear: {joined(rest)}."))
        items.append(Paragraph(_how_well(analysis)))
    items += [Paragraph(each.message, "flag") for each in findings_of(analysis) if each.kind == "outcome"]
    return items + _first_plot(analysis, inference)


def _unmended(analysis: Analysis) -> list[str]:
    """What was found wrong with the model's shape, and has no remedy for the answer to be tried under."""
    return [
        SUBJECTS[each.kind]
        for each in analysis.results
        if each.flagged and not each.remedy and each.kind in ("curvature", "reversal", "season", "step")
    ]


def _about(model: Model, subject: Subject, headline: Headline, answers: _Answers) -> list[Item]:
    partners, said = partners_in(model.terms, subject), []
    if len(subject.levels) > 2:
        said.append(overall_sentence(model, subject, _overall_test(model, subject)))
    said.append(headline_sentences(model, subject, headline, is_first=True))
    for each, found in answers:
        if each and each.kind == "unadjusted":
            answer = Answer.of(found, each.model, model)
            if figures(model, answer)[0] != figures(model, Answer.of(answers[0][1], model, model))[0]:
                said.append(unadjusted_sentence(model, answer))
    said += [
        interaction_sentence(model, subject, each, joint_test(model, subject, each)) for each in partners[:2]
    ]
    if len(subject.levels) > 2 and not subject.is_blocks:
        said.append(pairs_sentence(model, differences(model, subject, subject.levels), headline))
    if not subject.levels and is_curved(model.terms, subject) and not partners:
        said.append(turns_sentence(model, subject.scales[0], {}).strip())
    items: list[Item] = [Paragraph(" ".join(filter(None, said)))]
    if partner := unshared_partner(model, subject):
        items.append(Paragraph(unshared_sentence(model, subject, partner), "flag"))
    if subject.levels and not subject.is_blocks:
        by = next((each for each in partners if each.levels and len(each.levels) <= 4), None)
        if by or len(subject.levels) > 2:
            items.append(_means(model, subject, by))
    return items


def _overall_test(model: Model, subject: Subject) -> FTest:
    """Its type II test where it has a term of its own."""
    own = [
        at
        for at, term in enumerate(model.terms.terms)
        if [each.scale for each in term] == list(subject.scales)
    ]
    if not own or not partners_in(model.terms, subject):
        return joint_test(model, subject)
    return hypothesis_test(model, term_directions(model.solution)[own[0]], y_coordinates(model.solution))


def _means(model: Model, subject: Subject, by: Subject | None) -> Grid:
    def cell(point: Point) -> str:
        found = mean_at(model, point)
        mean, low, high = (
            f"{rounded(each, max(y_places(model, found.mean), 0)):,f}"
            for each in (found.mean, found.low, found.high)
        )
        return f"{mean} ({low} to {high})" if math.isfinite(found.low) else mean

    name = subject_name(model, subject)
    if not by:
        kind = "mean" if len(predictors_in(model.terms)) == 1 else "adjusted mean"
        kind = kind.replace("mean", "median") if model.terms.response else kind
        return Grid(
            [name, f"{kind} ({level_text(model)} interval)"],
            [[each, cell(subject.at(each))] for each in subject.levels],
        )
    rows = [
        [each, *(cell(subject.at(each) | by.at(other)) for other in by.levels)] for each in subject.levels
    ]
    return Grid([name, *(f"{subject_name(model, by)} = {each}" for each in by.levels)], rows)


def _how_well(analysis: Analysis) -> str:
    model = analysis.model
    error = prediction_error_sentence(model, analysis.leave_one_out)
    if math.isnan(model.r_squared) or not model.terms.intercept:
        return f"{r_squared_sentence(model)} {error}"
    share, y = percent(model.r_squared, model.is_perfect), fitted_name(model.y, model.terms.response)
    variation = "weighted variation" if model.weighting else "variation"
    return f"The model explains {share} of the {variation} in {y}. {error}"


def _shows_the_data(model: Model) -> bool:
    """Whether one scatterplot can show the data and the whole model."""
    return bool(model.terms.numbers) and across_variable(model) is not None


def _scatterplot(analysis: Analysis, inference: bool) -> list[Item]:
    if not analysis.sample:
        return []
    model, scene = analysis.model, scene_of(analysis)
    described = f"Scatterplot of {title(model)}, with the least-squares model."
    drawing = partial(draw, "line", model, scene, bands=inference)
    return [Plot(drawing, described, scene, "model", in_terminal=_shows_the_data(model), is_of_the_data=True)]


def _first_plot(analysis: Analysis, inference: bool) -> list[Item]:
    model = analysis.model
    if not analysis.sample:
        return []
    if _shows_the_data(model) and not (model.focus is not None and model.xs[model.focus].kind == "category"):
        return _scatterplot(analysis, inference)
    described = f"The adjusted prediction of {model.y.name}, with its interval, over the data."
    return [Plot(partial(draw, "adjusted", model, scene_of(analysis)), described)]


def _holding(analysis: Analysis, answers: _Answers) -> list[Item]:
    model = analysis.model
    if len(answers) < 2 or not analysis.sample:
        return []
    first = Answer.of(answers[0][1], model, model)
    others = [(each, Answer.of(found, each.model, model)) for each, found in answers if each]
    sentence, holds = holding_sentence(model, first, others, _unmended(analysis))
    rows = [["this model", f"{model.n:,}", *answer_cells(model, first)]]
    rows += [
        [alternative_label(model, each), f"{each.model.n:,}", *answer_cells(model, answer)]
        for each, answer in others
    ]
    subject = lead_of(model)
    assert subject is not None
    headers = [f"for {subject_name(model, subject)}", "n", "estimate", f"{level_text(model)} interval", "p"]
    return [Paragraph(sentence, "plain" if holds else "flag"), Grid(headers, rows)]


def _whole_model(analysis: Analysis, *, in_full: bool, inference: bool) -> list[Item]:
    model, items = analysis.model, list[Item]()
    items.append(predictor_table(model))
    if any(2 < len(levels) <= MOST_LEVELS_NAMED for levels in model.terms.levels):
        items.append(Paragraph("Each row stands by itself, with no allowance for the other pairs.", "aside"))
    if in_full or model.terms.parameters <= _MOST_IN_AN_EQUATION:
        items.append(Paragraph(equation(model), "equation"))
        notes = [each for each in equation_notes(model) if in_full or not each.startswith(("[", "ln is"))]
        items += [Paragraph(each, "aside") for each in notes]
    if focus_of(model):
        items.append(Paragraph(_how_well(analysis)))
    if (inference or in_full) and not math.isnan(model.r_squared):
        items.append(Paragraph(f"{r_squared_figures(model)}. {residual_sd_sentence(model)}"))
    if analysis.sample and len(model.terms.terms) > 2:
        described = "Each predictor's comparison, with its interval."
        items.append(Plot(partial(draw, "coefficients", model, scene_of(analysis)), described))
    if analysis.sample and analysis.sample.clock and analysis.sample.clock.shape == "series":
        described = f"{model.y.name} and its predictions, against {analysis.sample.clock.name}."
        items.append(Plot(partial(draw, "series", model, scene_of(analysis)), described))
    if not any(isinstance(each, Plot) and each.scene for each in _first_plot(analysis, inference)):
        items += [
            replace(each, in_terminal=False)
            for each in _scatterplot(analysis, inference)
            if isinstance(each, Plot)
        ]
    return items


def _checks(analysis: Analysis) -> list[Item]:
    model, results = analysis.model, analysis.results
    findings = [each for each in findings_of(analysis) if each.kind != "outcome"]
    items: list[Item] = [Paragraph(each.message, "flag") for each in findings if each.status == "flagged"]
    notes: list[Message] = [note for result in results for note in near_misses(result, analysis.sample)]
    notes += [each.message for each in findings if (each.kind, each.status) == ("chi_squared", "clear")]
    if not items or any(each.status == "clear" for each in results):
        notes.append(of_the_rows_kept(model, verdict(model, [each for each in results if not each.flagged])))
    return items + [Paragraph(note) for note in notes if note]


def _method(analysis: Analysis, *, in_full: bool) -> list[Item]:
    model = analysis.model
    said: list[Message] = [
        *error_notes(model, partial(_step_size, model)),
        sampling_note(analysis.sample) or "",
    ]
    if model.covariance.matrices is None:
        said.append(f"Each interval {allowance(model)}.")
    ranges, caution = range_sentences(model)
    if not in_full and len(model.xs) > 2:
        ranges = "A prediction outside the data is refused."
    items: list[Item] = [Paragraph(sentences(*said, ranges, caution))]
    if in_full:
        items.append(Paragraph(f"For a paper: {method_paragraph(model, analysis.results)}", "aside"))
    return items


def _step_size(model: Model, scale: Scale) -> float:
    return step_for(model, Subject(scale.variable, (scale,))).size
