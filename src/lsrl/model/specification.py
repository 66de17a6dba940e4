"""Checks a caller's arguments, and turns them into a source and terms."""

import math
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any

import numpy as np

from lsrl.advice import READING_OPTIONS, option
from lsrl.core.seasons import SEASONS
from lsrl.core.terms import Terms, switched_terms
from lsrl.data import limits
from lsrl.data.naming import UnknownNameError, matching, quote, require_type, unknown
from lsrl.data.request import DEFAULT_OPTIONS, ReadOptions, Request
from lsrl.data.selection import find
from lsrl.data.source import Source
from lsrl.data.sources.memory import MemoryTable
from lsrl.data.values.units import units_conflict
from lsrl.data.variable import Variable, split_unit
from lsrl.data.weights import rule_text
from lsrl.exceptions import DataError, UsageError
from lsrl.model.choosing_terms import settled_kinds, terms_of
from lsrl.model.errors import METHODS, ErrorOptions, Method, OtherColumn
from lsrl.model.formula import Formula, has_dot, parse
from lsrl.model.labelling import relabel, with_baselines
from lsrl.model.model import USUAL_LEVEL, Weighting
from lsrl.model.roles import are_names, as_names
lazy from lsrl.model.dot import spelt_out

_SWITCH = int | np.bool_ | None


