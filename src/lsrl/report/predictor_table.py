"""The whole model as one table: a step or a comparison, and the difference that it predicts."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from typing import Any

from lsrl.core.design import Scale
from lsrl.inference.adjusted import difference
from lsrl.inference.contrasts import settings_of, shared_setting
from lsrl.inference.predictors import Subject, joint_test, partners_in, predictors_in
from lsrl.inference.sensitivity import Answer
from lsrl.model.model import Model
from lsrl.report.document import Grid
from lsrl.words.answer import (
    amount_text,
    comparisons_of,
    figures,
    headline_of,
    speaks_for_itself,
    subject_name,
)
from lsrl.words.numbers import short_p
from lsrl.words.values import bare_value, level_text

_MOST_ROWS_EACH = 9
_MOST_LEVELS_BESIDE_A_FOCUS = 4


def predictor_table(model: Model) -> Grid:
    rows = []
    for subject in predictors_in(model.terms):
        name = subject_name(model, subject)
        for at, cells in enumerate(_rows(model, subject)):
            rows.append(["" if at else name, *cells])
    return Grid(
        ["predictor", "comparison", "estimate", f"{level_text(model)} interval", "p"], rows, text_columns=2
    )


def answer_cells(model: Model, answer: Answer) -> list[str]:
    """Without the unit of y, unless it is a sign of a character or two."""
    plain = model if len(amount_text(model, 1, 1)) < 6 else replace(model, y=replace(model.y, unit=None))
    estimate, low, high = figures(plain, answer)
    if not math.isfinite(answer.low):
        return [estimate, "", ""]
    return [estimate, f"{low} to {high}", short_p(answer.p_value)]


def _rows(model: Model, subject: Subject) -> Iterator[list[str]]:
    is_beside_the_point = model.focus not in (None, subject.variable) and not partners_in(
        model.terms, subject
    )
    if subject.is_blocks or (is_beside_the_point and len(subject.levels) > _MOST_LEVELS_BESIDE_A_FOCUS):
        found = headline_of(model, subject).of(model)
        assert found is not None
        p = joint_test(model, subject).p_value
        span = answer_cells(model, Answer.of(found, model, model))[0].lstrip("+-")
        yield [f"{len(subject.levels)} levels", f"span {span}", "", "" if math.isnan(p) else short_p(p)]
        return
    partners = [each for each in partners_in(model.terms, subject) if not each.is_blocks]
    comparisons = list(comparisons_of(model, subject))
    scales = [scale for each in partners for scale in each.scales]
    settings = list(
        islice(settings_of(model, scales, 3 if len(comparisons) == 1 else 1), _MOST_ROWS_EACH + 1)
    )
    if len(settings) * len(comparisons) > _MOST_ROWS_EACH:
        settings = [{}]
    shown = []
    for setting, (label, level, versus) in product(settings, comparisons):
        given = (
            shared_setting(model, setting, subject.scales[0], (versus, level)) if subject.levels else setting
        )
        if given is None or (given, label) in shown:
            continue
        shown.append((given, label))
        where = ", ".join(dict.fromkeys(_where(model, scale, value) for scale, value in given.items()))
        found = difference(model, subject, level, versus, given)
        yield [f"{label}, {where}" if where else label, *answer_cells(model, Answer.of(found, model, model))]


def _where(model: Model, scale: Scale, value: Any) -> str:
    x = model.xs[scale.variable]
    return (
        value
        if speaks_for_itself(value)
        else f"{x.name} {value if isinstance(value, str) else bare_value(x, value)}"
    )
