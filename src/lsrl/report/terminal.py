"""A document as text."""

import codecs
import re
import sys
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from lsrl.advice import PYTHON, Message, Voice
from lsrl.plots.characters import character_key, character_plot
from lsrl.report.document import Derivation, Document, Grid, Item, Paragraph, Plot
from lsrl.words.safety import printable

_INDENT = "   "
_LEAST_NAME_WIDTH = 18
_COLOURS = {"title": "1", "equation": "1;36", "flag": "33", "refusal": "31", "aside": "2"}
_STAND_INS = {
    "²": "^2", "³": "^3", "×": "*", "−": "-", "–": "-", "ŷ": "y-hat", "ȳ": "y-bar",
    "\u0304": "-bar", "₀": "0", "₁": "1", "±": "+/-", "µ": "u", "μ": "u",
    "Σ": "sum", "√": "sqrt", "≈": "~", "≠": "!=", "β": "beta", "χ": "chi",
    "…": "...", "°": "deg ", "€": "EUR", "“": '"', "”": '"', "’": "'",
    "●": "o", "·": ".", "░": ":", "▓": "#", "━": "=", "│": "|", "┤": "+", "└": "+", "─": "-", "┬": "+",
}  # fmt: skip


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    plain = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
    return _STAND_INS.get(character) or plain or "?", error.start + 1


codecs.register_error("lsrl", _stand_in)


@dataclass(frozen=True, slots=True)
class Terminal:
    width: int = 80
    encoding: str = "utf-8"
    colour: bool = False
    voice: Voice = PYTHON

    def render(self, document: Document) -> str:
        lines = self._wrapped(document.title, "", "", "title")
        for paragraph in document.preamble:
            lines += self._wrapped(paragraph.text, "", "", paragraph.tone)
        for section in document.sections:
            lines += (
                ["", *self._wrapped(section.title, "", "", "title")]
                if lines
                else self._wrapped(section.title, "", "", "title")
            )
            for item in section.items:
                lines += self._item(item, _INDENT if section.title else "")
        return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")

    def fit(self, text: Message) -> str:
        """Only what this terminal can show."""
        return printable(self.voice(text)).encode(self.encoding, "lsrl").decode(self.encoding)

    def _item(self, item: Item, indent: str) -> list[str]:
        match item:
            case Paragraph(tone="flag" | "refusal"):
                return self._wrapped(item.text, indent + "! ", indent + "  ", item.tone)
            case Paragraph():
                return self._wrapped(item.text, indent, indent + "  " * (item.tone == "equation"), item.tone)
            case Derivation():
                lines = [
                    line
                    for text in item.lines
                    for line in self._wrapped(text, indent + "  ", indent + "      ", "plain")
                ]
                return ["", *self._wrapped(item.label, indent, indent, "equation"), *lines]
            case Grid():
                return [*self._grid(item, indent), ""]
            case Plot(scene=scene, in_terminal=True) if scene:
                room = min(self.width, 80) - len(indent) - 1
                key = character_key(scene, item.shape)
                return [
                    *self._wrapped(scene.y_axis.label, indent, indent, "plain"),
                    *(indent + self.fit(line) for line in character_plot(scene, room)),
                    *(
                        line.strip().rjust(room + len(indent) - _width(line) + len(line))
                        for line in self._wrapped(scene.x_axis.label, indent, indent, "plain")
                    ),
                    *(indent + self._painted(line, "aside") for line in textwrap.wrap(self.fit(key), room)),
                    "",
                ]
        return []

    def _grid(self, grid: Grid, indent: str) -> Iterator[str]:
        """Columns that do not fit go into a further table below, with the first column repeated."""
        room = self.width - len(indent)
        rows = _narrowed([list(map(self.fit, row)) for row in (grid.headers, *grid.rows)], room)
        rows = [[_cut(cell, room // 2 - 2) for cell in row] for row in rows]
        widths = [max(map(_width, column)) for column in zip(*rows)]
        groups: list[list[int]] = [[0]]
        for at in range(1, len(widths)):
            if sum(widths[other] + 2 for other in groups[-1]) + widths[at] > room:
                groups.append([0])
            groups[-1].append(at)
        for group in groups:
            if group is not groups[0]:
                yield ""
            for row in rows:
                cells = []
                for at in group:
                    gap = " " * (widths[at] - _width(row[at]))
                    cells.append(row[at] + gap if at < grid.text_columns else gap + row[at])
                yield indent + self._painted(
                    "  ".join(cells).rstrip(), "aside" if row is rows[0] else "plain"
                )

    def _wrapped(self, text: Message, first: str, later: str, tone: str) -> list[str]:
        lines: list[str] = []
        line, is_empty = first, True
        for word in _pieces(self.fit(text), self.width - max(len(first), len(later))):
            if not is_empty and _width(line) + 1 + _width(word) > self.width:
                lines.append(line)
                line, is_empty = later, True
            line, is_empty = line + ("" if is_empty else " ") + word, False
        return [self._painted(each, tone) for each in [*lines, line]] if text else []

    def _painted(self, text: str, tone: str) -> str:
        return f"\x1b[{_COLOURS[tone]}m{text}\x1b[0m" if self.colour and tone in _COLOURS else text


def _narrowed(rows: list[list[str]], room: int) -> list[list[str]]:
    """With long names in the first column wrapped, where that lets the whole table fit."""
    first, *others = (max(map(_width, column)) for column in zip(*rows))
    left = min(room - sum(others) - 2 * len(others), room // 2 - 2)
    if not _LEAST_NAME_WIDTH <= left < first:
        return rows
    narrowed = []
    for name, *cells in rows:
        start, *rest = textwrap.wrap(name, left, subsequent_indent="  ", max_lines=3, placeholder="...") or [
            ""
        ]
        narrowed += [[start, *cells], *([line, *[""] * len(cells)] for line in rest)]
    return narrowed


def _pieces(text: str, room: int) -> Sequence[str]:
    """Words, with "x = 9" and "--degree 2" kept together, and any word that is too long broken."""
    pieces = []
    for word in re.findall(r"\(?--\S+ [\d\"]\S*|\S{1,12} = \S{1,14}(?!\S)|\S+", text):
        while _width(word) > room:
            head = _cut(word, room, "")
            pieces.append(head)
            word = word[len(head) :]
        pieces.append(word)
    return pieces


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text
    )


def _cut(text: str, room: int, mark: str = "...") -> str:
    if _width(text) <= room:
        return text
    text = text[:room]
    while _width(text + mark) > room:
        text = text[:-1]
    return text + mark


def plain_text(document: Document) -> str:
    """For `print`: no colour, and nothing that standard output cannot encode."""
    return Terminal(encoding=getattr(sys.stdout, "encoding", None) or "utf-8").render(document)
