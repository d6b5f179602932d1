"""Deploying to real scrapyd processes, and scheduling on them."""

import base64
import io
import json
import socket
import subprocess
import threading
import zipfile
from itertools import count
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from webtoskill.errors import WebToSkillError
from webtoskill.scheduling import deploy
from webtoskill.scheduling.node import Node, node_for

from support.commands import BIN, PROJECT, environment, run, webtoskill
from support.server import Reply, Server, page

METADATA = {
    "name": "from-file",
    "title": "手册",
    "description": "Sent with the job.",
    "source_summary": "A small site.",
    "topic_groups": [{"name": "All", "summary": "Every page.", "query_terms": ["alpha"], "page_urls": []}],
}
SHELL = """<!doctype html><title>App</title><div id="app"></div><script>
app.innerHTML = '<main><h1>App</h1><p>' + 'Drawn by a ' + 'script, in enough words to be real content.</p></main>'
</script>"""


@pytest.fixture(scope="module")
def web():
    """The nodes' proxy, which plays every site, so that sites can have hosts of their own."""
    server = Server({})
    yield server
    server.stop()


@pytest.fixture(scope="module")
def nodes(start_node, web):
    variables = {"http_proxy": web.origin, "WEBTOSKILL_LOGINS": "http://reader:site-secret@private.example"}
    both = [start_node(**variables), start_node(login="ops:node-secret", **variables)]
    addresses = " ".join(node.address for node in both)
    status = ["git", "status", "--porcelain", "--ignored", "--", "setup.py", "build", "*.egg", "project.egg-info"]
    before = subprocess.run(status, cwd=PROJECT, capture_output=True).stdout
    done = subprocess.run(
        ["make", "-o", ".venv/installed", "deploy", f"BIN={BIN}", f"NODE={addresses}"],
        cwd=PROJECT,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Deployed") == 2
    assert "node-secret" not in done.stdout + done.stderr
    assert subprocess.run(status, cwd=PROJECT, capture_output=True).stdout == before
    return both


def host_on(node, nodes, word):
    choices = [Node(each.url) for each in nodes]
    hosts = (f"{word}{number}.example" for number in count())
    return next(host for host in hosts if node_for(f"http://{host}/", choices).url == node.url)


def lines(output):
    return {
        site: (state, node, detail) for state, site, node, detail in (row.split("\t") for row in output.splitlines())
    }


def zipped(path):
    with zipfile.ZipFile(path) as archive:
        return "\n".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".md"))


def test_two_nodes_build_from_the_egg_and_a_failing_site_is_told_apart(nodes, web, tmp_path):
    static, app, broken = host_on(nodes[0], nodes, "s"), host_on(nodes[1], nodes, "a"), host_on(nodes[0], nodes, "b")
    links = ["/", "/alpha", "/beta"]
    advert = "<p>Words that every reader of this page wants to keep.</p><p class='zzz'>Unwanted words</p>"
    web.routes |= {f"{static}{link}": page(f"Page {link}", f"{advert}<p>At {link}.</p>", links) for link in links}
    web.routes |= {f"{app}/": SHELL, f"{broken}/": Reply("<h1>Gone</h1>", 410)}
    (tmp_path / "metadata.json").write_text(json.dumps(METADATA, ensure_ascii=False), encoding="utf-8")
    (tmp_path / "profile.toml").write_text('drop = ".zzz"')
    (tmp_path / "sites.toml").write_text(
        f'[static]\nurl = "http://{static}/"\nmetadata = "metadata.json"\nprofile = "profile.toml"\n'
        f'[app]\nurl = "http://{app}/"\nname = "drawn"\ntask_dir = "skills/app"\n'
        f'[broken]\nurl = "http://{broken}/"\n'
    )

    done = webtoskill("schedule", tmp_path / "sites.toml", "--node", *(n.address for n in nodes), "--wait", status=1)

    ended = lines(done.stdout)
    assert ended[f"http://{static}/"][:2] == ("done", nodes[0].url), done.stdout
    path = Path(ended[f"http://{static}/"][2])
    assert path.is_relative_to(nodes[0].folder)
    assert path.name == "from-file.zip"
    text = zipped(path)
    assert all(words in text for words in ("手册", "At /alpha.", "At /beta."))
    assert "Unwanted" not in text
    assert ended["drawn"] == ("done", nodes[1].url, str(nodes[1].folder / "skills/app/generate_skill/drawn.zip"))
    assert "Drawn by a script" in zipped(ended["drawn"][2])
    assert ended[f"http://{broken}/"][0] == "failed"
    assert "410" in ended[f"http://{broken}/"][2]
    assert "1 of 3 jobs failed" in done.stderr
    assert "node-secret" not in done.stdout + done.stderr


