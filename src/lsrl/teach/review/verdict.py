"""What a review finds."""

from __future__ import annotations

from dataclasses import dataclass

from lsrl.words.numbers import counted

KINDS = {
    "causal": "Claims a cause",
    "deterministic": "States a prediction as certain",
    "points_on_line": "Reads r² as a count of points, or as accuracy",
    "r_vs_r_squared": "Confuses r with r²",
    "wrong_direction": "Wrong direction",
    "wrong_number": "Wrong number",
    "swapped_roles": "Swaps x and y",
    "extrapolation": "Trusts the line outside the data",
}


@dataclass(frozen=True, slots=True)
class Remark:
    """A mistake, or a piece of advice."""

    kind: str
    words: str
    """As the writer had them."""
    why: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Verdict:
    text: str
    topics: tuple[str, ...] = ()
    """What the answer was understood to be about."""
    mistakes: tuple[Remark, ...] = ()
    advice: tuple[Remark, ...] = ()
    model_sentence: str | None = None
    skipped: str | None = None
    """In a column of answers: "blank" or "too_long"."""

    @property
    def status(self) -> str:
        if self.skipped:
            return self.skipped
        return "mistakes" if self.mistakes else "none_found" if self.topics else "not_understood"

    @property
    def summary(self) -> str:
        """It never calls an answer right: rules can only fail to find fault."""
        if self.skipped:
            return "No answer." if self.skipped == "blank" else "This answer is too long to review."
        if self.mistakes:
            return f"Found {counted(len(self.mistakes), 'mistake')}."
        if self.topics:
            return "Found none of the mistakes that this review looks for."
        return (
            "Could not tell what this answer is about, so it was not checked. "
            "Name the variables, with their units, and what you are interpreting."
        )
