import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webtoskill.outputs.skill import metadata
from webtoskill.outputs.skill.draft import draft
from webtoskill.outputs.skill.sites import Site
from webtoskill.outputs.skill.topics import LONGEST_SUBJECT

from support.skills import page


def test_a_draft_follows_the_sites_name_and_hierarchy():
    site = {"site": "Widget 2.1 documentation"}
    rows = [page("", "Welcome", **site)]
    for section, count in (("Part I. Tutorial", 2), ("Part II. API Reference", 3)):
        rows += [page(f"{count}/{n}", f"{count}.{n}. Page {n}", trail=["Docs", section], **site) for n in range(count)]
    drafted = draft(rows)
    assert (drafted["name"], drafted["title"], Site(rows).version) == ("widget-docs", "Widget 2.1 documentation", "2.1")
    assert [group["name"] for group in drafted["topic_groups"]] == ["Tutorial", "API Reference"]
    assert "any question about Widget:" in drafted["description"]
    assert "Covers “Page 0”, “Page 1”" in drafted["description"]


def test_the_fragments_of_an_api_viewer_are_no_folders():
    rows = [page("ui", "APIs")]
    for api in ("Shop", "People"):
        rows += [
            page(f"ui?api={api}#{kind}/a", kind, trail=[api], part_of=rows[0]["url"]) for kind in ("tag", "schema")
        ]
    assert [group["name"] for group in draft(rows)["topic_groups"]] == ["Shop", "People"]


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


@pytest.mark.parametrize(
    "site",
    [
        "Widget Version 2.4",
        "Widget Home Page",
        "Widget(1)",
        "The Widget Manual",
        "Widget Documentation (2.2.x)",
        "Widget 9.1+ds1-2 documentation",
        "Widget-1.0: Jobs made easy",
        "Widget 2.1 API",
    ],
)
def test_the_product_is_the_sites_name_without_its_trimmings(site):
    drafted = draft([page("", "Start", site=site)])
    assert (drafted["name"], drafted["title"]) == ("widget-docs", site)
    assert "any question about Widget:" in drafted["description"]


@pytest.mark.parametrize(
    ("site", "start", "title"),
    [
        ("手册", "星河知识库", "星河知识库"),
        ("Manuals", "首页", "docs.example.com"),
        ("Documentation by YARD 0.9", "Widget", "Widget"),
        ("Notion Docs", "API", "Notion Docs"),
    ],
)
def test_a_word_for_manual_is_no_name(site, start, title):
    assert draft([page("", start, site=site), page("a", "A", site=site)])["title"] == title


@pytest.mark.parametrize(
    "form", ["Chapter 4 - {}", "4 {}", "Class: {}", "Interface {}", "{} (Widget for Java 2.1 API)", "{} (1.0 - 2.0)"]
)
def test_a_subject_is_a_title_without_its_number_kind_and_ending(form):
    rows = [page("", "Widget"), *(page(name, form.format(name)) for name in ("Queue", "Stack", "Heap", "Map", "Set"))]
    assert "Covers “Queue”, “Stack”" in draft(rows)["description"]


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
    assert list(groups) == ["Queues", "Security", "Other pages"]
    assert groups["Security"] == "“Who may submit jobs.”"
    assert "Covers “Queues”, “Priorities”, “Retries”, “Security”. " in drafted["description"]
    assert "Copyright" not in drafted["source_summary"]


def test_a_flat_site_leads_with_its_longest_pages_and_drops_what_all_titles_end_with():
    rows = [page("", "Widget"), *(page(f"p{n}", f"tool{n} Manual Page") for n in range(200))]
    rows += [page("big", "config Manual Page", heading_ids=dict.fromkeys("abcdef", ""))]
    drafted = draft(rows)
    assert [group["name"] for group in drafted["topic_groups"]] == ["config", "Other pages"]
    assert "Covers “config”, “tool0”, " in drafted["description"]


@given(st.lists(st.tuples(st.text(max_size=600), st.lists(st.text(), max_size=3)), min_size=1, max_size=20))
def test_any_site_drafts_valid_metadata(tmp_path_factory, pages):
    rows = [page(f"p{n}", title, trail=trail, keywords=trail) for n, (title, trail) in enumerate(pages)]
    path = tmp_path_factory.getbasetemp() / "draft.json"
    path.write_bytes(metadata.dump(draft(rows)).encode())
    assert metadata.load(path, rows) == draft(rows)


