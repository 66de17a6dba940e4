"""Views of a review: of one answer, or of a column of them."""

from dataclasses import asdict
from typing import Any

from lsrl.report.document import Document, Paragraph, Section
from lsrl.teach.review.verdict import KINDS, QUESTIONS, Remark, Verdict

_LONGEST_SHOWN = 400


def review_document(verdict: Verdict) -> Document:
    parts = [Paragraph(f"{'Found' if part.is_found else 'Missing'}: {part.name}") for part in verdict.parts]
    subject = f" about {QUESTIONS[verdict.about]}" if verdict.about else ""
    sections = [
        Section("Mistakes", list(map(mistake_paragraph, verdict.mistakes))),
        Section(f"What an answer{subject} needs", parts),
        Section("Advice", [Paragraph(remark.why) for remark in verdict.advice]),
        Section("A model answer", [Paragraph(verdict.model_sentence)] if verdict.model_sentence else []),
    ]
    preamble = [Paragraph(quoted(verdict.text), "aside"), Paragraph(verdict.summary)]
    return Document("Review of an answer", preamble, [section for section in sections if section.items])


def review_record(verdict: Verdict) -> dict[str, Any]:
    plain = ("text", "about", "grade", "status", "summary", "model_sentence")
    lists = {name: list(map(asdict, getattr(verdict, name))) for name in ("parts", "mistakes", "advice")}
    return {name: getattr(verdict, name) for name in plain} | lists


def mistake_paragraph(remark: Remark) -> Paragraph:
    return Paragraph(f"{KINDS[remark.kind]}: {quoted(remark.words)}. {remark.why}", "flag")


def quoted(text: str) -> str:
    return f"“{text.strip()[:_LONGEST_SHOWN]}{'…' * (len(text.strip()) > _LONGEST_SHOWN)}”"
