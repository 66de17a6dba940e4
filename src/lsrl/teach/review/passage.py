"""Text that can be searched by pattern, and knows which of its parts the writer asserts.

A pattern is a row of elements, one per token: `a|b` is either, `a_b` two tokens, `a*` any ending, `a?`
optional and `a?3` up to three. `~4` skips up to four tokens short of a comma and `~~4` short of a full stop,
`@` marks what to report, `V` is any variable or unit, and `$` the end.
Every repeat is bounded, so no text can make a search slow.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

from lsrl.teach.review.tokens import Token

_CLAUSE_STARTS = (
    "but|however|although|though|yet|whereas|while|instead|so|therefore|thus|hence|meaning|since|"
    "because|which|—|.",
    *(",|:|-|and it|its|they|there|this|we|you|i|that_is|that_means|only|just|rather", ", and"),
)
_PIECE_STARTS = (
    "@with a|an|one|some|two|several",
    "except|apart_from|aside_from|other_than",
    ",|:|(|plus",
    "#|%|and @also",
    "#|V|%|line @and",
    "@and ~3 is|are|was|has|have|will|can|not",
)
_DENIALS = (
    "not|no|never|nor|neither|none|nothing|nobody|whether|unclear|tempting|impossible|hardly|rarely|few|"
    "doubt|unlikely|wrong|incorrect|mistake|false|mislead*|misconcep*|rather_than|instead_of|unless|without"
)
_NOT_DENIALS = (
    *("not only|surprising*", "no|without a|any? doubt|matter|exception*|question|fail|wonder", "a few"),
    *("no ~2 outlier*|unusual|gaps|clusters|curve*|X", "without ~1 X", "with|at no|none", "never X"),
    *("who|if|when ~2 do|does|did|has|have|had|can not|no", "X nobody|nothing|none"),
    *("no way ~2 not", "nothing else", "no ~2 to doubt", "no problem*|issue*", "no more ,|and? no less"),
)
# "No correlation" is a claim, but "no correlation does not mean causation" only lacks its comma.
_NO_LINK = "~1 correlation|relationship|association|one .|,|between|at|here|so|because|in|with|can|knows"
_DISOWNED = (
    "is|be|are|was ~1 wrong|incorrect|false|mistake|mistaken|misleading|unjustified|untrue|backwards",
    "is|be|was not ~1 true|justified|shown|proven|proved|supported|established|the_case|what|something",
    "can not be concluded|said|claimed|shown|inferred|proven|proved|assumed|established|determined",
    *("that|this|which|he|she is not right|correct|how", "can not say|conclude|claim|prove|know that|this $"),
)
_SUPPOSING = "could|may|might|maybe|perhaps|possib*|if_it|if_r|test|to_prove|to_say|to_show|experiment*"
_ASKING = "is|are|do|does|did|can|could|should|would|will|why|how|what"
_REPORTING = "that|mean|means|say|says|show*|prove*|conclude|claim|know|think|if"
_LOG_OF = (
    "natural? ln|log|logarithm of|the?2 ( the|predicted?2 @X|Y X|Y?2 )",
    "natural? ln|log|logarithm|logged of|the|predicted?3 @X|Y",
)
_OUTDOORS = "#|V|°|degrees|cold*|cool*|warm*|hot*|freezing|air|the it_is|it_gets? @outside", "@outside X|air"
_OF_THE_DATA = "of|what|those|these|that|our|this", "~3 range|data*|domain|sample|values|observ*", "the ~1 X"
_R_FOR_ARE = "we|they|you|there|points|dots|X|Y|predictions @r"
_ABBREVIATIONS = re.compile("vs|about|e|g|i|sq|ft|lbs?|in|min|hrs?|yrs?|oz")


class Hit(NamedTuple):
    first: int
    last: int
    marks: tuple[int, ...] = ()

    @property
    def at(self) -> int:
        return self.marks[0] if self.marks else self.first


class Passage:
    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens
        self._line = "".join(token.symbol + " " for token in tokens)
        self._offsets = [0, *accumulate(len(token.symbol) + 1 for token in tokens)]

    def __len__(self) -> int:
        return len(self.tokens)

    def find(self, *patterns: str, within: range | None = None) -> Iterator[Hit]:
        span = range(len(self)) if within is None else within
        start, stop = max(span.start, 0), min(span.stop, len(self))
        for pattern in patterns if start < stop else ():
            for match in _compiled(pattern).finditer(self._line, self._offsets[start], self._offsets[stop]):
                yield self._hit(match)

    def _hit(self, match: re.Match[str]) -> Hit:
        offsets = (*match.span(), *map(match.start, range(1, match.re.groups + 1)))
        first, after, *marks = (bisect_left(self._offsets, offset) for offset in offsets)
        return Hit(first, after - 1, tuple(marks))

    def has(self, *patterns: str, within: range | None = None) -> bool:
        return any(self.find(*patterns, within=within))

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

    def sentence(self, at: int) -> range:
        return next((each for each in self.sentences if at < each.stop), range(0))

    @cached_property
    def sentences(self) -> list[range]:
        """Each with its full stop."""
        ends = sorted({0, len(self), *(hit.at + 1 for hit in self.find("."))})
        return list(starmap(range, pairwise(ends)))

    @cached_property
    def pieces(self) -> list[range]:
        """The clauses, cut at commas too, so that a remark cannot shelter behind its neighbour."""
        starts = {*self._starts, *(hit.at for hit in self.find(*_PIECE_STARTS))}
        starts -= {
            hit.at
            for hit in self.find("between ~5 @and", "# V|%? @and #", "@plus or|#", "X @and Y", "Y @and X")
        }
        starts |= {each.start for each in self.sentences}
        return list(starmap(range, pairwise(sorted(starts))))

    def piece(self, at: int) -> range:
        return next(each for each in self.pieces if at in each)

    def denies(self, at: int) -> bool:
        """A denial covers the rest of its clause; "that is wrong" covers all that came before."""
        start = self.clause(at).start
        return at in self._disowned or any(start <= each < at for each in self._denials)

    def supposes(self, at: int) -> bool:
        """Whether this is only put forward as possible."""
        return self.has(_SUPPOSING, within=range(self.clause(at).start, at))

    def quote(self, first: int, last: int) -> str:
        end = max(token.end for token in self.tokens[first : last + 1])
        return " ".join(self.text[self.tokens[first].start : end].split()).lstrip(",:— ").rstrip(",.;! ")

    def quote_clause(self, at: int) -> str:
        clause = self.clause(at)
        opening = self.starting(clause.start, ",|:|-|—|.? and|but|so|which|meaning|therefore?")
        return self.quote(min(opening.last + 1, at) if opening else clause.start, clause.stop - 1)

    @cached_property
    def _starts(self) -> list[int]:
        starts = {hit.first for hit in self.find(*_CLAUSE_STARTS)}
        # These do not end a denial: "it does not mean that sales fell because of the heat".
        starts -= {
            hit.at
            for hit in self.find(
                "@because|instead of", "not ~1 @so|yet|because", "@so much", "or|is|are|its @so"
            )
        }
        starts -= {hit.at for hit in self.find("no|not|any ~2 @meaning", f"not {_REPORTING} ~12 @because")}
        return sorted({0, len(self), *starts})

    @cached_property
    def _denials(self) -> list[int]:
        harmless = {at for hit in self.find(*_NOT_DENIALS) for at in range(hit.first, hit.last + 1)}
        if self.starting(0, "no") and not self.starting(1, _NO_LINK):
            harmless.add(0)  # it answers the question
        return [hit.first for hit in self.find(_DENIALS) if hit.first not in harmless]

    @cached_property
    def _disowned(self) -> set[int]:
        """What is only asked, or is then called wrong."""
        hits = (hit for hit in self.find(*_DISOWNED) if not self.starting(hit.last + 1, "by"))
        spans = [range(self.sentence(hit.at).start, hit.at) for hit in hits]
        asked = (each for each in self.sentences if self.tokens[each[-1]].word == "?")
        spans += [each for each in asked if self.starting(each.start, _ASKING)]
        return {at for span in spans for at in span}


def passage_of(text: str, tokens: list[Token], logged: Collection[int]) -> Passage:
    """Every sentence is made to end in the same symbol, and words with two senses are told apart."""
    kept: list[Token] = []
    for token in tokens:
        following = text[token.end : token.end + 3].lstrip(" ")[:1]
        is_abbreviation = token.symbol == "." and kept and _ABBREVIATIONS.fullmatch(kept[-1].word)
        is_wrapped = token.symbol == "\n" and (following.islower() or following.isdigit())
        if token.symbol in (".", "!", "?", ";", "\n"):
            token.symbol = "."
            is_repeated = not kept or kept[-1].symbol == "."
            if is_wrapped or is_repeated or (is_abbreviation and not following.isupper()):
                continue
        kept.append(token)
    draft = Passage(text, kept)
    for hit in draft.find("cause"):
        if _is_because(draft, hit.at):
            kept[hit.at].word = kept[hit.at].symbol = "because"
    for hit in draft.find(_R_FOR_ARE):
        if not draft.starting(hit.at + 1, "is|was|=|of|value|squared|#|being|shows|equals"):
            kept[hit.at].word = kept[hit.at].symbol = "are"
    for hit in draft.find(*_OUTDOORS) if draft.has("outside") else ():
        is_weather = kept[hit.at].variable is not None or any(each.unit == "degree" for each in kept)
        if is_weather and not draft.starting(hit.at + 1, *_OF_THE_DATA):
            kept[hit.at].word = kept[hit.at].symbol = "outdoors"
    return Passage(text, _with_logs_joined(draft, logged) if logged else kept)


def _with_logs_joined(passage: Passage, logged: Collection[int]) -> list[Token]:
    """The log of a variable becomes one token, so that every pattern reads it as it does the variable."""
    tokens, dropped = passage.tokens, set()
    for hit in passage.find(*_LOG_OF):
        name = tokens[hit.at]
        if name.variable in logged and not name.unit:
            name.is_logged, name.end = True, max(name.end, tokens[hit.last].end)
            dropped |= {at for at in range(hit.first, hit.last + 1) if tokens[at].word != "predicted"}
    return [token for at, token in enumerate(tokens) if token.is_logged or at not in dropped]


def _is_because(passage: Passage, at: int) -> bool:
    """Of "cause": it joins two clauses if a subject follows it, or if the first already has its verb."""
    is_led = passage.follows(at, "not|to|can|could|will|would|do|does|did|may|might|must|a|the|of|prove*")
    if is_led or passage.starting(at, "cause and|or|.|,", "cause $"):
        return False
    subjects = "its|they|there|we|i|as|when|if|nobody|r|r2|of", "it|that|you|the_*|the_*_* is|are|was|can|do"
    if passage.starting(at + 1, *subjects) and not passage.starting(at + 1, "its ~1 Y to"):
        return True
    start = passage.clause(at).start
    start = max([start, *(hit.last + 1 for hit in passage.find(_REPORTING, within=range(start, at)))])
    has_verb = passage.has("is|are|its|was|not|will|would|should|tend*", within=range(start, at))
    return has_verb or bool(passage.follows(at, "yes|no ,?"))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(r"(?<![^ ])" + "".join(map(_element, pattern.split(" "))))


def _element(element: str) -> str:
    if element == "$":
        return "$"
    if element[0] == "~":
        return rf"(?:[^ .{'' if element[1] == '~' else ','}]+ ){{0,{element.lstrip('~')}}}?"
    words, optional, most = element.removeprefix("@").partition("?")
    choices = "|".join(map(_choice, words.split("|")))
    one = f"(?:(?:{choices}) )" + (f"{{0,{most or 1}}}" if optional else "")
    return f"({one})" if element[0] == "@" else one


def _choice(word: str) -> str:
    if word == "*":
        return r"\*"
    return re.escape(word).replace(r"\*", r"\w*").replace("_", " ").replace("V", "[XYU]")
