"""Marks a written answer by rubric. Both `complete` and `wrong` need firm evidence."""

from collections.abc import Sequence

from lsrl.analysis.analysis import Analysis
from lsrl.exceptions import DataError, UsageError
from lsrl.teach.review.accounting import check_clauses, check_numbers
from lsrl.teach.review.cause import check_cause
from lsrl.teach.review.direction import judge_direction
from lsrl.teach.review.facts import Facts
from lsrl.teach.review.figures import check_figures, check_roles
from lsrl.teach.review.likeliest import likeliest_question
from lsrl.teach.review.model_answer import model_answer
from lsrl.teach.review.passage import Passage
from lsrl.teach.review.reading import OPENING, Reading
from lsrl.teach.review.rubrics import association, cases, closeness, residual, slope, verdicts
from lsrl.teach.review.rubrics.shared import check_certainty
from lsrl.teach.review.verdict import KINDS, QUESTIONS, Verdict

__all__ = ["KINDS", "MOST_CHARACTERS", "Facts", "Verdict", "review_cell", "review_text"]

MOST_CHARACTERS = 5000
_RUBRICS = {
    "association": association.mark_association,
    "slope": slope.mark_slope,
    "intercept": cases.mark_intercept,
    "r_squared": closeness.mark_r_squared,
    "residual_sd": closeness.mark_residual_sd,
    "prediction": cases.mark_prediction,
    "residual": residual.mark_residual,
    "extrapolation": verdicts.mark_extrapolation,
    "cause": verdicts.mark_cause,
    "slope_interval": slope.mark_slope_interval,
}
_NO_QUESTION = "Could not tell what this answer is about. Name the variables, and what you are interpreting."
_NO_RUBRIC = "lsrl has no rubric for this on a fit of this kind."
_ANOTHER_FIT = (
    "if|suppose|imagine ~6 removed|remove|swapped|switched|swap|switch|instead|converted",
    "without|removing|dropping|excluding the|that|this|those ~2 outlier*|point|points",
    "other|another|different|second|separate|reverse class|study|sample|line|model|regression|data*",
    "if|when the? r|r2|slope|correlation is|was|were|= positive|negative|#_,",
)
_OF_A_FIGURE = ("slope", "intercept", "r_squared", "residual_sd")
_OF_A_CASE = {"prediction", "residual", "extrapolation", "intercept"}


def review_text(analysis: Analysis, text: str, about: str | None = None) -> Verdict:
    if not isinstance(text, str):
        raise UsageError(f"The answer to review must be text, not {type(text).__name__}.")
    if not text.strip():
        raise UsageError("There is no answer to review: the text is empty.")
    if len(text) > MOST_CHARACTERS:
        raise DataError(f"The answer has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}.")
    return review_cell(Facts(analysis), text, about)


def review_cell(
    facts: Facts,
    text: str,
    about: str | None,
    case: Sequence[float] | None = None,
    *,
    asks_range: bool = False,
) -> Verdict:
    """A blank or overlong answer gets a verdict that says so. `case` is the x that the question names."""
    if about is not None and (not isinstance(about, str) or about not in QUESTIONS):
        raise UsageError(f"There is no question called {about!r}. The questions are: {', '.join(QUESTIONS)}.")
    if not text.strip() or len(text) > MOST_CHARACTERS:
        return Verdict(text=text, about=about, skipped="too_long" if text.strip() else "blank")
    if not facts.is_understood or not (whole := facts.read(text)):
        return Verdict(text=text, about=about, doubts=(_NO_QUESTION if facts.is_understood else _NO_RUBRIC,))
    readings = _by_question(facts, whole)
    if about:
        asked = Reading(facts, whole)
        asked.about, asked.is_asked, asked.case = about, True, case
        asked.asks_range = asks_range
        # Further sentences may speak of other figures, and are held to their own rubrics.
        asides = [each for each in readings if each.about in _OF_A_FIGURE and each.about != about]
        for each in asides:
            each.is_aside = True
        readings = [asked, *asides] if len(readings) > 1 else [asked]
    for reading in readings:
        _mark(reading)
    main = next((each for each in readings if each.mistakes and not about), readings[0])
    doubts = dict.fromkeys(doubt for each in readings if not each.is_aside for doubt in each.doubts)
    return Verdict(
        text=text,
        about=main.about,
        parts=tuple(main.parts),
        mistakes=tuple({remark.kind: remark for each in readings[::-1] for remark in each.mistakes}.values()),
        doubts=tuple(doubts)[:3],
        advice=tuple({remark.kind: remark for each in readings for remark in each.advice}.values()),
        model_sentence=model_answer(main),
    )


