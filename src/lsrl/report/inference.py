"""The tables of tests and intervals."""

from __future__ import annotations

from lsrl.core.inference import anova, coefficient_tests
from lsrl.fitting.model import Model
from lsrl.report.document import Grid, Item, Paragraph
from lsrl.words.equation import term_names
from lsrl.words.numbers import p_value, significant
from lsrl.words.predictions import level_text


def inference_items(model: Model) -> list[Item]:
    if not model.solution.degrees_of_freedom:
        why = "there are no more rows than coefficients" if model.n else "n was not given"
        why = why if model.knows_centre else "they need the data or its summary"
        return [Paragraph(f"There are no tests or intervals, because {why}.")]
    level, table = level_text(model), anova(model.solution)
    coefficients = [
        [
            name,
            significant(c.estimate, 5),
            significant(c.std_error, 4),
            significant(c.t, 3),
            p_value(c.p_value),
            significant(c.low, 4),
            significant(c.high, 4),
        ]
        for name, c in zip(term_names(model), coefficient_tests(model.solution, model.level))
    ]
    sums = [
        [
            "explained",
            f"{table.regression_df}",
            significant(table.regression_ss, 5),
            significant(table.f, 4),
            p_value(table.p_value),
        ],
        ["residual", f"{table.residual_df:,}", significant(table.residual_ss, 5), "", ""],
        ["total", f"{table.regression_df + table.residual_df:,}", significant(table.total_ss, 5), "", ""],
    ]
    notes = ["These assume independent rows, with normal errors of even spread."]
    if any(x.kind == "date" for x in model.xs):
        notes.append("Here dates are counted in days from 1970-01-01.")
    return [
        Grid(["term", "estimate", "std error", "t", "p", f"{level} low", f"{level} high"], coefficients),
        Grid(["variation", "df", "sum of squares", "F", "p"], sums),
        Paragraph(" ".join(notes), "aside"),
    ]
