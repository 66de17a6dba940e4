"""Views of a review: of one answer, or of a column of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, get_args

from lsrl.report.document import Document, Grid, Item, Paragraph, Section
from lsrl.teach.review import KINDS, QUESTIONS, Grade, Remark, Verdict
from lsrl.words.numbers import counted

if TYPE_CHECKING:
    import polars as pl

_LONGEST_SHOWN = 400


def review_document(verdict: Verdict) -> Document:
    parts = [Paragraph(f"{'Found' if part.is_found else 'Missing'}: {part.name}") for part in verdict.parts]
    subject = f" about {QUESTIONS[verdict.about]}" if verdict.about else ""
    sections = [
        Section("Mistakes", list(map(_mistake, verdict.mistakes))),
        Section(f"What an answer{subject} needs", parts),
        Section("Advice", [Paragraph(remark.why) for remark in verdict.advice]),
        Section("A model answer", [Paragraph(verdict.model_sentence)] if verdict.model_sentence else []),
    ]
    preamble = [Paragraph(quoted(verdict.text), "aside"), Paragraph(verdict.summary)]
    return Document("Review of an answer", preamble, [section for section in sections if section.items])


def review_record(verdict: Verdict) -> dict[str, Any]:
    return {
        "text": verdict.text,
        "about": verdict.about,
        "grade": verdict.grade,
        "status": verdict.status,
        "summary": verdict.summary,
        "parts": list(map(asdict, verdict.parts)),
        "mistakes": list(map(asdict, verdict.mistakes)),
        "advice": list(map(asdict, verdict.advice)),
        "model_sentence": verdict.model_sentence,
    }


def class_document(places: Sequence[str], verdicts: Sequence[Verdict]) -> Document:
    sections = []
    for place, verdict in zip(places, verdicts):
        items: list[Item] = [Paragraph(quoted(verdict.text), "aside")] if verdict.text.strip() else []
        items += [Paragraph(verdict.summary), *map(_mistake, verdict.mistakes)]
        items += [Paragraph(f"Advice: {remark.why}") for remark in verdict.advice]
        sections.append(Section(place, items))
    kinds = Counter(kind for verdict in verdicts for kind in _kinds(verdict))
    if kinds:
        grid = Grid(
            ["mistake", "answers"], [[KINDS[kind], f"{count:,}"] for kind, count in kinds.most_common()]
        )
        sections.append(Section("Mistakes by kind", [grid]))
    return Document(f"Review of {counted(len(verdicts), 'answer')}", [Paragraph(tally(verdicts))], sections)


def tally(verdicts: Sequence[Verdict]) -> str:
    counts = Counter("blank" if verdict.skipped == "blank" else verdict.grade for verdict in verdicts)
    return ", ".join(f"{counts[key]:,} {key}" for key in (*get_args(Grade), "blank") if counts[key]) + "."


def review_columns(verdicts: Sequence[Verdict], prefix: str = "") -> list[pl.Series]:
    """To set beside the answers."""
    import polars as pl

    columns = {
        "grade": [verdict.grade for verdict in verdicts],
        "missing": [", ".join(verdict.missing) for verdict in verdicts],
        "status": [verdict.status for verdict in verdicts],
        "mistakes": [", ".join(_kinds(verdict)) for verdict in verdicts],
        "why": [" ".join(_mistake(each).text for each in verdict.mistakes) for verdict in verdicts],
        "advice": [" ".join(remark.why for remark in verdict.advice) for verdict in verdicts],
        "model_sentence": [verdict.model_sentence or "" for verdict in verdicts],
    }
    return [
        pl.Series(prefix + name, [cell or None for cell in cells], pl.String)
        for name, cells in columns.items()
    ]


def _kinds(verdict: Verdict) -> list[str]:
    return list(dict.fromkeys(mistake.kind for mistake in verdict.mistakes))


def _mistake(remark: Remark) -> Paragraph:
    return Paragraph(f"{KINDS[remark.kind]}: {quoted(remark.words)}. {remark.why}", "flag")


def quoted(text: str) -> str:
    text = text.strip()
    return f"“{text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + '…'}”"
