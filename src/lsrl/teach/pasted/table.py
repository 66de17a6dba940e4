"""The table of coefficients that Minitab, R and Excel print."""

import re
from dataclasses import dataclass
from decimal import Decimal

from lsrl.data.naming import quote
from lsrl.exceptions import DataError
from lsrl.teach.pasted.reading import Printout, number, rounding_of, several_terms
from lsrl.teach.pasted.text import NUMBER

# The coefficients must be the first column of numbers.
_HEADER = re.compile(
    r"(?:(?:term|predictor|variable|parameter)s? )?(?:coef(?:f|ficients?)?[.:]?|estimates?)(?: [^0-9=].*)?",
    re.IGNORECASE,
)
_INTERCEPT = re.compile(r"\(?(?:intercept|constant|const)\)?", re.IGNORECASE)
_END = re.compile(
    r"={3}|---$|signif\. |residual (?:standard|output)|analysis of variance|anova$|model summary"
    r"|regression equation|fits and diag|unusual obs"
    r"|.*=|(?:s|r\W?(?:sq\w*|2)\S*):? \S+$|(?:multiple|adjusted) r",
    re.IGNORECASE,
)
_ERROR_THEN_T = re.compile(r"\b(?:se|std|stdev|standard|s\.e)\b.* t\b", re.IGNORECASE)
_NOT_A_CELL = re.compile(
    rf"\( ?{NUMBER}, ?{NUMBER} ?\)|(?:≠|!=) 0 [0-9]+|< ?(?=[0-9.])|(?<=[0-9])(?: ?\*+| \.)$"
)
_CELL = re.compile(rf"{NUMBER}|NA|NaN|-?Inf|\*+|\?+|#NUM!|#DIV/0!")


@dataclass(frozen=True, slots=True)
class _Row:
    name: str
    cells: list[str]


def read_table(text: str, reading: Printout) -> bool:
    """False if there is no table."""
    lines = text.splitlines()
    starts = [
        at for at, line in enumerate(lines) if _HEADER.fullmatch(line) and _rows(lines[at + 1 : at + 3])
    ]
    # Minitab puts the title "Coefficients" above the header.
    starts = [at for at in starts if at + 1 not in starts]
    if len(starts) > 1:
        raise DataError("The text holds several tables of coefficients. Paste one regression at a time.")
    if not starts:
        return False
    header, rows = lines[starts[0]], _rows(lines[starts[0] + 1 :])
    intercepts = [row for row in rows if _INTERCEPT.fullmatch(row.name)]
    if len(intercepts) != 1:
        raise DataError(
            "The table needs one row called Constant or Intercept. A line through the origin cannot be read."
        )
    width = len(intercepts[0].cells)
    slopes = [row for row in rows if row is not intercepts[0] and len(row.cells) >= min(width, 2)]
    slopes = [_with_whole_name(row, width + ("VIF" in header)) for row in slopes or rows[1:]]
    if len(slopes) > 1:
        raise several_terms([row.name for row in slopes])
    if not slopes or _INTERCEPT.fullmatch(slopes[0].name):
        raise DataError("The table has no row for the slope. Paste the whole of it.")
    # Where the column headings are lost, the usual order is assumed, and so must be checked.
    has_t = " " not in header or bool(_ERROR_THEN_T.search(header)) or width > 4
    if (len(intercepts[0].cells) < 3) != (len(slopes[0].cells) < 3) and has_t:
        raise DataError("One row of the table is cut short. Check that it was copied whole.")
    for name, row in (("intercept", intercepts[0]), ("slope", slopes[0])):
        _read_row(name, row, reading, has_t=has_t)
    reading.x = None if slopes[0].name in ("X Variable 1", "Slope") else slopes[0].name
    return True


def _rows(lines: list[str]) -> list[_Row]:
    rows = []
    for line in lines:
        if _END.match(line):
            break
        words = _NOT_A_CELL.sub("", line).split()
        count = next(
            (at for at, word in enumerate(reversed(words[1:])) if not _CELL.fullmatch(word)), len(words) - 1
        )
        if count > 0:
            rows.append(_Row(" ".join(words[:-count]), words[-count:]))
    return rows


def _with_whole_name(row: _Row, width: int) -> _Row:
    """The 1 of "Test 1" looks like a cell, until the row is compared with the intercept's."""
    extra = row.cells[:-width]
    if extra and all(map(str.isdigit, extra)):
        return _Row(" ".join([row.name, *extra]), row.cells[-width:])
    if extra and extra[0].isdigit():
        raise DataError(f"Cannot tell whether the {extra[0]} after {quote(row.name)} is part of its name.")
    return row


def _read_row(name: str, row: _Row, reading: Printout, *, has_t: bool) -> None:
    # A number left in the name means that a damaged cell has pushed the columns along.
    if not re.fullmatch(NUMBER, row.cells[0]) or re.search(r"(?:^| )\S*[0-9]\.[0-9]| -?\.[0-9]", row.name):
        raise DataError(f"Cannot find the coefficient in the row {quote(' '.join([row.name, *row.cells]))}.")
    estimate, *others = (number(cell) for cell in row.cells[:3] if re.fullmatch(NUMBER, cell))
    reading.note(name, estimate)
    if not has_t or len(others) < 2 or not others[0]:  # Excel prints a t of 65535 where the error is zero
        return
    error, t = others
    # R rounds t to three places, and may then pad it with zeros.
    slack = rounding_of(error) * abs(t) + max(rounding_of(t), Decimal("0.0005")) * abs(error)
    # A lone digit gets no allowance for rounding, since it may be the end of the name.
    slack += 0 if len(row.cells[0]) == 1 and name == "slope" else rounding_of(estimate)
    if error < 0 or abs(estimate - t * error) > 2 * slack + abs(estimate) / 100:
        raise DataError(
            f"The row for {quote(row.name)} does not add up: {estimate} / {error} is not its t of {t}. "
            "Check that it was copied whole."
        )
    # An error that was rounded to a digit or two would give another t than the one printed.
    is_rough = estimate and t and rounding_of(error) / error > max(Decimal("0.005"), rounding_of(t) / abs(t))
    reading.note(f"{name}_error", abs(estimate / t) if is_rough else error)
    if name == "slope":
        reading.note("t", t)
