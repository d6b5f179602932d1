import pytest

from webtoskill.outputs.folders import Names


@pytest.mark.parametrize("stem", ["agents", "claude", "skill", "CLAUDE", "-Skill-"])
def test_no_page_is_named_like_an_agents_instructions(stem):
    names = Names([])
    taken = [names.take(stem).lower() for _ in range(2)]
    assert taken[0] == f"{stem.strip('-').lower()}-page.md"
    assert not {"agents.md", "claude.md", "skill.md"} & set(taken)


def test_longer_names_stay():
    assert Names([]).take("agents-overview") == "agents-overview.md"
