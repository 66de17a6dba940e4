"""lsrl mark"""

from argparse import ArgumentParser, Namespace

import lsrl
from lsrl.cli.arguments import add_columns, add_reading, given
from lsrl.cli.main import DONE
from lsrl.cli.output import as_json, as_text, notice
from lsrl.cli.practice import add_recipe, practice_of


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl mark ANSWERS [FILE -x COLUMN -y COLUMN] [--seed N] [--output FOLDER] [options]"
    parser.epilog = "Example: lsrl mark form.csv --topics line,meaning --output marked"
    parser.add_argument(
        "answers",
        metavar="ANSWERS",
        help="a row for each student, and a column for each question: Q1, Q2, ...",
    )
    parser.add_argument("files", nargs="*", metavar="FILE", help="your own table, if the worksheets used one")
    form = parser.add_argument_group("answers")
    form.add_argument("--seed", type=int, metavar="N", help="the worksheet of every student who gives none")
    form.add_argument("--seed-column", metavar="NAME", help='default: the one named "seed" or "worksheet"')
    form.add_argument("--student-column", metavar="NAME", help='default: "name", "student", "email" or "ID"')
    form.add_argument("--answers-sheet", metavar="NAME", help="their sheet, in a workbook")
    form.add_argument("--settled", metavar="FILE", help="an earlier unsure.csv, with its grades filled in")
    add_recipe(parser.add_argument_group("worksheets", "As they were given to lsrl practice."))
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o",
        "--output",
        metavar="FOLDER",
        help="write the gradebook, results by question, unsure answers and slips",
    )
    output.add_argument("--json", action="store_true", help="print every answer with its grade")
    add_columns(parser)
    add_reading(parser)


def run(arguments: Namespace) -> int:
    marks = lsrl.mark(
        arguments.answers,
        practice_of(arguments, arguments.files, seed=0),
        sheet=arguments.answers_sheet,
        **given(arguments, "seed", "seed_column", "student_column", "settled"),
    )
    paths = marks.save(arguments.output) if arguments.output else []
    print(as_json(marks.record()) if arguments.json else as_text(marks.document()))
    if not paths:
        notice("To write the gradebook and each student's feedback, add --output FOLDER.")
        return DONE
    notice(f"Wrote {', '.join(path.name for path in paths)} to {arguments.output}.")
    if any(paper.unsure for paper in marks.papers):
        notice(f"Fill in the grades in {paths[2]}, and mark again with --settled and that file.")
    return DONE
