"""What the output says of a source, taken from it."""

from collections.abc import Mapping
from pathlib import PurePath

from lsrl.analysis.analysis import Provenance
from lsrl.data.source import Source
from lsrl.model.fitted_rows import FittedRows


def provenance_of(rows: FittedRows) -> Provenance:
    return provenance_of_source(rows.source, rows.group_filter())


def provenance_of_source(source: Source, group: Mapping[int, str] = frozendict()) -> Provenance:
    selection, files = source.selection, source.files
    table, name = selection.table, None
    if len(files) > 1:
        name = f"{len(files):,} files"
    elif files:  # a report is sent to others, who need not know the sender's folders
        name = table.name.replace(files[0].name, PurePath(files[0].name).name, 1)
    where = selection.where | {at: (value,) for at, value in group.items()}
    return Provenance(
        name=name,
        row_word=table.row_word,
        where={table.headers[at]: values for at, values in where.items()},
        chose_columns=source.chose_columns and selection.fitted[0] < selection.fitted[1],
        choices=source.choices(),
        skipped_files=source.skipped,
        is_small=not table.is_large and len(files) < 2,
        is_group=bool(group),
    )
