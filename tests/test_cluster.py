"""On a real cluster of worker processes, on loopback."""

import json
import os
from pathlib import Path

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from exact import digits, exact_fit
from pytest import approx

import lsrl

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
