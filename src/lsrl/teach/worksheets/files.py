"""A folder with the worksheets and keys in every format."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from lsrl.data.writing import PathLike, as_path, refuse_to_overwrite, replacing
from lsrl.exceptions import DataError
from lsrl.teach.practice import Worksheet
from lsrl.teach.practice.recipe import OPTIONS_FILE, Recipe
from lsrl.teach.worksheets.page import compact_key_page, worksheet_page
from lsrl.teach.worksheets.sheets import sheet_of
from lsrl.teach.worksheets.text import worksheet_csv, worksheet_markdown


def save_worksheets(
    worksheets: Sequence[Worksheet], recipe: Recipe, folder: PathLike, inputs: Sequence[Path]
) -> list[Path]:
    sheets, keys = ([sheet_of(each, key=key) for each in worksheets] for key in (False, True))
    texts = {
        "worksheets.html": worksheet_page(sheets),
        "keys.html": worksheet_page(keys),
        "compact-key.html": compact_key_page(worksheets),
        "worksheets.md": worksheet_markdown(sheets),
        "keys.md": worksheet_markdown(keys),
    } | {f"data-{each.seed}.csv": worksheet_csv([each]) for each in worksheets}
    return save_texts(texts | {OPTIONS_FILE: recipe.to_json()}, folder, inputs)


def save_texts(texts: Mapping[str, str], folder: PathLike, inputs: Sequence[Path]) -> list[Path]:
    home = as_path(folder)
    for name in texts:
        refuse_to_overwrite(home / name, inputs)
    try:
        home.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise DataError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    for name, text in texts.items():
        # Without the mark, Excel garbles a header such as °C.
        is_marked = name.endswith(".csv") and not text.isascii()
        with replacing(home / name) as stream:
            stream.write(text.encode("utf-8-sig" if is_marked else "utf-8"))
    return [home / name for name in texts]
