"""lsrl mark"""

from argparse import ArgumentParser, Namespace

import lsrl
from lsrl.cli.arguments import OF_A_TABLE, add_columns, add_reading, given, refuse
from lsrl.cli.main import DONE
from lsrl.cli.output import as_json, as_text, notice
from lsrl.cli.practice import RECIPE, add_recipe, practice_of
lazy from lsrl.teach.classwork.form import is_data_table


def add_arguments(parser: ArgumentParser) -> None:
    parser.usage = "lsrl mark ANSWERS... [--options FOLDER] [--seed N] [--output FOLDER] [options]"
    parser.epilog = "Example: lsrl mark hand-ins --output marked"
    parser.add_argument(
        "answers",
        nargs="+",
        metavar="ANSWERS",
        help="hand-ins, a folder of them, or the export of a form, Canvas or Moodle",
    )
    form = parser.add_argument_group("answers")
    form.add_argument("--seed", type=int, metavar="N", help="the worksheet of every student who gives none")
    form.add_argument("--seed-column", metavar="NAME", help='default: the one named "seed" or "worksheet"')
    form.add_argument("--student-column", metavar="NAME", help='default: "name", "student", "email" or "ID"')
    form.add_argument("--answers-sheet", metavar="NAME", help="their sheet, in a workbook")
    form.add_argument("--settled", metavar="FILE", help="an earlier unsure.csv, with its grades filled in")
    recipe = parser.add_argument_group(
        "worksheets", "As they were made. The page's hand-ins need none of these."
    )
    recipe.add_argument(
        "--options", metavar="FOLDER", help="where lsrl practice saved them, or its options.json"
    )
    recipe.add_argument("--table", metavar="FILE", help="your own table, if the worksheets used one")
    add_recipe(recipe)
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
    answers, table = _answers_and_table(arguments)
    if arguments.options:
        refuse(arguments, ("table", *RECIPE, *OF_A_TABLE), "cannot go with --options, which holds them all")
    marks = lsrl.mark(
        answers,
        None if arguments.options else practice_of(arguments, table, seed=0),
        sheet=arguments.answers_sheet,
        **given(arguments, "options", "seed", "seed_column", "student_column", "settled"),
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


def _answers_and_table(arguments: Namespace) -> tuple[list[str], list[str]]:
    """The teacher's table may also be the second of two files."""
    files = arguments.answers
    if arguments.table:
        return files, [arguments.table]
    if len(files) == 2 and not arguments.options and (arguments.x or arguments.y or is_data_table(files[1])):
        notice(f"{files[1]} is taken for the table on which the worksheets were set.")
        return files[:1], files[1:]
    return files, []
