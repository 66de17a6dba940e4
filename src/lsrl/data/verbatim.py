"""A source whose rows are to be written back as they were spelt."""

from collections.abc import Iterator
from dataclasses import replace

from lsrl.data.job import cleanings
from lsrl.data.rows.cleaning import Cleaning
from lsrl.data.source import Source


class VerbatimSource(Source):
    """To weigh every number's spelling costs several times as much as to parse a large file twice: once
    for its numbers, as a fit does, and once for their text."""

    def __init__(self, settled: Source) -> None:
        vars(self).update(vars(settled))

    def cleanings(self, *, all_columns: bool = False) -> Iterator[Cleaning]:
        for part, selection in enumerate(self._selections()):
            table = selection.table
            every = list(range(len(table.headers)))
            if not (all_columns and table.separator and table.is_large):
                yield from cleanings(selection, self.request, self._plan, part, every if all_columns else [])
                continue
            spelt = (block for block in table.blocks([], every) if block.count)
            parsed = cleanings(selection, self.request, self._plan, part, [])
            for cleaning, block in zip(parsed, spelt, strict=True):
                texts = {at: block.columns[at] for at in selection.measured}
                cleaning.block = replace(cleaning.block, columns={**cleaning.block.columns, **texts})
                yield cleaning
