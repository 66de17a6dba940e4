"""All that the user has entered. It travels with each request, so the server has nothing to remember."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import TypeVar

from lsrl.errors import LsrlError
from lsrl.web.controls import PAGE, asked_for

T = TypeVar("T")


class FieldError(Exception):
    """A message that belongs beside one field."""

    def __init__(self, name: str, message: object) -> None:
        super().__init__(PAGE(message.message) if isinstance(message, LsrlError) else message)
        self.name = name


@dataclass(frozen=True, slots=True)
class Upload:
    name: str
    content: bytes


@dataclass
class Form:
    values: dict[str, str]
    upload: Upload | None = None
    action: str = ""
    """The button that was pressed."""
    errors: dict[str, str] = field(default_factory=dict)
    _shown: set[str] = field(default_factory=set)

    @staticmethod
    def of(fields: Mapping[str, str], upload: Upload | None = None) -> Form:
        values = {name: text for name, text in fields.items() if name.isidentifier() and name != "file"}
        action = values.pop("do", "")
        return Form(values, upload, action)

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "").strip()

    def __setitem__(self, name: str, text: str) -> None:
        self.values[name] = text

    def clear(self, *names: str) -> None:
        for name in names:
            self.values.pop(name, None)

    def has_moved_on(self, name: str, subject: object) -> bool:
        """Whether `subject` differs from what it was in the last request."""
        before, self[name] = self[name], digest(subject)
        return bool(before) and before != self[name]

    def show(self, name: str) -> str:
        """A field's text exactly as typed, for the control that displays it."""
        self._shown.add(name)
        return self.values.get(name, "")

    def out_of_sight(self) -> list[tuple[str, str]]:
        """What no control has displayed. It goes into hidden fields, to be there when its control returns."""
        return [(name, text) for name, text in self.values.items() if text and name not in self._shown]

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except FieldError as error:
            self.errors[error.name] = str(error)

    def attempt(self, work: Callable[[Form], T], suspects: Sequence[str], otherwise: str) -> T:
        """An error goes to the control that it asks for, or to the first suspect that it depends on."""
        try:
            return work(self)
        except LsrlError as error:
            blamed = (name for name in suspects if self[name] and not self._fails_without(name, work, error))
            raise FieldError(asked_for(error.message) or next(blamed, otherwise), error) from None

    def _fails_without(self, name: str, work: Callable[[Form], object], error: LsrlError) -> bool:
        with suppress(FieldError):
            try:
                work(replace(self, values=self.values | {name: ""}))
            except LsrlError as other:
                return str(other) == str(error)
        return False


def digest(subject: object) -> str:
    return sha256(subject if isinstance(subject, bytes) else ascii(subject).encode()).hexdigest()[:12]
