"""The address rule: which hosts a page may make us reach, and through which proxy."""

from __future__ import annotations

import ipaddress
import re
import socket
from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from .host_names import ascii_host

PORTS = {"http": 80, "https": 443}
# Proxy tools common in China answer every name from this range. Elsewhere it is a private network.
FAKE_ADDRESSES = ipaddress.ip_network("198.18.0.0/15")
NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Python versions disagree about the first; the second is Azure's control address.
NEVER_PUBLIC = (ipaddress.ip_network("192.0.0.0/24"), ipaddress.ip_network("168.63.129.16/32"))

# A name is looked up once in a process, so the address that was checked is the one connected to.
pinned: dict[str, tuple[str, ...]] = {}


class Refused(OSError):
    """The rule forbids `place`, a "host:port"."""

    def __init__(self, place: str) -> None:
        super().__init__(f"{place} is not a public address; if you trust it, add --allow-host {place}.")
        self.place = place


class UnusableProxy(OSError):
    """A proxy variable names something other than an HTTP proxy, such as a SOCKS one."""

    def __init__(self, variable: str) -> None:
        super().__init__(f"{variable} is not an HTTP proxy; set it to one like http://127.0.0.1:7890, or unset it.")


@dataclass(frozen=True)
class Route:
    """Where to connect for one origin: the site itself or, if `proxy` is set, that proxy."""

    addresses: tuple[str, ...]
    port: int
    proxy: str | None = None


class AddressRule:
    """Public addresses, the hosts of the user's `urls` (on their port, 80 and 443) and `allow_host`."""

    def __init__(self, urls: Iterable[str], allow_host: Iterable[str] = ()) -> None:
        self._allowed: set[tuple[str, int | None]] = set()
        self._named_hosts: dict[str, None] = {}
        for url in urls:
            _, host, port = endpoint(url)
            self._named_hosts[host] = None
            self._allowed.update((host.rstrip("."), allowed) for allowed in (port, *PORTS.values()))
        self._allowed.update(map(host_and_port, allow_host))
        self._proxies = getproxies()

    def trusts(self, host: str, port: int) -> bool:
        return not self._allowed.isdisjoint({(host.rstrip("."), port), (host.rstrip("."), None)})

    def check(self, host: str, port: int, addresses: Iterable[str] = ()) -> None:
        """Raises Refused, judging by the host as written and by the `addresses` it is known to have."""
        if self.trusts(host, port):
            return
        local_name = f".{host}".rstrip(".").endswith(".localhost")
        if local_name or not all(map(is_public, _literal(host))):
            raise Refused(place(host, port))
        private = [address for address in addresses if not is_public(address)]
        if private and not (all(map(_is_fake, private)) and self._has_fake_addresses()):
            raise Refused(place(host, port))

    def route(self, scheme: str, host: str, port: int, through: str | None = None) -> Route:
        """The checked way to an origin, `through` a proxy if one is given. It may block on DNS, or raise OSError."""
        self.check(host, port)
        if proxy := through or self.proxy(scheme, host, port):
            _, proxy_host, proxy_port = endpoint(proxy)
            return Route(_look_up(proxy_host), proxy_port, proxy)
        addresses = _look_up(host)
        self.check(host, port, addresses)
        return Route(addresses, port)

    def proxy(self, scheme: str, host: str, port: int) -> str | None:
        """The URL of the user's proxy for an origin. As in curl, all_proxy stands in for the scheme's own variable."""
        key = scheme if self._proxies.get(scheme, "").strip() else "all"
        proxy = self._proxies.get(key, "").strip()
        if not proxy or proxy_bypass(place(host, port)) or proxy_bypass(host):
            return None
        proxy = proxy if "://" in proxy else f"http://{proxy}"
        try:
            endpoint(proxy)
        except ValueError:
            raise UnusableProxy(f"{key}_proxy") from None
        return proxy

    def _has_fake_addresses(self) -> bool:
        """Whether a proxy tool answers this machine's lookups, as shown by a name that the user gave."""
        for host in self._named_hosts:
            with suppress(OSError):
                if not _literal(host) and any(map(_is_fake, _look_up(host))):
                    return True
        return False


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        inner = ip.ipv4_mapped or ip.sixtofour or (ipaddress.IPv4Address(ip.packed[-4:]) if ip in NAT64 else None)
        if inner:
            return is_public(str(inner))
        if ip.is_site_local or ip.is_reserved:
            return False
    if ip.is_multicast or any(ip in network for network in NEVER_PUBLIC):
        return False
    return ip.is_global


def endpoint(url: str) -> tuple[str, str, int]:
    """The scheme, host and port. Raises ValueError for anything but an http(s) address."""
    parts = urlsplit(url)
    if parts.scheme not in PORTS or not parts.hostname:
        raise ValueError("not an http or https address")
    return parts.scheme, ascii_host(parts.hostname), parts.port or PORTS[parts.scheme]


def host_and_port(entry: str) -> tuple[str, int | None]:
    """From a value of --allow-host. Raises ValueError if it is not one host."""
    bare = entry.strip().rpartition("//")[2]
    parts = urlsplit(f"//[{bare}]" if bare.count(":") > 1 and "[" not in bare else f"//{bare}")
    if not re.fullmatch(r"[\w.:-]+", parts.hostname or ""):
        raise ValueError("not a host")
    return ascii_host(parts.hostname or "").rstrip("."), parts.port


def place(host: str, port: int) -> str:
    """The host and port as one text, for messages and for CONNECT."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def basic_auth(user: str, password: str) -> str:
    return "Basic " + b64encode(f"{user}:{password}".encode()).decode()


def _is_fake(address: str) -> bool:
    return ipaddress.ip_address(address) in FAKE_ADDRESSES


def _literal(host: str) -> list[str]:
    """The address that a host spells out, also in forms such as 0x7f.1 and 2130706433."""
    try:
        return [
            str(ipaddress.IPv6Address(host)) if ":" in host else socket.inet_ntoa(socket.inet_aton(host.rstrip(".")))
        ]
    except (OSError, ValueError):
        return []


def _look_up(host: str) -> tuple[str, ...]:
    if host not in pinned:
        try:
            answers = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except UnicodeError as error:
            raise socket.gaierror(str(error)) from None
        pinned.setdefault(host, tuple(dict.fromkeys(str(answer[4][0]) for answer in answers)))
    return pinned[host]
