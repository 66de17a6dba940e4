"""Users' text stays text."""

import re

# Controls, the marks that reverse the direction of writing, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNSAFE.sub(
        lambda match: " " if match[0] in "\t\n\r" else match[0].encode("unicode_escape").decode(), text
    )
