"""Serves the sample site on loopback and builds its skill."""

import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

TASK = Path("output/sample")


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> int:
    handler = partial(QuietHandler, directory=str(Path(__file__).with_name("site")))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        shutil.rmtree(TASK, ignore_errors=True)  # it belongs to the last run's port
        url = f"http://127.0.0.1:{server.server_port}/docs/"
        return subprocess.call([sys.executable, "-m", "webtoskill", "skill", url, "--task-dir", TASK])


if __name__ == "__main__":
    sys.exit(main())
