"""A forward proxy on loopback that applies the address rule.

A browser's own request hooks miss redirect hops, WebSockets, workers and popups; a proxy sees every connection.
"""

from __future__ import annotations

import socket
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import unquote, urlsplit

from .addresses import AddressRule, Refused, Route, basic_auth, endpoint, place

CONNECT_SECONDS = 10
MAX_HEAD_BYTES = 256 * 1024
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
        self._rule, self._on_refusal = rule, on_refusal
        self._failures: dict[tuple[str, int], OSError] = {}
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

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
        """A connection to the origin, or to the user's proxy; for https, a tunnel through that proxy."""
        if not self._rule.trusts(host, port):
            if f".{host}".endswith(TRACKERS):
                raise ConnectionRefusedError("tracker")
            # A script on an unreachable CDN would otherwise hold up every page.
            if isinstance(self._failures.get((host, port)), socket.timeout):
                raise socket.timeout("timed out before")
        try:
            route = self._rule.route(scheme, host, port)
            server = _connect(route)
            if route.proxy and scheme == "https":
                _open_tunnel(server, place(host, port), route.proxy)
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
            (first, *headers), body = _read_head(client)
            method, target, version = first.decode("latin-1").split(" ")
            tunnel = method == "CONNECT"
            if not tunnel and not target.startswith("http://"):
                return
            server, route = self.server.reach(*endpoint(f"https://{target}" if tunnel else target))
            with server:
                if tunnel:
                    client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                else:
                    path = target if route.proxy else "/" + target[len("http://") :].partition("/")[2]
                    line = f"{method} {path} {version}".encode("latin-1")
                    body = _closing_head([line, *headers], *_proxy_login(route.proxy)) + body
                server.sendall(body)
                threading.Thread(target=_pump, args=(client, server), daemon=True).start()
                if not tunnel:
                    _relay_response_head(server, client)
                _pump(server, client)


def _connect(route: Route) -> socket.socket:
    failure = OSError("no address")
    for address in route.addresses:
        try:
            server = socket.create_connection((address, route.port), max(3, CONNECT_SECONDS / len(route.addresses)))
        except OSError as error:
            failure = error
            continue
        server.settimeout(CONNECT_SECONDS)
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if route.proxy and endpoint(route.proxy)[0] == "https":
            return ssl.create_default_context().wrap_socket(server, server_hostname=endpoint(route.proxy)[1])
        return server
    raise failure


def _open_tunnel(server: socket.socket, target: str, proxy: str) -> None:
    lines = [f"CONNECT {target} HTTP/1.1".encode(), f"Host: {target}".encode(), *_proxy_login(proxy)]
    server.sendall(b"\r\n".join([*lines, b"", b""]))
    status = _read_head(server)[0][0].decode("latin-1").partition(" ")[2]
    if not status.startswith("2"):
        server.close()
        raise ConnectionError(f"the proxy answered {status}")


def _proxy_login(proxy: str | None) -> list[bytes]:
    parts = urlsplit(proxy or "")
    if not parts.username:
        return []
    return [f"Proxy-Authorization: {basic_auth(unquote(parts.username), unquote(parts.password or ''))}".encode()]


def _read_head(source: socket.socket, data: bytes = b"") -> tuple[list[bytes], bytes]:
    """The lines of a message's head, and what was read beyond it."""
    while b"\r\n\r\n" not in data:
        chunk = source.recv(65536)
        if not chunk or len(data) > MAX_HEAD_BYTES:
            raise ConnectionError("the connection ended before an HTTP header did")
        data += chunk
    head, _, rest = data.partition(b"\r\n\r\n")
    return head.split(b"\r\n"), rest


def _closing_head(lines: list[bytes], *added: bytes) -> bytes:
    """One request a connection: the client's next may be for another host, which needs its own check."""
    kept = [line for line in lines if not line.lower().startswith(HOP_HEADERS)]
    return b"\r\n".join([*kept, *added, b"Connection: close", b"", b""])


def _relay_response_head(server: socket.socket, client: socket.socket) -> None:
    lines, rest = _read_head(server)
    while lines[0].partition(b" ")[2].startswith(b"1"):  # 100 Continue, 103 Early Hints
        lines, rest = _read_head(server, rest)
    client.sendall(_closing_head(lines) + rest)


def _pump(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError, ValueError):
        while chunk := source.recv(65536):
            target.sendall(chunk)
    with suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)
