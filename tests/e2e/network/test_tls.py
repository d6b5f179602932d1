"""Which certificates are trusted, and the advice for the others: plain, rendered and for MinerU."""

import pytest

from webtoskill.errors import WebToSkillError
from webtoskill.mineru.client import MinerU

from support.downloads import Downloader

BOTH_WAYS = (False, True)


@pytest.fixture
def mineru_error(monkeypatch):
    def ask(base, env):
        for name, value in env.items():
            monkeypatch.setenv(name, value)
        with pytest.raises(WebToSkillError) as failure:
            MinerU("token", base, 1).read_address("https://example.com/", "vlm")
        return str(failure.value)

    return ask


def test_each_refusal_has_its_own_advice(https_site, mineru_error):
    trusted, expired, stranger = https_site(), https_site(expired=True), https_site(self_signed=True)
    named_only = https_site(names=())
    advice = {
        expired.url: "has expired",
        f"https://127.0.0.1:{trusted.port}/": "for another host name",
        f"https://127.0.0.1:{named_only.port}/": "for another host name",
        stranger.url: "issuer is not trusted; name your authority in SSL_CERT_FILE",
    }
    with Downloader([trusted.url, *advice], env=trusted.env) as downloader:
        for render in BOTH_WAYS:
            for url, words in advice.items():
                assert words in downloader.get(url, render=render).message
            assert not (trusted.site.seen or expired.site.seen or stranger.site.seen or named_only.site.seen)
        assert [downloader.get(trusted.url, render=render).status for render in BOTH_WAYS] == [200, 200]
    for url, words in advice.items():
        assert words in mineru_error(url, trusted.env)


def test_a_folder_and_a_self_signed_certificate_are_trusted(https_site, tmp_path, mineru_error):
    signed, own = https_site(), https_site(self_signed=True)
    (tmp_path / "certificates").mkdir()
    (tmp_path / "certificates/company.0").write_bytes(signed.authority.read_bytes())
    env = {"SSL_CERT_DIR": str(tmp_path / "certificates"), "SSL_CERT_FILE": str(own.authority)}
    with Downloader([signed.url, own.url], env=env) as downloader:
        for url in (signed.url, own.url):
            assert [downloader.get(url, render=render).status for render in BOTH_WAYS] == [200, 200]
            assert "HTTP 404" in mineru_error(url, env)


def test_a_certificate_with_only_a_common_name_is_trusted_as_python_trusts_it(https_site):
    old = https_site(self_signed=True, names=())
    with Downloader([old.url], env=old.env) as downloader:
        assert [downloader.get(old.url).status for _ in range(2)] == [200, 200]


def test_a_plain_port_is_named_as_the_cause(serve):
    url = serve({}).url().replace("http:", "https:")
    with Downloader([url]) as downloader:
        assert "begin the address with http://" in downloader.get(url).message
