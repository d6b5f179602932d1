import json
import shutil

import pytest

from webtoskill.store.crawl import FORMAT_VERSION

from support.commands import PROJECT, run
from support.in_process import webtoskill


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_skill_of_a_released_format_is_installed_and_its_script_runs(version, tmp_path):
    shutil.unpack_archive(PROJECT / f"tests/formats/{version}.zip", tmp_path / "task")
    [skill] = tmp_path.glob("task/generate_skill/*.zip")
    webtoskill("install", skill, "--to", tmp_path / "skills")
    [script] = tmp_path.glob("skills/*/scripts/search_index.py")
    assert json.loads(run("python", script, "--query", "调度服务").stdout)["results"][0]["title"] == "安装"
