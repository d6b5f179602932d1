"""Opens a connection along a checked route, through the user's proxy if there is one."""

from __future__ import annotations

import socket
import ssl
from urllib.parse import unquote, urlsplit

from .addresses import Route, basic_auth, endpoint, place

CONNECT_SECONDS = 10
LEAST_SECONDS_AN_ADDRESS = 3
MAX_HEAD_BYTES = 256 * 1024  # Chromium's own limit


class ProxyLoginNeeded(ConnectionError):
    def __init__(self) -> None:
        super().__init__("HTTP 407: your proxy needs a login; write it as http://USER:PASSWORD@HOST:PORT")


def connect(route: Route, scheme: str, host: str, port: int) -> socket.socket:
    """A connection to the origin, or to the user's proxy; for https, a tunnel through that proxy."""
    server = _first_that_answers(route)
    try:
        if route.proxy and endpoint(route.proxy)[0] == "https":
            server = ssl.create_default_context().wrap_socket(server, server_hostname=endpoint(route.proxy)[1])
        if route.proxy and scheme == "https":
            _open_tunnel(server, place(host, port), route.proxy)
    except OSError:
        server.close()
        raise
    return server


def proxy_login(proxy: str | None) -> list[bytes]:
    """The header line for the login in a proxy's URL, if it has one."""
    parts = urlsplit(proxy or "")
    if not parts.username:
        return []
    return [f"Proxy-Authorization: {basic_auth(unquote(parts.username), unquote(parts.password or ''))}".encode()]


def read_head(source: socket.socket, data: bytes = b"") -> tuple[list[bytes], bytes]:
    """The lines of a message's head, and what was read beyond it."""
    while b"\r\n\r\n" not in data:
        chunk = source.recv(65536)
        if not chunk or len(data) > MAX_HEAD_BYTES:
            raise ConnectionError("the connection ended before an HTTP header did")
        data += chunk
    head, _, rest = data.partition(b"\r\n\r\n")
    return head.split(b"\r\n"), rest


def status_of(head: list[bytes]) -> str:
    """The code and the phrase of a response, as in "200 OK"."""
    return head[0].decode("latin-1").partition(" ")[2]


def _first_that_answers(route: Route) -> socket.socket:
    failure = OSError("no address")
    seconds = max(LEAST_SECONDS_AN_ADDRESS, CONNECT_SECONDS / max(len(route.addresses), 1))
    for address in route.addresses:
        try:
            server = socket.create_connection((address, route.port), seconds)
        except OSError as error:
            failure = error
            continue
        server.settimeout(CONNECT_SECONDS)
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return server
    raise failure


def _open_tunnel(server: socket.socket, target: str, proxy: str) -> None:
    lines = [f"CONNECT {target} HTTP/1.1".encode(), f"Host: {target}".encode(), *proxy_login(proxy)]
    server.sendall(b"\r\n".join([*lines, b"", b""]))
    status = status_of(read_head(server)[0])
    if status.startswith("407"):
        raise ProxyLoginNeeded
    if not status.startswith("2"):
        raise ConnectionError(f"the proxy answered {status}")
