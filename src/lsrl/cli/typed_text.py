"""A short text from a file or from standard input."""

import os
import sys
from pathlib import Path

from lsrl.cli.output import notice
from lsrl.exceptions import DataError
lazy from lsrl.data.sources.text_stream import WESTERN, encoding_of

_MOST_BYTES_PER_CHARACTER = 4


def read_text(source: str, most_characters: int) -> str:
    """It reads enough to show that a text is over the limit, and no more."""
    most = (most_characters + 1) * _MOST_BYTES_PER_CHARACTER
    if source == "-":
        if sys.stdin.isatty():
            notice(
                f"Type or paste the text, then press {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'}."
            )
        content = sys.stdin.buffer.read(most)
    else:
        try:
            with Path(source).expanduser().open("rb") as stream:
                content = stream.read(most)
        except OSError as error:
            raise DataError(f"Cannot read {source}: {error.strerror}.") from error
    # A few lines of English hold too little to tell more encodings apart.
    if (encoding := encoding_of(content, WESTERN)) is None:
        raise DataError("That is not a text file. Copy the text from its program, and paste it into one.")
    return content.decode(encoding, "replace")
