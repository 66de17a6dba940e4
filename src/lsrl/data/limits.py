"""Sizes past which input is refused, so that a strange file cannot use up the memory."""

COLUMNS = 20_000
TERMS = 200
DEGREE = 20
CELL_CHARACTERS = 131_072  # also the limit of the csv module
LINE_BYTES = 4 << 20
WORKBOOK_BYTES = 1 << 30
WORKBOOK_CELLS = 50_000_000


HELD_BYTES = 1 << 20
"""Files up to this size stay in memory."""
HELD_CELLS = 1 << 18
"""Arrays with up to so many values in all are copied, which takes about 0.1 ms."""
OTHER_COLUMNS = 1000
"""That are searched for groups and times."""
