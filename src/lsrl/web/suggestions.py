"""What the checks advise, as buttons."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from lsrl.checks.finding import Bend, Fan, Reversal, UnusualRows
from lsrl.core.terms import Terms
from lsrl.data.source import RowList
from lsrl.inference.analysis import Analysis
from lsrl.web.choices import Choices
from lsrl.web.controls import PAGE
from lsrl.words.findings import findings_of, remedy_words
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
        match result:
            case Bend(flagged=True, remedy=Terms() as remedy):
                yield Suggestion(PAGE("Fit " + remedy_words(model.terms, remedy)), _setting(remedy))
            case Fan(flagged=True):
                if result.can_log:
                    yield Suggestion("Fit the log of y", "set log_y=on")
                if result.can_weight and not result.has_blanks:
                    yield Suggestion("Weight by 1/x", "set weights=1/x")
                    yield Suggestion("Weight by 1/x²", "set weights=1/x^2")
            case Reversal(flagged=True):
                for column, name in choices.groups.items():
                    if name == result.column:
                        yield Suggestion(f"Split by {name}", f"set by={column}")
            case UnusualRows(flagged=True) if result.without and 0 < finding.count == len(finding.rows):
                rows = rows_phrase(RowList(finding.count, tuple(finding.rows), word=row_word(model)))
                yield Suggestion(f"Compare without {rows}", "toggle " + ",".join(map(str, finding.rows)))


def _setting(terms: Terms) -> str:
    pairs = [
        f"{name}={value if value > 1 else 'on' * (value is True)}" for name, value in terms.switches.items()
    ]
    return "set " + " ".join(pairs)
