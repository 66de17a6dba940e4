"""The sentences of a choice among predictors."""

from lsrl.advice import Message, option
from lsrl.model.model import Model
from lsrl.model.shortlist import Shortlist
from lsrl.words.equation import term_name
from lsrl.words.numbers import counted, joined, percent, significant
from lsrl.words.values import change_text, fitted_name

# Of the rows. A fold should hold a tenth.
_LOPSIDED = 0.2


def names_at(shortlist: Shortlist, size: int) -> list[str]:
    return [term_name(term, shortlist.xs) for term in shortlist.terms_at(size)]


def choice_sentence(shortlist: Shortlist) -> str:
    names, count = joined(names_at(shortlist, shortlist.size)), len(shortlist.candidates)
    if not shortlist.beats_no_terms:
        return (
            f"No model from these {count} terms predicts new cases clearly better than "
            f"{_no_terms(shortlist)} does. The one shown, with {names}, may owe its place to chance."
        )
    if shortlist.size == count == 2:
        return f"Both terms are kept: {names}."
    if shortlist.size == count:
        return f"All {count} terms are kept: {names}."
    return f"Of {count} terms, the chosen model has {shortlist.size}: {names}."


def error_sentence(shortlist: Shortlist) -> str:
    if shortlist.is_perfect(shortlist.size) and shortlist.predicted_r_squared > 1 - 1e-9:
        return "It predicts rows that the search did not see to within their rounding."
    cases = "new cases"
    if shortlist.cluster:
        cases = f"cases from a new {shortlist.cluster}"
    return (
        f"On {cases} its typical error is {_error_text(shortlist, shortlist.prediction_error)}, against "
        f"{_error_text(shortlist, shortlist.error_at(0))} for {_no_terms(shortlist)}. Its predicted R² is "
        f"{percent(shortlist.predicted_r_squared)}; on the rows that chose it, R² is "
        f"{percent(shortlist.r_squared(shortlist.size))}."
    )


def too_hopeful(shortlist: Shortlist) -> str:
    text = (
        "The terms were chosen because they suit these rows, so the chosen model's p-values are too hopeful "
        "and its intervals too narrow. To test a term, use new data."
    )
    if shortlist.size < len(shortlist.candidates):
        text += f" A term that was left out may still be associated with {shortlist.y.name}."
    return text


def search_sentence(shortlist: Shortlist) -> str:
    count = len(shortlist.candidates)
    if shortlist.search.method == "exhaustive":
        text = f"The search was exhaustive: no other subset of the {count} terms fits better at its size."
    elif shortlist.search.method == "steps":
        text = (
            f"An exhaustive search of {count} terms would be slow, so it went by steps, forwards and "
            "backwards. It may have missed a better subset."
        )
    else:
        text = (
            f"There are too few rows to fit all {count} terms in each fold, so the search went forwards by "
            f"steps, as far as {counted(shortlist.sizes[-1], 'term')}. It may have missed a better subset."
        )
    if any(shortlist.candidates.needs):
        text += " An interaction or a power is in only with its lower-order terms."
    return text


def folds_sentence(shortlist: Shortlist) -> str:
    text = f"The rows were split into {len(shortlist.shares)} folds"
    if shortlist.cluster:
        text += f", with each {shortlist.cluster} kept whole"
    return (
        f"{text}. Each fold was predicted by the same search, made afresh on the others. The chosen size is "
        "the smallest whose error is within a standard error of the least, and the error quoted for it "
        "allows for that choice too."
    )


def doubts(shortlist: Shortlist, best: Model) -> list[Message]:
    """Reasons to think that the folds do not stand for new cases."""
    found: list[Message] = []
    errors = best.errors
    if errors and errors.clusters and not shortlist.cluster:
        column = errors.clusters[0].column
        found.append(
            t"Rows with the same {column} are alike, and the folds part them. For a new {column}, the error "
            t"may be larger and fewer terms may serve. To allow for that, use {option('cluster', column)}."
        )
    if errors and errors.covariance.kind == "serial":
        found.append(
            "Neighbouring rows are alike, and the folds part them. For a new stretch of the series, the "
            "error may be much larger and fewer terms may serve."
        )
    share = shortlist.largest_fold / shortlist.moments.n
    if share > _LOPSIDED and shortlist.moments.n > 1000 and not shortlist.cluster:
        found.append(
            f"Very many rows are identical, so one fold holds {percent(share)} of them all. The error on new "
            "cases may be overstated."
        )
    return found


def same_rows_sentence(count: int) -> str:
    return (
        f"So that all sizes have the same rows, the chosen model excludes {counted(count, 'row')} that it "
        "could have used."
    )


def _no_terms(shortlist: Shortlist) -> str:
    if shortlist.terms.intercept:
        return "the mean alone"
    return "a guess of zero"


def _error_text(shortlist: Shortlist, error: float) -> str:
    if shortlist.terms.response:
        return f"{significant(error)} in {fitted_name(shortlist.y, shortlist.terms.response)}"
    return change_text(shortlist.y, error)
