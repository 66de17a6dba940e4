"""What a worksheet or its key shows, in order. Each format renders these same blocks."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from lsrl.inference.analysis import Analysis
from lsrl.model.survey import survey_of
from lsrl.plots.scene import Scene, scene_of
from lsrl.report.document import Grid, Paragraph
from lsrl.teach.practice import DataTable, Exhibit, Worksheet
from lsrl.teach.practice.sample import Sample
from lsrl.words.rows import title

_MOST_ACROSS = 14
_CHARACTERS_ACROSS = 62


@dataclass(frozen=True, slots=True)
class Listing:
    text: str


@dataclass(frozen=True, slots=True)
class Scatter:
    scene: Scene
    description: str
    has_line: bool


@dataclass(frozen=True, slots=True)
class Task:
    number: int
    prompt: str
    is_numeric: bool
    answer: str | None
    accepted: str | None


Block = Paragraph | Grid | Listing | Scatter | Task


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    label: str
    is_key: bool
    parts: list[list[Block]]
    """Each starts with the material that its questions share."""


def sheet_of(worksheet: Worksheet, *, key: bool) -> Sheet:
    parts: list[list[Block]] = [
        [Paragraph(worksheet.story), *_across(worksheet.table), _scatter(worksheet.sample, key)]
    ]
    shown = None
    for number, question in enumerate(worksheet.questions, start=1):
        if question.exhibit and question.exhibit is not shown:
            shown = question.exhibit
            parts.append(list(_exhibit(shown, key)))
        answer, accepted = (question.answer, question.accepted) if key else (None, None)
        parts[-1].append(Task(number, question.prompt, question.is_numeric, answer, accepted))
    return Sheet(
        worksheet.title, f"{'Key to worksheet' if key else 'Worksheet'} {worksheet.seed}", key, parts
    )


def worksheet_record(worksheet: Worksheet) -> dict[str, Any]:
    questions = [
        {
            "kind": question.kind,
            "given": question.exhibit and _exhibit_record(question.exhibit),
            "prompt": question.prompt,
            "answer": question.answer,
            "value": question.target and question.target.value,
            "low": question.target and question.target.honest.low,
            "high": question.target and question.target.honest.high,
        }
        for question in worksheet.questions
    ]
    about = {name: getattr(worksheet, name) for name in ("seed", "context", "title", "story")}
    return about | {"table": asdict(worksheet.table), "questions": questions}


def _exhibit_record(exhibit: Exhibit) -> dict[str, Any]:
    return {"text": exhibit.text, "table": exhibit.table and asdict(exhibit.table), "output": exhibit.output}


def _exhibit(exhibit: Exhibit, key: bool) -> Iterator[Block]:
    yield Paragraph(exhibit.text)
    if exhibit.sample:
        yield from _across(exhibit.sample.table)
        yield _scatter(exhibit.sample, key)
    elif exhibit.table:
        yield Grid(exhibit.table.headers, exhibit.table.rows)
    if exhibit.output:
        yield Listing(exhibit.output)


def _across(table: DataTable) -> Iterator[Grid]:
    """Cases run across the page, as in a textbook, in bands of equal length."""
    widest = max(len(cell) for row in table.rows for cell in row)
    bands = -(-len(table.rows) // max(min(_MOST_ACROSS, _CHARACTERS_ACROSS // (widest + 1)), 1))
    size = -(-len(table.rows) // bands)
    for start in range(0, len(table.rows), size):
        xs, ys = zip(table.headers, *table.rows[start : start + size])
        yield Grid(xs, [ys])


def _scatter(sample: Sample, key: bool) -> Scatter:
    """Only the key draws the line, and marks what the checks flagged."""
    scene = scene_of(
        Analysis(model=sample.model, survey=survey_of(sample.model), results=sample.results if key else ())
    )
    return Scatter(scene, f"Scatterplot of {title(sample.model)}.", has_line=key)
