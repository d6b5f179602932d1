import json

import pytest

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill.install import install
from webtoskill.outputs.skill.task import build_in_task
from webtoskill.plan import Options, Plan
from webtoskill.store.task import TaskFolder

from support.skills import SITE, page, write_crawl, write_metadata

PAGES = [
    page("", "Widget", "![Plan](../images/plan.png)", images=["images/plan.png"]),
    page("a", "安装", "先下载安装包。", trail=["Guide"]),
]
IMAGES = {"images/plan.png": b"\x89PNG", "images/unused.png": b"\x89PNG"}


def in_task(folder, pages, name=None, given=None):
    write_crawl(folder / "crawl", pages, images=IMAGES)
    built = build_in_task(TaskFolder(folder), Options(name=name, metadata=given))
    return built, json.loads((folder / "skill-metadata.json").read_bytes())


def test_an_untouched_draft_is_drafted_anew_and_an_edited_one_survives(tmp_path):
    in_task(tmp_path, PAGES[:1])
    built, drafted = in_task(tmp_path, PAGES)
    assert built.path == tmp_path / "generate_skill/widget-docs.zip"
    assert drafted["topic_groups"][0]["page_urls"] == [SITE + "a"]
    (tmp_path / "skill-metadata.json").write_text(json.dumps(drafted | {"description": "Mine."}))
    for warnings in (1, 0):
        built, used = in_task(tmp_path, PAGES[:1])
        assert (used["description"], used["topic_groups"][0]["page_urls"]) == ("Mine.", [])
        assert [SITE + "a" in warning for warning in built.warnings] == [True] * warnings


def test_given_metadata_and_name_are_used_and_kept(tmp_path):
    in_task(tmp_path, PAGES, name="mine", given=write_metadata(tmp_path, title="Given"))
    built, used = in_task(tmp_path, PAGES)
    assert (built.path.name, used["title"]) == ("mine.zip", "Given")


def test_given_metadata_replaces_its_own_copy_but_no_edit(tmp_path):
    in_task(tmp_path, PAGES, given=write_metadata(tmp_path, title="First"))
    _, copy = in_task(tmp_path, PAGES, given=write_metadata(tmp_path, title="Second"))
    assert copy["title"] == "Second"
    (tmp_path / "skill-metadata.json").write_text(json.dumps(copy | {"title": "Edited"}))
    built, kept = in_task(tmp_path, PAGES, given=write_metadata(tmp_path, name="third"))
    assert (built.path.name, kept["title"]) == ("third.zip", "Edited")


def test_only_unchanged_input_skips_packaging(tmp_path):
    path = in_task(tmp_path, PAGES)[0].path
    first, inode = path.read_bytes(), path.stat().st_ino
    assert in_task(tmp_path, PAGES)[0].path.stat().st_ino == inode
    path.write_bytes(first[:-9])
    assert in_task(tmp_path, PAGES)[0].path.read_bytes() == first
    assert in_task(tmp_path, [PAGES[0], PAGES[1] | {"body": "先下载压缩包。"}])[0].path.read_bytes() != first


def test_a_new_title_keeps_the_name_and_the_last_zip_is_kept_aside(tmp_path):
    first = in_task(tmp_path, PAGES)[0].path.read_bytes()
    assert not (tmp_path / "previous").exists()
    renamed = [PAGES[0] | {"title": "Gadget"}, PAGES[1]]
    for _ in range(2):
        assert in_task(tmp_path, renamed)[1]["title"] == "Gadget"
        assert [file.name for file in (tmp_path / "generate_skill").iterdir()] == ["widget-docs.zip"]
        assert (tmp_path / "previous/widget-docs.zip").read_bytes() == first


def test_a_new_name_moves_the_old_zip_aside_and_stays(tmp_path):
    in_task(tmp_path, PAGES)
    in_task(tmp_path, PAGES, name="mine")
    in_task(tmp_path, PAGES)
    assert sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.zip")) == [
        "generate_skill/mine.zip",
        "previous/widget-docs.zip",
    ]


def test_nothing_about_the_metadata_or_the_start_urls_is_kept_in_the_state(tmp_path):
    TaskFolder(tmp_path).claim([SITE], discover=True)
    in_task(tmp_path, PAGES[:1])
    assert not (tmp_path / "crawl/.state").exists()
    assert in_task(tmp_path, PAGES)[1]["topic_groups"][0]["name"] == "安装"
    with pytest.raises(WebToSkillError, match="belongs to"):
        TaskFolder(tmp_path).claim([SITE + "other/"], discover=True)


def test_a_start_url_may_be_added_but_is_dropped_only_on_request_or_if_it_gave_nothing(tmp_path):
    task, more, typo = TaskFolder(tmp_path), SITE + "more/", "https://typo.test/"
    task.claim([SITE], discover=True)
    in_task(tmp_path, PAGES)
    assert task.discovers([SITE, more]) and not task.discovers([more, typo])
    task.claim([SITE, more, typo], discover=True)
    task.claim([SITE, more], discover=True)
    with pytest.raises(WebToSkillError, match=f"belongs to {more}.*--fresh"):
        task.claim([SITE], discover=True)
    task.claim([SITE], discover=True, may_drop=True)
    with pytest.raises(WebToSkillError, match="belongs to"):
        task.claim([more], discover=True, may_drop=True)


@pytest.mark.parametrize("text", ["", "[]", '{"start_urls": 3}', '{"name": null}'])
def test_a_damaged_record_is_named(tmp_path, text):
    (tmp_path / "task.json").write_text(text)
    with pytest.raises(WebToSkillError, match=r"task\.json is damaged"):
        in_task(tmp_path, PAGES)


def test_the_longest_paths_leave_room_for_a_folder_on_windows(tmp_path):
    url = "https://docs.example.com/" + "long-name/" * 40
    task = Plan.skill([url], Options()).task.path
    in_task(tmp_path / task, [page(url, "Widget")], name="n" * 50)
    install(str(next(tmp_path.rglob("*.zip"))), [tmp_path / ".agents/skills"])
    assert max(len(str(path.relative_to(tmp_path))) for path in tmp_path.rglob("*")) < 180
