"""The seven steps of the method, as a document."""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from lsrl.advice import Message
from lsrl.analysis.analysis import Analysis
from lsrl.data.row_list import RowList
from lsrl.inference.prediction import EXTRAPOLATED, REFUSED
from lsrl.model.leverage import has_joint_limit
from lsrl.model.model import Model
from lsrl.plots.catalogue import draw
from lsrl.plots.scene import scene_of
from lsrl.report.document import Document, Item, Paragraph, Plot, Section
from lsrl.report.inference import inference_items
from lsrl.words import predictions, rows
from lsrl.words import verdict as words
from lsrl.words.equation import equation, equation_notes
from lsrl.words.errors import why_these_errors
from lsrl.words.findings import findings_of, near_misses
from lsrl.words.method import method_paragraph
from lsrl.words.sentences import (
    intercept_sentence,
    r_sentence,
    r_squared_figures,
    r_squared_sentence,
    residual_sd_sentence,
    shape_name,
)
from lsrl.words.slopes import meanings
from lsrl.words.uncertainty import could_be_zero, error_notes

_OF_ROWS = ("outlier", "influence")


def checklist(
    analysis: Analysis, *, in_full: bool = False, inference: bool = False, working: Sequence[Section] = ()
) -> Document:
    """`in_full` adds what a report has room for: the tests, the residual plot and every check."""
    model = analysis.model
    shape, meant = shape_name(model), meanings(model)
    r_squared = r_squared_figures(model)
    is_flagged = any(result.flagged for result in analysis.results)
    judgement = of_the_rows_kept(model, words.verdict(model, analysis.results))
    verdict = Paragraph(judgement, "flag" if is_flagged else "plain")
    doubt = words.doubt_about_r(model, analysis.results)
    steps: dict[str, list[Item]] = {
        "Plot": _first_look(analysis, verdict, inference),
        "Correlation": [Paragraph(r_sentence(model)), *([Paragraph(doubt, "flag")] if doubt else [])]
        * model.terms.is_line,
        f"Least-squares {shape}": [
            Paragraph(equation(model), "equation"),
            *map(Paragraph, equation_notes(model)),
        ],
        "Meaning": [
            Paragraph(f"{kind} w{line[1:]}" if line.startswith("Where ") else f"{kind}: {line}")
            for kind, line in [*meant, ("Intercept", intercept_sentence(model))]
        ],
        "Prediction": [*prediction_items(analysis, inference), Paragraph(residual_sd_sentence(model))],
        "Variation explained": [
            *[Paragraph(r_squared, "equation")] * math.isfinite(model.r_squared),
            Paragraph(r_squared_sentence(model)),
        ],
        "Range": list(map(Paragraph, predictions.range_sentences(model))),
    }
    steps["Meaning"][-1:-1] = [Paragraph(text) for text in [could_be_zero(model)] if text]
    steps["Meaning"] += [Paragraph(note, "aside") for note in error_notes(model)]
    titles = [title for title, items in steps.items() if items]
    sections = [Section(f"{at}. {title}", steps[title]) for at, title in enumerate(titles, start=1)]
    sections += left_out_sections(model.left_out)
    sections += [*working, *evidence_sections(analysis, in_full=in_full, inference=inference)]
    if in_full and model.knows_centre and model.moments.ranges:
        sections.insert(
            len(titles), Section("Method", [Paragraph(method_paragraph(model, analysis.results))])
        )
    return Document(rows.title(model), [preamble_of(analysis)], sections, verdict)


def preamble_of(analysis: Analysis) -> Paragraph:
    text, lost = rows.provenance(analysis), sum(each.count for each in analysis.model.left_out.values())
    if lost:
        text += f" {lost:,} more {'was' if lost == 1 else 'were'} left out (listed below)."
    return Paragraph(text, "aside")


