"""Marks a choice of verdict and reason. The other choices are the common misconceptions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Self

from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.mark import Mark
from lsrl.teach.review import Facts
from lsrl.teach.review.verdict import Grade

# Without its bracket or stop, the "A" of "A curve" would pass for a letter.
_LETTERED = re.compile(r"\s*\(?([a-z])(?:[.):]|\s*$)\s*(.*)", re.IGNORECASE | re.DOTALL)
_SECOND_LETTER = re.compile(r"(?<![\w'’])[a-f]\)|^or\b|^and\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Option:
    text: str
    why_not: str = ""
    """What to tell a student who chooses it. The right option has nothing here."""
    slip: str = "wrong_reason"
    is_half_right: bool = False

    @property
    def grade(self) -> Grade:
        if not self.why_not:
            return "complete"
        return "partial" if self.is_half_right else "wrong"


@dataclass(frozen=True, slots=True)
class Choice:
    options: Sequence[Option]

    @classmethod
    def shuffled(cls, options: Sequence[Option], dice: Dice) -> Self:
        return cls(dice.shuffled(options))

    @property
    def lettered(self) -> dict[str, Option]:
        return dict(zip(ascii_uppercase, self.options))

    @property
    def letter(self) -> str:
        """Of the right option."""
        return next(letter for letter, option in self.lettered.items() if option.grade == "complete")

    def key(self, working: str = "") -> str:
        return f"{self.letter}: {self.lettered[self.letter].text} {working}".rstrip()

    def chosen(self, text: str) -> Option | None:
        """By its letter, or by its words, which are what a form's export gives."""
        if option := self._worded(text):
            return option
        match = _LETTERED.fullmatch(text)
        if not match:
            return None
        option, rest = self.lettered.get(match[1].upper()), match[2]
        if option and _letters(rest).startswith(_letters(option.text)):
            return option
        return None if self._worded(rest) or _SECOND_LETTER.search(rest) else option

    def mark(self, facts: Facts, text: str) -> Mark:
        option = self.chosen(text)
        if not option:
            return Mark("unsure", None, "This is not one of the choices, so it is left to the teacher.")
        if option.grade == "complete":
            return Mark("complete", None, "That is the right choice.")
        return Mark(option.grade, option.slip, option.why_not)

    def _worded(self, text: str) -> Option | None:
        return next((each for each in self.options if _letters(each.text) == _letters(text)), None)


def _letters(text: str) -> str:
    """Exports differ in their spacing and punctuation."""
    return "".join(filter(str.isalnum, text.casefold()))
