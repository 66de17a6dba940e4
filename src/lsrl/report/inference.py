"""The tables of tests and intervals."""

from __future__ import annotations

import math
from typing import Any

from lsrl.core.distributions import Anova, Coefficient
from lsrl.inference.coefficients import coefficient_tests
from lsrl.inference.term_tests import overall_test
from lsrl.model.model import Model
from lsrl.report.document import Grid, Item, Paragraph
from lsrl.report.records import term_records
from lsrl.words.equation import column_names
from lsrl.words.numbers import fixed, p_value, significant
from lsrl.words.uncertainty import interval_sentences, why_these_errors
from lsrl.words.values import level_text


def inference_items(model: Model) -> list[Item]:
    tests = coefficient_tests(model)
    if not model.solution.dof_residual and math.isnan(tests[-1].high):
        why = "there are no more rows than coefficients" if model.n else "n was not given"
        if not model.knows_centre and math.isnan(tests[-1].std_error):
            why = "they need the data, its summary or the standard errors"
        return [Paragraph(f"There are no tests or intervals, because {why}.")]
    level = level_text(model)
    headers = ["term", "estimate", "std error", "t", "p", f"{level} low", f"{level} high"]
    rows = [[name, *_cells(test)] for name, test in zip(column_names(model), tests)]
    items: list[Item] = [Grid(headers, rows)]
    if model.covariance.matrices is not None:
        textbook = coefficient_tests(model.having(errors=None))
        items[0] = Grid([*headers, "df"], [[*row, fixed(test.df, 1)] for row, test in zip(rows, tests)])
        items.append(
            Grid(
                ["the textbook's", *headers[2:]],
                [[row[0], *_cells(test)[1:]] for row, test in zip(rows, textbook)],
            )
        )
    if model.terms.count > 1:
        items.append(
            Grid(
                ["each term, after the others", "df", "sum of squares", "F", "p", "VIF"],
                list(map(_term_cells, term_records(model))),
            )
        )
    if model.knows_centre:
        items.append(_variation(overall_test(model)))
    items += map(Paragraph, interval_sentences(model))
    notes = [why_these_errors(model)]
    if any(x.kind == "date" for x in model.xs):
        notes.append("Here dates are counted in days from 1970-01-01.")
    return [*items, Paragraph(" ".join(notes), "aside")]


def _cells(test: Coefficient) -> list[str]:
    figures = significant(test.estimate, 5), significant(test.std_error, 4), significant(test.t, 3)
    return [*figures, p_value(test.p_value), significant(test.low, 4), significant(test.high, 4)]


def _term_cells(row: dict[str, Any]) -> list[str]:
    figures = significant(row["sum_of_squares"], 5), significant(row["f"], 4), p_value(row["p_value"])
    return [row["term"], str(row["df"]), *figures, significant(row["vif"])]


def _variation(table: Anova) -> Grid:
    test = significant(table.f, 4), p_value(table.p_value)
    rows = [
        ["explained", f"{table.regression_df}", significant(table.regression_ss, 5), *test],
        ["residual", f"{table.residual_df:,}", significant(table.residual_ss, 5), "", ""],
        ["total", f"{table.regression_df + table.residual_df:,}", significant(table.total_ss, 5), "", ""],
    ]
    return Grid(["variation", "df", "sum of squares", "F", "p"], rows)
