"""A line from the summary numbers, or the output, that an exercise gives."""

import re
from typing import Any

from lsrl import Fit, from_output, from_summary
from lsrl.exceptions import LsrlError
from lsrl.teach.pasted import MOST_CHARACTERS
from lsrl.web.arguments import labels_of
from lsrl.web.choices import Choices, Chosen
from lsrl.web.controls import PAGE, SUMMARY_LABELS
from lsrl.web.form import FieldError, Form, UnfinishedError
from lsrl.web.typed import number_of, whole_number_of

_ROW_OF_NUMBERS = re.compile(r"^[^=\d\n]{0,40}\d[\d.]*%?[ \t,;|]+[-$]?[\d.]+%?[ \t\r]*$", re.MULTILINE)
_MARK_OF_OUTPUT = re.compile(r"^\s*(\(?Intercept|\(?Constant\b|LinReg|[^\n,;\t]{1,40}=.*\dx\b)", re.MULTILINE)
_ANALYSIS_OF_VARIANCE = re.compile(r"^\s*(Regression|Model)\s+\d+\s", re.MULTILINE)
_NUMBER = re.compile(r"\d[\d.]*")
NEEDED = ("mean_x", "sd_x", "mean_y", "sd_y", "r")
SUMMARY_CHOICES = Choices([Chosen("x", "x", "x"), Chosen("y", "y", "y")])


def has_summary(form: Form) -> bool:
    return form["source"] == "summary" and any(form[name] for name in SUMMARY_LABELS)


def fit_from_summary(form: Form) -> Fit:
    given: dict[str, Any] = {name: number_of(form, name) for name in NEEDED}
    n, low, high = whole_number_of(form, "n"), number_of(form, "low"), number_of(form, "high")
    for name in NEEDED:
        if given[name] is None:
            raise UnfinishedError(name, "The line needs this number too.")
    if (low is None) != (high is None):
        form.note(
            UnfinishedError("low" if low is None else "high", "Give both ends of the range, or neither.")
        )
    ends = None if low is None or high is None else (low, high)
    # The optional figures join one at a time, so that an error falls to the one that brought it.
    for suspect, count, x_range in (("r", None, None), ("n", n, None), ("low", n, ends)):
        try:
            fit = from_summary(**given, n=count, x_range=x_range, **labels_of(form, SUMMARY_CHOICES))
        except LsrlError as error:
            first_word = str(error).split()[0]
            message = re.sub(r"^(mean_\w|sd_\w|x_range)", "This", PAGE(error.message))
            raise FieldError(first_word if first_word in NEEDED else suspect, message) from None
    return fit


def fit_from_output(form: Form) -> Fit | None:
    """For pasted text that is a program's output or an equation. A table may have one as a note."""
    if form["source"] != "paste" or _holds_a_table(start := form["text"][:MOST_CHARACTERS]):
        return None
    try:
        return from_output(form["text"], **labels_of(form, SUMMARY_CHOICES))
    except LsrlError as error:
        if _MARK_OF_OUTPUT.search(start):
            raise FieldError("text", error) from None
        return None


def _holds_a_table(text: str) -> bool:
    """Whether, its equations apart, it has rows of numbers that are no program's output."""
    if len(_ROW_OF_NUMBERS.findall(text)) > 2:
        return True
    lines = [line for line in text.splitlines() if "=" not in line]
    rest = "\n".join(lines)
    if sum(len(_NUMBER.findall(line)) > 1 for line in lines) < 2:
        return False
    if _MARK_OF_OUTPUT.search(rest) or _ANALYSIS_OF_VARIANCE.search(rest):
        return False
    try:
        from_output(rest)
    except LsrlError:
        return True
    return False
