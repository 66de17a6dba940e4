"""Views of a line for each group."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
lazy from matplotlib.figure import Figure

from lsrl.advice import Message, option
from lsrl.analysis.analysis import Analysis, Provenance
from lsrl.exceptions import DataError
from lsrl.inference.slopes_differ import Basis
from lsrl.model.groups.groups import Groups
from lsrl.plots.scene import Scene, scene_of
from lsrl.report.checklist import left_out_sections, prediction_items
from lsrl.report.document import Document, Grid, Item, Paragraph, Plot, Section
from lsrl.report.inference import inference_items
from lsrl.report.records import f_record, finite, fit_record, left_out_records, model_record
from lsrl.report.tables import beside, numeric
from lsrl.words import rows
from lsrl.words.equation import column_name
from lsrl.words.findings import findings_of
from lsrl.words.groups import contrast_sentences, group_name, model_note
from lsrl.words.numbers import correlation, counted, joined, significant
from lsrl.words.reading import reading_record
from lsrl.words.slopes import meanings
from lsrl.words.uncertainty import could_be_zero, error_notes
lazy from lsrl.plots.several import plot_groups

_MOST_ROWS_SHOWN = 60
_MOST_CHECKED = 12
_OWN_KEYS = ("errors", "findings", "coefficients", "predictions", "sentences")


def largest(groups: Groups, most: int = _MOST_CHECKED) -> list[int]:
    fitted = np.flatnonzero((groups.status == "ok").to_numpy())
    return sorted(fitted[np.argsort(-groups.counts[fitted], kind="stable")][:most].tolist())


def group_table(groups: Groups) -> pl.DataFrame:
    terms, undefined = groups.terms, np.full(len(groups.counts), np.nan)
    intercept, *others = groups.coefficients.values()
    slope = others[0] if len(others) == 1 else undefined
    columns = {
        "slope": slope,
        "intercept": intercept,
        "r": np.sqrt(groups.r_squared) * np.sign(slope) if terms.intercept else undefined,
        "r_squared": groups.r_squared,
        "residual_sd": groups.residual_sd,
    }
    names = [column_name(column, terms, groups.variables) for column in list(groups.coefficients)[1:]]
    more = {f"coefficient of {name}": values for name, values in zip(names, others) if len(others) > 1}
    return beside(
        groups.keys, [pl.Series("n", groups.counts), *numeric(columns), groups.status, *numeric(more)]
    )


@dataclass(frozen=True)
class GroupsView:
    groups: Groups
    members: Mapping[int, Analysis]
    """Those that are shown one by one, by their row in the table."""
    provenance: Provenance
    overall: Analysis | None
    """Of the line through all the rows."""
    inference: bool = False
    basis: Basis = "sound"
    """Of the test of the slopes."""

    def _contrasts(self) -> list[Message]:
        return contrast_sentences(self.groups, self.basis)

    def scenes(self) -> tuple[Scene, dict[int, Scene]]:
        """The line through all the rows, and the largest groups on its axes."""
        groups = self.groups
        if not self.overall:
            raise DataError("A plot of the groups needs a line through them all.")
        overall = scene_of(self.overall)
        return overall, {at: scene_of(self.members[at], overall.x_axis) for at in largest(groups)}

    def draw(self, ax: Any = None) -> Figure:
        groups, (overall, scenes) = self.groups, self.scenes()
        is_cut = len(scenes) < (groups.status == "ok").sum()
        some = f" (the {len(scenes)} largest of {len(groups.counts):,})" * is_cut
        named = [(group_name(groups, at), scene) for at, scene in scenes.items()]
        return plot_groups(overall, named, f"A line for each {joined(groups.keys.columns)}{some}", ax)

    def document(self, working: Mapping[int, Section]) -> Document:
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
            [Plot(self.draw, f"Scatterplot with a line for each {by}.", is_of_the_data=True)]
            if overall and any(each.sample for each in self.members.values())
            else []
        )
        items.append(Grid(headers, grid))
        if len(table) > _MOST_ROWS_SHOWN:
            items.append(
                Paragraph(
                    (
                        t"These are the first {_MOST_ROWS_SHOWN} groups. For all of them, use "
                        t"{option('table')}."
                    ),
                    "aside",
                )
            )
        if any(x.kind == "date" for x in groups.variables):
            items.append(Paragraph("Slopes are per day, and intercepts are at 1970-01-01.", "aside"))
        if note := model_note(groups):
            items.append(Paragraph(note))
        sections = [Section(f"A line for each {by}", items)]
        if contrast := self._contrasts():
            sections.append(Section("Between and within the groups", list(map(Paragraph, contrast))))
        if self.members:
            sections.append(Section("Group by group", self._member_items()))
        sections += [
            replace(each, title=f"{each.title}: {group_name(groups, at)}") for at, each in working.items()
        ]
        sections += left_out_sections(groups.left_out)
        title = f"{rows.title(overall) if overall else groups.variables[-1].name}, by {by}"
        preamble = f"{rows.provenance(self.overall) if self.overall else ''} {counted(len(table), 'group')}."
        return Document(title, [Paragraph(preamble.strip(), "aside")], sections)

    def record(self) -> dict[str, Any]:
        groups, overall = self.groups, self.groups.overall
        table = group_table(groups)
        records = table.with_columns(
            (~pl.selectors.numeric() & ~pl.selectors.boolean()).cast(pl.String)
        ).to_dicts()
        for at, member in self.members.items():
            records[at] |= {key: value for key, value in fit_record(member).items() if key in _OWN_KEYS}
        return finite(
            {
                "n": int(groups.counts.sum()),
                "x": [x.name for x in groups.variables[:-1]],
                "y": groups.variables[-1].name,
                "by": groups.keys.columns,
                "units": {variable.name: variable.unit for variable in groups.variables if variable.unit},
                "model": model_record(groups.terms, groups.variables, groups.weighting),
                "groups": records,
                "overall_slope": overall and overall.solution.slope,
                "within_slope": groups.common_slope,
                "slopes_differ": groups.slopes_differ and f_record(groups.slopes_differ),
                "sentences": self._contrasts(),
                "left_out": left_out_records(groups.left_out),
                **reading_record(self.provenance),
            }
        )

    def _member_items(self) -> list[Item]:
        groups, items = self.groups, list[Item]()
        for at, member in self.members.items():
            flagged = [finding.message for finding in findings_of(member) if finding.status == "flagged"]
            is_checked = any(not result.reason for result in member.results)
            verdict = (
                "No check was flagged."
                if is_checked
                else "There are too few rows to check." * bool(member.sample)
            )
            first, *more = (line for _, line in meanings(member.model))
            items.append(Paragraph(f"{group_name(groups, at)}: {first} {'' if flagged or more else verdict}"))
            items += map(Paragraph, [*more, verdict * (not flagged)] if more else [])
            doubt = could_be_zero(member.model)
            items += [Paragraph(doubt)] if doubt else []
            items += [Paragraph(message, "flag") for message in flagged]
            items += [Paragraph(note, "aside") for note in error_notes(member.model) if not self.inference]
            items += prediction_items(member, self.inference)
            items += inference_items(member.model) if self.inference else []
        if len(self.members) < (groups.status == "ok").sum():
            items.append(
                Paragraph(
                    (
                        t"Only the {len(self.members)} largest groups were checked. To check another, fit it "
                        t"with {option('where')}."
                    ),
                    "aside",
                )
            )
        if any(each.sample and not each.sample.is_complete for each in self.members.values()):
            items.append(Paragraph("Large groups were plotted and checked from a random sample.", "aside"))
        return items


def _cell(name: str, value: float | None) -> str:
    if value is None:
        return ""
    return correlation(value, abs(value) == 1) if name in ("r", "r_squared") else significant(value, 4)
