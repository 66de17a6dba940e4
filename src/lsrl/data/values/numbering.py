"""Numbers the groups that rows belong to."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from lsrl.core.column import Ints
from lsrl.core.threads import share
from lsrl.data.values.labels import labels_of
from lsrl.forks import require_working_polars

_SAMPLING_STEP = 7
_FEW_ROWS = 20_000
_BLOCK_ROWS = 1 << 16


def number_groups(keys: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    """The groups, of which some may be empty, and each row's place among them."""
    require_working_polars()
    groups, codes = _number(keys)
    trimmed = pl.DataFrame(list(map(labels_of, groups)))
    if trimmed.equals(groups):
        return groups, codes
    groups, merged = _number(trimmed)
    return groups, merged[codes]


def find_groups(keys: pl.DataFrame, groups: pl.DataFrame) -> Ints:
    """Each key's place among the groups, or -1."""
    mine, codes = number_groups(keys)
    return _places(mine.cast(groups.schema), groups)[codes]


def _number(keys: pl.DataFrame) -> tuple[pl.DataFrame, Ints]:
    first = keys.to_series()
    if keys.width == 1 and len(first) and not first.has_nulls():
        if isinstance(first.dtype, pl.Enum):
            every = first.dtype.categories.cast(first.dtype).alias(first.name)
            return every.to_frame(), first.to_physical().to_numpy().astype(np.intp)
        if first.dtype.is_integer() or first.dtype == pl.Date:
            values = first.to_physical().cast(pl.Int64, strict=False).to_numpy()
            low, high = values.min().item(), values.max().item()
            if high - low < max(len(values), 1000):  # close enough together to need no hashing
                every = pl.Series(first.name, np.arange(high - low + 1) + low).cast(first.dtype)
                return every.to_frame(), values - low if low else values
    if len(keys) > _FEW_ROWS:
        # Two keys that share one hash do not also share another.
        first_hash, second_hash = (_hashes(keys, seed) for seed in (0, 1))
        members, codes = _number_hashes(first_hash, _SAMPLING_STEP)
        if _agree(second_hash, second_hash[members], codes):
            return keys[members], codes
    groups = keys.lazy().unique().collect()
    return groups, _places(keys, groups)


def _hashes(keys: pl.DataFrame, seed: int) -> Ints:
    hashes = keys.to_series().hash(seed) if keys.width == 1 else keys.hash_rows(seed)
    return hashes.to_numpy().view(np.int64)


def _number_hashes(hashes: Ints, step: int) -> tuple[Ints, Ints]:
    """A row of each group, and each row's group. Some rows claim the slots of a table, and all look there.

    Those that find another hash in their slot, or none, are numbered among themselves.
    """
    sample = hashes[::step]
    size = 1 << (4 * int(pl.DataFrame(sample).select(pl.first().approx_n_unique()).item())).bit_length()
    table = np.full(size, -1, np.int32)
    table[sample & (size - 1)] = np.arange(len(sample), dtype=np.int32)
    members = table[is_taken := table >= 0].astype(np.int64) * step
    table[:], known = np.cumsum(is_taken) * is_taken - is_taken, hashes[members]
    codes, is_other = np.empty(len(hashes), np.int64), np.empty(len(hashes), bool)

    def look_up(blocks: Iterator[int]) -> None:
        for piece in (slice(at * _BLOCK_ROWS, (at + 1) * _BLOCK_ROWS) for at in blocks):
            codes[piece] = table.take(hashes[piece] & (size - 1))
            np.not_equal(known.take(codes[piece]), hashes[piece], out=is_other[piece])

    share(look_up, -(-len(hashes) // _BLOCK_ROWS))
    if not len(others := np.flatnonzero(is_other)):
        return members, codes
    bits = hashes[others].view(np.uint64)
    rest = ((bits >> 17) | (bits << 47)).view(np.int64)  # so that other bits choose the slot
    more, theirs = _number_hashes(rest, step if 2 * len(others) < len(hashes) > 100 * _FEW_ROWS else 1)
    codes[others] = theirs + len(members)
    return np.concatenate([members, others[more]]), codes


def _agree(hashes: Ints, known: Ints, codes: Ints) -> bool:
    agreed = []

    def compare(blocks: Iterator[int]) -> None:
        for piece in (slice(at * _BLOCK_ROWS, (at + 1) * _BLOCK_ROWS) for at in blocks):
            agreed.append(np.array_equal(known.take(codes[piece]), hashes[piece]))

    share(compare, -(-len(hashes) // _BLOCK_ROWS))
    return all(agreed)


def _places(keys: pl.DataFrame, groups: pl.DataFrame) -> Ints:
    found = keys.join(
        groups.with_row_index(), on=keys.columns, how="left", nulls_equal=True, maintain_order="left"
    )
    return found["index"].cast(pl.Int64).fill_null(-1).to_numpy()
