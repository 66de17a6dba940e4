"""The library's arguments, as flags."""

import re
import sys
from typing import Any

from lsrl.advice import Voice

_OTHER_FLAGS = {"x": "-x", "y": "-y", "weight": "--reading-weight"}


def flag(name: str) -> str:
    return _OTHER_FLAGS.get(name) or "--" + name.replace("_", "-")


def _setting(name: str, value: Any) -> str:
    if value is ... or value is True:
        return flag(name)
    if value is None or value is False:
        return f"without {flag(name)}"
    if isinstance(value, list):
        values = [",".join(map(str, value))] if name == "exclude" else value
        return " ".join(_setting(name, each) for each in values)
    return f"{flag(name)} {_quoted(str(value))}"


def _quoted(text: str) -> str:
    """So that it can be pasted: a shell would run what stands between backticks inside double quotes."""
    if sys.platform == "win32":
        return _quoted_for_windows(text)
    if re.fullmatch(r"[\w@/^.,:=-]+", text):
        return text
    return "'" + text.replace("'", "'\\''") + "'" if re.search(r'[`$"!\\]', text) else f'"{text}"'


def _quoted_for_windows(text: str) -> str:
    """Double quotes serve both cmd and PowerShell. What PowerShell would expand in them needs its own."""
    if re.fullmatch(r"[\w/\\.:=-]+", text):
        return text
    return "'" + text.replace("'", "''") + "'" if re.search(r'[`$"]', text) else f'"{text}"'


COMMAND = Voice(_setting, {"extrapolate": "add --extrapolate", "table": "--table or --json"}, " ")
