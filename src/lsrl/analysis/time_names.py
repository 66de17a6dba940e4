"""A name may put a column of numbers forward as time. Only its shape makes it one."""

import re

from lsrl.data.variable import split_brackets

_UNITS = r"s|(sec|second|min|minute|hr|hour|day|week|wk|month|quarter|year|yr)s?|ms|h|d|qtr"


_TIME = re.compile(
    r"(.*: ?|(decimal|elapsed|calendar|fiscal|study|run|sample|unix|model) )?"
    r"(t|time|timestamp|time ?point|date|datetime|elapsed|epoch|period"
    rf"|zeit|jahr|datum|(?!min$|ms$)(?=\w{{2}})(?:{_UNITS}))"
    rf"( (in )?({_UNITS}|elapsed|index|no|number|stamp|utc|since .*|after .*|of year))?"
)


# In days, roughly: they need only keep the order.
_CALENDAR = {
    "year": 400,
    "quarter": 100,
    "month": 32,
    "week": 7,
    "day": 1,
    "hour": 1 / 24,
    "minute": 1 / 1440,
}


def is_named_like_time(header: str) -> bool:
    return bool(_TIME.fullmatch(_words(header)))


def calendar_length(header: str) -> float | None:
    """Of a column such as year or month."""
    return _CALENDAR.get(_words(header))


def _words(header: str) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", split_brackets(header[:200])[0])
    return " ".join(re.split(r"[\s_./-]+", name.lower())).strip()
