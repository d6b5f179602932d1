"""What users get wrong: each mistake does what was meant, or is named."""

import json

import pytest

from support.crawls import manual
from support.in_process import skill, webtoskill
from support.server import page


@pytest.fixture
def server(serve):
    return serve(manual("apples", "pears"))


def test_an_empty_pattern_excludes_nothing(server, tmp_path):
    assert len(skill(server, tmp_path, "--exclude", "", "--exclude", " ").rows) == 3


def test_a_pattern_that_matches_nothing_is_named(server, tmp_path):
    server.routes["/sitemap.xml"] = f"<urlset><url><loc>{server.url('/docs/unlinked')}</loc></url></urlset>"
    patterns = ["--include=/docs/", "--include=/apii/", "--exclude=pears", "--exclude=unlinked", "--exclude=aples"]
    assert [line for line in skill(server, tmp_path, *patterns).stderr.splitlines() if "matches" in line] == [
        "No link that was found matches --include /apii/.",
        "No link that was found matches --exclude aples.",
    ]


def test_patterns_are_said_not_to_apply_to_given_urls(server, tmp_path):
    assert "no effect" in skill(server, tmp_path, server.url("/docs/pears"), "--exclude", "pears").stderr
    assert "no effect" not in skill(server, tmp_path, server.url("/docs/pears")).stderr


@pytest.mark.parametrize(
    ("profile", "is_unused"),
    [('hosts = "docs.example.com"', True), ('hosts = "127.0.0.1"', False), ('body = "main"', False)],
)
def test_a_profile_for_another_host_is_named(server, tmp_path, profile, is_unused):
    (file := tmp_path / "site.toml").write_text(profile)
    assert ("was not used" in skill(server, tmp_path, "--profile", file).stderr) == is_unused


def test_a_dry_run_lists_what_the_real_run_would_save(server, tmp_path):
    server.routes |= manual("plums", root="/guide/")
    both = [server.url("/docs/"), server.url("/guide/")]
    command = "skill", *both, "--dry-run", "--task-dir", tmp_path
    assert webtoskill(*command).stdout.splitlines() == both
    skill(server, tmp_path)  # from now on, the task's URLs stand for whole manuals
    assert f"About plums  {server.url('/guide/plums')}" in webtoskill(*command).stdout


def test_a_tilde_that_the_shell_left_is_the_home_folder(server, tmp_path):
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path / "home"))
    webtoskill("skill", server.url("/docs/"), "--task-dir=~/task", cwd=tmp_path, env=home)
    assert (tmp_path / "home/task/task.json").exists() and not (tmp_path / "~").exists()


@pytest.mark.parametrize("between", [" ", ",", "，", "\n"])
def test_two_addresses_in_one_argument(server, tmp_path, between):
    both = between.join([server.url("/docs/apples"), server.url("/docs/pears")])
    assert "several addresses" in webtoskill("skill", both, cwd=tmp_path, status=1).stderr
    assert server.paths == []


def test_a_file_in_place_of_an_address(tmp_path):
    (tmp_path / "urls.invalid").touch()
    assert "crawl --url-list" in webtoskill("skill", "urls.invalid", cwd=tmp_path, status=1).stderr


def test_an_address_in_place_of_the_command():
    message = webtoskill("http://bob:hunter2@127.0.0.1/docs/", status=2).stderr
    assert "webtoskill skill URL" in message and "hunter2" not in message


def test_a_task_folder_or_an_installed_name_stands_for_its_skill(server, tmp_path):
    skill(server, task := tmp_path / "task", "--name", "fruit")
    webtoskill("install", task, "--project", cwd=tmp_path)
    for given in (task, "fruit"):
        reply = json.loads(webtoskill("search", given, "pears", cwd=tmp_path).stdout)
        assert reply["results"][0]["url"] == server.url("/docs/pears")
    (task / "generate_skill/other.zip").touch()
    assert "several skills" in webtoskill("search", task, "pears", status=1).stderr


def test_explain_reads_a_trial_and_a_crawl_folder(server, tmp_path):
    skill(server, tmp_path, "--debug")
    for folder in (tmp_path, tmp_path / "crawl-debug"):
        assert "the copy in the task" in webtoskill("explain", server.url("/docs/"), "--task-dir", folder).stdout


def test_docs_and_mirror_say_what_their_pages_lack(serve, tmp_path):
    url = serve({"/docs/": page("Home", '<p>A picture of the whole system.</p><img src="/gone.png">')}).url("/docs/")
    collected = webtoskill("docs", url, "--selector", ".nowhere", cwd=tmp_path).stderr
    assert "no content matches '.nowhere'" in collected and "1 image could not be saved" in collected
    mirrored = webtoskill("mirror", url, "--selector", ".nowhere", cwd=tmp_path).stderr
    assert "no content matches '.nowhere'" in mirrored and "image" not in mirrored


def test_extract_names_a_selector_that_misses_in_a_saved_page(tmp_path):
    (tmp_path / "saved.html").write_text(page("Home"))
    for selector, notes in (("main", 0), (".nowhere", 1)):
        reply = json.loads(webtoskill("extract", "saved.html", "--selector", selector, cwd=tmp_path).stdout)
        assert ["no content matches" in note for note in reply["notes"]] == [True] * notes
