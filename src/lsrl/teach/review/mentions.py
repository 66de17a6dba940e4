"""Finds the variables and their units in a text, however the writer put them."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from lsrl.data.variable import Variable
from lsrl.model.model import Model
from lsrl.teach.review import lexicon
from lsrl.teach.review.lexicon import FAMILIES, SMALL_WORDS, UNIT_PHRASES, UNITS, VAGUE_HEADS, stem
from lsrl.teach.review.tokens import RESPONSE, SCALES, Token, tokens_of
from lsrl.words.units import with_unit

Phrase = tuple[str, ...]

# Words that carry the sense of an answer. One of them in a name stands for it only as part of the whole name.
_KEPT = SMALL_WORDS | {
    *f"{lexicon.UP}|{lexicon.DOWN}|{lexicon.MORE}|{lexicon.LESS}|{lexicon.MODEL}|long|short".split("|"),
    *("predicted", "expected", "actual", "residual", "slope", "intercept", "variation", "r", "r2", "change"),
}
_DEEDS = {"jump", "climb"}  # in a name these are what is measured, and no rise
_COUNTS = {"#", "a", "an", "each", "every", "per", "extra", "additional", "more", "fewer", "less", "another"}


class Counting(NamedTuple):
    unit: str | None  # what a variable is counted in
    dimension: str
    size: float
    scale: float  # 1000 for thousands of dollars


class Mentions:
    def __init__(self, model: Model, synonyms: Mapping[int, str]) -> None:
        """`synonyms` are further words for a variable. "+word" is more of it, and "-word" less."""
        variables = {**dict(enumerate(model.xs)), RESPONSE: model.y}
        self._phrases: dict[Phrase, set[int]] = defaultdict(set)
        self._unit_phrases: dict[Phrase, set[int]] = defaultdict(set)
        self._words: dict[str, set[int]] = defaultdict(set)
        self._related: dict[str, set[int]] = defaultdict(set)
        self._loose: dict[str, set[int]] = defaultdict(set)
        self.signs: dict[str, dict[int, int]] = defaultdict(dict)  # what "older" can describe, and which way
        self.measures = {at: _measure(variable) for at, variable in variables.items()}
        self._spellings = list(lexicon.OFTEN_MISSPELT)
        heads = [_name_words(variable.name)[-1:] for variable in variables.values()]
        for at, variable in variables.items():
            self._learn_name(at, variable.name, has_own_head=heads.count(heads[at]) == 1)
            self._learn_unit(at, variable.unit or "")
            for word in synonyms.get(at, "").split():
                if word[0] in "+-":
                    self.signs[word[1:]][at] = int(word[0] + "1")
                else:
                    self._related[stem(word)].add(at)
        taken = set(self.signs)
        for at, measure in self.measures.items():
            for family in (each for each in lexicon.BY_DIMENSION if each.dimension == measure.dimension):
                for word in family.signs.keys() - taken:
                    self.signs[word][at] = family.signs[word]
        self._related["y"].add(RESPONSE)
        if len(model.xs) == 1:
            self._related["x"].add(0)
        self._lengths = sorted({len(phrase) for phrase in (*self._phrases, *self._unit_phrases)} - {0})[::-1]

    def _learn_name(self, at: int, name: str, *, has_own_head: bool) -> None:
        if name.lower() not in ("predicted", "a", "the", "is", "of", "in", "not"):
            self._phrases[_phrase(name)].add(at)
        words = _name_words(name)
        stems = list(map(stem, words))
        # People join the words of a name, and clip a compound: "flowerbeds", "snow", "tags" for hashtags.
        clipped = re.findall(r"\w{4,}(?=(?:fall|ness|age)\b)|(?<=\w{4})\w{3}s\b", name.lower())
        for word in (*map("".join, pairwise(words)), *clipped):
            self._related[stem(word)].add(at)
        self._spellings += [word for word in words if len(word) > 5]
        families = [family for family in FAMILIES if family.names & set(stems)]
        # In "age of car" and "car age" alike, the car is only what is measured.
        telling = {each for family in families for each in family.names & set(stems)}
        is_enough = has_own_head and bool(telling) and not telling & VAGUE_HEADS
        for each in stems:
            (self._loose if is_enough and each not in telling | _DEEDS else self._words)[each].add(at)
            if len(each) > 5 and each in self._words and each[:6] not in "|".join(lexicon.OFTEN_MISSPELT):
                self._related[each[:6]].add(at)  # "satisfied" starts as "satisfaction" does
        for family in families:
            for each in family.related:
                self._related[each].add(at)
            for word, sign in family.signs.items():
                self.signs[word][at] = sign

    def _learn_unit(self, at: int, unit: str) -> None:
        written = [token.word for token in tokens_of(with_unit("2", unit)) if token.symbol != "#"]
        phrases = {_phrase(unit), tuple(map(stem, written))}
        for spellings in UNIT_PHRASES:
            if phrases & set(map(_phrase, spellings)):
                phrases |= set(map(_phrase, spellings))
        if not self.measures[at].unit:
            phrases |= {
                (stem(word),) for word in written[:1] if word not in _KEPT and word not in ("square", "cubic")
            }
        for phrase in phrases:
            if len(phrase) > 1 or (phrase and phrase[0] not in UNITS and phrase[0] not in SMALL_WORDS):
                self._unit_phrases[phrase].add(at)

    def mark(self, tokens: list[Token]) -> list[Token]:
        """The tokens, with each name or unit of several words as one."""
        stems = [stem(token.word) for token in tokens]
        marked: list[Token] = []
        at, units = 0, {each.unit for each in self.measures.values()}
        while at < len(tokens):
            token, is_counted = tokens[at], bool(marked) and marked[-1].symbol in _COUNTS
            length = self._mark_phrase(token, stems[at : at + max(self._lengths, default=0)], is_counted)
            # "A 12 in trunk" has inches, and "an increase of 1 in size" has none.
            is_preposition = {"of", "by"} & {*stems[at - 2 : at]} and self._words.keys() & stems[at : at + 3]
            if length:
                token.end = max(token.end, tokens[at + length - 1].end)
            elif token.word == "in" and is_counted and "inch" in units and not is_preposition:
                self._mark_unit(token, "inch", is_counted)
            elif marked and marked[-1].word == "more" and (form := lexicon.comparative_of(token.word)):
                token.word, token.symbol, token.start = form, form, marked.pop().start
            elif token.symbol != "#" or token.word in self._words:
                self._mark_word(token, is_counted)
            marked.append(token)
            at += length or 1
        return marked

    def _mark_phrase(self, token: Token, stems: list[str], is_counted: bool) -> int:
        for length in self._lengths:
            phrase = tuple(stems[:length])
            is_unit = phrase in self._unit_phrases and (is_counted or phrase not in self._phrases)
            owners = (self._unit_phrases if is_unit else self._phrases).get(phrase)
            # Where y is called "hours", the hours of "3 hours" may still be x's unit.
            others = {stem(each.unit or "") for at, each in self.measures.items() if at not in (owners or ())}
            if is_counted and not is_unit and length == 1 and phrase[0] in others:
                return 0
            if owners and len(phrase) == length:
                if is_unit:
                    token.unit = self.measures[min(owners)].unit or "own"
                elif phrase[0] in UNITS and is_counted:
                    token.unit = UNITS[phrase[0]][0]
                _assign(token, owners)
                return length
        return 0

    def _mark_word(self, token: Token, is_counted: bool) -> None:
        key = stem(token.word)
        if key in UNITS and (is_counted or len(token.word) > 2) and self._mark_unit(token, key, is_counted):
            return
        if (token.word in _KEPT and key not in _DEEDS) or token.word in self.signs:
            return
        if owners := self._words.get(key) or self._related.get(key) or self._related.get(token.word[:6]):
            if len(owners) == 1:
                _assign(token, owners)
        elif len(owners := self._loose.get(key, set())) == 1:
            token.variable = min(owners)
        elif meant := lexicon.word_meant(token.word, self._spellings):
            token.word = token.symbol = "variation" if meant == "variability" else meant
            if len(owners := self._words.get(stem(meant), set())) == 1:
                _assign(token, owners)

    def _mark_unit(self, token: Token, key: str, is_counted: bool) -> bool:
        unit, _, size = UNITS[key]
        owners = {at for at, measure in self.measures.items() if measure.unit == unit}
        if is_counted:
            # With an age in months and a life in hours, years belong to the one and minutes to the other.
            gaps = {at: abs(math.log(size / self.measures[at].size)) for at in self.sharing(unit)}
            is_known = all(self.measures[at].unit for at in gaps)
            owners = owners or {at for at in gaps if not is_known or gaps[at] == min(gaps.values())}
            token.unit = unit
        elif unit == "point":  # more often a point of the plot
            return False
        if unit != "%" and (owners or is_counted):
            named = self._words.get(key, set())
            _assign(token, named if len(named) == 1 and not owners else owners)
        return bool(owners) or is_counted

    def sharing(self, unit: str | None) -> list[int]:
        """The variables that could be counted in this unit."""
        dimension = UNITS[stem(unit)][1] if unit and stem(unit) in UNITS else None
        return [at for at, measure in self.measures.items() if measure.dimension == dimension]

    def factors(self, variable: int, unit: str | None) -> list[float]:
        """What may turn a number in `unit` into the variable's own."""
        measure = self.measures[variable]
        is_convertible = measure.unit and unit and variable in self.sharing(unit)
        factor = UNITS[stem(unit or "")][2] / measure.size if is_convertible else 1.0
        return [factor] if measure.scale == 1 else [factor / measure.scale, factor]


