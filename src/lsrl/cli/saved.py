"""Saved models, as the commands take and write them."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace

import lsrl
from lsrl.cli.arguments import LABELS, OF_A_TABLE, READING, refuse
from lsrl.cli.output import wrote
from lsrl.data.writing import PathLike
lazy from lsrl import Fit
lazy from lsrl.model.specification import check_level


def are_saved(names: Sequence[str]) -> bool:
    return all(name.lower().endswith(".json") for name in names)


def loaded(path: PathLike, level: float | None) -> Fit:
    if level is None:
        return lsrl.load(path)
    check_level(level)
    return lsrl.Fit(replace(lsrl.load(path).model, level=level))


def loaded_in_place_of_a_table(path: PathLike, arguments: Namespace) -> Fit:
    why = "does not go with a saved model, which cannot be changed. Give the data itself"
    reads_samples = READING if hasattr(arguments, "samples") else ()  # these then apply to the readings
    refuse(
        arguments,
        [name for name in (*OF_A_TABLE, *LABELS, "without", "against") if name not in reads_samples],
        why,
    )
    return loaded(path, arguments.level)


def save_if_asked(fit: Fit, arguments: Namespace) -> None:
    if arguments.save:
        fit.save(arguments.save)
        wrote(arguments.save)
