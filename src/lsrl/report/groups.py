"""Views of a line for each group."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from lsrl.analysis.group_models import Member, members_of
from lsrl.analysis.groups import Groups
from lsrl.errors import DataError
from lsrl.fitting.survey import Survey, survey_of
from lsrl.plots.scene import scene_of
from lsrl.report.checklist import left_out_sections
from lsrl.report.document import Document, Grid, Item, Paragraph, Plot, Section
from lsrl.report.records import finite, left_out_records, model_record
from lsrl.report.tables import beside, numeric
from lsrl.words import rows
from lsrl.words.equation import names_of_terms
from lsrl.words.findings import finding_of
from lsrl.words.groups import contrast_sentences, group_name, model_note
from lsrl.words.numbers import correlation, counted, joined, significant
from lsrl.words.sentences import slope_sentence
from lsrl.words.verdict import sampling_note

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_ROWS_SHOWN = 60


def group_table(groups: Groups) -> pl.DataFrame:
    terms, undefined = groups.terms, np.full(len(groups.counts), np.nan)
    slope = groups.coefficients[-1] if terms.count == 1 else undefined
    columns = {
        "slope": slope,
        "intercept": groups.coefficients[0],
        "r": np.copysign(np.sqrt(groups.r_squared), slope) if terms.is_line else undefined,
        "r_squared": groups.r_squared,
        "residual_sd": groups.residual_sd,
    }
    names = names_of_terms(terms, groups.variables[:-1])[terms.intercept :]
    more = (
        {f"coefficient of {name}": values for name, values in zip(names, groups.coefficients[1:])}
        if terms.count > 1
        else {}
    )
    return beside(
        groups.keys, [pl.Series("n", groups.counts), *numeric(columns), groups.status, *numeric(more)]
    )


@dataclass(frozen=True)
class GroupsView:
    groups: Groups
    checks: bool = True

    @cached_property
    def survey(self) -> Survey | None:
        overall = self.groups.overall
        return survey_of(overall) if overall and overall.source else None

    @cached_property
    def members(self) -> list[Member]:
        return members_of(self.groups, self.survey) if self.survey else []

    def draw(self, ax: Any = None) -> Figure:
        from lsrl.plots.several import plot_groups

        groups = self.groups
        if not groups.overall or not self.survey:
            raise DataError(
                "A plot of the groups needs rows that can be read again, and a line through them all."
            )
        overall = scene_of(groups.overall, self.survey)
        scenes = [
            (group_name(groups, m.index), scene_of(m.model, m.survey, m.results, overall.x_axis))
            for m in self.members
        ]
        some = (
            f" (the {len(scenes)} largest of {len(groups.counts):,})"
            if len(scenes) < (groups.status == "ok").sum()
            else ""
        )
        return plot_groups(overall, scenes, f"A line for each {joined(groups.keys.columns)}{some}", ax)

    def document(self) -> Document:
        groups, overall = self.groups, self.groups.overall
        by, table = joined(groups.keys.columns), group_table(groups)
        shown = [
            name
            for name in table.columns[groups.keys.width + 1 :]
            if name != "status" and table[name].count()
        ]
        grid = [
            [
                group_name(groups, at),
                f"{row['n']:,}",
                *(_cell(name, row[name]) for name in shown),
                row["status"].replace("_", " "),
            ]
            for at, row in enumerate(table.head(_MOST_ROWS_SHOWN).iter_rows(named=True))
        ]
        headers = [
            by,
            "n",
            *(name.replace("r_squared", "r²").replace("residual_sd", "residual sd") for name in shown),
            "status",
        ]
        items: list[Item] = (
            [Plot(self.draw, f"Scatterplot with a line for each {by}.")]
            if self.checks and self.survey
            else []
        )
        items.append(Grid(headers, grid))
        if len(table) > _MOST_ROWS_SHOWN:
            items.append(
                Paragraph(
                    f"These are the first {_MOST_ROWS_SHOWN} groups. For all of them, use --table or --json.",
                    "aside",
                )
            )
        if any(x.kind == "date" for x in groups.variables):
            items.append(Paragraph("Slopes are per day, and intercepts are at 1970-01-01.", "aside"))
        if note := model_note(groups):
            items.append(Paragraph(note))
        sections = [Section(f"A line for each {by}", items)]
        if contrast := contrast_sentences(groups):
            sections.append(Section("Between and within the groups", list(map(Paragraph, contrast))))
        if self.checks and self.members:
            sections.append(Section("Group by group", self._member_items()))
        sections += left_out_sections(groups.left_out)
        title = f"{rows.title(overall) if overall else groups.variables[-1].name}, by {by}"
        preamble = f"{rows.provenance(overall) if overall else ''} {counted(len(table), 'group')}."
        return Document(title, [Paragraph(preamble.strip(), "aside")], sections)

    def record(self) -> dict[str, Any]:
        groups, overall = self.groups, self.groups.overall
        table = group_table(groups)
        records = table.with_columns(
            (~pl.selectors.numeric() & ~pl.selectors.boolean()).cast(pl.String)
        ).to_dicts()
        for member in self.members if self.checks else ():
            records[member.index]["findings"] = [
                asdict(finding_of(result, member.model, member.survey)) for result in member.results
            ]
        return finite(
            {
                "n": int(groups.counts.sum()),
                "x": [x.name for x in groups.variables[:-1]],
                "y": groups.variables[-1].name,
                "by": groups.keys.columns,
                "units": {variable.name: variable.unit for variable in groups.variables if variable.unit},
                "model": model_record(groups.terms, groups.weighting),
                "groups": records,
                "overall_slope": overall and overall.solution.slope,
                "within_slope": groups.within_slope,
                "sentences": contrast_sentences(groups),
                "left_out": left_out_records(groups.left_out),
            }
        )

    def _member_items(self) -> list[Item]:
        groups, items = self.groups, list[Item]()
        for member in self.members:
            slopes = (
                [float(each[member.index]) for each in groups.coefficients[1:]]
                if groups.terms.degree == 1
                else []
            )
            said = " ".join(slope_sentence(member.model, at, slope) for at, slope in enumerate(slopes))
            flagged = [
                finding_of(result, member.model, member.survey) for result in member.results if result.flagged
            ]
            is_checked = any(not result.reason for result in member.results)
            verdict = "No check was flagged." if is_checked else "There are too few rows to check."
            items.append(
                Paragraph(f"{group_name(groups, member.index)}: {said} {'' if flagged else verdict}")
            )
            items += [Paragraph(finding.message, "flag") for finding in flagged]
        if len(self.members) < (groups.status == "ok").sum():
            items.append(
                Paragraph(
                    f"Only the {len(self.members)} largest groups were checked. To check another, fit it "
                    "with --where.",
                    "aside",
                )
            )
        if note := sampling_note(self.survey):
            items.append(Paragraph(note, "aside"))
        return items


def _cell(name: str, value: float | None) -> str:
    if value is None:
        return ""
    return correlation(value, abs(value) == 1) if name in ("r", "r_squared") else significant(value, 4)
