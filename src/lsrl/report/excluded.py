"""Shows the reader what was excluded by choice, and what difference that made."""

import math
from dataclasses import replace

from lsrl.analysis.analysis import Analysis
from lsrl.inference.comparison import Entry
from lsrl.model.model import Model
from lsrl.plots.excluded import Excluded, add_excluded, excluded_of
from lsrl.plots.scene import scene_of
from lsrl.report.document import Document, Grid, Item, Paragraph, Plot, Section
from lsrl.words.comparison import comparison_sentences, labels_for
from lsrl.words.equation import dated_equation
from lsrl.words.numbers import correlation, counted, signed
from lsrl.words.rows import rows_phrase
from lsrl.words.sentences import r_squared_symbol
from lsrl.words.values import value_text, y_text

_MOST_LISTED = 20


def with_excluded(document: Document, analysis: Analysis) -> Document:
    """Its first plot gains their points and the fit that keeps them, and a comparison follows that plot."""
    if not analysis.excluded:
        return document
    model, scene = analysis.model, scene_of(analysis)
    excluded = excluded_of(analysis)
    assert excluded is not None

    def extended(plot: Plot) -> Plot:
        return replace(
            plot,
            draw=lambda: add_excluded(plot.draw(), scene, excluded),
            description=f"{plot.description} Hollow points mark what was left out.",
        )

    first, *others = (
        replace(
            section,
            items=[
                extended(item) if isinstance(item, Plot) and item.is_of_the_data else item
                for item in section.items
            ],
        )
        for section in document.sections
    )
    title = f"With and without {rows_phrase(model.left_out['excluded'])}"
    comparison = Section(
        title, [*_comparison(excluded.whole, model), *_listing(model, excluded, analysis.row_word)]
    )
    return replace(document, sections=[first, comparison, *others])


def _comparison(whole: Model, model: Model) -> list[Item]:
    models = [whole, model]
    labels = labels_for(models)
    said = [f"{label.capitalize()}: {dated_equation(each)}" for label, each in zip(labels, models)]
    if model.terms.is_line:
        # The last sentence would only say that fits to different rows are not ranked.
        said.append(" ".join(comparison_sentences([Entry(each, None) for each in models], labels)[:-1]))
    elif math.isfinite(whole.r_squared + model.r_squared):
        before, after = (correlation(each.r_squared, each.is_perfect) for each in models)
        said.append(f"{r_squared_symbol(model)} is {before} with {labels[0]}, and {after} {labels[1]}.")
    return list(map(Paragraph, said))


def _listing(model: Model, excluded: Excluded, row_word: str) -> list[Item]:
    made, count, rows = excluded.predictions, len(excluded.y), []
    for at in range(min(count, _MOST_LISTED)):
        y, predicted = float(excluded.y[at]), float(made.predicted[at])
        cells = [value_text(*each) for each in zip((*model.xs, model.y), (*made.at(at), y))]
        gap = signed(y_text(model, y - predicted, is_difference=True)) if math.isfinite(predicted) else ""
        rows.append([str(excluded.row_numbers[at]), *cells, y_text(model, predicted) if gap else "", gap])
    headers = [row_word, *(each.name for each in (*model.xs, model.y)), "predicted", "residual"]
    note = f"Predicted by the fit without {'it' if count == 1 else 'them'}."
    if unusable := model.left_out["excluded"].count - count:
        note += f" Neither fit has the other {counted(unusable, row_word)}, for want of a usable value."
    if count > _MOST_LISTED:
        note += f" These are the first {_MOST_LISTED} of {counted(count, row_word)}."
    return [Grid(headers, rows), Paragraph(note, "aside")]
