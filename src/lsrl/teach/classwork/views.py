"""The class's marks to read: a summary, a slip for each student, and a folder of it all."""

import io
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lsrl.advice import Message, option
from lsrl.data.writing import PathLike, as_path
from lsrl.exceptions import UsageError
from lsrl.report.document import Document, Grid, Item, Paragraph, Section
from lsrl.report.html import environment
from lsrl.report.table_files import write_csv
from lsrl.teach.classwork.papers import Paper
from lsrl.teach.classwork.settling import rulings_in
from lsrl.teach.classwork.tables import GRADES, by_question, gradebook, unsure_answers
from lsrl.teach.worksheets.files import save_texts
from lsrl.words.numbers import counted, joined

_UNSURE = "unsure.csv"


def class_document(papers: Sequence[Paper], faults: Sequence[Message]) -> Document:
    unsure, questions = sum(len(paper.unsure) for paper in papers), by_question(papers).to_dicts()
    mean = sum(paper.points for paper in papers) / len(papers)
    summary = f"The mean is {mean:.1f} of {counted(max(paper.out_of for paper in papers), 'point')}."
    if unsure:
        summary += f" lsrl is unsure of {counted(unsure, 'answer')}, left for you to settle."
    students = [
        [
            each.student,
            "several" if each.seed is None else str(each.seed),
            f"{each.points:g}",
            str(len(each.unsure)),
        ]
        for each in papers
    ]
    counts = [
        [f"{row['question']}. {_in_words(row['kind'])}", *(str(row[grade]) for grade in GRADES)]
        for row in questions
    ]
    slips: list[Item] = [
        Paragraph(f"{row['question']}. {row['commonest_slips']}")
        for row in questions
        if row["commonest_slips"]
    ]
    sections = [
        Section("Students", [Grid(["student", "worksheet", "points", "unsure"], students)]),
        Section("Questions", [Grid(["question", *GRADES], counts)]),
        Section("Commonest slips", slips),
    ]
    preamble = [Paragraph(summary), *(Paragraph(each, "flag") for each in (*faults, *warnings(papers)))]
    return Document(
        f"Marks of {counted(len(papers), 'student')}", preamble, [each for each in sections if each.items]
    )


def warnings(papers: Sequence[Paper]) -> list[Message]:
    found: list[Message] = []
    if strays := [paper.student for paper in papers if paper.may_be_another_sheet]:
        who = joined(strays) if len(strays) < 6 else counted(len(strays), "student")
        found.append(
            f"Hardly any number agrees with the key for {who}. Check the worksheet's number, and that the "
            "options are those with which it was made."
        )
    if repeated := [name for name, count in Counter(paper.student for paper in papers).items() if count > 1]:
        found.append(f"There is more than one row for {joined(repeated)}. Each was marked.")
    if len({tuple(each.question.kind for each in paper.responses) for paper in papers}) > 1:
        found.append(
            "The students did not all have the same questions, so compare each total with its own maximum."
        )
    asked = {each.number for paper in papers for each in paper.responses}
    total = max(len(paper.worksheet.questions) for paper in papers)
    if len(asked) < total:
        found.append(
            t"The table has columns for {len(asked)} of the worksheet's {total} questions, and only those "
            t"count. If the worksheet was shorter, give the {option('topics')} with which it was made."
        )
    return found


def class_record(papers: Sequence[Paper], faults: Sequence[Message]) -> dict[str, Any]:
    students = [
        {"student": paper.student, "row": paper.row, "seed": paper.seed}
        | {"file": paper.file, "details": dict(paper.details)}
        | {"points": paper.points, "out_of": paper.out_of}
        | {
            "answers": [
                {"question": each.number, "text": each.text, "grade": each.grade, "points": each.points}
                | {"slip": each.mark.slip, "message": each.mark.message}
                for each in paper.responses
            ]
        }
        for paper in papers
    ]
    return {
        "students": students,
        "questions": by_question(papers).to_dicts(),
        "warnings": warnings(papers),
        "not_marked": list(faults),
    }


def slips_page(papers: Sequence[Paper]) -> str:
    return environment().get_template("worksheet_slips.html").render(papers=papers)


def save_marks(papers: Sequence[Paper], folder: PathLike, inputs: Sequence[Path]) -> list[Path]:
    earlier = as_path(folder) / _UNSURE
    kept = [(paper, each) for paper in papers for each in paper.responses if each.is_settled]
    rulings = rulings_in(earlier) if earlier.is_file() else []
    if not all(any(ruling.is_for(*each) for each in kept) for ruling in rulings):
        raise UsageError(
            t"{earlier} holds grades that you filled in, which would be lost. Name it with "
            t"{option('settled')}, or choose another folder."
        )
    texts = {}
    for name, table in {
        "gradebook.csv": gradebook,
        "questions.csv": by_question,
        _UNSURE: unsure_answers,
    }.items():
        write_csv([table(papers)], stream := io.BytesIO())
        texts[name] = stream.getvalue().decode()
    return save_texts(texts | {"slips.html": slips_page(papers)}, folder, inputs)


def _in_words(kind: str) -> str:
    return kind.replace("r_squared", "r²").replace("_", " ")
