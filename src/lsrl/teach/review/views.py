"""Views of a review: of one answer, or of a column of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from lsrl.report.document import Document, Grid, Item, Paragraph, Section
from lsrl.teach.review import KINDS, Remark, Verdict
from lsrl.words.numbers import counted

if TYPE_CHECKING:
    import polars as pl

_LONGEST_SHOWN = 400
_STATUSES = {
    "mistakes": "with mistakes",
    "none_found": "with none found",
    "not_understood": "not understood",
    "blank": "blank",
    "too_long": "too long",
}


def review_document(verdict: Verdict) -> Document:
    sections = [
        Section("Mistakes", list(map(_mistake, verdict.mistakes))),
        Section("Advice", [Paragraph(remark.why) for remark in verdict.advice]),
        Section("A model answer", [Paragraph(verdict.model_sentence)] if verdict.model_sentence else []),
    ]
    preamble = [Paragraph(_quoted(verdict.text), "aside"), Paragraph(verdict.summary)]
    return Document("Review of an answer", preamble, [section for section in sections if section.items])


def review_record(verdict: Verdict) -> dict[str, Any]:
    return {
        "text": verdict.text,
        "status": verdict.status,
        "summary": verdict.summary,
        "topics": list(verdict.topics),
        "mistakes": list(map(asdict, verdict.mistakes)),
        "advice": list(map(asdict, verdict.advice)),
        "model_sentence": verdict.model_sentence,
    }


def class_document(rows: Sequence[int], verdicts: Sequence[Verdict]) -> Document:
    sections = []
    for row, verdict in zip(rows, verdicts):
        items: list[Item] = [Paragraph(_quoted(verdict.text), "aside")] if verdict.text.strip() else []
        items += list(map(_mistake, verdict.mistakes)) or [Paragraph(verdict.summary)]
        items += [Paragraph(f"Advice: {remark.why}") for remark in verdict.advice]
        sections.append(Section(f"Row {row}", items))
    kinds = Counter(kind for verdict in verdicts for kind in _kinds(verdict))
    if kinds:
        grid = Grid(["mistake", "answers"], [[kind, f"{count:,}"] for kind, count in kinds.most_common()])
        sections.append(Section("Mistakes by kind", [grid]))
    return Document(f"Review of {counted(len(verdicts), 'answer')}", [Paragraph(tally(verdicts))], sections)


def tally(verdicts: Sequence[Verdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    return ", ".join(f"{counts[key]:,} {words}" for key, words in _STATUSES.items() if counts[key]) + "."


def review_columns(verdicts: Sequence[Verdict]) -> list[pl.Series]:
    """To set beside the answers."""
    import polars as pl

    columns = {
        "status": [verdict.status for verdict in verdicts],
        "mistakes": [", ".join(_kinds(verdict)) for verdict in verdicts],
        "why": [" ".join(_mistake(each).text for each in verdict.mistakes) for verdict in verdicts],
        "advice": [" ".join(remark.why for remark in verdict.advice) for verdict in verdicts],
        "model_sentence": [verdict.model_sentence or "" for verdict in verdicts],
    }
    return [pl.Series(name, [cell or None for cell in cells], pl.String) for name, cells in columns.items()]


def _kinds(verdict: Verdict) -> list[str]:
    return list(dict.fromkeys(mistake.kind for mistake in verdict.mistakes))


def _mistake(remark: Remark) -> Paragraph:
    return Paragraph(f"{KINDS[remark.kind]} ({remark.kind}): {_quoted(remark.words)}. {remark.why}", "flag")


def _quoted(text: str) -> str:
    text = text.strip()
    return f"“{text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + '…'}”"