def test_a_login_kept_on_the_node_reaches_no_log(nodes, web, tmp_path):
    wanted = "Basic " + base64.b64encode(b"reader:site-secret").decode()
    web.routes["private.example/"] = lambda request: (
        page("Private") if request.headers.get("Authorization") == wanted else Reply("Log in", 401)
    )
    (tmp_path / "sites.toml").write_text('[private]\nurl = "http://private.example/"')

    done = webtoskill("schedule", tmp_path / "sites.toml", "--node", nodes[0].url, "--wait")

    assert "explains Private" in zipped(done.stdout.split("\t")[-1].strip())
    assert not [log for log in nodes[0].folder.rglob("*.log") if "site-secret" in log.read_text()]


@pytest.mark.parametrize(("signal", "cause"), [("KILL", "killed"), ("INT", "interrupted"), (None, "")])
def test_only_a_job_that_ends_by_itself_succeeds_even_if_its_log_was_deleted(nodes, web, tmp_path, signal, cause):
    node, host = nodes[0], f"{cause or 'undisturbed'}.example"
    asked, released = threading.Event(), threading.Event()

    def held(request):
        asked.set()
        released.wait(60)
        return page("Held", links=[f"/{number}" for number in range(200 if signal else 0)])

    web.routes[f"{host}/"] = held
    (tmp_path / "sites.toml").write_text(f'[held]\nurl = "http://{host}/"')
    command = [BIN / "webtoskill", "schedule", tmp_path / "sites.toml", "--node", node.url, "--wait"]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as cli:
        job = cli.stderr.readline().split("\t")[-1].strip()
        assert asked.wait(60)
        if signal:
            form = f"project=webtoskill&job={job}&signal={signal}".encode()
            build_opener(ProxyHandler({})).open(f"{node.url}cancel.json", form).close()
        else:
            next(node.folder.rglob(f"{job}.log")).unlink()  # as scrapyd does when five newer jobs start
        released.set()
        state, _, detail = lines(cli.communicate(timeout=120)[0])[f"http://{host}/"]
    assert (state, cli.returncode) == (("failed", 1) if signal else ("done", 0)), detail
    assert cause in detail


def test_an_egg_that_scrapyd_cannot_load_is_an_error_and_is_taken_back(nodes):
    broken = io.BytesIO()
    with zipfile.ZipFile(broken, "w") as archive:
        archive.writestr("EGG-INFO/PKG-INFO", "Name: webtoskill\nVersion: 1\n")
    with pytest.raises(WebToSkillError, match="answered with an error"):
        deploy.deploy(Node(nodes[0].url), "9999999999", broken.getvalue())
    versions = [egg.stem for egg in nodes[0].folder.rglob("*.egg")]
    assert len(versions) == 1
    assert "9999999999" not in versions


def test_deploy_fails_on_an_error_inside_http_200(serve):
    node = serve({"*": json.dumps({"status": "error", "message": "Traceback:\nModuleNotFoundError: rjieba"})})
    done = run("python", "-m", "webtoskill.scheduling.deploy", node.url(), status=1)
    assert "ModuleNotFoundError: rjieba" in done.stderr


def test_a_wrong_login_a_dead_node_and_a_missing_project_each_get_their_sentence(nodes, serve, tmp_path):
    (tmp_path / "sites.toml").write_text('[a]\nurl = "http://a.example/"')
    empty = serve({"*": json.dumps({"status": "error", "message": "project 'webtoskill' not found"})})
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address, sentence in {
            f"http://ops:wrong-secret@127.0.0.1:{nodes[1].port}": "refused the login",
            f"ops:wrong-secret@127.0.0.1:{closed.getsockname()[1]}": "Cannot reach",
            "http://ops:wrong-secret/x@127.0.0.1:1": "percent-encoded",
            empty.url(): "make deploy",
            serve({"*": "<h1>A web site</h1>"}).url(): "does not answer as scrapyd does",
        }.items():
            done = webtoskill("schedule", tmp_path / "sites.toml", "--node", address, status=1)
            assert sentence in done.stdout + done.stderr
            assert "secret" not in done.stdout + done.stderr


def test_no_job_is_sent_unless_every_table_is_right_and_scrapy_is_never_imported(serve, tmp_path):
    node, sites = serve({"*": json.dumps({"status": "ok", "jobid": "1"})}), tmp_path / "sites.toml"
    sites.write_text('[a]\nurl = "a.example"\n[b]\nurl = "b.example"\nmax_pages = 0\n')
    assert "line 5" in webtoskill("schedule", sites, "--node", node.url(), status=1).stderr
    assert not node.seen

    sites.write_text('[a]\nurl = "a.example"\n')
    done = webtoskill("schedule", sites, env={"PYTHONPROFILEIMPORTTIME": "1", "WEBTOSKILL_NODES": node.url()})
    assert done.stdout == f"queued\thttps://a.example/\t{node.url()}\t1\n"
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "tomllib" in imported
    assert "scrapy" not in imported
