"""A static host on loopback that behaves like the common ones and counts what it is asked."""

import mimetypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

_NOT_FOUND = b"<!doctype html><title>404</title><h1>Page not found</h1>"


class Host(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, root: Path, latency_ms: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root, self.latency = root, latency_ms / 1000
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.lock = threading.Lock()
        self.page_downloads = self.pages_in_flight = self.most_pages_in_flight = 0

    def handle_error(self, request: object, client_address: object) -> None:
        """Browsers drop connections all the time."""


@contextmanager
def serve(root: Path, latency_ms: int = 0) -> Iterator[Host]:
    """Serves a folder. Every response is delayed by `latency_ms`."""
    with Host(root, latency_ms) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Host

    def do_GET(self) -> None:
        host, path = self.server, urlsplit(self.path).path
        file = host.root / unquote(path).lstrip("/") / ("index.html" if path.endswith("/") else "")
        is_page = file.suffix == ".html"
        with host.lock:
            host.pages_in_flight += is_page
            host.most_pages_in_flight = max(host.most_pages_in_flight, host.pages_in_flight)
        time.sleep(host.latency)
        with host.lock:
            host.pages_in_flight -= is_page

        if ".." in file.parts or not file.exists():
            self._reply(404, {"Content-Type": "text/html"}, _NOT_FOUND)
        elif file.is_dir():
            self._reply(301, {"Location": path + "/"})
        else:
            self._send(file, is_page)

    do_HEAD = do_GET

    def _send(self, file: Path, is_page: bool) -> None:
        stat = file.stat()
        headers = {
            "Content-Type": mimetypes.guess_type(file)[0] or "application/octet-stream",
            "ETag": f'"{stat.st_mtime_ns:x}-{stat.st_size:x}"',
            "Last-Modified": formatdate(stat.st_mtime, usegmt=True),
            "Cache-Control": "max-age=0, must-revalidate" if is_page else "max-age=600",
        }
        if self.headers["If-None-Match"] == headers["ETag"]:
            self._reply(304, headers)
            return
        with self.server.lock:
            self.server.page_downloads += is_page and self.command == "GET"
        self._reply(200, headers, file.read_bytes())

    def _reply(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        if status != 304:
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are counted, not logged."""
