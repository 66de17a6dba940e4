"""The parts of an xlsx file, for the little that the reader of its cells does not tell."""

from __future__ import annotations

import posixpath
import zipfile
from xml.etree import ElementTree


def elements(archive: zipfile.ZipFile, part: str, path: str) -> list[ElementTree.Element]:
    """There are none in any other kind of workbook."""
    try:
        return ElementTree.fromstring(archive.read(f"xl/{part}")).findall(path)
    except (KeyError, ElementTree.ParseError):
        return []


def part_of(archive: zipfile.ZipFile, sheet: str) -> str | None:
    """The name of the part that holds a sheet's cells."""
    named = (each for each in elements(archive, "workbook.xml", "*/{*}sheet") if each.get("name") == sheet)
    ids = {value for each in named for key, value in each.items() if key.endswith("}id")}
    links = (link for link in elements(archive, "_rels/workbook.xml.rels", "*") if link.get("Id") in ids)
    parts = (posixpath.join("xl", link.get("Target", "")).lstrip("/") for link in links)
    return next((part for part in parts if part in archive.namelist()), None)


def column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**at for at, code in enumerate(reversed(letters)))
