"""A bank in Moodle's XML: a category for each question, from which a quiz can draw at random."""

import base64
from collections.abc import Sequence
from decimal import Decimal
from xml.etree.ElementTree import Element

from lsrl.teach.banks.items import Item, add, document, paragraph, versions_of
from lsrl.teach.practice import Worksheet
from lsrl.teach.practice.choice import Choice

_FRACTIONS = {"complete": "100", "partial": "50", "wrong": "0"}


def moodle_xml(worksheets: Sequence[Worksheet]) -> str:
    quiz = Element("quiz")
    for title, items in versions_of(worksheets).items():
        category = add(quiz, "question", type="category")
        add(category, "category/text", f"$course$/top/lsrl {worksheets[0].seed}/{title}")
        for item in items:
            _add_question(quiz, item)
    return document(quiz)


def _add_question(quiz: Element, item: Item) -> None:
    node = add(quiz, "question")
    add(node, "name/text", item.tag)
    text = _add_html(node, "questiontext", item.text(f"@@PLUGINFILE@@/{item.name}.png"))
    if picture := item.picture():
        add(
            text,
            "file",
            base64.b64encode(picture).decode(),
            name=f"{item.name}.png",
            path="/",
            encoding="base64",
        )
    _add_html(node, "generalfeedback", paragraph(item.key))
    add(node, "defaultgrade", item.question.points)
    if item.question.is_numeric:
        _as_number(node, item)
    elif item.question.choice:
        _as_choice(node, item.question.choice)
    else:
        _as_essay(node, item)


def _as_number(node: Element, item: Item) -> None:
    """Moodle takes the first answer that matches, so the right ones go first."""
    node.set("type", "numerical")
    for low, high in item.accepted():
        _add_range(node, low, high, "100", "")
    for low, high, advice in item.slips():
        _add_range(node, low, high, "0", paragraph(advice))


def _add_range(node: Element, low: Decimal, high: Decimal, fraction: str, feedback: str) -> None:
    answer = add(node, "answer", fraction=fraction)
    add(answer, "text", f"{(low + high) / 2:f}")
    _add_html(answer, "feedback", feedback)
    add(answer, "tolerance", f"{(high - low) / 2:f}")


def _as_choice(node: Element, choice: Choice) -> None:
    node.set("type", "multichoice")
    for name, value in {"single": "true", "shuffleanswers": "true", "answernumbering": "ABCD"}.items():
        add(node, name, value)
    for option in choice.options:
        answer = _add_html(node, "answer", paragraph(option.text))
        answer.set("fraction", _FRACTIONS[option.grade])
        _add_html(answer, "feedback", paragraph(option.why_not))


def _as_essay(node: Element, item: Item) -> None:
    node.set("type", "essay")
    for name, value in {"responseformat": "plain", "responserequired": 1, "responsefieldlines": 5}.items():
        add(node, name, value)
    _add_html(node, "graderinfo", paragraph(item.key))


def _add_html(parent: Element, name: str, text: str) -> Element:
    node = add(parent, name, format="html")
    add(node, "text", text)
    return node
