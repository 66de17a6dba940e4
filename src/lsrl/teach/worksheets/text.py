"""Worksheets as terminal text and as Markdown, and their data as CSV."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace

lazy import polars as pl

from lsrl.advice import READER
from lsrl.plots.characters import character_key, character_plot
from lsrl.report.document import Document, Grid, Paragraph, Section
from lsrl.report.terminal import Terminal
from lsrl.teach.practice import DataTable, Worksheet
from lsrl.teach.worksheets.sheets import Block, Listing, Scatter, Sheet, Task
from lsrl.words.numbers import counted
from lsrl.words.safety import printable
lazy from lsrl.report.table_files import write_csv

_PLOT_WIDTH = 64
# What Markdown would take for emphasis, code, a link, HTML, a table's cell or mathematics.
_MARKUP = re.compile(r"[\\`*_\[\]<>|$~&#@]|:(?=//)|(?<=www)\.")


def worksheet_text(sheets: Sequence[Sheet], terminal: Terminal) -> str:
    pieces = []
    for sheet in sheets:
        pieces.append(
            terminal.render(Document(f"{sheet.label}: {sheet.title}", [Paragraph(_name_line(sheet))]))
        )
        pieces += [_text(block, terminal) for part in sheet.parts for block in part]
    return "\n\n".join(pieces)


def worksheet_markdown(sheets: Sequence[Sheet]) -> str:
    pieces = []
    for sheet in sheets:
        pieces.append(f"# {sheet.label}: {_escaped(sheet.title)}")
        pieces.append(_escaped(_name_line(sheet)))
        pieces += [_markdown(block) for part in sheet.parts for block in part]
    return "\n\n".join(pieces) + "\n"


def worksheet_csv(worksheets: Sequence[Worksheet]) -> str:
    """One worksheet's table as it stands; of several, a row for every case, led by its worksheet's seed."""
    table = worksheets[0].table
    if len(worksheets) > 1:
        rows = [(str(w.seed), *w.table.headers, *row) for w in worksheets for row in w.table.rows]
        table = DataTable(("worksheet", "x name", "y name", "x", "y"), tuple(rows))
    # The headers go in as a row, since a teacher's two may be the same.
    frame = pl.DataFrame([tuple(map(printable, row)) for row in (table.headers, *table.rows)], orient="row")
    write_csv([frame], stream := io.BytesIO())
    return stream.getvalue().decode().partition("\n")[2]


def _name_line(sheet: Sheet) -> str:
    total = counted(sheet.points, "point")
    return f"{total} in all." if sheet.is_key else f"Name: {'_' * 30}   Score: ____ of {total}"


def _text(block: Block, terminal: Terminal) -> str:
    if isinstance(block, Listing | Scatter):
        return "\n".join(map(terminal.fit, _fixed_lines(block, min(terminal.width, _PLOT_WIDTH))))
    if not isinstance(block, Task):
        return terminal.render(Document("", [], [Section("", [block])]))
    number = f"{block.number:>2}. "
    choices = [f"({letter}) {text}" for letter, text in block.choices.items()]
    key = [block.answer and f"Answer: {block.answer}", block.accepted]
    said = [f"{block.prompt} {block.worth}", *choices, *key]
    narrower = replace(terminal, width=terminal.width - len(number))
    text = narrower.render(Document("", [Paragraph(each) for each in said if each]))
    return number + text.replace("\n", "\n" + " " * len(number))


def _markdown(block: Block) -> str:
    match block:
        case Paragraph():
            return _escaped(READER(block.text))
        case Grid():
            head, *body = (" | ".join(map(_escaped, row)) for row in (block.headers, *block.rows))
            rule = " | ".join([":--", *["--:"] * (len(block.headers) - 1)])
            return "\n".join(f"| {row} |" for row in (head, rule, *body))
        case Task():
            return _task_markdown(block)
    text = "\n".join(map(printable, _fixed_lines(block, _PLOT_WIDTH)))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _task_markdown(task: Task) -> str:
    lines = [f"{task.number}. {_escaped(task.prompt)} {task.worth}"]
    lines += [f"({letter}) {_escaped(text)}" for letter, text in task.choices.items()]
    if task.answer:
        key = f"{task.answer.removesuffix('.')}. {task.accepted}" if task.accepted else task.answer
        lines.append(f"**Answer:** {_escaped(key)}")
    elif not task.choices:
        lines += ["&nbsp;"] * 2 * task.points
    return "\n\n    ".join(lines)


def _fixed_lines(block: Listing | Scatter, width: int) -> list[str]:
    if isinstance(block, Listing):
        return block.text.splitlines()
    scene = block.scene
    plot = character_plot(scene, width)
    return [scene.y_axis.label, *plot, scene.x_axis.label.rjust(width), character_key(scene, "line")]


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