def evidence_sections(analysis: Analysis, *, in_full: bool, inference: bool) -> list[Section]:
    """The tests, where they were asked for or there is room; and where there is room, the residuals."""
    model, sections = analysis.model, []
    if inference or (in_full and model.solution.dof_residual):
        sections.append(Section("Tests and intervals", inference_items(model)))
    if analysis.sample and in_full:
        scene = scene_of(analysis)
        described = f"The residuals, plotted against {scene.x_axis.label}."
        items: list[Item] = [Plot(partial(draw, "residuals", model, scene), described)]
        items.append(Plot(partial(draw, "normal", model, scene), "A normal quantile plot of the residuals."))
        if (clock := analysis.sample.clock) and clock.name not in scene.x_axis.label:
            items.append(
                Plot(
                    partial(draw, "residuals-vs-time", model, scene),
                    f"The residuals, plotted against {clock.name}.",
                )
            )
        if has_joint_limit(model):
            items.append(
                Plot(
                    partial(draw, "added-variable", model, scene),
                    "Each slope, with the other terms taken out of both axes.",
                )
            )
        items += [
            Paragraph(of_the_rows_kept(model, each.message) if each.kind in _OF_ROWS else each.message)
            for each in findings_of(analysis)
            if each.status != "flagged"
        ]
        sections.append(Section("Residuals and checks", items))
    return sections


def of_the_rows_kept(model: Model, text: Message) -> Message:
    """A clean result must not seem to vouch for rows that the checks never saw."""
    excluded = model.left_out.get("excluded")
    if not excluded or not isinstance(text, str):
        return text
    return f"Without {rows.rows_phrase(excluded)}: {text[0].lower()}{text[1:]}"


def _first_look(analysis: Analysis, verdict: Paragraph, inference: bool) -> list[Item]:
    model, items = analysis.model, list[Item]()
    findings = findings_of(analysis)
    flagged = [finding for finding in findings if finding.status == "flagged"]
    pattern = words.pattern(model, analysis.results)
    if analysis.sample:
        described = (
            f"Scatterplot of {rows.title(model)}, with the least-squares {shape_name(model)}. {pattern or ''}"
        )
        scene = scene_of(analysis)
        items.append(
            Plot(
                partial(draw, "line", model, scene, bands=inference),
                described,
                scene,
                shape_name(model),
                is_of_the_data=True,
            )
        )
    items += [Paragraph(pattern)] if pattern and not flagged else []
    items.append(verdict)
    items += [Paragraph(finding.message, "flag") for finding in flagged]
    notes: list[Message] = [
        note for result in analysis.results for note in near_misses(result, analysis.sample)
    ]
    notes += [each.message for each in findings if (each.kind, each.status) == ("chi_squared", "clear")]
    notes.append(words.sampling_note(analysis.sample) or "")
    if model.origin in ("summary", "equation"):
        notes.append("Without the data there is no plot.")
    return items + [Paragraph(note, "aside") for note in notes if note]


def caveat_items(analysis: Analysis) -> list[Paragraph]:
    """What goes with a saved model's predictions."""
    model = analysis.model
    said = [each.message for each in findings_of(analysis) if each.status == "flagged"]
    said = [words.verdict(model, analysis.results), *said] if said else []
    if model.covariance.matrices is not None:
        said.append(why_these_errors(model))
    return [Paragraph(text, "aside") for text in said]


def prediction_items(analysis: Analysis, inference: bool) -> list[Item]:
    model, made, items = analysis.model, analysis.predictions, list[Item]()
    if made is None:
        return []
    for index in range(len(made)):
        tone = {REFUSED: "refusal", EXTRAPOLATED: "flag"}.get(int(made.status[index]), "plain")
        items.append(Paragraph(predictions.prediction_sentence(model, made, index), tone))
        if inference and (interval := predictions.interval_sentence(model, made, index)):
            items.append(Paragraph(interval))
        if analysis.observed and math.isfinite(residual := analysis.observed[index] - made.predicted[index]):
            items.append(
                Paragraph(
                    predictions.residual_sentence(model, made, index, analysis.observed[index], residual)
                )
            )
    return items


def left_out_sections(left_out: Mapping[str, RowList]) -> list[Section]:
    """Empty where every row was used."""
    lost = [Paragraph(rows.left_out_sentence(*each)) for each in left_out.items()]
    return [Section("Rows left out", lost)] if lost else []
