"""The tables of tests and intervals."""

import math
from typing import Any

from lsrl.advice import sentences
from lsrl.core.distributions import Anova, Coefficient, anova
from lsrl.inference.coefficients import coefficient_tests
from lsrl.inference.contrasts import tests_about
from lsrl.inference.term_tests import overall_test
from lsrl.model.model import Model
from lsrl.report.document import Grid, Item, Paragraph
from lsrl.report.records import term_records
from lsrl.words.equation import column_names, printed_origins
from lsrl.words.errors import why_these_errors
from lsrl.words.numbers import f_text, fixed, p_value, significant
from lsrl.words.uncertainty import interval_sentences
from lsrl.words.values import level_text


def inference_items(model: Model) -> list[Item]:
    if model.covariance.kind == "none":
        return [Paragraph(why_these_errors(model))]
    tests = _as_printed(model)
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
        textbook = _as_printed(model.having(errors=None))
        items[0] = Grid([*headers, "df"], [[*row, fixed(test.df, 1)] for row, test in zip(rows, tests)])
        items.append(
            Grid(
                ["the textbook's", *headers[2:]],
                [[row[0], *_cells(test)[1:]] for row, test in zip(rows, textbook)],
            )
        )
    if model.terms.count > 1:
        items += _term_tables(model)
    if model.knows_centre:
        items.append(_variation(anova(model.solution), is_textbook=model.covariance.kind == "classical"))
    if model.terms.count > 1 and model.covariance.kind != "classical":
        items.append(Paragraph(_overall_sentence(model)))
    items += map(Paragraph, interval_sentences(model))
    notes = [why_these_errors(model)]
    if any(model.xs[at].kind == "date" for at in model.terms.numbers):
        notes.append(
            "Dates are counted in days from "
            f"{'the first, as in the equation' if _is_dated(model) else '1970-01-01'}."
        )
    return [*items, Paragraph(sentences(*notes), "aside")]


def _term_tables(model: Model) -> list[Grid]:
    """The textbook's F follows from the sums of squares. Any other does not, so it stands apart."""
    records, kind = term_records(model), model.covariance.kind
    first = "each term, after the others" if kind == "classical" else "each term, by the textbook"
    tables = [Grid([first, "df", "sum of squares", "F", "p", "VIF"], list(map(_term_cells, records)))]
    rows = [
        [
            row["term"],
            str(row["df"]),
            fixed(row["residual_df"], 1),
            significant(row["f"], 4),
            p_value(row["p_value"]),
        ]
        for row in records
        if row["errors"] != "classical"
    ]
    if rows:
        tables.insert(0, Grid([f"each term, by {kind} errors", "df", "against df", "F", "p"], rows))
    return tables


def _overall_sentence(model: Model) -> str:
    test, kind = overall_test(model), model.covariance.kind
    if test.errors != kind or math.isnan(test.f):
        return f"Only the textbook's test covers all the terms together: {kind} errors cannot support one."
    return f"All the terms together, by {kind} errors: {f_text(test)}."


def _is_dated(model: Model) -> bool:
    return model.terms.is_hierarchical and any(printed_origins(model)[at] for at in model.terms.numbers)


def _as_printed(model: Model) -> list[Coefficient]:
    """With the origin that the equation has."""
    if not _is_dated(model):
        return coefficient_tests(model)
    origins = printed_origins(model)
    return tests_about(
        model, {each: origins[each.variable] + (each.transform == "log") for each in model.terms.scales}
    )


def _cells(test: Coefficient) -> list[str]:
    figures = significant(test.estimate, 5), significant(test.std_error, 4), significant(test.t, 3)
    return [*figures, p_value(test.p_value), significant(test.low, 4), significant(test.high, 4)]


def _term_cells(row: dict[str, Any]) -> list[str]:
    figures = (
        significant(row["sum_of_squares"], 5),
        significant(row["classical_f"], 4),
        p_value(row["classical_p_value"]),
    )
    return [row["term"], str(row["df"]), *figures, significant(row["vif"])]


def _variation(table: Anova, *, is_textbook: bool) -> Grid:
    test = significant(table.f, 4), p_value(table.p_value)
    rows = [
        ["explained", f"{table.regression_df}", significant(table.regression_ss, 5), *test],
        ["residual", f"{table.residual_df:,}", significant(table.residual_ss, 5), "", ""],
        ["total", f"{table.regression_df + table.residual_df:,}", significant(table.total_ss, 5), "", ""],
    ]
    return Grid(
        ["variation" if is_textbook else "variation, by the textbook", "df", "sum of squares", "F", "p"], rows
    )
