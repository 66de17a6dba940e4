"""All that the user has entered. It travels with each request, so the server has nothing to remember."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256

from lsrl.exceptions import LsrlError
from lsrl.web.controls import PAGE, asked_for

FILE_FIELDS = ("file", "new_rows", "hand_ins")


class FieldError(Exception):
    """A message that belongs beside one field."""

    def __init__(self, name: str, message: object) -> None:
        super().__init__(PAGE(message.message) if isinstance(message, LsrlError) else message)
        self.name = name


class UnfinishedError(FieldError):
    """A field is still empty. That is no fault until the user asks for the answer."""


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
    new_rows: Upload | None = None
    withheld: Sequence[str] = ()
    """The fields that the browser kept back, for their size."""
    hand_ins: Sequence[Upload] = ()
    errors: dict[str, str] = field(default_factory=dict)
    _shown: set[str] = field(default_factory=set)
    _placed: set[str] = field(default_factory=set)

    @staticmethod
    def of(fields: Mapping[str, str], uploads: Mapping[str, Sequence[Upload]]) -> Form:
        values = {
            name: text for name, text in fields.items() if name.isidentifier() and name not in FILE_FIELDS
        }
        action, withheld = values.pop("do", ""), values.pop("withheld", "").split()
        file, new_rows = (next(iter(uploads.get(name, ())), None) for name in ("file", "new_rows"))
        return Form(values, file, action, new_rows, withheld, uploads.get("hand_ins", ()))

    def __getitem__(self, name: str) -> str:
        return self.values.get(name, "").strip()

    def __setitem__(self, name: str, text: str) -> None:
        self.values[name] = text

    def clear(self, *names: str) -> None:
        for name in names:
            self.values.pop(name, None)

    def show(self, name: str) -> str:
        """A field's text exactly as typed, for the control that displays it."""
        self._shown.add(name)
        return self.values.get(name, "")

    def show_error(self, name: str) -> str:
        self._placed.add(name)
        return self.errors[name]

    def stray_errors(self) -> list[str]:
        """Those whose field is not on the page, which must be told all the same."""
        return [text for name, text in self.errors.items() if name not in self._placed]

    def out_of_sight(self) -> list[tuple[str, str]]:
        """What no control has displayed. It goes into hidden fields, to be there when its control returns."""
        return [(name, text) for name, text in self.values.items() if text and name not in self._shown]

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        try:
            yield
        except FieldError as error:
            self.note(error)

    def note(self, error: FieldError, button: str = "analyse") -> None:
        """`button` is the one that asks for the answer that the field is needed for."""
        if not isinstance(error, UnfinishedError) or self.action in ("enter", button):
            self.errors[error.name] = str(error)

    def attempt[T](self, work: Callable[[Form], T], suspects: Sequence[str], otherwise: str) -> T:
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
