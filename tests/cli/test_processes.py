"""Closed and full streams, signals and forks end in a message, and leave nothing behind."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork, a POSIX shell and /dev/full")
LSRL = [sys.executable, "-m", "lsrl"]


@pytest.fixture(autouse=True)
def _found_from_any_folder(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, map(Path.resolve, map(Path, sys.path)))))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ('"$@" from-output y=1+2x > /dev/full', "No space left"),
        ('"$@" from-output y=1+2x >&-', "Standard output is closed"),
        ('"$@" fit - <&-', "Standard input is closed"),
        ('"$@" from-output - <&-', "Standard input is closed"),
        ('ulimit -f 1; seq 9000 | "$@" fit -', "temporary file"),
    ],
)
def test_a_stream_that_cannot_be_used_gets_one_line(command, cause):
    ran = subprocess.run(["sh", "-c", command, "sh", *LSRL], capture_output=True, text=True, check=False)
    assert (ran.returncode, ran.stderr.count("\n")) == (1, 1) and cause in ran.stderr


def test_being_terminated_leaves_no_temporary_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with subprocess.Popen([*LSRL, "fit", "-"], stdin=subprocess.PIPE) as process:
        deadline = time.monotonic() + 30
        while not list(tmp_path.glob("lsrl-*")) and time.monotonic() < deadline:
            time.sleep(0.02)
        time.sleep(0.1)
        process.terminate()
        assert process.wait(30) == 143
    assert not list(tmp_path.glob("lsrl-*"))


def test_a_forked_worker_works_or_says_how_to_start_it():
    Path("t.csv").write_text("x,y\n1,2\n2,5\n")
    program = """
import multiprocessing, lsrl, polars
def slope(data):
    try:
        return lsrl.fit(data).slope
    except lsrl.UsageError as error:
        return "spawn" in str(error)
for _ in range(2):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        print(pool.map_async(slope, ["t.csv", {"x": [1, 2], "y": [2, 5]}]).get(30))
    polars.DataFrame({"a": [1, 1]}).group_by("a").len()
"""
    printed = subprocess.check_output([sys.executable, "-W", "ignore", "-c", program], text=True)
    assert printed.splitlines() == ["[3.0, 3.0]", "[True, 3.0]"]
