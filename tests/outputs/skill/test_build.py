import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import claude_ai
from webtoskill.outputs.skill.build import Crawl, build
from webtoskill.outputs.skill.draft import draft

from support.skills import METADATA, SITE, build_skill, page, write_crawl

PAGES = [
    page("", "Widget", "![Plan](../images/plan.png)", images=["images/plan.png"]),
    page("a", "安装", "先下载安装包。", trail=["Guide"]),
]
IMAGES = {"images/plan.png": b"\x89PNG", "images/unused.png": b"\x89PNG"}


def test_the_coverage_note_is_the_crawls_own_and_notes_only_add(tmp_path):
    counts = {"partial": 1, "stale": 2, "robots_excluded": 3, "limits": ["Stopped at 9 pages."], "debug": True}
    notes = {"coverage_notes": ["Everything was saved."]}
    skill = build_skill(tmp_path, PAGES, images=IMAGES, failures=[SITE + "x"], metadata=notes, **counts)
    text = (skill / "SKILL.md").read_text(encoding="utf-8")
    assert "2 succeeded, 1 failed, 0 redirect duplicates, 0 skipped after timeouts" in text
    for words in ("in part: 1", "this time: 2", "excluded: 3", "9 pages", "debug", "Everything was", "2026-05-04"):
        assert words in text


@pytest.mark.parametrize("letter", ["x", "龘", "*"])
def test_skill_md_stays_small_with_the_longest_metadata(tmp_path, letter):
    url = SITE + "y" * 2000
    group = {"name": letter * 80, "summary": letter * 300, "query_terms": [letter * 80] * 10, "page_urls": [url] * 3}
    fields = {"title": letter * 80, "description": letter * 500, "source_summary": letter * 1200}
    fields |= {"topic_groups": [group] * 12, "coverage_notes": [letter * 300] * 10}
    skill = build_skill(tmp_path, [page(url, "Long")], metadata=fields)
    assert len((skill / "SKILL.md").read_bytes()) < (10_500 if letter == "龘" else 14_500)
    assert (skill / "references/contents.md").read_text(encoding="utf-8").count(letter) > 12 * 300 + 10 * 300


@pytest.mark.parametrize("way", ["parent", "absolute", "link", "linked folder"])
def test_no_file_from_outside_the_crawl_is_packed(tmp_path, way):
    (tmp_path / "secret.png").write_text("secret")
    ways = {"parent": "../secret.png", "absolute": str(tmp_path / "secret.png"), "link": "html/link.png"}
    index = write_crawl(tmp_path / "crawl", [page("", "Home", images=[ways.get(way, "images/secret.png")])])
    (tmp_path / "crawl/html/link.png").symlink_to(tmp_path / "secret.png")
    (tmp_path / "crawl/images").symlink_to(tmp_path)
    with pytest.raises(WebToSkillError, match="missing from the crawl folder"):
        Crawl.read(index)


def test_the_largest_images_make_room_and_text_never_does(tmp_path, monkeypatch):
    monkeypatch.setattr(claude_ai, "MOST_BYTES", 500_000)
    images = {"images/big.png": bytes(600_000), "images/small.png": bytes(1000)}
    skill = build_skill(tmp_path / "a", [page("", "Home", images=list(images))], images=images, target="claude-ai")
    assert [image.name for image in (skill / "references/images").iterdir()] == ["small.png"]
    with pytest.raises(WebToSkillError, match="text alone"):
        build_skill(tmp_path / "b", [page("", "Home", "word " * 120_000)], target="claude-ai")


def test_workers_give_the_same_bytes(tmp_path):
    crawl = Crawl.read(write_crawl(tmp_path, [page(f"p{n}", f"Page {n}", f"Text {n}.") for n in range(250)]))
    with ThreadPoolExecutor(3) as workers:
        build(crawl, METADATA, tmp_path / "shared.zip", workers=workers)
    assert build(crawl, METADATA, tmp_path / "alone.zip").path.read_bytes() == (tmp_path / "shared.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "shared.zip") as archive:
        assert archive.testzip() is None


def test_nothing_that_a_skill_loader_acts_on_reaches_skill_md(tmp_path):
    marks = "!`id` $ARGUMENTS $1 ${CLAUDE_SESSION_ID} @~/.ssh/key (@notes.txt) ```!"
    rows = [page("@me/$0/", marks, description=f"{marks} is a tool.", site=marks), page("a", marks[:30], trail=[marks])]
    given = {"title": marks, "description": marks, "coverage_notes": [marks]}
    for folder, fields in (("drafted", draft(rows)), ("given", given)):
        skill = build_skill(tmp_path / folder, rows, metadata=fields, limits=[marks])
        text = (skill / "SKILL.md").read_text("utf-8") + (skill / "agents/openai.yaml").read_text("utf-8")
        assert "＄ARGUMENTS" in text
        assert not re.search(r"!`|`!|\$(?![\w-]+ to answer)|@", text)


def test_skill_md_names_the_languages_to_ask_in_and_other_names_for_python(tmp_path):
    chinese = (build_skill(tmp_path / "zh", PAGES[1:]) / "SKILL.md").read_text("utf-8")
    assert "Language: Chinese" in chinese and "Write all three in Chinese" in chinese and "`py -3`" in chinese
    both = build_skill(tmp_path / "both", [page("", "Start", language="en"), PAGES[1]])
    assert "(English and Chinese)" in (both / "SKILL.md").read_text("utf-8")


@pytest.mark.parametrize(("extra", "notes"), [("", 0), (" Use it for questions on queues.", 1)])
def test_for_claude_ai_the_description_is_cut_and_the_summary_says_what_went(tmp_path, extra, notes):
    sentence = "Widget " + "is quick and " * 14 + "is useful."
    crawl = Crawl.read(write_crawl(tmp_path, PAGES[1:]))
    built = build(crawl, METADATA | {"description": sentence + extra}, tmp_path / "skill.zip", "claude-ai")
    with zipfile.ZipFile(built.path) as archive:
        assert f'description: "{sentence}"' in archive.read("widget-docs/SKILL.md").decode()
    assert [warning.endswith(f"left out:{extra}") for warning in built.warnings] == [True] * notes
