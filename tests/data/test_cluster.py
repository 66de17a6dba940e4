"""On a real cluster of worker processes, on loopback."""

import json
import os
from functools import partial
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pytest
import tqdm
from distributed import Client, LocalCluster
from exact import digits, exact_fit
from pytest import approx

import lsrl
from lsrl.data.progress import watching
from lsrl.data.sources import cluster as on_dask
from lsrl.data.sources import lazy, text_stream

N = 30_000
GENERATOR = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": 1.7e9 + GENERATOR.uniform(0, 100, N), "g": GENERATOR.choice(list("abc"), N)})
FRAME["y"] = 2 * (FRAME["x"] - 1.7e9) + GENERATOR.normal(0, 3, N)
FRAME.loc[20_000, "y"] += 100
(_, SLOPE), SD = exact_fit([FRAME["x"].tolist()], FRAME["y"].tolist())


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    options = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        "local_directory": str(tmp_path_factory.mktemp("dask")),
    }
    with LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as made, Client(made):
        yield made


def partitioned(edges, change=lambda piece: piece):
    pieces = [dask.delayed(change)(FRAME.iloc[start:stop]) for start, stop in zip([0, *edges], [*edges, N])]
    return dd.from_delayed(pieces, meta=FRAME.iloc[:0])


def assert_right(fit):
    assert fit.n == N and min(digits(fit.slope, SLOPE), digits(fit.residual_sd, SD)) >= 12


@pytest.mark.parametrize("edges", [[], [0, 0, 1, 2, 15_000, 15_000, N - 1], list(range(1000, N, 1500))])
def test_any_partitioning_gives_the_same_fit(cluster, edges):
    fit = lsrl.fit(partitioned(edges), x="x", y="y")
    assert_right(fit)
    assert [(each.kind, each.rows) for each in fit.check() if each.status == "flagged"] == [
        ("outlier", [20_000])
    ]


def test_groups_on_a_cluster(cluster):
    table = lsrl.fit_groups(partitioned([0, 1, 9000]), x="x", y="y", by="g")
    expected = [exact_fit([rows["x"].tolist()], rows["y"].tolist())[0][1] for _, rows in FRAME.groupby("g")]
    assert table["slope"].to_list() == approx(expected, rel=1e-12)


def test_files_on_a_cluster(cluster, cli):
    for part in range(3):
        FRAME.iloc[part::3].to_parquet(f"part{part}.parquet")
    record = json.loads(
        cli(
            "fit", "part*.parquet", "-x", "x", "-y", "y", "--scheduler", cluster.scheduler_address, "--json"
        ).out
    )
    assert record["n"] == N and digits(record["slope"], SLOPE) >= 12


def test_a_worker_killed_in_mid_run(cluster):
    marker = Path("killed").absolute()

    def die_once(piece):
        if piece.index[0] == 15_000 and not marker.exists():
            marker.touch()
            os._exit(1)
        return piece

    assert_right(lsrl.fit(partitioned(list(range(3000, N, 3000)), die_once), x="x", y="y"))
    assert marker.exists()


@pytest.fixture
def tasks(monkeypatch):
    """The pieces that were read, with blocks so small that a file has many. Dask runs in this process."""
    monkeypatch.setattr(text_stream, "CHUNK_BYTES", 70_000)
    monkeypatch.setattr(lazy, "_BLOCK_ROWS", 2000)
    monkeypatch.setattr(lazy, "_MOST_ROWS_AT_ONCE", 2000)
    monkeypatch.setattr(
        on_dask.Cluster, "_compute", lambda self, task, steps=(): task.compute(scheduler="sync")
    )
    pieces, run_part = [], on_dask.run_part

    def noting(job, selection, *rest):
        pieces.append(selection.table.piece)
        return run_part(job, selection, *rest)

    monkeypatch.setattr(on_dask, "run_part", noting)
    return pieces


def write_large(name, label="b", end="\n"):
    frame = FRAME.copy()
    frame.loc[25_000, "y"], frame.loc[9_000, "g"] = None, label
    if name.endswith(".parquet"):
        frame.to_parquet(name, row_group_size=7000)
    else:
        Path(name).write_bytes(
            ("Readings" + end + frame.to_csv(index=False, lineterminator=end).strip()).encode()
        )


@pytest.mark.parametrize(
    ("name", "written", "is_split"),
    [
        ("t.parquet", {}, True),
        ("t.csv", {}, True),
        ("t.csv", {"end": "\r\n", "label": "b, quoted"}, True),
        ("t.csv", {"label": "two\nlines"}, False),
    ],
)
def test_one_large_file_is_split_and_keeps_its_row_numbers(tasks, name, written, is_split):
    write_large(name, **written)
    first = 1 if name.endswith(".parquet") else 3
    fit = lsrl.fit(name, x="x", y="y", exclude=[first + 29_000], scheduler="anywhere")
    kept = FRAME.drop([25_000, 29_000])
    assert fit.slope == approx(np.polyfit(kept["x"] - 1.7e9, kept["y"], 1)[0], rel=1e-12)
    assert {each["reason"]: each["rows"] for each in fit.left_out} == {
        "missing": [first + 25_000],
        "excluded": [first + 29_000],
    }
    assert [each.rows for each in fit.check() if each.kind == "outlier"] == [[first + 20_000]]
    assert (len(set(tasks)) > 3 and None not in tasks) if is_split else tasks[-1] is None


def test_a_bad_cell_in_a_split_file_has_its_own_row(tasks):
    write_large("t.csv", label="two\nlines")
    Path("t.csv").write_bytes(Path("t.csv").read_bytes() + b"\n1700000001,a,oops\n1700000002,a,4\n")
    with pytest.raises(lsrl.DataError, match=f"row {N + 3}"):
        lsrl.fit("t.csv", x="x", y="y", scheduler="anywhere")


@pytest.mark.parametrize("scheduler", [None, "threads", "sync"])
def test_a_dask_frame_reports_each_partition(cluster, scheduler):
    shares = []
    with (
        dask.config.set({"scheduler": scheduler} if scheduler else {}),
        watching(lambda share, _: shares.append(share)),
    ):
        assert_right(lsrl.fit(partitioned([5000, 9000, 20_000]), x="x", y="y"))
    assert list(filter(None, shares)) == [0.25] * 4


def test_a_lazy_frame_counts_its_rows_on_a_terminal_only(monkeypatch, capsys):
    monkeypatch.setattr("lsrl.data.progress._QUIET_SECONDS", 0)
    monkeypatch.setattr("lsrl.data.progress.tqdm", partial(tqdm.tqdm, mininterval=0))
    frame = pl.from_pandas(FRAME).lazy()
    lsrl.fit(frame, x="x", y="y")
    assert not capsys.readouterr().err
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    lsrl.fit(frame, x="x", y="y")
    assert "Reading 30,000 rows" in capsys.readouterr().err


def test_a_split_file_gives_the_same_analysis_and_groups(tasks):
    write_large("t.csv")
    here, split = ({"x": "x", "y": "y", "scheduler": each} for each in (None, "anywhere"))
    assert str(lsrl.fit("t.csv", **split)) == str(lsrl.fit("t.csv", **here))
    slopes = [lsrl.fit_groups("t.csv", by="g", **each)["slope"].to_list() for each in (here, split)]
    assert slopes[1] == approx(slopes[0], rel=1e-12)
