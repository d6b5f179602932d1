import ast
import json
import shutil

import pytest

from support.commands import run, webtoskill
from support.searches import PAGES
from support.skills import SITE, build_skill


@pytest.fixture(scope="module")
def skill(tmp_path_factory):
    return build_skill(tmp_path_factory.mktemp("a folder?#%"), PAGES)


def test_script_folder_and_zip_agree_and_write_nothing(skill):
    before = sorted(skill.rglob("*"))
    query = "--dry-run|weather|数据库|option1x"
    ascii_locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    reply = run("python", "-S", skill / "scripts/search_index.py", "--query", query, cwd="/", env=ascii_locale).stdout
    assert json.loads(reply)["result_count"] == 3
    assert len(reply.encode()) <= 6000
    assert webtoskill("search", skill, query).stdout == reply
    assert webtoskill("search", skill.parents[1] / "skill.zip", query).stdout == reply
    both = ["--query", "zebra", "--query=--dry-run"]
    fused = run("python", skill / "scripts/search_index.py", *both).stdout
    assert {result["url"] for result in json.loads(fused)["results"]} >= {SITE + "line", SITE + "cli"}
    assert webtoskill("search", skill, *both).stdout == webtoskill("search", skill, "zebra", both[2]).stdout == fused
    assert sorted(skill.rglob("*")) == before


def test_the_script_takes_a_flag_as_its_query_and_explains_wrong_usage(skill):
    script = skill / "scripts/search_index.py"
    reply = json.loads(run("python", script, "--query", "--dry-run", "--limit=1").stdout)
    assert [result["url"] for result in reply["results"]] == [SITE + "cli"]
    assert "--limit N" in run("python", script, "--help").stdout
    for wrong in ([], ["--query"], ["--query", "two", "words"], ["--query=a", "--limit=many"], ["--other"]):
        assert run("python", script, *wrong, status=2).stderr.startswith("usage:")


def test_the_script_leaves_slow_modules_unloaded(skill):
    report = run("python", "-S", "-X", "importtime", skill / "scripts/search_index.py", "--query=zebra").stderr
    loaded = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "sqlite3" in loaded
    assert not loaded & {"argparse", "pathlib", "shutil", "typing", "urllib.parse"}


def test_the_script_searches_a_crawl_given_as_its_index(skill):
    index = skill.parents[1] / "crawl/index.jsonl"
    reply = json.loads(run("python", skill / "scripts/search_index.py", "--query=zebra", "--index", index).stdout)
    assert reply["results"][0]["markdown_path"].startswith("markdown/line")


@pytest.mark.parametrize("name", ["web-index.jsonl", "search.db", "skill.json"])
def test_a_damaged_skill_gets_one_sentence(skill, tmp_path, name):
    shutil.copytree(skill, tmp_path / "copy")
    (tmp_path / "copy/references" / name).write_text("{cut short")
    assert len(webtoskill("search", tmp_path / "copy", "zebra", status=1).stderr.splitlines()) == 1
    assert "Cannot search" in run("python", tmp_path / "copy/scripts/search_index.py", "--query=zebra", status=1).stderr


@pytest.mark.parametrize("keep", [0, 100, 20_000])
def test_a_damaged_search_index_is_named_as_that(skill, tmp_path, keep):
    copy = shutil.copytree(skill, tmp_path / "widget-docs")
    database = copy / "references/search.db"
    database.write_bytes(database.read_bytes()[:keep])
    packed = shutil.make_archive(tmp_path / "copy", "zip", tmp_path, "widget-docs")
    for failed in (
        run("python", copy / "scripts/search_index.py", "--query=zebra", status=1),
        webtoskill("search", packed, "zebra", status=1),
    ):
        assert "references/search.db is damaged; build or install the skill again" in failed.stderr


def test_a_newer_format_is_refused(skill, tmp_path):
    shutil.copytree(skill, tmp_path / "new")
    (tmp_path / "new/references/skill.json").write_text('{"format_version": 2, "name": "widget-docs"}')
    assert "upgrade WebToSkill" in webtoskill("search", tmp_path / "new", "x", status=1).stderr
    assert "upgrade WebToSkill" in webtoskill("install", tmp_path / "new", "--to", tmp_path, status=1).stderr


def test_the_scripts_are_python_3_9(skill):
    scripts = list((skill / "scripts").rglob("*.py"))
    assert len(scripts) > 2
    for script in scripts:
        ast.parse(script.read_bytes(), feature_version=(3, 9))
