"""Marks a written answer: by the review's rubric, or by the ideas that its question calls for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from lsrl.teach.practice.mark import Mark
from lsrl.teach.review import Facts, Verdict, review_cell
from lsrl.teach.review.passage import Hit, Passage
from lsrl.teach.review.rubrics.verdicts import plain_verdict
from lsrl.teach.review.verdict import Criterion, Remark

_NO = "no clear|obvious|real|convincing|big? curve_or|outlier_or|outliers_or?"
LINE_SUITS = "appropriate|suitable|fine|ok|okay|works|good|reasonable|valid|fits|fit|use"
CURVED = "curve*|curvy|nonlinear|non_linear|bend*|parabol*|you_shape*|arch|exponential|quadratic|not_linear"
_NULL = "null|h0|ho|h_#|hnull"
_NO_LINK = "there? is|was|are? no linear|real? relationship|association|correlation|link"
_NULL_ACCEPTED = (
    f"accept|accepts|accepted|accepting|confirm*|prove|proves|proved|proving that? the|our? {_NULL}",
    f"{_NULL} hypothesis? is|was|must_be accepted|true|correct|right|proven|proved|confirmed",
    f"prove|proves|proved|proving|proof|confirm*|evidence that|of? {_NO_LINK}",
)
_OVERSTATED = (
    "prove|proves|proved|proving|proof",
    "there is|was no linear|real? relationship|association|correlation|link",
    "X|Y|they are|is not_related|not_associated|not_correlated|unrelated",
    "true|population slope is|=|equals|must_be #",
)
_SUPPOSED = "if|assum*|suppos*|given|could|may|might|maybe|possib*|plausib*|consistent|under|when"
_SUPPOSED += "|fail*_to_prove|insufficient|lack*"
_SAYING = "that|of|is|says|states|which|:|,|(|hypothesis"


@dataclass(frozen=True, slots=True)
class Rubric:
    about: str
    case: Sequence[float] | None = None

    def mark(self, facts: Facts, text: str) -> Mark:
        # The question's own key stands in for the review's model answer.
        return _mark_of(replace(review_cell(facts, text, self.about, self.case), model_sentence=None))


@dataclass(frozen=True, slots=True)
class Idea:
    """Patterns are those of the review's passages, and count only where they are not denied."""

    name: str
    shown_by: Sequence[str]
    against: Sequence[str] = ()
    opening: bool | None = None
    """The yes or no that states it, if there is one."""
    unclear: Sequence[str] = ()
    """Wording that may mean it or its opposite."""


@dataclass(frozen=True, slots=True)
class Ideas:
    ideas: Sequence[Idea]
    quoted: Sequence[str] = ()
    """The question's own sentences, which earn nothing by being copied."""

    def mark(self, facts: Facts, text: str) -> Mark:
        return _mark_of(self.verdict(facts, text))

    def verdict(self, facts: Facts, text: str) -> Verdict:
        own = text
        for sentence in self.quoted:
            own = own.replace(sentence.rstrip("."), " ")
        passage, parts, mistakes, doubts = facts.read(own), [], [], []
        opening = plain_verdict(passage)
        for idea in self.ideas:
            stance = None if None in (opening, idea.opening) else opening == idea.opening
            hit = next(_said(passage, idea.against), None)
            # The "leverage" of "low leverage" shows nothing.
            is_shown = stance is True or any(
                not hit or each.at != hit.last for each in _said(passage, idea.shown_by)
            )
            parts.append(Criterion(idea.name, is_shown))
            if (hit or stance is False) and is_shown:
                doubts.append(f"It seems to go both ways on {idea.name}.")
            elif hit or stance is False:
                words = passage.quote_clause(hit.at if hit else 0)
                mistakes.append(Remark("wrong_reason", words, f"Look again at {idea.name}."))
            elif not is_shown and passage.has(*idea.unclear):
                doubts.append(f"Could not tell what it says of {idea.name}.")
        return Verdict(text=text, parts=tuple(parts), mistakes=tuple(mistakes[:1]), doubts=tuple(doubts))


class Conclusion(Ideas):
    """Of a test, which weighs evidence. It never shows the null hypothesis to be true, and proves nothing."""

    def verdict(self, facts: Facts, text: str) -> Verdict:
        verdict, passage = super().verdict(facts, text), facts.read(text)
        if hit := _claimed(passage, _NULL_ACCEPTED):
            why = "A test never accepts or proves the null hypothesis. It can only fail to reject it."
            return replace(verdict, mistakes=(Remark("wrong_reason", passage.quote_clause(hit.at), why),))
        if _claimed(passage, _OVERSTATED):
            return replace(
                verdict, parts=(*verdict.parts, Criterion("a conclusion in terms of evidence", False))
            )
        return verdict


def _claimed(passage: Passage, patterns: Sequence[str]) -> Hit | None:
    """The first match that is not denied, supposed or only quoted as a hypothesis."""
    for hit in passage.asserted(*patterns):
        clause = passage.clause(hit.at)
        is_supposed = passage.has(_SUPPOSED, within=range(clause.start, hit.at))
        if not (
            is_supposed
            or passage.follows(hit.at, f"{_NULL}|hypothesis|claim|idea|reject* {_SAYING}?4 the? true?")
        ):
            return hit
    return None


def _said(passage: Passage, patterns: Sequence[str]) -> Iterator[Hit]:
    """These answers are short and run on, so a denial reaches only a few words."""
    for hit in passage.find(*patterns):
        denial = passage.follows(hit.at, "not|never|fail*|insufficient ~3") or passage.follows(hit.at, _NO)
        if not denial:
            yield hit


def suitability(is_suitable: bool, *, is_asked: bool) -> Idea:
    """Whether a line suits the data. If that `is_asked` outright, a yes or no says it."""
    suits, fails = [LINE_SUITS], [f"not ~4 {LINE_SUITS}", "inappropriate|unsuitable|bad|poor"]
    sides = (suits, fails) if is_suitable else (fails, suits)
    return Idea("whether a line is suitable", *sides, opening=is_suitable if is_asked else None)


def _mark_of(verdict: Verdict) -> Mark:
    slip = verdict.mistakes[0].kind if verdict.mistakes else None
    return Mark(
        verdict.grade, slip, " ".join(each.why for each in verdict.mistakes) or verdict.summary, verdict
    )
