"""Which question a column answers, by the ways in which forms, Canvas and Moodle head their columns."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from lsrl.advice import option
from lsrl.data.naming import listing, quote
from lsrl.exceptions import DataError, UsageError
from lsrl.teach.practice import Worksheet

_NUMBERED = re.compile(
    r"\s*(?:q(?:uestion)?|answer|response|#)?[\s_#]*0*(\d{1,3})(?:\s*$|[.):]?\s|[.):](?!\d))", re.IGNORECASE
)
_CANVAS = re.compile(r"(\d+): ?(.*)", re.DOTALL)
_POINTS = re.compile(r"\d+(\.\d+)?")
_MOODLE = re.compile(r"(question|response|right answer) (\d+)", re.IGNORECASE)
_GOOGLE_EXTRA = re.compile(r".*\[(score|feedback)\]", re.IGNORECASE | re.DOTALL)
# What each question of an exported bank starts with.
_TAG = re.compile(r"Worksheet (\d{1,15}), ([a-z-]+ \d)\b")
_SHORTEST_PROMPT = 12  # letters that a header must share with a prompt


class Asked(NamedTuple):
    sheet: Worksheet
    number: int
    column: int


def is_numbered(header: str) -> bool:
    return bool(_NUMBERED.match(header) or _TAG.search(header))


def plain_headers(headers: Sequence[str]) -> dict[int, str]:
    """By their places, without Canvas's ids or the columns that only repeat a system's own marking."""
    plain = {at: header.strip() for at, header in enumerate(headers)}
    has_responses = any(header.casefold().startswith("response ") for header in headers)
    for at, header in list(plain.items()):
        canvas, moodle = _CANVAS.fullmatch(header), _MOODLE.fullmatch(header)
        if canvas and _POINTS.fullmatch(plain.get(at + 1, "")):
            plain[at] = canvas[2]
            del plain[at + 1]
        elif canvas and len(canvas[1]) > 3:
            plain[at] = canvas[2]
        elif _GOOGLE_EXTRA.fullmatch(header) or (
            moodle and has_responses and moodle[1].casefold() != "response"
        ):
            del plain[at]
    return plain


class Columns:
    """The columns of one table that may hold answers."""

    def __init__(self, headers: Sequence[str], taken: Collection[int | None]) -> None:
        self.headers = headers
        self.plain = {at: text for at, text in plain_headers(headers).items() if at not in taken}
        places = {header.strip().casefold(): at for at, header in enumerate(headers)}
        moodle = {at: _MOODLE.fullmatch(text) for at, text in self.plain.items()}
        self.responses = {
            at: match[2] for at, match in moodle.items() if match and match[1].casefold() == "response"
        }
        self._wordings = {at: places.get(f"question {number}") for at, number in self.responses.items()}

    def wordings(self, cells: list[str]) -> dict[int, str]:
        """What each column asks. Moodle may give that row by row, beside the response."""
        in_row = {at: cells[place] for at, place in self._wordings.items() if place is not None}
        return self.plain | {at: text for at, text in in_row.items() if text.strip()}

    def is_answer(self, at: int) -> bool:
        return is_numbered(self.plain[at])

    def from_bank(self, cells: list[str], sheet_for: Callable[[int], Worksheet]) -> list[Asked]:
        """Each question of a bank names its own worksheet."""
        asked = []
        for at, text in self.wordings(cells).items():
            tag = _TAG.search(text)
            # Canvas has a column for every version, and gives points only for those that were drawn.
            is_canvas = at + 1 < len(cells) and _POINTS.fullmatch(self.headers[at + 1].strip())
            if not tag or (is_canvas and not cells[at].strip() and not cells[at + 1].strip()):
                continue
            sheet = sheet_for(int(tag[1]))
            found = [n for n, each in enumerate(sheet.questions, 1) if each.label == tag[2]]
            if not found or not _shows(text, sheet, found[0]):
                raise DataError(
                    t"“{tag[0]}” is not as lsrl makes it with these options. Give the {option('options')} "
                    t"with which the bank was made."
                )
            asked.append(Asked(sheet, found[0], at))
        return sorted(asked, key=lambda each: each.number)

    def on_sheet(self, cells: list[str], sheet: Worksheet, longest: int) -> list[Asked]:
        """By a question's wording, or else its number. `longest` is the most questions of any row's sheet."""
        columns: dict[int, int] = {}
        wordings = self.wordings(cells)
        for at, text in wordings.items():
            number = _worded(text, sheet, columns)
            # Where Moodle shows the wording, its own numbering counts questions that are not lsrl's.
            match = _NUMBERED.match(text)
            if number is None and match:
                number = int(match[1])
            if number is None:
                continue
            if not 1 <= number <= longest:
                raise UsageError(
                    t"The column {quote(self.headers[at])} is for question {number}, but the worksheet has "
                    t"{longest}. Give the same {option('topics')} as when it was made."
                )
            if number in columns:
                both = listing([self.headers[columns[number]], self.headers[at]])
                raise UsageError(f"Two columns are for question {number}: {both}. Rename or remove one.")
            columns[number] = at
        return [
            Asked(sheet, number, at)
            for number, at in sorted(columns.items())
            if number <= len(sheet.questions)
        ]


def _shows(text: str, sheet: Worksheet, number: int) -> bool:
    """Whether a bank's text has the question's prompt and story, as it would with the right options."""
    question, letters = sheet.questions[number - 1], _letters(text)
    story = question.exhibit.text if question.exhibit else sheet.story if question.is_on_the_table else ""
    # An export may cut a long text short, and then only its start can be checked.
    is_cut = text.rstrip().endswith(("…", "..."))
    return is_cut or (_letters(question.prompt) in letters and _letters(story) in letters)


def _worded(text: str, sheet: Worksheet, taken: Collection[int]) -> int | None:
    """The question whose kind or prompt this is. Where two have one prompt, they come in order."""
    letters = _letters(text)
    free = {number: each for number, each in enumerate(sheet.questions, 1) if number not in taken}
    prompts = {number: _letters(each.prompt) for number, each in free.items()}
    for number, question in free.items():
        if text.casefold() == question.kind or letters == prompts[number]:
            return number
    if _NUMBERED.match(text) or len(letters) < _SHORTEST_PROMPT:
        return None
    near = [number for number, prompt in prompts.items() if prompt.startswith(letters) or prompt in letters]
    return near[0] if len({prompts[number] for number in near}) == 1 else None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))
