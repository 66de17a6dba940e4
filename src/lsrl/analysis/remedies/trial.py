"""Another model of a sample's rows, and the arguments that would ask for it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lsrl.analysis.dependence import Dependence
from lsrl.analysis.row_sample import RowSample
from lsrl.core.column import Column, Mask
from lsrl.core.rows import Rows, UnusableValuesError
from lsrl.core.sums.summarise import summarise
from lsrl.core.terms import Terms
from lsrl.data.variable import Variable, split_unit
from lsrl.data.weights import weights_by_rule
from lsrl.exceptions import LsrlError
from lsrl.model.errors import ErrorOptions
from lsrl.model.fitted_rows import FittedRows
from lsrl.model.formula import formula_text
from lsrl.model.model import Model, Weighting
from lsrl.model.solving import solve_or_explain

_SWITCHES = {"degree": 1, "log_x": False, "log_y": False, "through_origin": False}


@dataclass(frozen=True, slots=True)
class Base:
    """The fit that remedies are sought for."""

    model: Model
    sample: RowSample
    dependence: Dependence
    rows: FittedRows

    @property
    def headers(self) -> list[str]:
        """Of the predictors and y; by position where a header is not the only one of its name."""
        selection = self.rows.source.selection
        headers = selection.table.headers
        return [
            headers[at] if headers.count(headers[at]) == 1 else f"@{at + 1}"
            for at in selection.fitted[: len(self.model.xs) + 1]
        ]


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
    error_options: ErrorOptions
    gone: Mask
    """The rows that it leaves out."""
    changes: int = 0

    @staticmethod
    def of(base: Base) -> Trial:
        model, rows = base.model, base.sample.rows
        xs = map(Predictor, model.xs, base.headers, rows.xs, base.rows.source.selection.xs)
        gone = np.zeros(len(rows), bool)
        return Trial(model.terms, tuple(xs), model.weighting, rows.weights, model.error_options, gone)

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

    def rows(self, sample: RowSample) -> Rows:
        return Rows([x.values for x in self.xs], sample.rows.y, self.weights)

    def fitted(self, base: Base) -> tuple[Model, RowSample] | None:
        sample = base.sample
        categories = frozenset(self.xs[each.variable].header for each in self.terms.categories)
        sample = replace(
            sample,
            block=replace(sample.block, rows=self.rows(sample)),
            others=replace(sample.others, categories=categories),
        )
        if self.gone.any():
            sample = replace(sample[~self.gone], n=sample.n - int(self.gone.sum()))
        sample, xs = sample.alone(), tuple(x.variable for x in self.xs)
        try:
            solution = solve_or_explain(summarise(sample.rows, self.terms), self.terms, xs, {})
        except LsrlError, UnusableValuesError:
            return None
        model = replace(
            base.model,
            solution=solution,
            xs=xs,
            weighting=self.weighting,
            error_options=self.error_options,
            errors=None,
            focus=None,
            is_poor=False,
            leverage_limit=None,
        )
        return model, sample

    def change(self, base: Base) -> dict[str, Any]:
        """The arguments that differ from the model's own."""
        model, given, change = base.model, base.rows.arguments, self._terms_change(base)
        if self.weighting != model.weighting and self.weighting:
            change["weights"] = self.weighting.rule
        if model.error_options.sigma and not self.error_options.sigma:
            change |= {"sigma": None, "weights": self.weighting and self.weighting.rule}
        if self.error_options.cluster and not model.error_options.cluster:
            names = list(base.dependence.repeats.columns)
            change |= {"cluster": names if len(names) > 1 else names[0]} | dict.fromkeys(
                {"errors"} & given.keys()
            )
        if self.gone.any():
            before = np.ravel(
                list(old) if isinstance(old := given.get("exclude", []), set | frozenset) else old
            )
            change["exclude"] = sorted({*before.tolist(), *base.sample.row_numbers[self.gone].tolist()})
        return change

    def arguments(self, base: Base, change: dict[str, Any]) -> dict[str, Any]:
        model, given, headers = (
            base.model,
            dict(base.rows.arguments),
            base.rows.source.selection.table.headers,
        )
        if "formula" in change:  # x and y stay only where they bring values
            given = {
                name: value
                for name, value in given.items()
                if name not in _SWITCHES and name not in base.rows.named_roles
            }
        if len(self.xs) < len(model.xs):  # what went by position would now miss
            kept = [*((x.header, x.variable) for x in self.xs), (base.headers[-1], model.y)]
            for key, attribute in (("names", "name"), ("units", "unit"), ("baseline", "baseline")):
                if key in given:
                    given[key] = {
                        header: getattr(each, attribute) for header, each in kept if getattr(each, attribute)
                    }
        if group := base.rows.group_filter():
            given["where"] = {**given.get("where", {}), **{headers[at]: key for at, key in group.items()}}
        return {
            name: value
            for name, value in (given | change).items()
            if value is not None and not (name in _SWITCHES and value == _SWITCHES[name])
        }

    def _terms_change(self, base: Base) -> dict[str, Any]:
        terms, old, headers = self.terms, base.model.terms, [x.header for x in self.xs]
        if (terms.terms, terms.response, terms.intercept) == (old.terms, old.response, old.intercept):
            return {}
        is_alike = headers == base.headers[:-1]
        if terms.is_switched and old.is_switched and "formula" not in base.rows.arguments and is_alike:
            return {name: value for name, value in terms.switches.items() if value != old.switches[name]}
        return {"formula": formula_text(terms, [*headers, base.headers[-1]])}
