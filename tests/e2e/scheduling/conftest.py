import socket
import subprocess
import time

import pytest

from support.commands import BIN, environment


class Scrapyd:
    """A real node with scrapyd's stock settings, on which an installed copy of the project is a trap."""

    def __init__(self, folder, login="", **variables):
        self.folder, self.output = folder, folder / "scrapyd.log"
        for package in ("webtoskill", "spiders_config"):
            (folder / "installed" / package).mkdir(parents=True)
            (folder / "installed" / package / "__init__.py").write_text("raise SystemExit('not from the egg')")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self.address = f"http://{login}@127.0.0.1:{self.port}" if login else self.url
        user, _, password = login.partition(":")
        settings = f"http_port = {self.port}\npoll_interval = 0.2\nusername = {user}\npassword = {password}\n"
        (folder / "scrapyd.conf").write_text(f"[scrapyd]\n{settings}")
        variables = environment(PYTHONPATH=str(folder / "installed"), **variables)
        with self.output.open("w") as output:
            self.process = subprocess.Popen([BIN / "scrapyd"], cwd=folder, env=variables, stdout=output, stderr=output)

    def wait_until_up(self):
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        pytest.fail(self.output.read_text())


@pytest.fixture(scope="module")
def start_node(tmp_path_factory):
    nodes = []

    def start(**options):
        nodes.append(Scrapyd(tmp_path_factory.mktemp("node"), **options))
        nodes[-1].wait_until_up()
        return nodes[-1]

    yield start
    for node in nodes:
        node.process.terminate()
        node.process.wait()
