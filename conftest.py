"""Fixtures for the tests, and for the examples in docstrings."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

import lsrl
from lsrl.cli.main import main

ROOT = Path(__file__).parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch, doctest_namespace):
    monkeypatch.chdir(tmp_path)
    groups = lsrl.analyse_groups(x=[1, 2, 1, 2], y=[2, 4, 3, 7], by=["a", "a", "b", "b"])
    doctest_namespace.update(groups=groups, lsrl=lsrl, fit=lsrl.fit(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5]))


@pytest.fixture(autouse=True)
def _with_marks(request, doctest_namespace, _in_a_scratch_folder):
    if request.node.name.startswith("lsrl.api.marking.Marks"):
        Path("form.csv").write_text("name,Q1,Q2\nStudent 1,0.6,-2.2\n")
        quiz = lsrl.practice(x=[1, 2, 3, 4, 5], y=[2, 4, 5, 4, 5], topics="line")
        doctest_namespace["marks"] = lsrl.mark("form.csv", quiz, seed=1)


@pytest.fixture(scope="session")
def reference():
    """The folder of other people's data, which is not part of the project."""
    folder = ROOT / os.environ.get("LSRL_REFERENCE_DATA", "../shared/data")
    if not folder.is_dir():
        pytest.skip("no reference data: set LSRL_REFERENCE_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def students():
    return ROOT / "examples" / "students.csv"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def text(self):
        """Standard output, without its line breaks."""
        return " ".join(self.out.split())


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return Ran(status, *capsys.readouterr())

    return run
