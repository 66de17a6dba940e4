"""A line from the summary numbers, or the output, that an exercise gives."""

from __future__ import annotations

import re
from typing import Any

from lsrl import Fit, from_output, from_summary
from lsrl.errors import LsrlError
from lsrl.teach.pasted import MOST_CHARACTERS
from lsrl.web.choices import Choices, naming_of, units_and_names
from lsrl.web.controls import SUMMARY_LABELS
from lsrl.web.form import FieldError, Form
from lsrl.web.typed import number_of, whole_number_of

_ROW_OF_NUMBERS = re.compile(r"^[^=\d\n]{0,40}\d[\d.]*%?[ \t,;|]+[-$]?[\d.]+%?[ \t\r]*$", re.MULTILINE)
_MARK_OF_OUTPUT = re.compile(r"^\s*(\(?Intercept|\(?Constant\b|LinReg|[^\n,;\t]{1,40}=.*\dx\b)", re.MULTILINE)
NEEDED = ("mean_x", "sd_x", "mean_y", "sd_y", "r")
SUMMARY_CHOICES = Choices([naming_of("x", "x", 0), naming_of("y", "y", 1)], {}, {})


def has_summary(form: Form) -> bool:
    return form["source"] == "summary" and any(form[name] for name in SUMMARY_LABELS)


def fit_from_summary(form: Form) -> Fit:
    given: dict[str, Any] = {name: number_of(form, name) for name in NEEDED}
    n, low, high = whole_number_of(form, "n"), number_of(form, "low"), number_of(form, "high")
    for name in NEEDED:
        if given[name] is None:
            raise FieldError(name, "The line needs this number too.")
    if (low is None) != (high is None):
        raise FieldError("low" if low is None else "high", "Give both ends of the range, or neither.")
    ends = None if low is None or high is None else (low, high)
    units, names = units_and_names(form, SUMMARY_CHOICES.namings)
    # The optional figures join one at a time, so that an error falls to the one that brought it.
    for suspect, count, x_range in (("r", None, None), ("n", n, None), ("low", n, ends)):
        try:
            fit = from_summary(**given, n=count, x_range=x_range, units=units, names=names)
        except LsrlError as error:
            first_word = str(error).split()[0]
            message = re.sub(r"^(mean_\w|sd_\w|x_range)", "This", str(error))
            raise FieldError(first_word if first_word in NEEDED else suspect, message) from None
    return fit


def fit_from_output(form: Form) -> Fit | None:
    """For pasted text that is a program's output or an equation. A table may have one in a comment."""
    if form["source"] != "paste" or len(_ROW_OF_NUMBERS.findall(form["text"][:MOST_CHARACTERS])) > 2:
        return None
    units, names = units_and_names(form, SUMMARY_CHOICES.namings)
    try:
        return from_output(form["text"], units=units, names=names)
    except LsrlError as error:
        if _MARK_OF_OUTPUT.search(form["text"][:MOST_CHARACTERS]):
            raise FieldError("text", error) from None
        return None
