"""What the checks advise, as buttons."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from lsrl.checks.finding import Reversal, UnusualRows
from lsrl.data.source import RowList
from lsrl.inference.analysis import Analysis
from lsrl.web.choices import MODEL_FIELDS, Choices
from lsrl.words.findings import findings_of
from lsrl.words.remedies import what_to_fit
from lsrl.words.rows import row_word, rows_phrase


@dataclass(frozen=True, slots=True)
class Suggestion:
    label: str
    action: str


def suggestions_for(analysis: Analysis, choices: Choices) -> list[Suggestion]:
    return list({each.label: each for each in _advice(analysis, choices)}.values())


def _advice(analysis: Analysis, choices: Choices) -> Iterator[Suggestion]:
    model = analysis.model
    for result, finding in zip(analysis.results, findings_of(analysis)):
        if (remedy := result.remedy) and remedy.change.keys() <= set(MODEL_FIELDS):
            pairs = (
                f"{name}={'on' * value if isinstance(value, bool) else value}"
                for name, value in remedy.change.items()
            )
            yield Suggestion(f"Fit {what_to_fit(model, remedy)}", "set " + " ".join(pairs))
        match result:
            case Reversal(flagged=True):
                for column, name in choices.groups.items():
                    if name == result.column:
                        yield Suggestion(f"Split by {name}", f"set by={column}")
            case UnusualRows(flagged=True) if result.without and 0 < finding.count == len(finding.rows):
                rows = rows_phrase(RowList(finding.count, tuple(finding.rows), word=row_word(model)))
                yield Suggestion(f"Compare without {rows}", "toggle " + ",".join(map(str, finding.rows)))