@dataclass(frozen=True)
class Specification:
    """The arguments of `lsrl.fit`, as they were given."""

    data: Any = None
    _: KW_ONLY
    x: Any = None
    y: Any = None
    formula: str | None = None
    baseline: Mapping[str, Any] | None = None
    focus: str | None = None
    weights: Any = None
    degree: int = 1
    log_x: bool = False
    log_y: bool = False
    through_origin: bool = False
    errors: Method = "auto"
    cluster: Any = None
    time: Any = None
    sigma: Any = None
    exclude: Iterable[int] | int | None = None
    where: Mapping[str, Any] | None = None
    sheet: str | int | None = None
    units: Mapping[str, str] | None = None
    names: Mapping[str, str] | None = None
    level: float = USUAL_LEVEL
    read: ReadOptions = DEFAULT_OPTIONS
    scheduler: str | None = None

    def __post_init__(self) -> None:
        given: Any = self.read
        if isinstance(given, Mapping) and given.keys() <= set(READING_OPTIONS):  # as a remedy in JSON has it
            object.__setattr__(self, "read", ReadOptions(**given))

    def open(self, by: Any = None) -> tuple[Source, Terms, ErrorOptions]:
        check_level(self.level)
        if self.degree not in range(1, limits.DEGREE + 1):
            raise UsageError(f"degree must be a whole number from 1 to {limits.DEGREE}, not {self.degree!r}.")
        require_type("read", self.read, ReadOptions, 'lsrl.ReadOptions(decimal="comma")')
        for name in ("log_x", "log_y", "through_origin"):
            require_type(name, getattr(self, name), _SWITCH, "True, for the whole model")
        if self.where is not None:
            require_type("where", self.where, Mapping, '{"region": "North"}')
        if isinstance(self.formula, str) and self.data is not None and has_dot(self.formula):
            self._spell_out(self.formula, by)
        formula = self._formula()
        self._check_errors()
        sigma = None if _constant(self.sigma) else self.sigma
        roles = {"x": self.x, "y": self.y, "weights": self.weights, "by": by, "sigma": sigma}
        data, named = as_names(self.data, roles | {"cluster": self.cluster, "time": self.time})
        xs, by = formula.xs if formula else named["x"], named["by"]
        if len(xs) * self.degree > limits.TERMS:
            raise DataError(
                f"The model has {len(xs) * self.degree:,} terms, and the limit is {limits.TERMS}."
            )
        transforms = [(at, "log") for at in range(len(xs) or 1) if self.log_x] + [(-1, "log")] * bool(
            self.log_y
        )
        if formula:
            transforms = [each for each in (*formula.terms.scales, (-1, formula.terms.response)) if each[1]]
        request = Request(
            xs=xs,
            y=formula.y if formula else next(iter(named["y"]), None),
            weights=next(iter([*named["weights"], *(rule_text(name, 2) for name in named["sigma"])]), None),
            by=by,
            where={str(column): _texts(values) for column, values in (self.where or {}).items()},
            exclude=_row_numbers(self.exclude),
            sheet=None if self.sheet is None else str(self.sheet),
            is_category=settled_kinds(formula) if formula else {},
            transforms=tuple(transforms),
            is_tolerant=bool(by),
            options=self.read,
        )
        try:
            source = Source(data, request, self.scheduler)
        except UnknownNameError as error:
            if formula and error.name in formula.places:
                raise DataError(
                    f"In the formula, at character {formula.places[error.name]}: t{str(error)[1:]}"
                ) from None
            raise
        error_options = self._error_options(source, named["cluster"], named["time"])
        if formula:
            return source, terms_of(formula, source), error_options
        are_categories = tuple(index in source.selection.categories for index in source.selection.xs)
        for name, is_given in (("degree", self.degree != 1), ("log_x", self.log_x)):
            if is_given and all(are_categories):
                raise UsageError(t"{option(name)} needs a predictor that is a number, not a category.")
        switches = int(self.degree), bool(self.log_x), bool(self.log_y), bool(self.through_origin)
        return source, switched_terms(are_categories, *switches), error_options

    def _spell_out(self, formula: str, by: Any) -> None:
        """For good, so that a remedy or a later fit has the same columns."""
        roles = (self.weights, self.sigma, self.cluster, self.time, by, list(self.where or ()))
        listed = (each if isinstance(each, list | tuple) else [each] for each in roles)
        taken = [name for each in listed for name in each if isinstance(name, str)]
        request = Request(sheet=None if self.sheet is None else str(self.sheet), options=self.read)
        for name, value in zip(("formula", "data"), spelt_out(formula, self.data, request, taken)):
            object.__setattr__(self, name, value)

    def _check_errors(self) -> None:
        if self.errors not in METHODS:
            raise UsageError(f"errors must be {', '.join(METHODS)}, not {self.errors!r}.")
        if self.cluster is not None and self.errors in ("classical", "serial"):
            raise UsageError(
                t"{option('cluster')} chooses the errors, so it does not go with "
                t"{option('errors', self.errors)}."
            )
        if self.sigma is not None and self.weights is not None:
            raise UsageError(
                t"{option('sigma')} sets the weights, so it does not go with {option('weights')}."
            )

    def _error_options(self, source: Source, cluster: Sequence[str], time: Sequence[str]) -> ErrorOptions:
        table = source.selection.table
        places = [find(table, name) for name in (*cluster, *time)]
        columns = [OtherColumn(table.headers[at], at) for at in places]
        if time and source.first_rows.table.kind(places[-1]) in ("text", "empty"):
            raise DataError(f"A time must be a date or a number, and {quote(columns[-1].header)} has none.")
        clusters = tuple(dict.fromkeys(columns[: len(cluster)]))
        if len(clusters) > 2:
            raise UsageError(t"{option('cluster')} takes one column or two, not {len(clusters)}.")
        table.keep(places)
        sigma = None if self.sigma is None else _constant(self.sigma) or 1.0
        return ErrorOptions(self.errors, clusters, columns[-1] if time else None, sigma)

    def arguments(self, source: Source) -> dict[str, Any]:
        """Those that were given, but for the data. An iterator has been used up, so its values stand in."""
        given = {
            name: value
            for name, value in vars(self).items()
            if value is not _DEFAULTS.get(name)
            and name not in ("data", "by")
            and not (isinstance(value, Mapping) and not value)
            and (name != "read" or value != DEFAULT_OPTIONS)
        }
        table, selection = source.selection.table, source.selection
        for name in [name for name, value in given.items() if isinstance(value, Iterator)]:
            del given[name]
            index = {"x": selection.xs[0], "y": selection.y, "weights": selection.weights}.get(name)
            if name == "exclude":
                given[name] = sorted(source.request.exclude)
            elif index is not None and isinstance(table, MemoryTable):
                given[name] = table.column(index)
        return given

    def named_roles(self) -> frozenset[str]:
        return frozenset(role for role in ("x", "y") if are_names(self.data, role, getattr(self, role)))

    def factors(self) -> list[int]:
        """The xs that were made categories by name."""
        formula = self._formula()
        return [at for at, kind in formula.terms.categories if kind == "factor"] if formula else []

    def _formula(self) -> Formula | None:
        if self.formula is None:
            return None
        require_type("formula", self.formula, str, '"price ~ area * region"')
        columns = dict.fromkeys(sorted(self.named_roles()), True)  # values may come with it, for it to name
        switches = {name: getattr(self, name) for name in ("log_x", "log_y", "through_origin")}
        for name, is_given in (columns | switches | {"degree": self.degree != 1}).items():
            if is_given:
                raise UsageError(
                    t"A formula describes the whole model, so it does not go with {option(name)}."
                )
        return parse(self.formula)

    def variables(self, source: Source, terms: Terms) -> list[Variable]:
        """The predictors and y, once the source has been read."""
        headers = [source.selection.table.headers[index] for index in source.selection.fitted]
        variables = relabel(source.variables(), self.units, self.names, headers)
        if variables[-1].kind == "date":
            raise DataError(
                f"y must be a number, but {quote(variables[-1].name)} holds dates. Are x and y swapped?"
            )
        if self.sigma is not None:
            if terms.response:
                raise UsageError(
                    "Known uncertainties are in y's own units, so y cannot be transformed as well."
                )
            if units_conflict(variables[-1].unit, unit := split_unit(headers[-1])[1]):
                raise DataError(
                    f"{quote(variables[-1].name)} is in {variables[-1].unit}, but its uncertainty is in "
                    f"{unit}."
                )
        is_weighted_by_x = source.selection.weight_power and source.selection.weights is None
        for at, x in enumerate(variables[:-1]):
            if x.kind != "date" and any(
                each.variable == at and each.transform in SEASONS for each in terms.categories
            ):
                raise DataError(
                    f"A season needs dates, and {quote(x.name)} has none. For months as numbers, use "
                    "factor()."
                )
            needs_zero = (
                terms.transform_of(at) or not (terms.intercept or terms.categories) or is_weighted_by_x
            )
            if x.kind == "date" and needs_zero:
                raise DataError(
                    f"{quote(x.name)} holds dates, which have no natural zero. So they cannot be logged, "
                    "weighted by 1/x or fitted through the origin."
                )
        return with_baselines(variables, self.baseline, headers)

    def focus_among(self, source: Source, xs: Sequence[Variable]) -> int | None:
        if self.focus is None:
            return None
        require_type("focus", self.focus, str, '"region"')
        names, headers = [x.name for x in xs], source.selection.table.headers
        # A position counts in the table, as it does for x.
        columns = matching(self.focus, headers)
        found = [at for at, index in enumerate(source.selection.xs) if index in columns] or matching(
            self.focus, names
        )
        if not found:
            raise unknown("predictor", self.focus, names, "this fit")
        return found[0]


