"""Worksheets as one self-contained page, to print."""

from collections.abc import Sequence
from dataclasses import dataclass

from lsrl.plots.axis import padded
from lsrl.report.html import environment
from lsrl.teach.practice import Worksheet
from lsrl.teach.worksheets.sheets import Block, Scatter, Sheet

# The plotting area of the template's SVG. Matplotlib would take seconds over a class's worth of plots.
_LEFT, _RIGHT, _TOP, _BOTTOM = 72, 470, 8, 222


@dataclass(frozen=True, slots=True)
class Drawing:
    points: list[tuple[float, float, bool]]
    line: list[tuple[float, float]]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    frame: tuple[int, int, int, int] = (_LEFT, _RIGHT, _TOP, _BOTTOM)


def worksheet_page(sheets: Sequence[Sheet]) -> str:
    return environment().get_template("worksheet.html").render(sheets=sheets, drawing_of=_drawing)


def compact_key_page(worksheets: Sequence[Worksheet]) -> str:
    return environment().get_template("worksheet_compact.html").render(worksheets=worksheets)


def worksheet_fragment(sheets: Sequence[Sheet]) -> str:
    """For a notebook, whose own styles it must not disturb."""
    return environment().get_template("worksheet_sheets.html").render(sheets=sheets, drawing_of=_drawing)


def question_fragment(tag: str, blocks: Sequence[Block], prompt: str, picture: str) -> str:
    """One question with all that it needs, for another system's page. `picture` is its plot's address."""
    template = environment().get_template("worksheet_question.html")
    return template.render(tag=tag, blocks=blocks, prompt=prompt, picture=picture)


def _drawing(scatter: Scatter) -> Drawing:
    scene = scatter.scene
    (left, right), (bottom, top) = padded(scene.x), padded(scene.y, scene.line_y)

    def across(x: float) -> float:
        return round(_LEFT + (float(x) - left) / (right - left) * (_RIGHT - _LEFT), 1)

    def down(y: float) -> float:
        return round(_TOP + (top - float(y)) / (top - bottom) * (_BOTTOM - _TOP), 1)

    return Drawing(
        [(across(x), down(y), bool(flag)) for x, y, flag in zip(scene.x, scene.y, scene.flagged)],
        [(across(scene.line_x[end]), down(scene.line_y[end])) for end in (0, -1) if scatter.has_line],
        [(across(x), label) for x, label in scene.x_axis.ticks(left, right, 8)],
        [(down(y), label) for y, label in scene.y_axis.ticks(bottom, top, 7)],
    )
