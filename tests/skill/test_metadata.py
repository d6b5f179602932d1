import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import metadata, resources
from webtoskill.outputs.skill.draft import draft, version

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


def test_a_draft_follows_the_sites_name_and_hierarchy():
    site = {"site": "Widget 2.1 documentation"}
    rows = [page("", "Welcome", **site)]
    for section, count in (("Part I. Tutorial", 2), ("Part II. API Reference", 3)):
        rows += [page(f"{count}/{n}", f"{count}.{n}. Page {n}", trail=["Docs", section], **site) for n in range(count)]
    drafted = draft(rows)
    assert (drafted["name"], drafted["title"], version(rows)) == ("widget-docs", "Widget 2.1 documentation", "2.1")
    assert [group["name"] for group in drafted["topic_groups"]] == ["Tutorial", "API Reference"]
    assert "any question about Widget:" in drafted["description"]
    assert "Covers API Reference; Tutorial; Page 0" in drafted["description"]


def test_without_a_menu_folders_divide_the_site_and_take_their_own_pages_titles():
    paths = {"": "Widget", "v2/api/": "The API", "v2/api/a": "Intro", "v2/howto/a": "Intro", "v2/howto/b": "B"}
    groups = draft([page(path, title) for path, title in paths.items()])["topic_groups"]
    assert [group["name"] for group in groups] == ["The API", "howto"]


@pytest.mark.parametrize(
    ("title", "name", "words"),
    [
        ("云存储开发文档", "example-docs-[0-9a-f]{4}", "使用本技能"),
        ("Egg 中文文档", "egg-docs", "使用本技能"),
        ("インストールガイド", "example-docs-[0-9a-f]{4}", "使用します"),
        ("설치 안내서", "example-docs-[0-9a-f]{4}", "사용합니다"),
        ("Home", "example-docs", "docs.example.com"),
        ("Claude Code Docs", "code-docs", "Claude Code"),
    ],
)
def test_a_draft_speaks_the_sites_language_whatever_it_declares(title, name, words):
    drafted = draft([page("", title, language="en")])
    assert re.fullmatch(name, drafted["name"])
    assert words in drafted["description"]


def test_a_name_tells_manuals_apart_but_not_their_versions():
    titles = ["Widget 2.0 参考手册", "Widget 2.1 参考手册", "Widget 2.1 管理员手册"]
    first, second, other = (draft([page("", title)])["name"] for title in titles)
    assert first == second != other


@pytest.mark.parametrize("site", ["Widget Version 2.4", "Widget Home Page", "Widget(1)", "The Widget Manual"])
def test_the_product_is_the_sites_name_without_its_trimmings(site):
    drafted = draft([page("", "Start", site=site)])
    assert (drafted["name"], drafted["title"]) == ("widget-docs", site)
    assert "any question about Widget:" in drafted["description"]


@pytest.mark.parametrize(
    ("site", "start", "title"),
    [
        ("飞书云文档", "星河知识库", "星河知识库"),
        ("语雀", "首页", "docs.example.com"),
        ("Notion Docs", "API", "Notion Docs"),
    ],
)
def test_a_hosted_manual_is_not_named_after_its_platform(site, start, title):
    assert draft([page("", start, site=site), page("a", "A", site=site)])["title"] == title


def test_topics_are_subjects_and_not_the_apparatus_of_a_book():
    rows = [
        page("", "Widget", description="Copyright © 2026 Widget Ltd"),
        page("i", "Index"),
        page("l", "Legal Notice"),
    ]
    rows += [page(f"r{n}", f"1.{n}", trail=["Release notes"]) for n in range(5)]
    rows += [page(f"q{n}", title, trail=["Sitemap", "Queues"]) for n, title in enumerate(["Priorities", "Retries"])]
    rows += [page("s", "Security", description="Who may submit jobs.")]
    drafted = draft(rows)
    groups = {group["name"]: group["summary"] for group in drafted["topic_groups"]}
    assert list(groups) == ["Release notes", "Queues", "Security", "Other pages"]
    assert groups["Security"] == "Who may submit jobs."
    assert drafted["description"].endswith("Covers Queues; Priorities; Retries; Security.")
    assert "Copyright" not in drafted["source_summary"]


def test_a_flat_site_leads_with_its_longest_pages_and_drops_what_all_titles_end_with():
    rows = [page("", "Widget"), *(page(f"p{n}", f"tool{n} Manual Page") for n in range(200))]
    rows += [page("big", "config Manual Page", heading_ids=dict.fromkeys("abcdef", ""))]
    drafted = draft(rows)
    assert [group["name"] for group in drafted["topic_groups"]] == ["config", "Other pages"]
    assert "Covers config; tool0; " in drafted["description"]


@given(st.lists(st.tuples(st.text(max_size=600), st.lists(st.text(), max_size=3)), min_size=1, max_size=20))
def test_any_site_drafts_valid_metadata(tmp_path_factory, pages):
    rows = [page(f"p{n}", title, trail=trail, keywords=trail) for n, (title, trail) in enumerate(pages)]
    path = tmp_path_factory.getbasetemp() / "draft.json"
    path.write_bytes(metadata.dump(draft(rows)).encode())
    assert metadata.load(path, rows) == draft(rows)