def _assign(token: Token, owners: set[int]) -> None:
    token.variable = min(owners) if len(owners) == 1 else None
    token.symbol = "U" if token.variable is None else "Y" if token.variable == RESPONSE else "X"


def _phrase(text: str) -> Phrase:
    return tuple(stem(token.word) for token in tokens_of(text[:200]))


def _name_words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", name[:200])
    words = [token.word for token in tokens_of(re.split(r" per ", spaced)[0])]
    return [word for word in words if word[-1].isalpha() or word[0].isalpha() if word not in _KEPT - _DEEDS]


def _measure(variable: Variable) -> Counting:
    written = (variable.unit or "").lower()
    scale = next((size for word, size in SCALES.items() if word in written), 1e3 if "000" in written else 1.0)
    in_name = [stem(word) for word in _name_words(variable.name)]
    in_unit = ["inch"] if written == "in" else [key for key in _phrase(written) if key != "s" or scale == 1]
    is_compound = any(written in spellings for spellings in UNIT_PHRASES[:-2])
    is_compound |= bool(re.search(r"square|cubic|\b(sq|cu)\b|[²³]", written))
    for key in [] if is_compound else in_unit if written else in_name:
        if key in UNITS and (written or len(key) > 2):
            return Counting(*UNITS[key], scale)
    dimensions = [family.dimension for family in FAMILIES if family.names & set(in_name)]
    return Counting(None, dimensions[0] if dimensions and (not written or scale > 1) else "", 1, scale)
