"""Writes a file whole or not at all, and never over its own input."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from lsrl.data.naming import quote, require_type
from lsrl.exceptions import DataError, UsageError

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    require_type("A file's name", path, str | os.PathLike, '"results/model.json"')
    if "\0" in str(path):
        raise UsageError(f"{quote(path)} cannot be the name of a file.")
    return Path(path).expanduser()


def refuse_to_overwrite(path: PathLike, inputs: Iterable[PathLike]) -> None:
    target = as_path(path)
    if os.path.exists(target) and any(os.path.exists(each) and target.samefile(each) for each in inputs):  # noqa: PTH110
        raise UsageError(f"{path} is also an input, and would be overwritten. Choose another name.")


@contextmanager
def replacing(path: PathLike, inputs: Iterable[PathLike] = ()) -> Iterator[IO[bytes]]:
    refuse_to_overwrite(path, inputs)
    given = Path(path).expanduser()
    try:
        if given.exists() and not given.is_file():  # a device or a pipe cannot be replaced
            with given.open("wb") as stream:
                yield stream
            return
        target = given.resolve()
        draft = target.with_name(f".lsrl-{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                # On Windows the only mode is read-only, which would keep the draft from being removed.
                if target.exists() and os.name != "nt":
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        may_be_open = os.name == "nt" and isinstance(error, PermissionError)
        advice = " If another program has it open, close it there." * may_be_open
        raise DataError(f"Cannot write {path}: {error.strerror or error}.{advice}") from error
