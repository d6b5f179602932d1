"""The Makefile and the packages, as far as they can be checked without a registry."""

import io
import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from bench.measure import TooSlow, measure
from webtoskill.scheduling import deploy

from support.commands import BIN, PROJECT, environment, json_lines, run
from support.server import page


def make(*arguments, cwd=PROJECT):
    """With the environment of the tests in place of a new one."""
    ready = [word for target in (".venv/installed", ".venv/installed-dev", "browser") for word in ("-o", target)]
    variables = {name: value for name, value in environment().items() if name != "MAKEFLAGS"}
    command = ["make", "-s", "-f", PROJECT / "Makefile", *ready, f"BIN={BIN}", "OPTIONS=", *arguments]
    return subprocess.run(command, cwd=cwd, env=variables, capture_output=True, text=True)


def project_files(root=PROJECT):
    files = (file for package in deploy.PACKAGES for file in (root / package).rglob("*") if file.is_file())
    return {file.relative_to(root).as_posix() for file in files if "__pycache__" not in file.parts}


def test_make_skill_keeps_every_character_of_several_addresses(serve, tmp_path):
    paths = ["/a?x=1&y=2", "/b?price=$5;z=$(HOME)", "/c?all=*"]
    site = serve({path: page(f"Page {number}") for number, path in enumerate(paths)})

    done = make("skill", f"URL={site.url(paths[0])}#part {site.url(paths[1])}  {site.url(paths[2])}", cwd=tmp_path)

    assert done.returncode == 0, done.stderr
    assert zipfile.is_zipfile(tmp_path / done.stdout.splitlines()[-1])
    assert [row["url"] for row in json_lines(next(tmp_path.rglob("index.jsonl")))] == list(map(site.url, paths))


def test_make_skill_alone_builds_the_sample(tmp_path):
    (tmp_path / "sample").symlink_to(PROJECT / "sample")
    done = make("skill", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert len(json_lines(tmp_path / "output/sample/crawl/index.jsonl")) == 4
    assert zipfile.is_zipfile(tmp_path / done.stdout.splitlines()[-1])


def test_the_wheel_holds_every_file(tmp_path):
    for package in deploy.PACKAGES:
        shutil.copytree(PROJECT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(PROJECT / name, tmp_path)
    run("python", "-m", "build", "--wheel", "--no-isolation", cwd=tmp_path)
    with zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == project_files(tmp_path)


def test_the_egg_holds_every_file():
    with zipfile.ZipFile(io.BytesIO(deploy.egg())) as egg:
        assert project_files() <= set(egg.namelist())


def test_the_benchmark_times_and_scores_a_manual(tmp_path):
    docs = tmp_path / "sites" / "postgres" / "docs"
    docs.mkdir(parents=True)
    (docs / "index.html").write_text('<h1>Manual</h1><p>Read how to <a href="install.html">install it</a>.</p>')
    (docs / "install.html").write_text("<h1>Install</h1><p>Run this command.</p><pre>make install</pre>")
    done = make("bench", "PARTS=pace", f"CACHE={tmp_path}", f"OPTIONS=--out {tmp_path}")
    assert done.returncode == 0, done.stderr
    run = json.loads((tmp_path / "pace-postgres.json").read_bytes())["details"]
    assert (run["pages"], run["intact"], run["code"], run["most_pages_in_flight"]) == (2, 1, 1, 1)


def test_the_scale_benchmark_builds_whole_generated_sites(tmp_path):
    done = make("bench", "PARTS=scale", "PAGES=3", f"OPTIONS=--out {tmp_path}")
    assert done.returncode == 0, done.stderr
    assert "| 30 |" in done.stdout
    assert (tmp_path / "scale.json").exists()


def test_a_crawler_is_stopped_at_its_time_limit():
    with pytest.raises(TooSlow):
        measure((sys.executable, "-c", "import time; time.sleep(60)"), timeout=0.05)