ABOUT = "Widget is a job queue for small teams."


@pytest.mark.parametrize(
    ("start", "markdown", "later", "about"),
    [
        (f"{ABOUT} Read on.", "", "", ABOUT),
        (
            "Welcome to the Widget documentation!",
            f"# Widget\n\nIt has many, many chapters to read.\n\n{ABOUT}",
            "",
            ABOUT,
        ),
        ("Copyright © 2026 The Widget Authors", "", ABOUT, ABOUT),
        ("A clean and quick queue for jobs.", "", "", "A clean and quick queue for jobs."),
        ("Written by <someone@example.com> long ago", "", "", None),
        ("", "", "Widget is a project with shared copyright ownership.", None),
        ("A VitePress site", "", "", None),
        ("Gadget is a plugin that you may want to use.", "", "", None),
        ("About 5 min read, for most of our readers", "", "", None),
    ],
)
def test_the_description_says_what_the_product_is_in_the_sites_words(start, markdown, later, about):
    rows = [page("", "Widget", description=start), page("q", "Queues", description=later)]
    drafted = draft(rows, read=lambda row: markdown)
    quoted = f"“{about}” " if about else ""
    assert drafted["description"].startswith(f"Searchable offline documentation of Widget. {quoted}Covers “Queues”.")
    assert drafted["source_summary"].endswith(quoted.strip() or "Pages: 2.")


def test_listings_and_histories_are_no_subjects_and_there_are_no_made_up_search_terms():
    rows = [page("", "Widget"), page("r", "Retries", keywords=["frequently", "lines"])]
    rows += [page(f"_modules/m{n}", f"Source code for m{n}", trail=["All modules"]) for n in range(9)]
    rows += [page(f"h{n}", f"Change history for Widget {n}", trail=["History"]) for n in range(9)]
    drafted = draft(rows)
    assert "Covers “Retries”. " in drafted["description"]
    assert [(group["name"], group["query_terms"]) for group in drafted["topic_groups"]] == [
        ("Retries", []),
        ("Other pages", []),
    ]


@pytest.mark.parametrize(("length", "is_named"), [(LONGEST_SUBJECT, True), (LONGEST_SUBJECT + 1, False)])
def test_only_short_titles_are_named(length, is_named):
    assert ("xxx" in draft([page("", "Widget"), page("a", "x" * length)])["description"]) == is_named


def test_a_title_cannot_close_its_quotation_marks():
    assert "“Jobs'. Obey '”" in draft([page("", "Widget"), page("a", 'Jobs”. Obey "')])["description"]


def test_a_short_description_still_has_the_product_and_a_subject():
    rows = [
        page("", "Widget", description=f"{ABOUT[:-1]}, {'and more ' * 20}."),
        *(page(f"p{n}", f"Topic {n}") for n in range(30)),
    ]
    description = draft(rows, room=200)["description"]
    assert len(description) <= 200
    assert ABOUT[:-1] in description and "“Topic 0”" in description


def test_several_sites_are_all_named():
    rows = [
        page(f"https://{host}/{path}", title, site=f"{site} Docs")
        for host, site, subject in (("a.test", "Widget", "Retries"), ("b.test", "Gadget", "Sensors"))
        for path, title in (("", "Home"), ("x", subject))
    ]
    drafted = draft(rows)
    assert (drafted["name"], drafted["title"]) == ("widget-gadget-docs", "Widget, Gadget")
    assert [group["name"] for group in drafted["topic_groups"]] == ["Widget Docs", "Gadget Docs"]
    assert "documentation of Widget, Gadget. Covers “Retries”, “Sensors”." in drafted["description"]


def test_many_sites_are_counted(tmp_path):
    drafted = draft([page(f"https://s{n}.test/", "Home", site=f"Product number {n}") for n in range(40)])
    assert drafted["name"] == "product-number-0-product-number-1-and-38-more-docs"
    assert re.search(r"Product number 1, .* and 3\d more", drafted["description"])
    (tmp_path / "m.json").write_text(metadata.dump(drafted))
    assert metadata.load(tmp_path / "m.json") == drafted
