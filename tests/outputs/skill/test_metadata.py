import json
import re

import pytest

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import metadata, resources

from support.skills import METADATA, SITE, page, write_metadata


def test_every_wrong_field_is_listed_at_once(tmp_path):
    path = write_metadata(
        tmp_path,
        name="Bad--Name",
        title="x" * 81,
        description=" ",
        source_summary=7,
        topic_groups=[{"name": "A", "query_terms": ["t"] * 11, "page_urls": [SITE + "nowhere"]}, "B"],
        aliases=[{"aliases": "x"}],
        coverage_notes=["n" * 301],
        alias=[],
    )
    with pytest.raises(WebToSkillError) as rejection:
        metadata.load(path, [page("", "Home")])
    assert set(re.findall(r"^- (\S+):", str(rejection.value), re.MULTILINE)) == {
        *("name", "title", "description", "source_summary", "alias", "coverage_notes[0]"),
        *("topic_groups[0].summary", "topic_groups[0].query_terms", "topic_groups[0].page_urls[0]"),
        *("topic_groups[1]", "aliases[0].canonical", "aliases[0].aliases"),
    }


@pytest.mark.parametrize("name", ["", "A", "a_b", "-a", "a-", "a--b", "文档", "a" * 51, "a\n", "../a"])
def test_bad_names_are_refused(name):
    with pytest.raises(WebToSkillError, match="cannot name a skill"):
        metadata.check_name(name)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    clean = metadata.load(write_metadata(tmp_path))
    text = json.dumps(METADATA | {"title": " Widget "}, indent=2).replace("\n", "\r\n")
    (tmp_path / "windows.json").write_bytes(text.encode("utf-8-sig"))
    assert metadata.load(tmp_path / "windows.json") == clean


@pytest.mark.parametrize(
    ("text", "words"),
    [('{\n"name": "a",\n}', "line 3"), ("[]", "one JSON object"), ('{"name":"a","name":"b"}', "twice"), ("", "line 1")],
)
def test_a_file_that_is_not_metadata_names_the_cause(tmp_path, text, words):
    (tmp_path / "m.json").write_text(text)
    with pytest.raises(WebToSkillError, match=words):
        metadata.load(tmp_path / "m.json")


def test_page_urls_may_be_typed_as_a_browser_shows_them(tmp_path):
    url = SITE + "%E6%8C%87%E5%8D%97/"
    groups = [{"name": "A", "summary": "B", "page_urls": ["DOCS.example.com/指南#top"]}]
    loaded = metadata.load(write_metadata(tmp_path, topic_groups=groups), [page(url, "指南")])
    assert loaded["topic_groups"][0]["page_urls"] == [url]


def test_the_workflows_reference_names_every_field_and_its_example_is_valid(tmp_path):
    reference = resources.template("workflow/references/metadata.md")
    (tmp_path / "m.json").write_text(reference.split("```json")[1].split("```")[0])
    assert metadata.load(tmp_path / "m.json").keys() == metadata.RULES.keys()
