"""Advice is data. Each front end words it in its own voice: as a keyword, a flag or a control."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

READING_OPTIONS = (
    "encoding", "separator", "header_row", "missing", "decimal", "date_order", "clock", "dash", "keep_totals",
    "keep_codes", "hidden",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Option:
    """Something that a user can set, by the library's name for it, and the values to choose among."""

    name: str
    values: tuple[Any, ...] = ()


@dataclass(frozen=True, slots=True)
class Aside:
    """Arguments to give, in brackets after the advice. None or False takes an argument away."""

    arguments: Mapping[str, Any]


@dataclass(frozen=True, slots=True, eq=False)
class Voice:
    setting: Callable[[str, Any], str]
    """An option with a value or, for ..., by itself."""
    phrases: Mapping[str, str]
    """For what is no plain option in this front end."""
    joiner: str | None = None
    """Between the arguments of an aside. Without one, asides are left out."""

    def __call__(self, text: str) -> str:
        return self.join(text.parts) if isinstance(text, Message) else text

    def join(self, parts: tuple[Part, ...]) -> str:
        return "".join(map(self._say, parts))

    def _say(self, part: Part) -> str:
        if isinstance(part, Option):
            choices = dict.fromkeys(self.setting(part.name, value) for value in part.values or [...])
            return self.phrases.get(part.name) or " or ".join(choices)
        if isinstance(part, Aside):
            taken_away_last = sorted(
                part.arguments.items(), key=lambda each: each[1] is None or each[1] is False
            )
            settings = (self.setting(*each) for each in taken_away_last)
            return f" ({self.joiner.join(settings)})" if self.joiner and part.arguments else ""
        return part


Part = str | Option | Aside


class Message(str):
    """Text as the library words it, which keeps its advice for other voices. Join messages with +."""

    parts: tuple[Part, ...]

    def __new__(cls, *parts: Part) -> Message:
        flat = tuple(each for part in parts for each in getattr(part, "parts", [part]))
        message = super().__new__(cls, PYTHON.join(flat))
        message.parts = flat
        return message

    def __add__(self, other: str) -> Message:
        return Message(self, other)

    def __radd__(self, other: str) -> Message:
        return Message(other, self)

    def __reduce__(self) -> tuple[Any, ...]:
        return Message, self.parts


def option(name: str, *values: Any) -> Message:
    return Message(Option(name, values))


def aside(**arguments: Any) -> Message:
    return Message(Aside(arguments))


def options_in(text: str) -> list[Option]:
    return [part for part in getattr(text, "parts", ()) if isinstance(part, Option)]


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
INSIST = "To insist, " + option("extrapolate") + "."
