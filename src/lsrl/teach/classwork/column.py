"""Views of the reviews of a column of answers."""

from collections import Counter
from collections.abc import Sequence
from typing import get_args

import polars as pl

from lsrl.advice import READER
from lsrl.report.document import Document, Grid, Item, Paragraph, Section
from lsrl.teach.review import KINDS, Verdict
from lsrl.teach.review.verdict import Grade
from lsrl.teach.review.views import mistake_paragraph, quoted
from lsrl.words.numbers import counted


def column_document(places: Sequence[str], verdicts: Sequence[Verdict]) -> Document:
    sections = []
    for place, verdict in zip(places, verdicts):
        items: list[Item] = [Paragraph(quoted(verdict.text), "aside")] if verdict.text.strip() else []
        items += [Paragraph(verdict.summary), *map(mistake_paragraph, verdict.mistakes)]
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
    columns: dict[str, list[str]] = {
        "grade": [verdict.grade for verdict in verdicts],
        "missing": [", ".join(verdict.missing) for verdict in verdicts],
        "status": [verdict.status for verdict in verdicts],
        "mistakes": [", ".join(_kinds(verdict)) for verdict in verdicts],
        "why": [
            " ".join(READER(mistake_paragraph(each).text) for each in verdict.mistakes)
            for verdict in verdicts
        ],
        "advice": [" ".join(remark.why for remark in verdict.advice) for verdict in verdicts],
        "model_sentence": [verdict.model_sentence or "" for verdict in verdicts],
    }
    return [
        pl.Series(prefix + name, [cell or None for cell in cells], pl.String)
        for name, cells in columns.items()
    ]


def _kinds(verdict: Verdict) -> list[str]:
    return list(dict.fromkeys(mistake.kind for mistake in verdict.mistakes))
