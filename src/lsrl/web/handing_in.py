"""A student's answers as a file for the teacher, and the view that sets work with no key and no checking."""

import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode

import polars as pl

from lsrl.exceptions import LsrlError
from lsrl.teach.practice import Question, Worksheet
from lsrl.teach.practice.recipe import Recipe
from lsrl.teach.worksheets.sheets import Sheet, sheet_of
from lsrl.web import limits
from lsrl.web.form import FieldError, Form, digest
from lsrl.web.typed import whole_number_of
from lsrl.words.numbers import counted, joined

DOWNLOADS = ("download answers", "download answers anyway")
_LINK_FIELDS = ("seed", "count", "context", "topic", "table")
_MOST_BLANKS_LISTED = 8


@dataclass(frozen=True, slots=True)
class Assignment:
    """What a teacher's link sets: each student gets one of these worksheets."""

    recipe: Recipe
    seeds: range

    @property
    def query(self) -> str:
        recipe = self.recipe
        count = len(self.seeds) if len(self.seeds) > 1 else ""
        values = (
            self.seeds[0],
            count,
            recipe.context or "",
            ",".join(recipe.topics or ()),
            recipe.packed_table,
        )
        return urlencode({name: value for name, value in zip(_LINK_FIELDS, values) if value != ""}, safe=",")


def assignment_in(link: Form) -> Assignment:
    seed = whole_number_of(link, "seed")
    if seed is None:
        raise FieldError("link", "The link needs the number of a worksheet.")
    try:
        recipe = Recipe().overlaid(context=link["context"], topics=link["topic"], table=link["table"])
    except LsrlError as error:
        raise FieldError("link", error) from None
    return Assignment(recipe, range(seed, seed + count_of(link, "count")))


def count_of(form: Form, name: str) -> int:
    count = whole_number_of(form, name)
    if count is not None and not 1 <= count <= limits.VERSIONS:
        raise FieldError(name, f"This takes a number of versions from 1 to {limits.VERSIONS}, not {count}.")
    return count or 1


@dataclass(frozen=True, slots=True)
class Work:
    """A worksheet, and the fields that hold its answers."""

    recipe: Recipe
    worksheet: Worksheet
    field_of: Callable[[Question], str]

    @property
    def sheet(self) -> Sheet:
        return sheet_of(self.worksheet, key=False)

    @property
    def fields(self) -> Mapping[int, str]:
        return {number: self.field_of(each) for number, each in enumerate(self.worksheet.questions, 1)}

    def file(self, form: Form) -> tuple[str, pl.DataFrame]:
        """Its name and its one row, which holds all that `lsrl mark` needs."""
        self._check(form)
        about = {
            "Name": form["student"],
            "Worksheet": str(self.worksheet.seed),
            "Setting": self.recipe.context or "",
            "Topic": " ".join(self.recipe.topics or ()),
        }
        if self.recipe.table:
            about["Table"] = self.recipe.packed_table
        given = {f"Q{number}": form[field] for number, field in self.fields.items()}
        name = "-".join(re.findall(r"\w+", form["student"]))[:60] or "answers"
        row = pl.DataFrame({header: [text] for header, text in (about | given).items()})
        return f"{name}-worksheet-{self.worksheet.seed}.csv", row

    def _check(self, form: Form) -> None:
        if not form["student"]:
            raise FieldError("student", "Type your name, so that your teacher knows whose answers these are.")
        blank = [str(number) for number, field in self.fields.items() if not form[field]]
        if len(blank) == len(self.fields):
            raise FieldError("nothing", f"Worksheet {self.worksheet.seed} has no answers to hand in yet.")
        if blank and not form.action.endswith("anyway"):
            which = f": {joined(blank)}" if len(blank) <= _MOST_BLANKS_LISTED else ""
            total = counted(len(self.fields), "question")
            raise FieldError("blanks", f"You have not answered {len(blank)} of {total}{which}.")


def set_work(form: Form, link: Mapping[str, str]) -> Work:
    """The link is kept in a field of its own, so that it does not disturb Practise."""
    if link:
        form["assignment"] = urlencode({name: link[name] for name in _LINK_FIELDS if name in link}, safe=",")
    assignment = assignment_in(Form(dict(parse_qsl(form["assignment"]))))
    # The browser keeps this with the answers, so the same link brings the same worksheet back.
    drawn = f"drawn_{digest(form['assignment'])}"
    if form[drawn] not in map(str, assignment.seeds):
        form[drawn] = str(secrets.choice(assignment.seeds))
    try:
        worksheet = assignment.recipe.worksheet(int(form[drawn]))
    except LsrlError as error:
        raise FieldError("link", error) from None
    sheet = drawn, worksheet.seed
    return Work(
        assignment.recipe, worksheet, lambda each: f"answer_{digest((sheet, each.label, each.prompt))}"
    )
