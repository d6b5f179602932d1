"""The address rule as pure functions: nothing here opens a connection."""

import idna
import pytest

from webtoskill.portable import addresses
from webtoskill.portable.addresses import AddressRule, Refused, Route, is_public
from webtoskill.portable.host_names import ascii_host

PRIVATE = """0.0.0.0 10.1.2.3 100.100.100.200 127.0.0.2 169.254.169.254 172.16.0.1 192.0.0.192 192.168.1.1 224.0.0.1
255.255.255.255 168.63.129.16 :: ::1 fe80::1 fec0::1 fd00:ec2::254 ff02::1 ::ffff:10.0.0.1 ::127.0.0.1 64:ff9b::a00:1
2002:7f00:1:: 198.18.0.1 198.19.255.255"""
PUBLIC = "8.8.8.8 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808"


@pytest.fixture(autouse=True)
def names(monkeypatch):
    """Stands in for DNS and for the proxy variables."""
    known = {}
    monkeypatch.setattr(addresses, "pinned", {})
    monkeypatch.setattr(
        addresses.socket, "getaddrinfo", lambda host, *_, **__: [(0, 0, 0, "", (known[host].pop(0), 0))]
    )
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    return known


def allows(rule, host, port, *answers):
    try:
        rule.check(host, port, answers)
    except Refused:
        return False
    return True


def test_which_addresses_are_public():
    assert [address for address in f"{PRIVATE} {PUBLIC}".split() if is_public(address)] == PUBLIC.split()


@pytest.mark.parametrize(
    "host", ["2130706433", "0x7f.1", "0177.0.0.1", "127.0.0.1.", "localhost", "a.localhost.", "::1"]
)
def test_other_spellings_of_a_private_address_are_refused(host):
    assert not allows(AddressRule([]), host, 80)


def test_the_named_host_is_allowed_on_its_port_and_the_usual_ones():
    rule = AddressRule(["http://Wiki.corp:8080/docs"])
    assert [port for port in (22, 80, 443, 8080, 8081) if allows(rule, "wiki.corp", port, "10.0.0.1")] == [
        80,
        443,
        8080,
    ]
    assert not allows(rule, "other.corp", 8080, "10.0.0.1")


def test_allow_host_takes_a_host_or_a_host_and_port():
    rule = AddressRule([], ["CDN.corp", "10.0.0.1:81", "[fd00::1]:82", "fd00::2"])
    assert all(
        allows(rule, *at, "10.0.0.1") for at in [("cdn.corp", 9), ("10.0.0.1", 81), ("fd00::1", 82), ("fd00::2", 1)]
    )
    assert not allows(rule, "10.0.0.1", 80)


def test_one_private_answer_among_public_ones_is_refused():
    assert not allows(AddressRule([]), "example.com", 80, "8.8.8.8", "10.0.0.1")


def test_a_name_cannot_change_its_answer_after_the_check(names):
    names["rebind.example"] = ["8.8.8.8", "127.0.0.1"]
    rule = AddressRule([])
    assert [rule.route("http", "rebind.example", port).addresses for port in (80, 81)] == [("8.8.8.8",)] * 2


@pytest.mark.parametrize(("start", "is_allowed"), [("198.18.0.7", True), ("8.8.8.8", False), ("10.0.0.1", False)])
def test_a_proxy_tools_range_is_for_names_and_only_if_the_start_host_is_there(names, start, is_allowed):
    names["docs.example"] = [start]
    rule = AddressRule(["https://docs.example/"])
    assert allows(rule, "cdn.example", 443, "198.19.0.1") == is_allowed
    assert not allows(rule, "cdn.example", 443, "198.19.0.1", "10.0.0.1")
    assert not any(allows(rule, host, 443) for host in ("198.18.0.7", "3323068417", "::ffff:198.18.0.1"))


def test_a_start_address_in_that_range_opens_it_for_no_name():
    assert not allows(AddressRule(["http://198.18.0.7/"]), "cdn.example", 80, "198.18.0.8")


@pytest.mark.parametrize("host", ["Faß.de", "βόλος.com", "ΟΔΟΣ.gr", "ｄｏｃｓ。例子。中国", "mu\u0308n\u00adchen.de"])
def test_host_names_agree_with_the_idna_package(host):
    assert ascii_host(host) == idna.encode(host, uts46=True).decode()


def test_all_proxy_stands_in_for_a_schemes_own_variable(monkeypatch):
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1:1080")
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:7890")
    assert AddressRule([]).proxy("https", "example.com", 443) == "http://127.0.0.1:7890"
    with pytest.raises(OSError, match=r"^all_proxy is not an HTTP proxy"):
        AddressRule([]).proxy("http", "example.com", 80)


def test_behind_a_proxy_only_the_proxy_is_looked_up(names, monkeypatch):
    names.update({"proxy.corp": ["10.0.0.8"], "wiki.corp": ["10.0.0.9"]})
    monkeypatch.setenv("https_proxy", "proxy.corp:3128")
    monkeypatch.setenv("no_proxy", ".corp")
    rule = AddressRule([])
    assert rule.route("https", "example.com", 443) == Route(("10.0.0.8",), 3128, "http://proxy.corp:3128")
    for host in ("10.0.0.1", "wiki.corp"):
        with pytest.raises(Refused, match=f"--allow-host {host}:443"):
            rule.route("https", host, 443)


def test_a_socks_proxy_is_named_as_the_cause(monkeypatch):
    monkeypatch.setenv("http_proxy", "socks5://user:secret@127.0.0.1:1080")
    with pytest.raises(OSError, match=r"^http_proxy is not an HTTP proxy"):
        AddressRule([]).route("http", "example.com", 80)
