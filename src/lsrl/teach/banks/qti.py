"""A quiz for Canvas, as QTI 1.2 in a zip file: a group for each question, which draws one version."""

import io
import zipfile
from collections.abc import Sequence
from hashlib import sha256
from xml.etree.ElementTree import Element

from lsrl.teach.banks.items import Item, add, document, paragraph, versions_of
from lsrl.teach.practice import Worksheet
from lsrl.teach.practice.choice import Choice

_QUIZ = "quiz.xml"
_RESPONSE = "response1"


def qti_package(worksheets: Sequence[Worksheet]) -> bytes:
    groups = versions_of(worksheets)
    items = [item for versions in groups.values() for item in versions]
    # Canvas writes over whatever it imported before under the same identifier.
    mark = sha256(ascii([(item.tag, item.question.answer) for item in items]).encode()).hexdigest()[:10]
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    quiz = add(root, "assessment", ident=f"lsrl-{mark}", title=f"Least squares (lsrl {worksheets[0].seed})")
    everything = add(quiz, "section", ident="root_section")
    for number, (title, versions) in enumerate(groups.items(), 1):
        group = add(everything, "section", ident=f"lsrl-{mark}-{number}", title=title)
        selection = add(group, "selection_ordering/selection")
        add(selection, "selection_number", 1)
        add(selection, "selection_extension/points_per_item", versions[0].question.points)
        for item in versions:
            _add_item(group, item, f"{item.name}-{mark}")
    pictures = {f"plots/{item.name}-{mark}.png": picture for item in items if (picture := item.picture())}
    files = {"imsmanifest.xml": _manifest(mark, list(pictures)).encode(), _QUIZ: document(root).encode()}
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as package:
        for name, content in (files | pictures).items():
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def _manifest(mark: str, pictures: Sequence[str]) -> str:
    root = Element("manifest", identifier=f"manifest-{mark}", xmlns="http://www.imsglobal.org/xsd/imscp_v1p1")
    add(root, "organizations")
    resources = add(root, "resources")
    add(add(resources, "resource", identifier=f"lsrl-{mark}", type="imsqti_xmlv1p2"), "file", href=_QUIZ)
    for number, name in enumerate(pictures):
        resource = add(
            resources, "resource", identifier=f"plot-{mark}-{number}", type="webcontent", href=name
        )
        add(resource, "file", href=name)
    return document(root)


def _add_item(group: Element, item: Item, ident: str) -> None:
    question = item.question
    node = add(group, "item", ident=ident, title=item.tag)
    metadata = add(node, "itemmetadata/qtimetadata")
    presentation = add(node, "presentation")
    _add_html(presentation, "material", item.text(f"%24IMS-CC-FILEBASE%24/plots/{ident}.png"))
    rules = add(node, "resprocessing")
    add(rules, "outcomes/decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    add(_add_feedback(node, rules, "general_fb", paragraph(item.key)), "other")
    if question.is_numeric:
        kind = "numerical_question"
        _as_number(node, presentation, rules, item)
    elif question.choice:
        kind = "multiple_choice_question"
        _as_choice(node, presentation, rules, question.choice)
    else:
        kind = "essay_question"
        _add_blank(presentation, "String")
    for label, entry in {"question_type": kind, "points_possible": question.points}.items():
        field = add(metadata, "qtimetadatafield")
        add(field, "fieldlabel", label)
        add(field, "fieldentry", entry)


def _as_number(node: Element, presentation: Element, rules: Element, item: Item) -> None:
    _add_blank(presentation, "Decimal")
    for low, high in item.accepted():
        condition = _add_score(rules)
        add(condition, "vargte", f"{low:f}", respident=_RESPONSE)
        add(condition, "varlte", f"{high:f}", respident=_RESPONSE)
    # Canvas gives full marks for every range that it imports, so the slips can only be listed.
    slips: dict[str, str] = {}
    for low, high, advice in item.slips():
        slips.setdefault(advice, paragraph(f"If you got about {(low + high) / 2:.4g}: {advice}"))
    add(_add_feedback(node, rules, "general_incorrect_fb", "".join(slips.values())), "other")


def _as_choice(node: Element, presentation: Element, rules: Element, choice: Choice) -> None:
    options = add(add(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single"), "render_choice")
    for letter, option in choice.lettered.items():
        _add_html(add(options, "response_label", ident=letter), "material", paragraph(option.text))
        if option.why_not:
            condition = _add_feedback(node, rules, f"{letter}_fb", paragraph(option.why_not))
            add(condition, "varequal", letter, respident=_RESPONSE)
    add(_add_score(rules), "varequal", choice.letter, respident=_RESPONSE)


def _add_blank(presentation: Element, kind: str) -> None:
    response = add(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    add(add(response, "render_fib", fibtype=kind), "response_label", ident="answer1")


def _add_score(rules: Element) -> Element:
    """A rule that gives full marks. Its condition is returned, to be filled in."""
    rule = add(rules, "respcondition", **{"continue": "No"})
    condition = add(rule, "conditionvar")
    add(rule, "setvar", 100, action="Set", varname="SCORE")
    return condition


def _add_feedback(node: Element, rules: Element, ident: str, text: str) -> Element:
    """A rule that shows a text. Its condition is returned, to be filled in."""
    _add_html(add(node, "itemfeedback", ident=ident), "flow_mat/material", text)
    rule = add(rules, "respcondition", **{"continue": "Yes"})
    condition = add(rule, "conditionvar")
    add(rule, "displayfeedback", feedbacktype="Response", linkrefid=ident)
    return condition


def _add_html(parent: Element, path: str, text: str) -> None:
    add(parent, f"{path}/mattext", text, texttype="text/html")
