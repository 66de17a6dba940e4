"""All that decides a worksheet but its seed. It can be saved, and can travel in a link or a hand-in."""

import base64
import json
import math
import zlib
from dataclasses import dataclass, replace
from typing import Any, Self

from lsrl.data.variable import Variable
from lsrl.exceptions import DataError, UsageError
from lsrl.teach.practice.supply import LEAST_ROWS, Given
from lsrl.teach.practice.worksheet import Worksheet, make_worksheet, worksheet_on

OPTIONS_FILE = "options.json"
MOST_PACKED_ROWS = 200
_MOST_UNPACKED_BYTES = 50_000
_DAMAGE = (ValueError, TypeError, KeyError, OverflowError, RecursionError, zlib.error)


@dataclass(frozen=True, slots=True)
class Recipe:
    topics: tuple[str, ...] | None = None
    context: str | None = None
    r: float | None = None
    n: int | None = None
    table: Given | None = None

    def worksheet(self, seed: int) -> Worksheet:
        if not self.table:
            return make_worksheet(seed, self.context, r=self.r, n=self.n, topics=self.topics)
        if self.context:
            raise UsageError(f"The setting {self.context!r} has invented data, so leave out your own table.")
        return worksheet_on(self.table, seed, n=self.n, topics=self.topics)

    def overlaid(self, *, context: str = "", topics: str = "", table: str = "") -> Self:
        """With the options that a link or a hand-in gives as text. A blank one changes nothing."""
        return replace(
            self,
            context=context or self.context,
            topics=tuple(topics.replace(",", " ").split()) or self.topics,
            table=_unpacked(table) if table else self.table,
        )

    @property
    def packed_table(self) -> str:
        """The teacher's table in few enough letters for a link."""
        if not self.table:
            return ""
        if self.table.whole > MOST_PACKED_ROWS:
            raise DataError(
                f"A link holds up to {MOST_PACKED_ROWS} rows, and this table has {self.table.whole:,}. "
                "Use a shorter table."
            )
        packed = zlib.compress(json.dumps(_table_record(self.table), separators=(",", ":")).encode(), 9)
        return base64.urlsafe_b64encode(packed).decode().rstrip("=")

    def to_json(self) -> str:
        table = self.table and _table_record(self.table)
        options = {"topics": self.topics, "context": self.context, "r": self.r, "n": self.n, "table": table}
        # The default is for a NumPy number.
        return json.dumps(options, default=lambda number: number.item()) + "\n"

    @classmethod
    def from_json(cls, text: bytes, name: str) -> Self:
        try:
            saved = json.loads(text)
            topics = saved["topics"] and tuple(map(str, saved["topics"]))
            table = saved["table"] and _table_of(saved["table"])
            return cls(topics, saved["context"], saved["r"], saved["n"], table)
        except _DAMAGE:
            raise DataError(
                f"{name} is not the {OPTIONS_FILE} that lsrl saves with its worksheets."
            ) from None


def _table_record(table: Given) -> dict[str, Any]:
    x, y = ([each.name, each.unit or "", each.kind] for each in (table.x, table.y))
    return {"x": x, "y": y, "rows": table.rows, "whole": table.whole, "story": table.story}


def _table_of(record: Any) -> Given:
    x, y = (_variable_of(*record[role]) for role in "xy")
    rows = tuple((float(across), float(up)) for across, up in record["rows"])
    whole = int(record["whole"])
    if not LEAST_ROWS <= len(rows) <= whole or not all(math.isfinite(value) for row in rows for value in row):
        raise ValueError("no table")
    return Given(x, y, rows, whole, str(record["story"]))


def _variable_of(name: object, unit: object, kind: object) -> Variable:
    if not name or kind not in ("number", "duration"):
        raise ValueError("no variable")
    return Variable(name=str(name), unit=str(unit) or None, kind=str(kind))


def _unpacked(text: str) -> Given:
    try:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), _MOST_UNPACKED_BYTES)
        if not unpacker.eof:
            raise ValueError("cut short")
        return _table_of(json.loads(content))
    except _DAMAGE:
        raise DataError("The teacher's table has been cut short or changed. Use the whole link.") from None
