"""The manual says what the product does."""

import os
import re

import pytest
from click.testing import CliRunner

from webtoskill.cli import main

from support.commands import PROJECT

PAGES = [*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")]
HELP = re.compile(r"```console\n\$ webtoskill (\w+) --help\n.*?```", re.DOTALL)


def help_of(command):
    return CliRunner().invoke(main, [command, "--help"], prog_name="webtoskill", terminal_width=108).stdout


def test_the_documented_help_is_current():
    def current(block):
        text = help_of(block[1])
        return f"```console\n$ webtoskill {block[1]} --help\n{text}```"

    file = PROJECT / "docs/commands.md"
    expected = HELP.sub(current, file.read_text(encoding="utf-8"))
    if os.environ.get("UPDATE_DOCS"):
        file.write_text(expected, encoding="utf-8")
    assert file.read_text(encoding="utf-8") == expected
    assert set(HELP.findall(expected)) == set(main.commands)


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    prose = re.sub(r"```.*?```|`[^`]*`", "", file.read_text(encoding="utf-8"), flags=re.DOTALL)
    for target, fragment in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = file.parent / target if target else file
        assert linked.exists(), target
        if fragment:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert fragment in [heading.lower().replace(" ", "-") for heading in headings]
