"""A model's errors, as JSON holds them. They are sums over the rows, and hold none."""

import math
from typing import Any, get_args

import numpy as np

from lsrl.core.column import Floats
from lsrl.core.covariance import Covariance, ErrorKind
from lsrl.core.scatter import Scatter
from lsrl.model.errors import Basis, Clusters, Errors
from lsrl.model.model import Model

_ARRAYS = ("matrices", "shares", "quartic", "probes", "hypotheses", "unsupported")


def errors_record(errors: Errors | None) -> dict[str, Any] | None:
    if errors is None:
        return None
    covariance, scatter = errors.covariance, errors.scatter
    arrays = {name: getattr(covariance, name) for name in _ARRAYS}
    return {
        "kind": covariance.kind,
        "basis": errors.basis,
        "time": errors.time,
        "clusters": errors.clusters,
        "dof": None if covariance.matrices is None else covariance.dof,
        **{name: None if each is None else each.tolist() for name, each in arrays.items()},
        "scatter": scatter
        and {"dof": scatter.dof}
        | {name: getattr(scatter, name).tolist() for name in ("direction", "positions", "logs")},
    }


def errors_from(record: dict[str, Any], model: Model) -> Errors:
    """Raises ValueError where the record does not suit the model."""
    if "clusters" not in record:
        record = _from_format_2(record)
    width, covariance, scatter = model.terms.parameters, model.textbook, None
    if record["kind"] not in get_args(ErrorKind) or record["basis"] not in get_args(Basis):
        raise ValueError
    if record["matrices"] is not None:
        matrices = _array(record["matrices"], -1, width, width)
        covariance = Covariance(
            kind=record["kind"],
            sd=model.solution.residual_sd,
            dof=_positive(record["dof"]),
            matrices=matrices,
            shares=_array(record["shares"], len(matrices)),
            quartic=record["quartic"] and _array(record["quartic"], width**2, width**2),
            probes=record["probes"] and _array(record["probes"], -1, width + 1),
            hypotheses=record["hypotheses"] and _array(record["hypotheses"], -1, width + 1),
            unsupported=record["unsupported"] and _array(record["unsupported"], -1, width),
        )
    if saved := record["scatter"]:
        positions = _array(saved["positions"], -1)
        direction = _array(saved["direction"], len(model.terms.basis))
        scatter = Scatter(
            direction, positions, _array(saved["logs"], len(positions)), _positive(saved["dof"])
        )
    clusters = tuple(
        Clusters(str(column), int(groups), int(blanks), bool(is_pooled))
        for column, groups, blanks, is_pooled in record["clusters"]
    )
    return Errors(covariance, record["basis"], record["time"] and str(record["time"]), clusters, scatter)


def _from_format_2(record: dict[str, Any]) -> dict[str, Any]:
    """It had one column, for the time or the clusters."""
    is_clustered = record["kind"] == "clustered"
    return record | {
        "time": None if is_clustered else record["column"],
        "clusters": [(record["column"], record["count"], 0, False)] if is_clustered else [],
        "hypotheses": None,
        "unsupported": None,
    }


def _array(values: Any, *shape: int) -> Floats:
    array = np.array(values, np.float64).reshape(shape)
    if not array.size or not np.isfinite(array).all():
        raise ValueError
    return array


def _positive(value: float) -> float:
    if not 0 < value < math.inf:
        raise ValueError
    return value
