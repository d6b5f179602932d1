"""A forward proxy on loopback that applies the address rule.

A browser's own request hooks miss redirect hops, WebSockets, workers and popups; a proxy sees every connection.
Every user of the machine can connect to its port, so it serves only clients that know its random password.
"""

from __future__ import annotations

import hmac
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

from .addresses import AddressRule, Refused, Route, basic_auth, endpoint
from .connections import ProxyLoginNeeded, connect, proxy_login, read_head, status_of

SIGN_IN_URL = "http://gateway.invalid/"  # answered here, so that a browser can learn the password before its first page
_ASK_FOR_PASSWORD = (
    b'HTTP/1.1 407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="WebToSkill"\r\n'
    b"Content-Length: 0\r\nConnection: close\r\n\r\n"
)
HOP_HEADERS = (b"connection:", b"keep-alive:", b"proxy-connection:", b"proxy-authorization:")
TRACKERS = tuple(
    f".{host}"
    for host in """
    google-analytics.com googletagmanager.com googlesyndication.com googleadservices.com doubleclick.net
    connect.facebook.net hm.baidu.com cnzz.com 51.la growingio.com mmstat.com clarity.ms bat.bing.com
    static.hotjar.com script.hotjar.com cdn.segment.com api.segment.io cdn.mxpnl.com api-js.mixpanel.com
    cdn.amplitude.com heapanalytics.com edge.fullstory.com ingest.sentry.io nr-data.net hs-analytics.net
    cloudflareinsights.com mc.yandex.ru carbonads.com carbonads.net media.ethicalads.io widget.intercom.io
    """.split()  # noqa: SIM905
)


class Gateway(ThreadingTCPServer):
    """A connection that cannot be made is closed without an answer, and `failure` says why."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self, rule: AddressRule, on_refusal: Callable[[str], None] = lambda place: None) -> None:
        super().__init__(("127.0.0.1", 0), _Connection)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.login = ("webtoskill", os.urandom(16).hex())
        self._rule, self._on_refusal = rule, on_refusal
        self._failures: dict[tuple[str, int], OSError] = {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def admits(self, headers: list[bytes]) -> bool:
        offered = (
            line.partition(b":")[2].strip() for line in headers if line.lower().startswith(b"proxy-authorization:")
        )
        return hmac.compare_digest(next(offered, b""), basic_auth(*self.login).encode())

    def note_failure(self, url: str, error: OSError) -> None:
        self._failures[endpoint(url)[1:]] = error

    def failure(self, url: str) -> OSError | None:
        try:
            return self._failures.get(endpoint(url)[1:])
        except ValueError:
            return None

    def forgive(self, url: str) -> None:
        """Give a host that did not answer another chance."""
        self._failures.pop(endpoint(url)[1:], None)

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()

    def reach(self, scheme: str, host: str, port: int) -> tuple[socket.socket, Route]:
        """Connects to an origin if the rule allows it, and records a failure."""
        if not self._rule.trusts(host, port):
            if f".{host}".endswith(TRACKERS):
                raise ConnectionRefusedError("tracker")
            # A script on an unreachable CDN would otherwise hold up every page.
            if isinstance(self._failures.get((host, port)), socket.timeout):
                raise socket.timeout("timed out before")
        try:
            route = self._rule.route(scheme, host, port)
            server = connect(route, scheme, host, port)
        except OSError as error:
            self._failures[host, port] = error
            if isinstance(error, Refused):
                self._on_refusal(error.place)
            raise
        self._failures.pop((host, port), None)
        server.settimeout(None)
        return server, route


class _Connection(BaseRequestHandler):
    server: Gateway

    def handle(self) -> None:
        client: socket.socket = self.request
        with suppress(OSError, ValueError):
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            (first, *headers), body = read_head(client)
            method, target, version = first.decode("latin-1").split(" ")
            if not self.server.admits(headers):
                client.sendall(_ASK_FOR_PASSWORD)
            elif target == SIGN_IN_URL:
                client.sendall(_closing_head([b"HTTP/1.1 204 No Content"]))
            elif method == "CONNECT":
                self._tunnel(target, body)
            elif target.startswith("http://"):
                self._forward(method, target, version, headers, body)

    def _tunnel(self, target: str, body: bytes) -> None:
        with self.server.reach(*endpoint(f"https://{target}"))[0] as server:
            self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            self._send_on(server, body)
            _pump(server, self.request)

    def _forward(self, method: str, url: str, version: str, headers: list[bytes], body: bytes) -> None:
        server, route = self.server.reach(*endpoint(url))
        with server:
            path = url if route.proxy else "/" + url[len("http://") :].partition("/")[2]
            line = f"{method} {path} {version}".encode("latin-1")
            self._send_on(server, _closing_head([line, *headers], *proxy_login(route.proxy)) + body)
            head, rest = read_head(server)
            while status_of(head).startswith("1"):  # 100 Continue, 103 Early Hints
                head, rest = read_head(server, rest)
            # Passed on, this would make the browser forget the gateway's own password.
            if status_of(head).startswith("407"):
                self.server.note_failure(url, ProxyLoginNeeded())
                self.request.shutdown(socket.SHUT_RDWR)
                return
            self.request.sendall(_closing_head(head) + rest)
            _pump(server, self.request)

    def _send_on(self, server: socket.socket, received: bytes) -> None:
        """Sends the server what the client has sent so far, and in the background all that follows."""
        server.sendall(received)
        threading.Thread(target=_pump, args=(self.request, server), daemon=True).start()


def _closing_head(lines: list[bytes], *added: bytes) -> bytes:
    """The head with `Connection: close`, since the client's next request may be for a host that needs its own check."""
    kept = [line for line in lines if not line.lower().startswith(HOP_HEADERS)]
    return b"\r\n".join([*kept, *added, b"Connection: close", b"", b""])


def _pump(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError, ValueError):
        while chunk := source.recv(65536):
            target.sendall(chunk)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)
