"""What a worksheet or its key shows, in order. Each format renders these same blocks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from lsrl.plots.scene import Scene, residual_axis, scene_of
from lsrl.report.document import Document, Grid, Paragraph, Section
from lsrl.teach.practice import DataTable, Exhibit, Worksheet
from lsrl.teach.practice.sample import Sample
from lsrl.words.numbers import counted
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
    points: int
    answer: str | None
    accepted: str | None
    choices: Mapping[str, str]

    @property
    def worth(self) -> str:
        return f"({counted(self.points, 'point')})"


Block = Paragraph | Grid | Listing | Scatter | Task


@dataclass(frozen=True, slots=True)
class Sheet:
    title: str
    label: str
    is_key: bool
    points: int
    parts: list[list[Block]]
    """Each starts with the material that its questions share."""


def sheet_of(worksheet: Worksheet, *, key: bool) -> Sheet:
    parts = [opening_blocks(worksheet, key=key)]
    shown = None
    for number, question in enumerate(worksheet.questions, start=1):
        if question.exhibit and question.exhibit is not shown:
            shown = question.exhibit
            parts.append(exhibit_blocks(shown, key=key))
        answer, accepted = (question.answer, question.accepted) if key else (None, None)
        parts[-1].append(
            Task(
                number,
                question.prompt,
                question.is_numeric,
                question.points,
                answer,
                accepted,
                question.choices,
            )
        )
    return Sheet(
        worksheet.title,
        f"{'Key to worksheet' if key else 'Worksheet'} {worksheet.seed}",
        key,
        worksheet.points,
        parts,
    )


def opening_blocks(worksheet: Worksheet, *, key: bool) -> list[Block]:
    return [Paragraph(worksheet.story), *_across(worksheet.table), _scatter(worksheet.sample, key)]


def exhibit_blocks(exhibit: Exhibit, *, key: bool) -> list[Block]:
    return list(_exhibit(exhibit, key))


def compact_key(worksheets: Sequence[Worksheet]) -> Document:
    """A few lines for each worksheet, so that a whole set can lie beside the pile."""
    sections = []
    for each in worksheets:
        answers = [f"({number}) {question.short_answer}" for number, question in enumerate(each.questions, 1)]
        sections.append(Section(f"Worksheet {each.seed}: {each.title}", [Paragraph(" ".join(answers))]))
    return Document("Compact key", [], sections)


def worksheet_record(worksheet: Worksheet) -> dict[str, Any]:
    questions = [
        {
            "kind": question.kind,
            "given": question.exhibit and _exhibit_record(question.exhibit),
            "prompt": question.prompt,
            "choices": question.choices or None,
            "points": question.points,
            "answer": question.answer,
            "value": question.target and question.target.value,
            "low": question.target and question.target.honest.low,
            "high": question.target and question.target.honest.high,
            "ranges": question.target and [[each.low, each.high] for each in question.target.honest.pieces],
        }
        for question in worksheet.questions
    ]
    about = {name: getattr(worksheet, name) for name in ("seed", "context", "title", "story")}
    return about | {"table": asdict(worksheet.table), "questions": questions}


def _exhibit_record(exhibit: Exhibit) -> dict[str, Any]:
    return {"text": exhibit.text, "table": exhibit.table and asdict(exhibit.table), "output": exhibit.output}


def _exhibit(exhibit: Exhibit, key: bool) -> Iterator[Block]:
    yield Paragraph(exhibit.text)
    if exhibit.sample and exhibit.shows_residuals:
        yield _residual_plot(exhibit.sample)
    elif exhibit.sample:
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


def _residual_plot(sample: Sample) -> Scatter:
    scene = _scatter(sample, key=False).scene
    scene = replace(scene, y=scene.residuals, line_y=0 * scene.line_y, y_axis=residual_axis(sample.model))
    return Scatter(scene, f"Residual plot of {title(sample.model)}.", has_line=True)


def _scatter(sample: Sample, key: bool) -> Scatter:
    """Only the key draws the line, and marks what the checks flagged."""
    scene = scene_of(sample.analysis if key else replace(sample.analysis, results=()))
    return Scatter(scene, f"Scatterplot of {title(sample.model)}.", has_line=key)
