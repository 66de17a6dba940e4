"""Another model of a survey's rows, and the arguments that would ask for it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lsrl.core.column import Column, Mask
from lsrl.core.rows import Rows, UnusableValuesError
from lsrl.core.sums.summarise import summarise
from lsrl.core.terms import Terms
from lsrl.data.variable import Variable, split_unit
from lsrl.data.weights import weights_by_rule
from lsrl.errors import LsrlError
from lsrl.model.errors import Wish
from lsrl.model.formula import formula_text
from lsrl.model.model import Model, Weighting
from lsrl.model.solving import solve_or_explain
from lsrl.model.survey import Survey

_SWITCHES = {"degree": 1, "log_x": False, "log_y": False, "through_origin": False}


@dataclass(frozen=True, slots=True)
class Predictor:
    variable: Variable
    header: str
    values: Column
    place: int = -1

    @property
    def as_weights(self) -> str:
        """In a rule for weights, x stands for the only predictor."""
        return f"@{self.place + 1}" if (name := split_unit(self.header)[0]) == "x" else name


@dataclass(frozen=True, slots=True)
class Trial:
    terms: Terms
    xs: tuple[Predictor, ...]
    weighting: Weighting | None
    weights: Column | None
    wish: Wish
    gone: Mask
    """The rows that it leaves out."""
    changes: int = 0

    @staticmethod
    def of(model: Model, survey: Survey) -> Trial:
        assert model.source is not None
        xs = map(Predictor, model.xs, _headers(model), survey.rows.xs, model.source.selection.xs)
        return Trial(
            model.terms,
            tuple(xs),
            model.weighting,
            survey.rows.weights,
            model.wish,
            np.zeros(len(survey.ids), bool),
        )

    def but(self, **changes: Any) -> Trial:
        return replace(self, changes=self.changes + 1, **changes)

    def beside(self, x: Predictor) -> Trial:
        """With one more column, that no term uses yet."""
        weighting = self.weighting and replace(
            self.weighting, column=self.weighting.column or self.xs[0].as_weights
        )
        return replace(self, xs=(*self.xs, x), weighting=weighting)

    def weighted_by(self, variable: int, power: int) -> Trial:
        x = self.xs[variable]
        weighting = Weighting(None if len(self.xs) == 1 else x.as_weights, power)
        return self.but(
            weighting=weighting, weights=weights_by_rule(x.values, power), gone=x.values.values == 0
        )

    def rows(self, survey: Survey) -> Rows:
        return Rows([x.values for x in self.xs], survey.rows.y, self.weights)

    def fitted(self, model: Model, survey: Survey) -> tuple[Model, Survey] | None:
        own = {x.header for x in self.xs}
        labels = {header: each for header, each in survey.labels.items() if header not in own}
        subjects = (self.wish.cluster.header,) if self.wish.cluster else survey.subjects
        survey = replace(survey, rows=self.rows(survey), labels=labels, subjects=subjects)[~self.gone]
        survey = replace(survey, n=survey.n - int(self.gone.sum())).alone()
        xs = tuple(x.variable for x in self.xs)
        try:
            solution = solve_or_explain(summarise(survey.rows, self.terms), self.terms, xs, {})
        except (LsrlError, UnusableValuesError):
            return None
        return replace(
            model,
            solution=solution,
            xs=xs,
            weighting=self.weighting,
            wish=self.wish,
            errors=None,
            is_poor=False,
        ), survey

    def change(self, model: Model, survey: Survey) -> dict[str, Any]:
        """The arguments that differ from the model's own."""
        assert model.source is not None
        given, change = model.arguments, self._terms_change(model)
        if self.weighting != model.weighting and self.weighting:
            change["weights"] = self.weighting.rule
        if model.wish.sigma and not self.wish.sigma:
            change |= {"sigma": None, "weights": self.weighting and self.weighting.rule}
        if self.wish.cluster and not model.wish.cluster:
            change |= {"cluster": self.wish.cluster.header} | dict.fromkeys({"errors"} & given.keys())
        if self.gone.any():
            before = np.ravel(
                list(old) if isinstance(old := given.get("exclude", []), set | frozenset) else old
            )
            change["exclude"] = sorted(
                {*before.tolist(), *model.source.row_number(survey.ids[self.gone]).tolist()}
            )
        return change

    def arguments(self, model: Model, change: dict[str, Any]) -> dict[str, Any]:
        assert model.source is not None
        given, selection = dict(model.arguments), model.source.selection
        if "formula" in change:  # x and y stay only where they bring values
            given = {
                name: value
                for name, value in given.items()
                if name not in _SWITCHES and name not in model.named_roles
            }
        if len(self.xs) < len(model.xs):  # what went by position would now miss
            kept = [*((x.header, x.variable) for x in self.xs), (_headers(model)[-1], model.y)]
            for key, attribute in (("names", "name"), ("units", "unit"), ("baseline", "baseline")):
                if key in given:
                    given[key] = {
                        header: getattr(each, attribute) for header, each in kept if getattr(each, attribute)
                    }
        if model.group is not None:
            keys = ("" if key is None else str(key) for key in model.group.row(0))
            given["where"] = {
                **given.get("where", {}),
                **dict(zip((selection.table.headers[at] for at in selection.by), keys)),
            }
        return {
            name: value
            for name, value in (given | change).items()
            if value is not None and not (name in _SWITCHES and value == _SWITCHES[name])
        }

    def _terms_change(self, model: Model) -> dict[str, Any]:
        terms, old, headers = self.terms, model.terms, [x.header for x in self.xs]
        if (terms.terms, terms.response, terms.intercept) == (old.terms, old.response, old.intercept):
            return {}
        is_alike = headers == _headers(model)[:-1]
        if terms.is_switched and old.is_switched and "formula" not in model.arguments and is_alike:
            return {name: value for name, value in terms.switches.items() if value != old.switches[name]}
        return {"formula": formula_text(terms, [*headers, _headers(model)[-1]])}


def _headers(model: Model) -> list[str]:
    """Of the predictors and y; by position where a header is not the only one of its name."""
    assert model.source is not None
    selection = model.source.selection
    headers = selection.table.headers
    return [
        headers[at] if headers.count(headers[at]) == 1 else f"@{at + 1}"
        for at in selection.fitted[: len(model.xs) + 1]
    ]
