import json
import shutil

from support.commands import json_lines
from support.in_process import webtoskill


def manual(product, subject):
    menu = f'<nav><a href="/docs/">Home</a> <a href="/docs/a.html">{subject}</a> <a href="/docs/b.html">Setup</a></nav>'
    texts = {
        "": ("Home", f"{product} is a tool for the careful gardener."),
        "a.html": (subject, f"{subject} are checked every morning before the sun is up."),
        "b.html": ("Setup", f"Unpack {product} and plug it into the wall socket."),
    }
    return {
        f"/docs/{path}": f"<html><title>{title} | {product}</title><body>{menu}<main><h1>{title}</h1><p>Our garden fair opens in May, so get a ticket.</p><p>{text}</p></main></body></html>"
        for path, (title, text) in texts.items()
    }


def test_one_command_installs_extends_and_refreshes_a_skill(tmp_path, serve):
    first, second = serve(manual("Widget", "Valves")).url("/docs/"), serve(manual("Gadget", "Sensors")).url("/docs/")
    task, home = tmp_path / "task", {"HOME": str(tmp_path / "home")}
    assert "No skill is installed" in webtoskill("list", env=home, cwd=tmp_path).stderr
    done = webtoskill("skill", first, "--task-dir", task, "--install", env=home)
    assert done.stdout.strip().endswith("widget-docs.zip") and ".claude/skills/widget-docs" in done.stderr

    shutil.rmtree(task / "crawl/.state")
    webtoskill("skill", first, second, "--task-dir", task, "--install", env=home)
    drafted = json.loads((task / "skill-metadata.json").read_bytes())
    assert [group["name"] for group in drafted["topic_groups"]] == ["Widget", "Gadget"]
    assert "fair" not in "".join(row["description"] for row in json_lines(task / "crawl/index.jsonl"))
    assert "Gadget is a tool" in drafted["description"]
    assert [file.name for file in task.glob("*/*.zip")] == ["widget-docs.zip"] * 2
    assert "Sensors are checked" in webtoskill("search", tmp_path / "home/.agents/skills/widget-docs", "sensors").stdout

    [line] = webtoskill("list", env=home, cwd=tmp_path).stdout.splitlines()
    name, source, date, pages, folders = line.split("\t")
    assert (name, source, pages, folders.count("skills")) == (
        "widget-docs",
        f"{first} and 1 more site",
        "6 pages",
        2 + 2 * str(tmp_path).count("skills"),
    )
    assert date[:2] == "20"
