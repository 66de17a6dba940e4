"""The manual's examples run, and its links lead somewhere."""

import inspect
import re
import shlex
import shutil
from pathlib import Path

import pytest

import lsrl

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_examples_run_and_print_what_the_page_shows(page, cli):
    """An `output` block holds passages that the commands before it print, with "..." between them."""
    shutil.copytree(ROOT / "examples", "examples")
    names, printed = {}, ""
    for language, text in blocks(page):
        if language == "python":
            exec(text, names)
        elif language == "sh":
            printed = ""
            for line in re.findall(r"^(?:.*\.venv/bin/)?lsrl (.*)", text.replace("\\\n", " "), re.MULTILINE):
                ran = cli(*shlex.split(line, comments=True))
                assert ran.status in (0, 3), (line, ran.err)
                printed += ran.text
        elif language == "output":
            for passage in text.split("...\n"):
                assert " ".join(passage.split()) in printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_has_an_example_and_is_in_the_reference():
    reference = (ROOT / "docs" / "reference.md").read_text()
    things = {name: getattr(lsrl, name) for name in lsrl.__all__}
    for owner in [each for each in things.values() if isinstance(each, type)]:
        members = inspect.getmembers(
            owner, lambda each: inspect.isfunction(each) or isinstance(each, property)
        )
        things |= {f"{owner.__name__}.{name}": each for name, each in members if not name.startswith("_")}
    assert [name for name, thing in things.items() if ">>>" not in (inspect.getdoc(thing) or "")] == []
    public = [*lsrl.__all__, *(name for name in dir(lsrl.Fit) if not name.startswith("_"))]
    assert [name for name in public if not re.search(rf"[`.]{name}\b", reference)] == []
