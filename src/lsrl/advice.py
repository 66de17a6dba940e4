"""Advice is data. Each front end words it in its own voice: as a keyword, a flag or a control."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from string.templatelib import Template, convert
from typing import Any

READING_OPTIONS = (
    "encoding", "separator", "header_row", "missing", "decimal", "date_order", "clock", "dash", "keep_totals",
    "keep_codes", "keep_markers", "keep_spellings", "skip_bad_cells", "hidden",
)  # fmt: skip


type Message = str | Template
"""Advice goes in a t-string, such as t"Name one with {option('time')}.", which only a Voice makes text."""


class Advice:
    def __format__(self, _: str) -> str:
        raise TypeError("Advice has no wording of its own. Put it in a t-string.")


@dataclass(frozen=True, slots=True)
class Option(Advice):
    """Something that a user can set, by the library's name for it, and the values to choose among."""

    name: str
    values: tuple[Any, ...] = ()


@dataclass(frozen=True, slots=True)
class Aside(Advice):
    """Arguments to give, in brackets after the advice. None or False takes an argument away."""

    arguments: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class RowSpan:
    """Consecutive rows as the value of an option: its text is what people type, and its repr is Python."""

    first: int
    last: int

    def __str__(self) -> str:
        return f"{self.first}-{self.last}"

    def __repr__(self) -> str:
        return repr(range(self.first, self.last + 1))


@dataclass(frozen=True, slots=True, eq=False)
class Voice:
    setting: Callable[[str, Any], str]
    """An option with a value or, for ..., by itself."""
    phrases: Mapping[str, str]
    """For what is no plain option in this front end."""
    joiner: str | None = None
    """Between the arguments of an aside. Without one, asides are left out."""

    def __call__(self, message: Message) -> str:
        return "".join(map(self.say, parts_of(message)))

    def say(self, part: str | Advice) -> str:
        if isinstance(part, Option):
            choices = dict.fromkeys(self.setting(part.name, value) for value in part.values or [...])
            return self.phrases.get(part.name) or " or ".join(choices)
        if isinstance(part, Aside):
            if not (self.joiner and part.arguments):
                return ""
            taken_away_last = sorted(
                part.arguments.items(), key=lambda each: each[1] is None or each[1] is False
            )
            return f" ({self.joiner.join(self.setting(*each) for each in taken_away_last)})"
        return str(part)

    def throughout(self, record: Any) -> Any:
        """Dicts and lists, with every message in them worded."""
        if isinstance(record, dict):
            return {key: self.throughout(each) for key, each in record.items()}
        if isinstance(record, list):
            return list(map(self.throughout, record))
        return self(record) if isinstance(record, Template) else record


def parts_of(message: Message) -> Iterator[str | Advice]:
    if isinstance(message, str):
        yield message
        return
    for part in message:
        if isinstance(part, str):
            yield part
        elif isinstance(part.value, Advice):
            yield part.value
        elif isinstance(part.value, Template):
            yield from parts_of(part.value)
        else:
            yield format(convert(part.value, part.conversion), part.format_spec)


def sentences(*messages: Message | None) -> Template:
    """Those that are not empty, with a space between them."""
    said = [each for each in messages if each]
    spaced = [t" {each}" if at else t"{each}" for at, each in enumerate(said)]
    return sum(spaced, t"")


def option(name: str, *values: Any) -> Option:
    return Option(name, values)


def aside(**arguments: Any) -> Aside:
    return Aside(arguments)


def options_in(message: Message) -> list[Option]:
    return [part for part in parts_of(message) if isinstance(part, Option)]


def _keyword(name: str, value: Any) -> str:
    if name in READING_OPTIONS:
        return f"ReadOptions.{name}" if value is ... else f"read=ReadOptions({name}={value!r})"
    return f"{name}=" if value is ... else f"{name}={value!r}"


PYTHON = Voice(
    _keyword,
    {
        "extrapolate": "pass extrapolate=True",
        "by": "lsrl.analyse_groups",
        "table": "the table attribute",
        "save": "fit.save()",
    },
    ", ",
)
# A report is sent to others, who have neither the library, the command nor the page.
READER = Voice(
    lambda name, _: f"lsrl's “{name.replace('_', ' ')}” option", {"extrapolate": "ask lsrl to extrapolate"}
)
INSIST = t"To insist, {option('extrapolate')}."
