import gc
import subprocess
from multiprocessing.process import BaseProcess

import pytest
from hypothesis import settings

from support.server import Server

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


def pytest_collection_finish():
    """The modules that are loaded by now stay, so the garbage collector need not look through them again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def serve():
    """Starts loopback servers that stop with the test."""
    servers = []

    def start(routes):
        servers.append(Server(routes))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def in_own_folder(tmp_path, monkeypatch):
    """Default output folders land in the test's own, and a developer's token is never used."""
    monkeypatch.chdir(tmp_path)
    for name in ("MINERU_TOKEN", "MINERU_API_BASE", "WEBTOSKILL_DIFFICULT_DOMAINS", "WEBTOSKILL_RENDER"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def processes_only_in_e2e(request, monkeypatch):
    """Keeps `make quick` quick. Attempts are also counted, since a crawl may catch the error and go on."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments[1:])
        raise OSError("A test that starts a process belongs in tests/e2e.")

    if not request.path.is_relative_to(request.config.rootpath / "tests/e2e"):
        monkeypatch.setattr(subprocess.Popen, "__init__", refuse)
        monkeypatch.setattr(BaseProcess, "start", refuse)
    yield
    assert not attempts, "A test that starts a process belongs in tests/e2e."


def pytest_make_parametrize_id(val, argname):
    """Bytes are named by their argument. Archives hold the time, and parallel workers must agree on each test's id."""
    return argname if isinstance(val, bytes) else None
