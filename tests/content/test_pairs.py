"""Each file in `pairs/` holds cases: a name, some HTML, and the Markdown that it must become."""

import re
from pathlib import Path

import pytest

from support.content import markdown_of, page_of

CASE = re.compile(r"^=== (.+?)\n(.*?)\n^--- markdown\n(.*?)(?=^=== |\Z)", re.MULTILINE | re.DOTALL)
FILES = sorted(Path(__file__).with_name("pairs").glob("*.txt"))


def cases():
    for file in FILES:
        for name, html, markdown in CASE.findall(file.read_text(encoding="utf-8")):
            yield pytest.param(html, markdown.strip("\n"), id=f"{file.stem}: {name}")


@pytest.mark.parametrize(("html", "markdown"), list(cases()))
def test_pair(html, markdown):
    found = page_of(html).markdown.strip("\n") if "<body" in html else markdown_of(html)
    # A hard line break is two spaces, which editors strip; the files spell it with an arrow.
    assert found.replace("  \n", "↵\n").replace("https://docs.example.com", "…") == markdown


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_every_case_has_its_markdown(file):
    text = file.read_text(encoding="utf-8")
    assert len(re.findall("^=== ", text, re.MULTILINE)) == text.count("\n--- markdown\n") > 0
