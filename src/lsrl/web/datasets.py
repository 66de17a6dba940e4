"""Choices belong to one data set. They outlast its edits, and wait on a shelf while another is in use."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, pairwise
from urllib.parse import parse_qsl, urlencode

from lsrl.advice import READING_OPTIONS
from lsrl.data.sources.opening import form_of
from lsrl.web.controls import SUMMARY_LABELS
from lsrl.web.form import Form, digest
from lsrl.web.lists import cells_of

Held = dict[str, str]

MODEL_FIELDS = ("log_x", "log_y", "degree", "through_origin", "weights", "interact", "season", "formula")
ERROR_FIELDS = ("errors", "cluster", "time", "sigma")
_ASKING_FIELDS = ("predict", "observed", "insisted", "readings", "insisted_readings", "sentence")
_CHOICES = {
    "sheet",
    *READING_OPTIONS,
    "x",
    "y",
    "by",
    "exclude",
    *MODEL_FIELDS,
    *ERROR_FIELDS,
    *_ASKING_FIELDS,
}
# Each column may have one of these. Fields that start with of_ say what the choices were made for.
COLUMN_PREFIXES = ("name_", "unit_", "baseline_", "predict_", "category_")
_SHELF_PLACES, _SAMPLE_SIZE, _MOST_MARKS, _MOST_CHARACTERS = 20, 48, 5000, 200_000


def is_choice(name: str) -> bool:
    return name.isidentifier() and (name in _CHOICES or name.startswith((*COLUMN_PREFIXES, "x_", "of_")))


@dataclass(frozen=True, slots=True)
class _Likeness:
    """Enough of a data set to know it again after an edit."""

    origin: str
    marks: set[str]
    """Of each two neighbouring values, which outlast a new row or column. Empty where there is no data."""
    names: set[str]

    def as_fields(self) -> Held:
        sample, names = (" ".join(sorted(each)[:_SAMPLE_SIZE]) for each in (self.marks, self.names))
        return {"of_origin": self.origin, "of_sample": sample, "of_names": names}

    def owns(self, held: Held) -> bool:
        """Two thirds of the values are the same, and the names are not all new."""
        sample, names = (set(held.get(name, "").split()) for name in ("of_sample", "of_names"))
        return (
            held.get("of_origin") == self.origin
            and 3 * len(sample & self.marks) >= 2 * min(len(sample), len(self.marks)) > 0
            and bool(names & self.names or not names or not self.names)
        )


def follow_data(form: Form) -> None:
    """Leaves in the form the choices of the data that it now holds, and no others."""
    data = _likeness(form)
    held = {name: text for name, text in form.values.items() if text and is_choice(name)}
    shelf = [dict(parse_qsl(entry)) for entry in form["shelf"].split()[:_SHELF_PLACES]]
    form.clear(*filter(is_choice, list(form.values)))
    sheet = held.get("sheet", "")
    if not held.get("of_sample"):  # made ahead of the data
        own = _taken(shelf, data) | (held if held.get("of_origin", data.origin) == data.origin else {})
    elif not data.owns(held):
        own = _taken(shelf, data)
        shelf.insert(0, held)
    elif sheet != held.get("of_sheet", ""):  # each sheet of a workbook is a data set
        own = _taken(shelf, data, sheet) | {"sheet": sheet}
        shelf.insert(0, held | {"sheet": held.get("of_sheet", "")})
    else:
        own = held
    form.values |= {name: text for name, text in own.items() if is_choice(name)}
    form.values |= data.as_fields() | {"of_sheet": own.get("sheet", "")}
    form["shelf"] = " ".join(map(urlencode, shelf[:_SHELF_PLACES]))


def _taken(shelf: list[Held], data: _Likeness, sheet: str | None = None) -> Held:
    places = (
        at for at, held in enumerate(shelf) if data.owns(held) and sheet in (None, held.get("sheet", ""))
    )
    return {} if (at := next(places, None)) is None else shelf.pop(at)


def _likeness(form: Form) -> _Likeness:
    source = form["source"]
    if source == "example":
        return _Likeness(source, _marks([form["example"]]), set())
    if source == "summary":
        return _Likeness(source, _marks((name, form[name]) for name in SUMMARY_LABELS if form[name]), set())
    if source == "lists":
        pairs = zip(
            *(cells_of(form.values.get(name, "")[:_MOST_CHARACTERS]) for name in ("list_x", "list_y"))
        )
        return _Likeness(source, _marks(pair for pair in pairs if any(pair)), set())
    if source == "paste":
        return _of_text(source, form["text"][:_MOST_CHARACTERS])
    if form.upload is None:
        return _Likeness(source, set(), set())
    name, content = form.upload.name, form.upload.content
    if form_of(content) != "text":
        return _Likeness(source, {digest(content)}, set())
    # The name is a mark of its own kind: another file is another data set, however like it.
    text = _of_text(source, content[:_MOST_CHARACTERS].decode("latin-1"))
    return _Likeness(source, _marks((name, mark) for mark in text.marks), text.names)


def _of_text(origin: str, text: str) -> _Likeness:
    separator = next((each for each in "\t;|," if each in text), None)
    rows = [[cell.strip() for cell in line.split(separator)] for line in text.splitlines()]
    rows = [row if len(row) > 1 else "".join(row).split() for row in rows]
    pairs = (pair for row in rows for pair in pairwise(row) if any(re.match(r"\W*\d", each) for each in pair))
    names = [cell for row in rows[:1] for cell in row if cell[:1].isalpha()]
    return _Likeness(origin, _marks(pairs), _marks(names))


def _marks(things: Iterable[object]) -> set[str]:
    """A thing that comes twice leaves two."""
    counts = Counter(islice(things, _MOST_MARKS))
    return {digest((thing, at))[:8] for thing, count in counts.items() for at in range(count)}
