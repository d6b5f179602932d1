import re
import subprocess

import pytest

from support.commands import BIN, PROJECT, environment
from support.server import page


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_the_readme_commands_work(readme, serve, tmp_path):
    """As printed, with the example's host served through a proxy and this environment in place of a new one."""
    links = ["/guide/", "/guide/retries"]
    titles = ["Example", "Retry a failed job 重试失败的任务"]
    site = serve(
        {f"docs.example.com{link}": page(title, links=links) for link, title in zip(links, titles, strict=True)}
    )
    (tmp_path / ".venv").symlink_to(BIN.parent)
    for name in ("Makefile", "sample"):
        (tmp_path / name).symlink_to(PROJECT / name)
    blocks = re.findall(r"```bash\n(.*?)```", (PROJECT / readme).read_text(encoding="utf-8"), re.DOTALL)
    script = "".join(blocks).replace("https://docs.example.com", "http://docs.example.com")
    # `make test` is what runs this test, so it is only planned.
    script = script.replace("make test", "make -n test").replace(
        "make ", "make -o .venv/installed -o .venv/installed-dev -o browser "
    )
    variables = environment(
        HOME=str(tmp_path), http_proxy=site.origin, no_proxy="127.0.0.1", MAKEFLAGS="", OPTIONS="", URL=""
    )
    done = subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=variables, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert '"url":"http://docs.example.com/guide/retries"' in done.stdout
    assert len(list(tmp_path.glob(".claude/skills/*/SKILL.md"))) == 2