def _by_question(facts: Facts, whole: Passage) -> list[Reading]:
    """The answer in pieces. A sentence with no question of its own carries on from the one before."""
    pieces: list[tuple[int, str | None]] = []
    for sentence in whole.sentences:
        own = Reading(facts, Passage(whole.text, whole.tokens[sentence.start : sentence.stop]))
        about, last = likeliest_question(own), pieces[-1][1] if pieces else None
        is_same_case = {about, last} <= _OF_A_CASE and not any(each.is_of_x for each in own.quantities)
        is_new = about or (own.quantities and last in ("slope", "association"))
        if not pieces or (is_new and last and not is_same_case):
            pieces.append((sentence.start, about))
        elif about and (not last or about == "residual"):
            pieces[-1] = (pieces[-1][0], about)
    readings = []
    for (start, about), stop in zip(pieces, [*(start for start, _ in pieces[1:]), len(whole)]):
        readings.append(Reading(facts, Passage(whole.text, whole.tokens[start:stop]), whole))
        readings[-1].about = about
    return readings


def _mark(reading: Reading) -> None:
    about = reading.about
    if reading.has(*_ANOTHER_FIT) and about not in ("cause", "extrapolation"):
        reading.doubts.append("This seems to be about another fit, whose figures cannot be checked.")
        return
    check_cause(reading)
    check_roles(reading)
    if about and reading.facts.can_check(about):
        _RUBRICS[about](reading)
    else:
        reading.doubts.append(_NO_RUBRIC if about else _NO_QUESTION)
    # Whatever the question, what an answer adds must be true as well.
    check_figures(reading)
    judge_direction(reading)
    if about not in ("association", "extrapolation"):
        association.judge_strength(reading)
    if about not in ("residual", "residual_sd", "cause") or reading.found("causal"):
        check_certainty(reading)
    if reading.is_asked and about in _OF_A_FIGURE:
        _check_question(reading)
        _check_interpreted(reading)
    if reading.parts and not reading.mistakes and not reading.is_aside:
        check_numbers(reading)
        check_clauses(reading)


def _check_interpreted(reading: Reading) -> None:
    passage = reading.passage
    if passage.starting(0, "about? # V|%?3 .? $") and not reading.mistakes:
        reading.accuse(
            "no_interpretation", OPENING, "A number alone is no interpretation. Say what it means."
        )
    elif passage.starting(0, "the? slope|intercept|r2|s|it =|is about? # V|%?3 .? $"):
        reading.doubts.append("It gives the figure, and does not say what it means.")


def _check_question(reading: Reading) -> None:
    """A sound answer to another question has the wrong number for this one. Say what really happened."""
    if not reading.found("wrong_number") and any(part.is_found for part in reading.parts[:2]):
        return
    other = Reading(reading.facts, reading.passage)
    other.about = likeliest_question(other)
    if other.about in _OF_A_FIGURE and other.about != reading.about:
        _mark(other)
        if not other.mistakes and sum(part.is_found for part in other.parts) > 2:
            reading.mistakes.clear()
            why = f"The question is about {QUESTIONS[str(reading.about)]}, not {QUESTIONS[other.about]}."
            reading.accuse("wrong_question", OPENING, why)
