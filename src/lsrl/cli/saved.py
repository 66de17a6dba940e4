"""Saved models, as the commands take and write them."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from lsrl.cli.arguments import LABELS, OF_A_TABLE, READING, refuse
from lsrl.cli.output import wrote
from lsrl.data.writing import PathLike

if TYPE_CHECKING:
    from lsrl.fitting.model import Model


def are_saved(names: Sequence[str]) -> bool:
    return all(name.lower().endswith(".json") for name in names)


def loaded(path: PathLike, level: float | None) -> Model:
    from lsrl.analysis.storage import load_model
    from lsrl.fitting.question import check_level

    if level is None:
        return load_model(path)
    check_level(level)
    return replace(load_model(path), level=level)


def loaded_in_place_of_a_table(path: PathLike, arguments: Namespace) -> Model:
    why = "does not go with a saved model, which cannot be changed. Give the data itself"
    reads_samples = READING if hasattr(arguments, "samples") else ()  # these then apply to the readings
    refuse(arguments, [name for name in (*OF_A_TABLE, *LABELS, "without") if name not in reads_samples], why)
    return loaded(path, arguments.level)


def save_if_asked(model: Model, arguments: Namespace) -> None:
    if arguments.save:
        from lsrl.analysis.storage import save_model

        save_model(model, arguments.save)
        wrote(arguments.save)
