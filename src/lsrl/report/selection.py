"""Views of a choice among predictors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from lsrl.advice import Message, option
from lsrl.analysis.analysis import Analysis
from lsrl.analysis.checks.catalogue import SUBJECTS
from lsrl.model.shortlist import Shortlist
from lsrl.report.document import Document, Grid, Item, Paragraph, Plot, Section
from lsrl.report.records import finite, fit_record, left_out_records
from lsrl.words import selection as words
from lsrl.words.equation import dated_equation
from lsrl.words.numbers import correlation, fixed, joined, places_for
from lsrl.words.rows import left_out_sentence, provenance
from lsrl.words.values import labelled
lazy from lsrl.plots.selection import plot_sizes

_CHANGE_WIDTH = 32
_ALWAYS_LISTED = 12
_LISTED_PAST_THE_CHOICE = 5


def size_records(shortlist: Shortlist) -> list[dict[str, Any]]:
    return [
        {
            "size": size,
            "terms": words.names_at(shortlist, size),
            "r_squared": shortlist.r_squared(size),
            "bic": shortlist.bic(size),
            "prediction_error": shortlist.error_at(size),
        }
        for size in shortlist.sizes
    ]


@dataclass(frozen=True)
class SelectionView:
    shortlist: Shortlist
    best: Analysis
    formula: str

    def sentences(self) -> list[Message]:
        return [each.text for each in (*self._choice(), *self._method())]

    def document(self, *, in_full: bool) -> Document:
        shortlist, model = self.shortlist, self.best.model
        chosen = [Paragraph(dated_equation(model), "equation")]
        flagged = [SUBJECTS[result.kind] for result in self.best.results if result.flagged]
        if flagged:
            chosen.append(Paragraph(f"The checks found {joined(flagged)}.", "flag"))
        chosen.append(
            Paragraph(t"For its whole analysis, fit it with {option('formula', self.formula)}.", "aside")
        )
        sections = [
            Section("Choice", self._choice()),
            Section("The best model of each size", self._sizes(in_full)),
            Section("The chosen model", chosen),
            Section("Method", self._method()),
        ]
        return Document(f"Which predictors of {labelled(shortlist.y)}?", self._rows(), sections)

    def record(self) -> dict[str, Any]:
        shortlist = self.shortlist
        return finite(
            {
                "n": shortlist.moments.n,
                "y": shortlist.y.name,
                "method": shortlist.search.method,
                "folds": len(shortlist.shares),
                "sizes": size_records(shortlist),
                "size": shortlist.size,
                "formula": self.formula,
                "prediction_error": shortlist.prediction_error,
                "predicted_r_squared": shortlist.predicted_r_squared,
                "error_of_mean": shortlist.error_at(0),
                "beats_mean": shortlist.beats_no_terms,
                "sentences": self.sentences(),
                "left_out": left_out_records(shortlist.left_out),
                "best": fit_record(self.best),
            }
        )

    def _rows(self) -> list[Paragraph]:
        left_out = self.shortlist.left_out
        texts = [provenance(self.best), *(left_out_sentence(*each) for each in left_out.items())]
        excluded = self.best.model.left_out.get("excluded")
        patchy = excluded.count if excluded else 0
        if "excluded" in left_out:
            patchy -= left_out["excluded"].count
        if patchy > 0:
            texts.append(words.same_rows_sentence(patchy))
        return [Paragraph(text, "aside") for text in texts]

    def _choice(self) -> list[Paragraph]:
        shortlist = self.shortlist
        return [
            Paragraph(words.choice_sentence(shortlist), "plain" if shortlist.beats_no_terms else "flag"),
            Paragraph(words.error_sentence(shortlist)),
            *(Paragraph(text, "flag") for text in words.doubts(shortlist, self.best.model)),
            Paragraph(words.too_hopeful(shortlist), "flag"),
        ]

    def _method(self) -> list[Paragraph]:
        return [Paragraph(say(self.shortlist)) for say in (words.search_sentence, words.folds_sentence)]

    def _sizes(self, in_full: bool) -> list[Item]:
        shortlist = self.shortlist
        sizes = shortlist.sizes
        if not in_full:
            sizes = sizes[: max(_ALWAYS_LISTED, shortlist.size + _LISTED_PAST_THE_CHOICE)]
        key = "Each model is the one above it, with the terms that are added (+) and dropped (-)."
        if sizes != shortlist.sizes:
            key += f" Sizes up to {shortlist.sizes[-1]} were tried; the report and the JSON list them all."
        rows = [row for size in sizes for row in _grid_rows(shortlist, size)]
        return [
            Plot(partial(plot_sizes, shortlist), "The typical error of the best model of each size."),
            Grid(["terms", "size", "R²", "BIC", "error on new cases", ""], rows),
            Paragraph(key, "aside"),
        ]


def _grid_rows(shortlist: Shortlist, size: int) -> Iterator[list[str]]:
    """A long change runs on into further rows, since a cell would be cut short."""
    before, now = words.names_at(shortlist, size - 1), words.names_at(shortlist, size)
    changes = [f"+ {name}" for name in now if name not in before]
    changes += [f"- {name}" for name in before if name not in now]
    lines = changes[:1]
    for change in changes[1:]:
        if len(lines[-1]) + len(change) < _CHANGE_WIDTH:
            lines[-1] += f" {change}"
        else:
            lines.append(change)
    is_perfect, error = shortlist.is_perfect(size), shortlist.error_at(size)
    figures = [
        str(size),
        correlation(shortlist.r_squared(size), is_perfect),
        "" if is_perfect else fixed(shortlist.bic(size), 1),
        fixed(error, places_for(shortlist.error_at(1) if is_perfect else error, 4)),
        "chosen" if size == shortlist.size else "",
    ]
    yield [lines[0], *figures]
    for line in lines[1:]:
        yield [f"  {line}", *("" for _ in figures)]
