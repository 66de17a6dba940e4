"""A calculator's screen, on which the form of the equation says what a and b are."""

import re

from lsrl.exceptions import DataError
from lsrl.teach.pasted.reading import Printout

_FORM = re.compile(
    r"(?<![\w*+^])(?:(?P<slope>[am]) ?\*? ?x1? ?\+ ?b|(?:a|b_?0) ?\+ ?(?:b|b_?1) ?\*? ?x)"
    r"(?![\w^(]| ?[-+*/^])",
    re.IGNORECASE,
)


def take_forms(text: str) -> tuple[str, set[str]]:
    """The text without them, and the letter that each form gives to the slope."""
    return _FORM.sub("", text), {(match["slope"] or "b").lower() for match in _FORM.finditer(text)}


def assign_letters(reading: Printout, slope_letters: set[str]) -> None:
    letters = {letter: reading.figures[letter] for letter in "abcm" if letter in reading.figures}
    if not letters:
        return
    if "c" in letters:
        raise DataError("The screen has a third coefficient, c, so it does not show a straight line.")
    if len(slope_letters) > 1:
        raise DataError(
            "The text has the equation in two forms, so it is not clear which letter is the slope."
        )
    if not slope_letters and "m" not in letters:
        raise DataError(
            "Cannot tell whether a or b is the slope: a is in y=ax+b, and b is in y=a+bx. "
            "Include the line of the screen that shows the form."
        )
    slope = next(iter(slope_letters), "m")
    intercept = "a" if slope == "b" else "b"
    if set(letters) != {slope, intercept}:
        raise DataError(
            f"That form needs {slope} and {intercept}, but the screen gives {', '.join(letters)}."
        )
    reading.note("slope", letters[slope])
    reading.note("intercept", letters[intercept])
