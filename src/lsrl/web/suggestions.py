"""What the checks advise, as buttons."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from lsrl.analysis.analysis import Analysis
from lsrl.analysis.checks.finding import Reversal, UnusualRows
from lsrl.data.row_list import RowList
from lsrl.web.choices import SETTABLE, Choices
from lsrl.words.findings import findings_of
from lsrl.words.remedies import what_to_fit
from lsrl.words.rows import rows_phrase


@dataclass(frozen=True, slots=True)
class Suggestion:
    label: str
    action: str


def suggestions_for(analyses: Sequence[Analysis], choices: Choices) -> list[Suggestion]:
    """For one fit, or for each group. A remedy for one group has not been tried on the others."""
    found = [
        each
        for analysis in analyses
        if not (analysis.provenance and analysis.provenance.is_group)
        for each in _remedies(analysis, choices)
    ]
    found += [each for analysis in analyses for each in _comparisons(analysis)]
    return list({each.label: each for each in found}.values())


def _remedies(analysis: Analysis, choices: Choices) -> Iterator[Suggestion]:
    for result in analysis.results:
        remedy = result.remedy
        if remedy and isinstance(remedy.change.get("cluster"), list):  # the page has a menu for one
            continue
        # A remedy that only drops rows is offered as a comparison.
        if remedy and remedy.change.keys() <= set(SETTABLE) and remedy.change.keys() != {"exclude"}:
            fields = {name: _as_field(name, value, choices) for name, value in remedy.change.items()}
            yield Suggestion(f"Fit {what_to_fit(analysis.model, remedy)}", f"set {urlencode(fields)}")
        if isinstance(result, Reversal) and result.flagged:
            for column, name in choices.groups.items():
                if name == result.column:
                    yield Suggestion(f"Split by {name}", f"set {urlencode({'by': column})}")


def _comparisons(analysis: Analysis) -> Iterator[Suggestion]:
    for result, finding in zip(analysis.results, findings_of(analysis)):
        is_offered = isinstance(result, UnusualRows) and bool(result.without)
        is_offered |= result.remedy is not None and result.remedy.change.keys() == {"exclude"}
        if result.flagged and is_offered and 0 < finding.count == len(finding.rows):
            rows = rows_phrase(RowList(finding.count, tuple(finding.rows), word=analysis.row_word))
            yield Suggestion(f"Compare without {rows}", "toggle " + ",".join(map(str, finding.rows)))


def _as_field(name: str, value: Any, choices: Choices) -> str:
    if value is None or isinstance(value, bool):
        return "on" if value else ""
    if name == "exclude":
        return ", ".join(map(str, value))
    if name == "cluster":
        return next((column for column, header in choices.columns.items() if header == value), "")
    return str(value)
