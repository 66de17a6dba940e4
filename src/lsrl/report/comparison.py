"""Views of fits side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

lazy from matplotlib.figure import Figure

from lsrl.analysis.analysis import Analysis
from lsrl.analysis.checks.catalogue import SUBJECTS
from lsrl.core.distributions import FTest
from lsrl.exceptions import DataError
from lsrl.inference.comparison import Entry, are_comparable
from lsrl.inference.nesting import nested_tests
from lsrl.plots.scene import scene_of
from lsrl.report.document import Document, Grid, Item, Paragraph, Plot, Section
from lsrl.report.records import f_record, finding_records, finite
from lsrl.words.comparison import best_predictor, comparison_sentences
from lsrl.words.equation import dated_equation, equation
from lsrl.words.numbers import correlation, joined, percent, significant
from lsrl.words.rows import left_out_sentence, provenance
lazy from lsrl.plots.several import plot_compared


@dataclass(frozen=True)
class ComparisonView:
    labels: Sequence[str]
    analyses: Sequence[Analysis]

    @cached_property
    def entries(self) -> list[Entry]:
        return [Entry(each.model, each.leave_one_out) for each in self.analyses]

    @cached_property
    def nested(self) -> list[tuple[int, int, FTest]]:
        return nested_tests(
            self.entries, [each.sample.rows if each.sample else None for each in self.analyses]
        )

    @property
    def sentences(self) -> list[str]:
        return comparison_sentences(self.entries, self.labels, self.nested)

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "fit": label,
                "n": model.n,
                "slope": model.solution.slope,
                "intercept": model.solution.intercept,
                "r": model.r,
                "r_squared": model.r_squared,
                "adjusted_r_squared": model.adjusted_r_squared,
                "residual_sd": model.residual_sd,
                "unexplained": model.solution.unexplained if model.knows_centre else 1 - model.r_squared,
                "leave_one_out": entry.leave_one_out,
            }
            for label, entry in zip(self.labels, self.entries)
            for model in [entry.model]
        ]

    def draw(self, ax: Any = None) -> Figure:
        drawn = zip(self.labels, map(scene_of, self.analyses))
        scenes = [(label, scene) for label, scene in drawn if len(scene.line_x)]
        if len(scenes) < 2:
            raise DataError("A plot of models with several predictors needs their rows.")
        return plot_compared(scenes, ax)

    def document(self) -> Document:
        grid = [
            [
                row["fit"],
                f"{row['n']:,}" if row["n"] else "",
                *(
                    "" if math.isnan(row[key]) else show(row[key])
                    for key, show in _columns(entry.model.is_perfect)
                ),
            ]
            for row, entry in zip(self.rows(), self.entries)
        ]
        items: list[Item] = (
            [Plot(self.draw, "The fits, drawn over their data.")]
            if all(each.sample for each in self.analyses)
            else []
        )
        headers = ["fit", "n", "slope", "r", "r²", "res. sd", "unexplained", "LOO error"]
        if any(entry.errors for entry in self.entries):
            key = (
                "LOO error is the typical error, in y's own units, when each row is predicted from the "
                "others."
            )
            items += [Grid(headers, grid), Paragraph(key, "aside")]
        else:
            items.append(Grid(headers[:-1], [row[:-1] for row in grid]))
        each_fit = list[Item]()
        for label, analysis in zip(self.labels, self.analyses):
            each_fit.append(Paragraph(f"{label}: {dated_equation(analysis.model)}"))
            if flagged := [SUBJECTS[result.kind] for result in analysis.results if result.flagged]:
                each_fit.append(Paragraph(f"The checks found {joined(flagged)}.", "flag"))
        sentences = list(map(Paragraph, self.sentences))
        sections = [
            Section("Side by side", items),
            Section("How they differ", sentences),
            Section("Each fit", each_fit),
        ]
        origins = dict.fromkeys(map(provenance, self.analyses))
        lost = (left_out_sentence(*each) for entry in self.entries for each in entry.model.left_out.items())
        preamble = [Paragraph(text, "aside") for text in (*origins, *dict.fromkeys(lost))]
        return Document(f"A comparison of {len(self.labels)} fits", preamble, sections)

    def record(self) -> dict[str, Any]:
        best = best_predictor(self.entries)
        fits = [
            row | {"equation": equation(a.model), "findings": finding_records(a)}
            for row, a in zip(self.rows(), self.analyses)
        ]
        sentences = self.sentences
        return finite(
            {
                "fits": fits,
                "same_rows": are_comparable(self.entries),
                "nested": [
                    {"smaller": self.labels[a], "larger": self.labels[b], **f_record(test)}
                    for a, b, test in self.nested
                ],
                "best": None if best is None else self.labels[best],
                "sentences": sentences,
            }
        )


def _columns(is_perfect: bool) -> list[tuple[str, Any]]:
    return [
        ("slope", lambda value: significant(value, 4)),
        ("r", lambda value: correlation(value, is_perfect)),
        ("r_squared", lambda value: correlation(value, is_perfect)),
        ("residual_sd", significant),
        ("unexplained", lambda value: percent(value, is_perfect)),
        ("leave_one_out", significant),
    ]
