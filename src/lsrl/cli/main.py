"""The entry point: it chooses the command, and turns errors into one line and an exit status."""

import argparse
import errno
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from lsrl import __version__
from lsrl.exceptions import DataError, ExtrapolationError, LsrlError, UsageError
lazy from lsrl.cli.voice import COMMAND
lazy from lsrl.words.safety import printable

DONE, UNUSABLE, USAGE, REFUSED, INTERRUPTED = 0, 1, 2, 3, 130

# Each has a module with add_arguments and run, which is loaded only when it is chosen.
COMMANDS = {
    "fit": "fit a line to a table, and say what it means and whether to trust it",
    "from-summary": "the line from means, standard deviations and r",
    "from-equation": "the line from its equation",
    "from-output": "the line from a calculator's or a program's output",
    "predict": "predict from a saved model, for values or a whole file",
    "test": "test a slope against any value, to one side or both",
    "compare": "set predictors, shapes, rows or saved models side by side; or choose predictors",
    "calibrate": "estimate x from readings of y",
    "merge": "join saved models of separate rows into the model of them all",
    "review": "name the mistakes in a written interpretation",
    "mark": "mark a class's answers to a worksheet",
    "practice": "make worksheets with answer keys",
    "serve": "offer the whole analysis as a page in the browser",
}


class _StoreOnce(argparse.Action):
    """Left to itself, argparse keeps the last of an option's values and drops the others."""

    _was_given = False

    def __call__(
        self, parser: object, namespace: argparse.Namespace, values: object, option_string: object = None
    ) -> None:
        if self._was_given and values != getattr(namespace, self.dest):
            raise UsageError(f"{option_string} is given twice, with different values. Give it once.")
        self._was_given = True
        setattr(namespace, self.dest, values)


def launch() -> int:
    """As a program, which may tune its own process."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # lsrl has its own threads, and idle ones spin
    gc.set_threshold(500_000)  # the libraries' objects are not worth searching for garbage as they load
    # As an exit, so that temporary files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe or file has a narrow code page
        sys.stdout.reconfigure(errors="backslashreplace")
    status = main()
    gc.freeze()  # nor at exit
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    try:
        if sys.stdout is None:
            raise DataError("Standard output is closed, so the result has nowhere to go.")
        if sys.stdin is None and "-" in arguments:
            raise DataError("Standard input is closed, so there is nothing to read. Name a file instead.")
        try:
            status = _run(arguments)
        finally:
            sys.stdout.flush()
    except LsrlError as error:
        print(f"lsrl: {printable(COMMAND(error.message))}", file=sys.stderr)
        return {UsageError: USAGE, ExtrapolationError: REFUSED}.get(type(error), UNUSABLE)
    except KeyboardInterrupt:
        print("lsrl: interrupted.", file=sys.stderr)
        return INTERRUPTED
    except OSError as error:
        with suppress(OSError):  # or Python would try to write the rest as it exits, and complain again
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if _is_closed_pipe(error):  # the reader, such as head, has all it wants
            return DONE
        print(
            f"lsrl: Cannot use {error.filename or 'standard input or output'}: {error.strerror or error}.",
            file=sys.stderr,
        )
        return UNUSABLE
    return status


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument."""
    on_windows = os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    return on_windows or isinstance(error, BrokenPipeError)


def _run(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        parser = argparse.ArgumentParser(
            prog="lsrl",
            description="Least squares: the plot, the line, what it means, and whether to trust it.",
            epilog="Exit status: 0 done, 1 the data cannot be used, 2 usage, 3 a prediction was refused.",
        )
        parser.add_argument("--version", action="version", version=f"lsrl {__version__}")
        commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
        for name, summary in COMMANDS.items():
            commands.add_parser(name, help=summary)
        parser.parse_args(arguments[:1] or ["--help"])
    name, summary = arguments[0], COMMANDS[arguments[0]]
    command = import_module("lsrl.cli." + name.replace("-", "_"))
    parser = argparse.ArgumentParser(
        prog=f"lsrl {name}", description=f"{summary[0].upper()}{summary[1:]}.", allow_abbrev=False
    )
    parser.register("action", None, _StoreOnce)
    command.add_arguments(parser)
    # argparse would take -$5 for an option.
    words = [re.sub(r"^-\$(?=\.?\d)", "$-", word) for word in arguments[1:]]
    return command.run(parser.parse_intermixed_args(words))
