"""What a review finds."""

from dataclasses import dataclass
from typing import Literal

from lsrl.words.numbers import counted, joined

Grade = Literal["complete", "partial", "wrong", "unsure"]

QUESTIONS = {
    "association": "the association",
    "slope": "the slope",
    "intercept": "the intercept",
    "r_squared": "r²",
    "residual_sd": "the typical error",
    "prediction": "a prediction",
    "residual": "a residual",
    "extrapolation": "predicting outside the data",
    "cause": "cause",
    "slope_interval": "the slope's interval",
}
KINDS = {
    "causal": "Claims a cause",
    "deterministic": "States a prediction as certain",
    "points_on_line": "Reads r² as a count or as accuracy",
    "r_vs_r_squared": "Confuses r with r²",
    "wrong_direction": "Wrong direction",
    "wrong_number": "Wrong number or unit",
    "swapped_roles": "Swaps x and y",
    "extrapolation": "Trusts the line outside the data",
    "wrong_strength": "Wrong strength",
    "wrong_form": "Misreads the plot",
    "wrong_meaning": "Gives a figure the wrong meaning",
    "wrong_reason": "Wrong verdict or reason",
    "wrong_question": "Answers another question",
    "no_interpretation": "Gives only a number",
}


@dataclass(frozen=True, slots=True)
class Remark:
    kind: str  # of mistake, or of advice
    words: str  # the writer's own
    why: str


@dataclass(frozen=True, slots=True)
class Criterion:
    name: str  # of one thing that a full answer needs
    is_found: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    text: str
    about: str | None = None
    parts: tuple[Criterion, ...] = ()
    mistakes: tuple[Remark, ...] = ()
    doubts: tuple[str, ...] = ()
    advice: tuple[Remark, ...] = ()
    model_sentence: str | None = None
    skipped: Literal["blank", "too_long"] | None = None

    @property
    def grade(self) -> Grade:
        if self.mistakes or self.skipped == "blank":
            return "wrong"
        if self.doubts or not any(part.is_found for part in self.parts):
            return "unsure"
        return "partial" if self.missing else "complete"

    @property
    def missing(self) -> list[str]:
        return [part.name for part in self.parts if not part.is_found]

    @property
    def status(self) -> str:
        return self.skipped or {"wrong": "mistakes", "unsure": "not_understood"}.get(self.grade, "none_found")

    @property
    def summary(self) -> str:
        if self.skipped:
            return "No answer." if self.skipped == "blank" else "Not checked: this answer is too long."
        if self.grade == "unsure":
            why = " ".join(self.doubts) or "None of the parts of a full answer was recognised."
            return f"{'Unsure' if self.parts else 'Not checked'}. {why}"
        if self.mistakes:
            return f"Wrong: found {counted(len(self.mistakes), 'mistake')}."
        return f"Partial: did not find {joined(self.missing, 'or')}." if self.missing else "Complete."
