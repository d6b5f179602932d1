"""A real HTTP server on loopback whose pages a test writes."""

import mimetypes
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit


@dataclass
class Reply:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0


@dataclass
class Seen:
    method: str
    host: str
    path: str  # with its query
    headers: dict  # names in lower case
    body: bytes
    time: float


def redirect(location, status=302):
    return Reply(status=status, headers={"Location": location})


def page(title, body="", links=(), head="", lang="en"):
    """A small, complete documentation page with `links` in its menu."""
    menu = "".join(f'<li><a href="{link}">{link}</a></li>' for link in links)
    body = body or f"<p>This page explains {title} in enough words to be real content.</p>"
    return (
        f'<!doctype html><html lang="{lang}"><head><meta charset="utf-8"><title>{title}</title>{head}</head>'
        f"<body><nav><ul>{menu}</ul></nav><main><h1>{title}</h1>{body}</main></body></html>"
    )


class Server(ThreadingHTTPServer):
    """`routes` maps a path to text, bytes, a Reply, a list of these (one per request, the last repeating),
    or a function of the handler that returns one, or None after answering by itself.

    A key may carry a query, or be "*" for all other paths. Used as `http_proxy`, keys may be "host/path".
    """

    request_queue_size = 128

    def __init__(self, routes):
        super().__init__(("127.0.0.1", 0), Handler)
        self.routes, self.seen = routes, []
        self.origin = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def url(self, path="/"):
        return self.origin + path

    @property
    def paths(self):
        return [request.path for request in self.seen]

    def stop(self):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """Clients hang up all the time."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        parts, host = urlsplit(self.path), self.headers.get("Host", "")
        target = parts.path + (f"?{parts.query}" if parts.query else "")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.seen = Seen(self.command, host, target, headers, body, time.monotonic())
        self.server.seen.append(self.seen)
        keys = [prefix + unquote(path) for prefix in (host, "") for path in (target, parts.path)]
        routes = self.server.routes
        reply = next((routes[key] for key in [*keys, "*"] if key in routes), Reply("<h1>Not found</h1>", 404))
        if isinstance(reply, list):
            reply = reply.pop(0) if len(reply) > 1 else reply[0]
        if callable(reply):
            reply = reply(self)
        if reply is not None:
            self.answer(reply if isinstance(reply, Reply) else Reply(reply), parts.path)

    do_POST = do_PUT = do_GET

    def answer(self, reply, path):
        time.sleep(reply.delay)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        kind = mimetypes.guess_type(path)[0] or "text/html"
        self.send_response(reply.status)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format, *args):
        """Requests are recorded in `seen` instead."""
