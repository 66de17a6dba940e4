"""A question as a bank needs it: standing alone, with its data, its plot and its accepted answers."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lsrl.teach.practice import Question, Worksheet
from lsrl.teach.practice.honest import worked
from lsrl.teach.practice.slips import SLIPS
from lsrl.teach.worksheets.page import question_fragment
from lsrl.teach.worksheets.sheets import Block, Scatter, exhibit_blocks, opening_blocks
from lsrl.words.safety import printable
lazy from lsrl.plots.canvas import BLUE, Picture, dress, rendered


class Slipped(NamedTuple):
    low: Decimal
    high: Decimal
    advice: str


@dataclass(frozen=True)
class Item:
    sheet: Worksheet
    question: Question

    @property
    def tag(self) -> str:
        """By this, an export of the responses can be marked."""
        return f"Worksheet {self.sheet.seed}, {self.question.label}"

    @property
    def name(self) -> str:
        """Fit for an identifier or a file."""
        return f"lsrl-{self.sheet.seed}-{self.question.label.replace(' ', '-')}"

    @property
    def key(self) -> str:
        """Without a choice's letter, since the system orders the choices itself."""
        choice = self.question.choice
        return self.question.answer.removeprefix(f"{choice.letter}: ") if choice else self.question.answer

    @cached_property
    def blocks(self) -> list[Block]:
        question = self.question
        if question.exhibit:
            return exhibit_blocks(question.exhibit, key=False)
        if not question.is_on_the_table:
            return []
        # Every version carries its own picture, so only the question on the plot has one.
        blocks = opening_blocks(self.sheet, key=False)
        return [each for each in blocks if question.kind == "description" or not isinstance(each, Scatter)]

    def text(self, picture: str) -> str:
        prompt, target = self.question.prompt, self.question.target
        if target:
            prompt += (
                " Give a decimal, not a percentage." if target.figure == "r2" else " Give only the number."
            )
        return question_fragment(self.tag, self.blocks, prompt, picture)

    def picture(self) -> bytes | None:
        """As PNG, which both systems show. Canvas strips a drawing that is written into the text."""
        scatter = next((each for each in self.blocks if isinstance(each, Scatter)), None)
        if not scatter:
            return None
        scene, figure = scatter.scene, Picture(figsize=(4.8, 3.1), layout="constrained")
        ax = figure.subplots()
        ax.scatter(scene.x, scene.y, s=24, color=BLUE, zorder=3)
        if scatter.has_line:
            ax.plot(scene.line_x, scene.line_y, color="grey", linewidth=1)
        dress(ax, scene.x_axis, scene.y_axis)
        return rendered(figure, "png")

    def accepted(self) -> list[tuple[Decimal, Decimal]]:
        target = self.question.target
        return target.ranges(target.honest) if target else []

    def slips(self) -> Iterator[Slipped]:
        target = self.question.target
        if not target:
            return
        for name, span in {**target.slips, "lost_sign": worked(lambda each: -each, target.honest)}.items():
            # A slip that overflows what a system stores is not worth naming.
            if max(abs(span.low), abs(span.high)) < 1e15:
                yield from (Slipped(*ends, SLIPS[name].advice) for ends in target.ranges(span))


def versions_of(worksheets: Sequence[Worksheet]) -> dict[str, list[Item]]:
    """Each question's versions, under its title, in the order of the worksheet."""
    by_label: dict[str, list[Item]] = {}
    for sheet in worksheets:
        for question in sheet.questions:
            by_label.setdefault(question.label, []).append(Item(sheet, question))
    return {f"{number:02} {label}": items for number, (label, items) in enumerate(by_label.items(), 1)}


def paragraph(text: str) -> str:
    return f"<p>{html.escape(printable(text), quote=False)}</p>"


def add(parent: Element, path: str, text: object = None, /, **attributes: str) -> Element:
    """A new element for each name in `path`. The last, which is returned, has the text and attributes."""
    for name in path.split("/"):
        parent = SubElement(parent, name)
    parent.attrib.update(attributes)
    parent.text = None if text is None else str(text)
    return parent


def document(root: Element) -> str:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
