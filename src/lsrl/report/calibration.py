"""Views of a calibration."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from lsrl.analysis.analysis import Analysis
from lsrl.inference.calibration import Estimate, Recovery, limits_of_measurement, recoveries
from lsrl.model.model import Model
from lsrl.plots.catalogue import draw
from lsrl.plots.scene import scene_of
from lsrl.report.checklist import evidence_sections, left_out_sections
from lsrl.report.document import Document, Grid, Item, Paragraph, Plot, Section
from lsrl.report.records import finite, fit_record
from lsrl.words import rows
from lsrl.words.calibration import calibration_sentence, limits_sentence
from lsrl.words.equation import equation, equation_notes
from lsrl.words.errors import why_these_errors
from lsrl.words.findings import findings_of
from lsrl.words.numbers import correlation, rounded, significant
from lsrl.words.sentences import r_squared_symbol
from lsrl.words.values import bare_value, labelled
from lsrl.words.verdict import verdict


def levels_of(analysis: Analysis) -> list[Recovery]:
    return (
        recoveries(analysis.model, analysis.sample.random().rows)
        if analysis.sample and analysis.model.xs[0].kind != "date"
        else []
    )


def calibration_document(
    analysis: Analysis, estimates: Sequence[Estimate], *, in_full: bool, inference: bool = False
) -> Document:
    model = analysis.model
    flagged = [
        Paragraph(finding.message, "flag") for finding in findings_of(analysis) if finding.status == "flagged"
    ]
    judgement = Paragraph(verdict(model, analysis.results), "flag" if flagged else "plain")
    curve: list[Item] = [
        Plot(
            partial(draw, "line", model, scene_of(analysis), bands=True),
            "The standards and their fit.",
            is_of_the_data=True,
        )
    ]
    curve += [
        Paragraph(equation(model), "equation"),
        *map(Paragraph, equation_notes(model)),
        *([Paragraph(_figures(model))] if model.knows_centre else []),
        *([Paragraph(limits_sentence(model, limits))] if (limits := limits_of_measurement(model)) else []),
        judgement,
        *flagged,
    ]
    if model.covariance.kind != "classical":
        curve.append(Paragraph(why_these_errors(model), "aside"))
    sections = [Section("The standards", curve)]
    if levels := levels_of(analysis):
        grid = [_recovery_row(model, each) for each in levels]
        headers = [labelled(model.xs[0]), "n", "found", "recovery", "sd"]
        sections.append(Section("Recovery at each level", [Grid(headers, grid)]))
    if estimates:
        tones = {"refused": "refusal", "discordant": "refusal", "extrapolated": "flag", "poor_fit": "flag"}
        said = [
            Paragraph(calibration_sentence(model, each), tones.get(each.status, "plain"))
            for each in estimates
        ]
        sections.append(Section("The samples", said))
    sections += left_out_sections(model.left_out) + evidence_sections(
        analysis, in_full=in_full, inference=inference
    )
    return Document(
        f"Calibration of {rows.title(model)}",
        [Paragraph(rows.provenance(analysis), "aside")],
        sections,
        judgement,
    )


def _figures(model: Model) -> str:
    scale = f" on the {model.terms.y_transform.noun} scale" * bool(model.terms.response)
    scale += " for a weight of 1" * bool(model.weighting)
    r_squared = correlation(model.r_squared, model.is_perfect)
    return (
        f"{r_squared_symbol(model)} = {r_squared}, and the residual sd is "
        f"{significant(model.residual_sd)}{scale}."
    )


def _recovery_row(model: Model, level: Recovery) -> list[str]:
    recovery = "" if math.isnan(level.recovery) else f"{rounded(level.recovery, 1)}%"
    sd = "" if math.isnan(level.sd) else significant(level.sd, 2)
    return [bare_value(model.xs[0], level.level), str(level.n), significant(level.found, 4), recovery, sd]


def _limits(model: Model) -> dict[str, Any]:
    limits = limits_of_measurement(model)
    return {"limits": limits and asdict(limits)}


def estimate_record(model: Model, estimate: Estimate) -> dict[str, Any]:
    sentence = calibration_sentence(model, estimate)
    return finite(
        asdict(estimate)
        | {"is_bounded": math.isfinite(estimate.high), "level": model.level, "sentence": sentence}
        | _limits(model)
    )


def calibration_record(analysis: Analysis, estimates: Sequence[Estimate]) -> dict[str, Any]:
    samples = [estimate_record(analysis.model, estimate) for estimate in estimates]
    return fit_record(analysis) | finite(
        {"samples": samples, "recovery": list(map(asdict, levels_of(analysis)))} | _limits(analysis.model)
    )
