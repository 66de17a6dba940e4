"""The class's marks as tables: by student, by question, and those left for the teacher."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from lsrl.teach.classwork.papers import Paper, Response
from lsrl.teach.practice.slips import SLIPS
from lsrl.teach.review import KINDS
from lsrl.words.safety import printable

GRADES = ("complete", "partial", "wrong", "unsure", "blank")
_MOST_SLIPS = 3


def gradebook(papers: Sequence[Paper]) -> pl.DataFrame:
    numbers = sorted({number for number, _ in _by_question(papers)})
    marks = {"row": int, "seed": int, "points": float, "out_of": int, "unsure": int}
    marks |= {f"Q{number}": float for number in numbers}
    if len({paper.file for paper in papers}) > 1:
        papers = [replace(paper, details={**paper.details, "file": paper.file}) for paper in papers]
    details = list(dict.fromkeys(header for paper in papers for header in paper.details))
    rows = []
    for paper in papers:
        points = {each.number: each.points for each in paper.responses}
        totals = paper.row, paper.seed, paper.points, paper.out_of, len(paper.unsure)
        rows.append((paper.student, *map(paper.details.get, details), *totals, *map(points.get, numbers)))
    schema: dict[str, type] = {"student": str}
    for header in map(printable, details):
        while header in schema or header in marks:
            header += " (form)"
        schema[header] = str
    return _frame(rows, schema | marks)


def by_question(papers: Sequence[Paper]) -> pl.DataFrame:
    rows = []
    for (number, _), responses in sorted(_by_question(papers).items()):
        question, grades = responses[0].question, Counter(each.grade for each in responses)
        earned = [each.points for each in responses if each.points is not None]
        mean = round(sum(earned) / len(earned), 2) if earned else None
        counts = (grades[grade] for grade in GRADES)
        rows.append((number, question.kind, question.points, mean, *counts, _commonest(responses)))
    schema = {"question": int, "kind": str, "out_of": int, "mean": float}
    return _frame(rows, schema | dict.fromkeys(GRADES, int) | {"commonest_slips": str})


def unsure_answers(papers: Sequence[Paper]) -> pl.DataFrame:
    """In order of question, since like answers are quickest to settle together."""
    rows = [
        (
            each.number,
            paper.student,
            paper.row,
            each.mark.grade if each.is_settled else None,
            each.text,
            each.question.answer,
            each.question.prompt,
            each.mark.message,
            paper.file,
        )
        for paper in papers
        for each in paper.responses
        if each.is_settled or each.points is None
    ]
    schema = {"question": int, "student": str, "row": int} | dict.fromkeys(
        ("grade", "answer", "key", "prompt", "why", "file"), str
    )
    return _frame(sorted(rows, key=lambda row: row[0]), schema)


def _by_question(papers: Sequence[Paper]) -> dict[tuple[int, str], list[Response]]:
    """Where students chose different topics, one number is several questions."""
    grouped = defaultdict(list)
    for response in (each for paper in papers for each in paper.responses):
        grouped[response.number, response.question.kind].append(response)
    return grouped


def _commonest(responses: Sequence[Response]) -> str | None:
    slips: Counter[str] = Counter()
    for mark in (each.mark for each in responses):
        if mark.slip:
            slips[KINDS.get(mark.slip) or SLIPS[mark.slip].title] += 1
        elif mark.verdict and mark.grade == "partial":
            # The bracket holds one worksheet's own names or unit.
            slips.update(f"Leaves out {name.partition(' (')[0]}" for name in mark.verdict.missing)
    return "; ".join(f"{slip} ({count})" for slip, count in slips.most_common(_MOST_SLIPS)) or None


def _frame(rows: Sequence[Sequence[Any]], schema: dict[str, Any]) -> pl.DataFrame:
    safe = [[printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]
    return pl.DataFrame(safe, schema=schema, orient="row")
