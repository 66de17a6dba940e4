"""The review that users hold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lsrl.analysis.analysis import Analysis
from lsrl.api.shown import Shown
from lsrl.report.document import Document
from lsrl.teach.review import review_text
from lsrl.teach.review.views import review_document, review_record


class Review(Shown):
    """What `Fit.review` found: the `grade`, and the `parts` that a full answer `about` its question needs.

    Each of `mistakes` and `advice` has a `kind`, the `words` at fault, and `why`.

    >>> review = fit.review("The correlation is 0.6.")
    >>> review.grade, review.mistakes[0].why
    ('wrong', 'That figure is r². The correlation is r = 0.775.')
    """

    def __init__(self, analysis: Analysis, text: str, about: str | None = None) -> None:
        self._model = analysis.model
        self._verdict = verdict = review_text(analysis, text, about)
        self.grade, self.about, self.parts = verdict.grade, verdict.about, list(verdict.parts)
        self.mistakes, self.advice = list(verdict.mistakes), list(verdict.advice)
        self.status, self.summary = verdict.status, verdict.summary
        self.model_sentence = verdict.model_sentence

    def record(self) -> dict[str, Any]:
        """The review, as JSON would hold it.

        >>> fit.review("The slope is 0.6.").to_dict()["grade"]
        'partial'
        """
        return review_record(self._verdict)

    def __repr__(self) -> str:
        return str(self)

    def document(self, *, in_full: bool = False) -> Document:
        return review_document(self._verdict)

    @property
    def _inputs(self) -> Sequence[Path]:
        return self._model.inputs
