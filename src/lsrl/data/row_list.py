"""Rows as the user knows them."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class RowList:
    """The list may be cut; the count never is."""

    count: int = 0
    rows: tuple[int, ...] = ()
    files: tuple[str, ...] = ()
    """Each row's file, where there are several."""
    word: str = "row"
    """Or "column", in a table that runs across the page."""
