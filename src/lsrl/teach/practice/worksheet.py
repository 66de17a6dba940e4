"""A worksheet: a table, and the questions of each topic."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real

from lsrl.exceptions import UsageError
from lsrl.model.model import Model
from lsrl.teach.practice.actuals import actual_questions
from lsrl.teach.practice.checklist import Checklist
from lsrl.teach.practice.claims import claim_questions
from lsrl.teach.practice.contexts import CONTEXTS
from lsrl.teach.practice.dice import Dice
from lsrl.teach.practice.flaws import flaw_questions, influence_questions, residual_plot_questions
from lsrl.teach.practice.logs import log_questions
from lsrl.teach.practice.meanings import r_meaning_questions, slope_error_questions
from lsrl.teach.practice.outputs import output_questions
from lsrl.teach.practice.question import Question
from lsrl.teach.practice.sample import DataTable, Sample
from lsrl.teach.practice.slope_tests import inference_questions
from lsrl.teach.practice.summaries import summary_questions
from lsrl.teach.practice.supply import LEAST_ROWS, MOST_ROWS, Given, Invented, Supply

TOPICS = (
    "plot",
    "correlation",
    "line",
    "equation",
    "meaning",
    "prediction",
    "r-squared",
    "range",
    "reverse",
    "claim",
    "summary",
    "output",
    "flaw",
    "residual-plot",
    "influence",
    "log",
    "inference",
    "actual",
    "r-meaning",
    "slope-error",
)
_ON_THE_TABLE = TOPICS[: TOPICS.index("claim")]
LARGEST_SEED = 10**15


@dataclass(frozen=True, slots=True, eq=False)
class Worksheet:
    seed: int
    title: str
    story: str
    sample: Sample
    questions: tuple[Question, ...]
    context: str | None = None
    """None for a teacher's own table."""

    @property
    def model(self) -> Model:
        return self.sample.model

    @property
    def table(self) -> DataTable:
        return self.sample.table

    @property
    def points(self) -> int:
        return sum(question.points for question in self.questions)

    def __repr__(self) -> str:
        return f"<Worksheet {self.seed}: {self.title!r}>"


def make_worksheet(
    seed: int,
    context: str | None = None,
    *,
    r: float | None = None,
    n: int | None = None,
    topics: Iterable[str] | None = None,
) -> Worksheet:
    """On invented data. Without a `context`, consecutive seeds take turns among those that suit `r`."""
    seed = whole_number("seed", seed, 0, LARGEST_SEED)
    if r is not None and not (isinstance(r, Real) and -1 <= r <= 1):
        raise UsageError(f"r must lie between -1 and 1, not {r!r}.")
    if context is None:
        names = [name for name, each in CONTEXTS.items() if each.sign * (r or 0) >= 0]
        context = names[seed % len(names)]
    elif not isinstance(context, str) or context not in CONTEXTS:
        raise UsageError(f"There is no context called {context!r}. The contexts are: {', '.join(CONTEXTS)}.")
    return _assemble(Invented(CONTEXTS[context], None if r is None else float(r)), seed, n, topics, context)


def worksheet_on(table: Given, seed: int, *, n: int | None, topics: Iterable[str] | None) -> Worksheet:
    """On a teacher's table, or on `n` of its rows."""
    return _assemble(table, whole_number("seed", seed, 0, LARGEST_SEED), n, topics, None)


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or not least <= int(value) <= most:
        raise UsageError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)


def _assemble(
    supply: Supply, seed: int, n: int | None, topics: Iterable[str] | None, context: str | None
) -> Worksheet:
    chosen = chosen_topics(topics)
    n = None if n is None else whole_number("n", n, LEAST_ROWS, MOST_ROWS)
    sample, story = supply.main(Dice(seed, "data"), n)
    own = Checklist(sample)
    askers: dict[str, Callable[[Dice], list[Question]]] = {
        "plot": own.plot,
        "correlation": own.correlation,
        "line": own.line,
        "equation": own.equation,
        "meaning": own.meaning,
        "prediction": own.prediction,
        "r-squared": own.r_squared,
        "range": own.range,
        "reverse": own.reverse,
        "claim": partial(claim_questions, supply),
        "summary": partial(summary_questions, supply),
        "output": partial(output_questions, supply),
        "flaw": partial(flaw_questions, supply),
        "residual-plot": partial(residual_plot_questions, supply),
        "influence": partial(influence_questions, supply),
        "log": partial(log_questions, supply),
        "inference": partial(inference_questions, supply),
        "actual": partial(actual_questions, supply),
        "r-meaning": partial(r_meaning_questions, supply),
        "slope-error": partial(slope_error_questions, supply),
    }
    synonyms = CONTEXTS[context].synonyms if context else {}
    questions = [
        replace(
            question,
            synonyms=synonyms,
            sample=sample if question.model is sample.model else None,
            label=f"{topic} {part}",
            is_on_the_table=topic in _ON_THE_TABLE,
        )
        for topic in chosen
        for part, question in enumerate(askers[topic](Dice(seed, topic)), 1)
    ]
    return Worksheet(seed, supply.title, story, sample, tuple(questions), context)


def chosen_topics(topics: Iterable[str] | None) -> list[str]:
    """In the order of the method, whatever the order given."""
    if topics is None:
        return list(TOPICS)
    asked = list(topics) if isinstance(topics, Iterable) and not isinstance(topics, str) else [topics]
    if not asked or not all(topic in TOPICS for topic in asked):
        wrong = next(
            (f"There is no topic called {t!r}." for t in asked if t not in TOPICS), "Choose a topic."
        )
        raise UsageError(f"{wrong} The topics are: {', '.join(TOPICS)}.")
    return [topic for topic in TOPICS if topic in asked]
