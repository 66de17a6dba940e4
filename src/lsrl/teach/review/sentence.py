"""A sentence that can be searched by pattern, and knows which of its parts the writer asserts.

A pattern is a row of elements, one per token: `a|b` is either, `a_b` two tokens, `a*` any ending, `a?`
optional and `a?3` up to three. `~4` skips up to four tokens short of a comma, `@` marks what to report, `V`
is any variable or unit, and `$` the end. Every repeat is bounded, so no text can make a search slow.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate

from lsrl.teach.review.tokens import Token

_CLAUSE_STARTS = (
    "but|however|although|though|yet|whereas|while|instead|so|therefore|thus|hence|meaning|since|"
    "because|which|—",
    ",|:|-|and it|they|there|this|we|you|i|that_is|that_means|only|just|rather",
    ", and",
)
_DENIALS = (
    "not|no|never|nor|neither|none|nothing|nobody|whether|unclear|tempting|impossible|hardly|rarely|"
    "few|unlikely"
    "|wrong|incorrect|mistake|false|misleading|misconception|rather_than|instead_of|unless|avoid|without"
)
_NOT_DENIALS = (
    "not only|surprising*",
    "no|without a|any? doubt|matter|exception*|question|fail|wonder",
    "a few",
)
_DISOWNED = (
    "is|be|are|was ~1 wrong|incorrect|false|mistake|mistaken|misleading|unjustified|untrue|backwards|"
    "nonsense",
    "is|be|was not ~1 true|justified|shown|proven|proved|supported|established|the_case|what|something",
    "that|this|which|he|she is not right|correct|how",
    "can not be concluded|said|claimed|shown|inferred|proven|proved|assumed|established|determined",
    "we|you|i can not say|conclude|claim|prove|know that|this|so $",
)
_ABBREVIATIONS = re.compile("vs|about|e|g|i|sq|ft|lbs?|in|min|hrs?|yrs?|oz")


@dataclass(frozen=True, slots=True)
class Hit:
    """Positions of tokens."""

    first: int
    last: int
    marks: tuple[int, ...] = ()

    @property
    def at(self) -> int:
        return self.marks[0] if self.marks else self.first


class Sentence:
    def __init__(self, text: str, tokens: list[Token], *, is_question: bool = False) -> None:
        self.text, self.tokens, self._is_question = text, tokens, is_question
        self._answers: dict[tuple[str, ...], bool] = {}
        self._line = "".join(token.symbol + " " for token in tokens)
        self._offsets = [0, *accumulate(len(token.symbol) + 1 for token in tokens)]

    def __len__(self) -> int:
        return len(self.tokens)

    def find(self, *patterns: str, within: range | None = None) -> Iterator[Hit]:
        start, stop = (
            (0, len(self)) if within is None else (max(within.start, 0), min(within.stop, len(self)))
        )
        for pattern in patterns if start < stop else ():
            for match in _compiled(pattern).finditer(self._line, self._offsets[start], self._offsets[stop]):
                yield self._hit(match)

    def _hit(self, match: re.Match[str]) -> Hit:
        offsets = (*match.span(), *map(match.start, range(1, match.re.groups + 1)))
        first, after, *marks = (bisect_left(self._offsets, offset) for offset in offsets)
        return Hit(first, after - 1, tuple(marks))

    def has(self, *patterns: str, within: range | None = None) -> bool:
        if within is not None:
            return any(self.find(*patterns, within=within))
        if patterns not in self._answers:  # each sentence of an answer may ask this of every other
            self._answers[patterns] = any(self.find(*patterns))
        return self._answers[patterns]

    def asserted(self, *patterns: str, within: range | None = None) -> Iterator[Hit]:
        return (hit for hit in self.find(*patterns, within=within) if not self.denies(hit.at))

    def starting(self, at: int, *patterns: str) -> Hit | None:
        """The first of the patterns that matches from this very token."""
        for pattern in patterns if 0 <= at < len(self) else ():
            if match := _compiled(pattern).match(self._line, self._offsets[at]):
                return self._hit(match)
        return None

    def follows(self, at: int, pattern: str) -> Hit | None:
        """A match that ends just before this token."""
        return next(self.find(pattern + " $", within=range(at - 14, at)), None)

    def clause(self, at: int) -> range:
        after = bisect_left(self._starts, at + 1)
        return range(self._starts[after - 1], self._starts[min(after, len(self._starts) - 1)])

    def denies(self, at: int) -> bool:
        """A denial covers the rest of its clause; "that is wrong" covers all that came before."""
        start = self.clause(at).start
        return self._is_question or at < self._disowned or any(start <= each < at for each in self._denials)

    def quote(self, first: int = 0, last: int | None = None) -> str:
        chosen = self.tokens[max(first, 0) : None if last is None else last + 1]
        return " ".join(self.text[chosen[0].start : max(token.end for token in chosen)].split()).strip(",:— ")

    def quote_clause(self, at: int) -> str:
        clause = self.clause(at)
        opening = self.starting(clause.start, ",|:|-|—? and|but|so|which|meaning|therefore?")
        return self.quote(min(opening.last + 1, at) if opening else clause.start, clause.stop - 1)

    @cached_property
    def _starts(self) -> list[int]:
        starts = {hit.first for hit in self.find(*_CLAUSE_STARTS)}
        # These do not end a denial: "it does not mean that sales fell because of the heat".
        starts -= {hit.at for hit in self.find("@because|instead of", "not ~1 @so|yet|because")}
        starts -= {hit.at for hit in self.find("not say|mean|conclude|prove|show|claim ~12 @because")}
        return sorted({0, len(self), *starts})

    @cached_property
    def _denials(self) -> list[int]:
        harmless = {at for hit in self.find(*_NOT_DENIALS) for at in range(hit.first, hit.last + 1)}
        return [hit.first for hit in self.find(_DENIALS) if hit.first not in harmless]

    @cached_property
    def _disowned(self) -> int:
        return max((hit.first for hit in self.find(*_DISOWNED)), default=0)


def sentences_in(text: str, tokens: list[Token]) -> list[Sentence]:
    sentences, start = [], 0
    for at, token in enumerate(tokens):
        following = text[token.end : token.end + 3].lstrip(" ")[:1]
        is_abbreviation = token.symbol == "." and at and _ABBREVIATIONS.fullmatch(tokens[at - 1].word)
        is_wrapped = token.symbol == "\n" and (following.islower() or following.isdigit())
        if is_wrapped or (is_abbreviation and not following.isupper()):
            token.symbol = ""
        elif token.symbol in (".", "!", "?", ";", "\n"):
            sentences.append((tokens[start:at], token.symbol == "?"))
            start = at + 1
    sentences.append((tokens[start:], False))
    kept = [([token for token in part if token.symbol], is_question) for part, is_question in sentences]
    return [Sentence(text, part, is_question=is_question) for part, is_question in kept if len(part) > 1]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(r"(?<![^ ])" + "".join(map(_element, pattern.split(" "))))


def _element(element: str) -> str:
    if element == "$":
        return "$"
    if element[0] == "~":
        return rf"(?:[^ ,]+ ){{0,{element[1:]}}}?"
    words, optional, most = element.removeprefix("@").partition("?")
    choices = "|".join(map(_choice, words.split("|")))
    one = f"(?:(?:{choices}) )" + (f"{{0,{most or 1}}}" if optional else "")
    return f"({one})" if element[0] == "@" else one


def _choice(word: str) -> str:
    if word == "*":
        return r"\*"
    return re.escape(word).replace(r"\*", r"\w*").replace("_", " ").replace("V", "[XYU]")