@dataclass(frozen=True, kw_only=True)
class GroupedSpecification(Specification):
    by: Any


_DEFAULTS = {each.name: each.default for each in fields(Specification)}


def _constant(sigma: Any) -> float | None:
    """One uncertainty for every row, as against a column of them."""
    if isinstance(sigma, bool) or not isinstance(sigma, int | float | np.floating):
        return None
    if not 0 < sigma < math.inf:
        raise UsageError(f"sigma must be above zero, not {sigma!r}.")
    return float(sigma)


def weighting_of(source: Source) -> Weighting | None:
    selection, power = source.selection, source.selection.weight_power
    if selection.weights is None:
        return Weighting(None, power) if power else None
    header = selection.table.headers[selection.weights]
    return Weighting(split_unit(header)[0] if power else header, power)


def check_level(level: float) -> None:
    if not isinstance(level, float) or not 0 < level < 1:
        raise UsageError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")


def _texts(values: Any) -> tuple[str, ...]:
    """None stands for a blank cell."""
    listed = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return tuple("" if value is None else str(value).strip() for value in listed)


def _row_numbers(rows: Iterable[int] | int | None) -> frozenset[int]:
    if rows is None:
        return frozenset()
    listed = list(rows) if isinstance(rows, Iterable) else [rows]
    try:
        numbers = frozenset(map(operator.index, listed))
    except TypeError:
        numbers = None
    if numbers is None or any(isinstance(row, bool) or not 0 <= row < 2**40 for row in listed):
        raise UsageError(f"exclude takes row numbers, such as [3, 7], not {quote(rows)}.")
    return numbers
