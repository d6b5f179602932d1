import json
import re
import shutil
import subprocess

import pytest

from webtoskill.outputs.skill.install import install

from support.commands import BIN, environment, run
from support.in_process import webtoskill
from support.skills import METADATA, build_skill, page


@pytest.fixture
def skill_zip(tmp_path):
    build_skill(tmp_path / "built", [page("", "Home", "The first edition.")])
    return tmp_path / "built/skill.zip"


def test_it_goes_to_both_agent_folders_of_the_user_or_the_project(tmp_path, skill_zip):
    home = {"HOME": str(tmp_path / "home")}
    for root, options in ((tmp_path / "home", []), (tmp_path, ["--project"])):
        printed = webtoskill("install", skill_zip, *options, env=home, cwd=tmp_path).stdout.splitlines()
        assert printed == [str(root / agent / "skills/widget-docs") for agent in (".claude", ".agents")]
        assert "first edition" in run("python", f"{printed[1]}/scripts/search_index.py", "--query", "edition").stdout


def test_a_damaged_zip_leaves_the_installed_skill(tmp_path, skill_zip):
    [place] = install(str(skill_zip), [tmp_path / "skills"])
    before = sorted((tmp_path / "skills").rglob("*"))
    skill_zip.write_bytes(skill_zip.read_bytes().replace(b"SQLite format", b"SQLite FORMAT"))
    assert "damaged" in webtoskill("install", skill_zip, "--to", place.parent, status=1).stderr
    assert sorted((tmp_path / "skills").rglob("*")) == before


@pytest.mark.parametrize("name", ["missing.zip", "metadata.json", "crawl"])
def test_what_is_no_skill_gets_one_sentence(tmp_path, skill_zip, name):
    for command in (["search", skill_zip.parent / name, "x"], ["install", skill_zip.parent / name, "--to", tmp_path]):
        assert len(webtoskill(*command, status=1).stderr.splitlines()) == 1


def test_the_workflow_skills_commands_run_as_printed(tmp_path, serve):
    def html(title, text):
        menu = '<nav><a href="/docs/">Home</a> <a href="/docs/queue.html">Queues</a></nav>'
        return f"<html><title>{title}</title><body>{menu}<main><h1>{title}</h1><p>{text * 9}</p></main></body></html>"

    site = serve({"/docs/": html("Widget", "Widget runs jobs. "), "/docs/queue.html": html("Queues", "Jobs wait. ")})
    webtoskill("install", "web-to-skill", "--to", tmp_path)
    run("agentskills", "validate", tmp_path / "web-to-skill")
    commands = re.findall(r"```bash\n +(.*)\n", (tmp_path / "web-to-skill/SKILL.md").read_text(encoding="utf-8"))
    assert [command.split()[1] for command in commands] == ["prepare", "crawl", "validate", "outline", "build"]
    task, elsewhere = tmp_path / "the task", tmp_path / "elsewhere"
    elsewhere.mkdir()
    for command in commands:
        assert command.startswith(f"{BIN}/webtoskill ")
        filled = command.replace("TASK", str(task)).replace("URL", site.url("/docs/")).replace("NAME", "widget-docs")
        shell = [shutil.which("sh"), "-c", filled]
        printed = subprocess.run(shell, cwd=elsewhere, env=environment(PATH=""), capture_output=True, check=True).stdout
        if " outline " in command:
            group = {"name": "Queues", "summary": "Waiting.", "page_urls": [json.loads(printed)["outline"][1]["url"]]}
            (task / "skill-metadata.json").write_text(json.dumps(METADATA | {"topic_groups": [group]}))
    assert "Jobs wait." in webtoskill("search", printed.decode().splitlines()[-1], "wait").stdout
    assert list(elsewhere.iterdir()) == []
