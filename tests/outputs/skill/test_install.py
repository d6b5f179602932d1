import re
import zipfile

import pytest

from webtoskill.errors import WebToSkillError
from webtoskill.outputs.skill import install as installing
from webtoskill.outputs.skill.install import install

from support.skills import build_skill, page


@pytest.fixture
def skill_zip(tmp_path):
    build_skill(tmp_path / "built", [page("", "Home", "The first edition.")])
    return tmp_path / "built/skill.zip"


@pytest.mark.parametrize("can_exchange", [True, False])
def test_an_earlier_build_is_replaced_whole(tmp_path, skill_zip, monkeypatch, can_exchange):
    if not can_exchange:
        monkeypatch.setattr(installing, "_exchanged", lambda *_: False)
    (tmp_path / "skills/other").mkdir(parents=True)
    install(str(skill_zip), [tmp_path / "skills"])
    [place] = install(
        str(build_skill(tmp_path / "next", [page("new", "New"), page("", "Home")])), [tmp_path / "skills"]
    )
    assert "first edition" not in "".join(file.read_text() for file in (place / "references/markdown").iterdir())
    assert sorted(entry.name for entry in (tmp_path / "skills").iterdir()) == ["other", "widget-docs"]


@pytest.mark.parametrize("kind", ["folder", "file", "link"])
def test_anything_else_of_that_name_stops_the_install_everywhere(tmp_path, skill_zip, kind):
    taken = tmp_path / "b/widget-docs"
    taken.parent.mkdir()
    if kind == "link":
        taken.symlink_to(tmp_path / "built/unpacked/widget-docs")
    else:
        taken.mkdir() if kind == "folder" else taken.touch()
    with pytest.raises(WebToSkillError, match="not an earlier build"):
        install(str(skill_zip), [tmp_path / "a", tmp_path / "b"])
    assert taken.exists()
    assert not (tmp_path / "a").exists()


def test_one_agents_folder_may_link_to_the_others(tmp_path, skill_zip):
    [place] = install(str(skill_zip), [tmp_path / "a"])
    (tmp_path / "b").mkdir()
    (tmp_path / "b/widget-docs").symlink_to(place)
    assert install(str(skill_zip), [tmp_path / "b", tmp_path / "a"]) == [place]


def link_entry():
    entry = zipfile.ZipInfo("widget-docs/link")
    entry.external_attr = 0o120777 << 16
    return entry


@pytest.mark.parametrize(
    ("entry", "size"),
    [
        *(
            (f"widget-docs/{name}", 1)
            for name in ("../../x", "/x", "a\\..\\x", "C:x", "nul.txt", "skill.MD", "scripts")
        ),
        ("../x", 1),
        ("second/SKILL.md", 1),
        (link_entry(), 1),
        ("widget-docs/bomb", 110 * 2**20),
    ],
)
def test_a_hostile_zip_writes_nothing(tmp_path, skill_zip, entry, size):
    with zipfile.ZipFile(skill_zip, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(entry, bytes(size))
    with pytest.raises(WebToSkillError):
        install(str(skill_zip), [tmp_path / "deep/skills"])
    assert [path.name for path in tmp_path.iterdir()] == ["built"]


def test_a_name_in_the_manifest_cannot_choose_the_folder(tmp_path, skill_zip):
    folder = tmp_path / "built/unpacked/widget-docs"
    (folder / "references/skill.json").write_text('{"format_version": 1, "name": "../escaped", "aliases": []}')
    with pytest.raises(WebToSkillError, match="cannot name a skill"):
        install(str(folder), [tmp_path / "skills"])


def test_a_skill_from_another_source_is_replaced_only_by_force(tmp_path, skill_zip):
    [place] = install(str(skill_zip), [tmp_path / "skills"])
    other = str(build_skill(tmp_path / "other", [page("https://docs.example.com/v2/", "Other")]))
    with pytest.raises(WebToSkillError, match=r"from https://docs.example.com/, .*example.com/v2/;.*--force.*--name"):
        install(other, [place.parent])
    [beside] = install(other, [place.parent], name="second")
    for file in ("SKILL.md", "references/skill.json", "agents/openai.yaml"):
        assert "second" in (text := (beside / file).read_text(encoding="utf-8")) and "widget-docs" not in text
    assert "v2" not in (place / "SKILL.md").read_text(encoding="utf-8")
    install(other, [place.parent], force=True)
    assert "v2" in (place / "SKILL.md").read_text(encoding="utf-8")


def test_a_site_that_moved_is_known_by_the_tasks_earlier_build(tmp_path, skill_zip):
    [place] = install(str(skill_zip), [tmp_path / "skills"])
    moved = build_skill(tmp_path / "moved", [page("v2/", "Home")])
    assert install(str(moved), [place.parent], earlier_build=skill_zip) == [place]


@pytest.mark.parametrize(
    ("pattern", "content"),
    [
        ("markdown/*", None),
        ("search.db", None),
        ("search.db", b"x" * 999),
        ("web-index.jsonl", None),
        ("web-index.jsonl", b""),
    ],
)
def test_a_skill_without_its_pages_or_index_is_refused(tmp_path, skill_zip, pattern, content):
    folder = tmp_path / "built/unpacked/widget-docs"
    [file] = (folder / "references").glob(pattern)
    file.unlink() if content is None else file.write_bytes(content)
    with pytest.raises(WebToSkillError, match=re.escape(file.name)):
        install(str(folder), [tmp_path / "skills"])
    assert not (tmp_path / "skills").exists()
