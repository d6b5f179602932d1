import re
from urllib.parse import urljoin

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webtoskill import urls
from webtoskill.errors import WebToSkillError
from webtoskill.store import url_list


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("docs.example.com", "https://docs.example.com/"),
        ("  HTTPS://Docs.Example.COM:443/Guide  ", "https://docs.example.com/Guide"),
        ("example.com:8443/a", "https://example.com:8443/a"),
        ("localhost:8000/docs/", "http://localhost:8000/docs/"),
        ("https://例え.jp/文档/入门", "https://xn--r8jz45g.jp/%E6%96%87%E6%A1%A3/%E5%85%A5%E9%97%A8"),
        ("https://example.com/a?utm_source=x&id=7#part", "https://example.com/a?id=7"),
        ("https://example.com/#/guide?id=install", "https://example.com/#/guide"),
        ("https://me:secret@example.com/a/../b", "https://example.com/b"),
        ("<https://example.com/a b>", "https://example.com/a%20b"),
    ],
)
def test_an_address_as_typed(typed, meant):
    assert urls.from_user(typed) == meant


@pytest.mark.parametrize(
    "typed", ["", "not a url", "docs", "ftp://example.com/", "file:///etc/hosts", "http://", "http://a.b:x/"]
)
def test_what_is_no_web_address(typed):
    with pytest.raises(WebToSkillError, match="is not a web address"):
        urls.from_user(typed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("ftp://me:secret@example.com/", "not a web address"), ("https://me:secret/x@example.com/", "percent-encode")],
)
def test_credentials_stay_out_of_the_message(typed, cause):
    with pytest.raises(WebToSkillError, match=cause) as raised:
        urls.from_user(typed)
    assert "secret" not in str(raised.value)


def test_spellings_of_one_page_share_a_key():
    spellings = ["http://a.io/d/?x=1&y=2", "https://a.io/d?y=2&x=1", "https://a.io/%64/index.html?x=1&y=2"]
    assert len(set(map(urls.page_key, spellings))) == 1
    assert (
        len(
            {urls.page_key(f"https://a.io/d{end}") for end in ("", "?p=1", "?p=2", "#/a", "#/b", "/D", "/default.html")}
        )
        == 7
    )


@given(st.text())
def test_any_path_gives_portable_names(path):
    if url := urls.clean(f"https://example.com/{path}"):
        assert urls.clean(url) == url
        assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,80}", urls.file_stem(url))
        assert re.fullmatch(r"[a-z0-9][a-z0-9-]{0,90}", urls.folder_name(url))


def test_a_backslash_in_a_link_is_a_slash_up_to_the_query():
    assert urls.resolver("https://a.io/docs/x/")("..\\api\\b.html?q=\\n") == "https://a.io/docs/api/b.html?q=\\n"


def test_a_list_as_people_save_it(tmp_path):
    text = "\ufeff# guide\r\n\r\n  Example.com/文档  # first\r\nhttps://example.com/#/a\r\nexample.com/文档\r\n"
    (tmp_path / "list").write_text(text, encoding="utf-8", newline="")
    assert url_list.read(tmp_path / "list") == ["https://example.com/%E6%96%87%E6%A1%A3", "https://example.com/#/a"]


@pytest.mark.parametrize("line", ["what now", "https://a.io/1 https://a.io/2", "https://a.io/1\tIntro"])
def test_a_wrong_line_is_named(tmp_path, line):
    (tmp_path / "list").write_text(f"a.io\n\n{line}\n")
    with pytest.raises(WebToSkillError, match="line 3"):
        url_list.read(tmp_path / "list")


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("docs.acme.com.cn", "files.acme.com.cn", True),
        ("acme.com.cn", "other.com.cn", False),
        ("acme.github.io", "other.github.io", False),
        ("127.0.0.1:8000", "127.0.0.1:9000", False),
    ],
)
def test_hosts_of_one_owner(first, second, expected):
    assert urls.share_domain(f"https://{first}/", f"https://{second}/") is expected


def test_a_route_that_looks_like_an_anchor_survives_the_list(tmp_path):
    listed = ["https://a.io/#intro", "https://a.io/#/setup", "https://a.io/"]
    (tmp_path / "list").write_text(url_list.dump(listed))
    assert url_list.read(tmp_path / "list") == listed


HOSTS = st.sampled_from(["a.io", "a-b.io:8000", "a.io:80", "a.io:443", "a.io:080", "a..io", "A.io", "a.io."])
PATHS = st.lists(st.sampled_from(["a", "b.html", "/", "/", "../", "./", ".", "~", "%7e", "?", ";", " "])).map("".join)


@settings(derandomize=True, max_examples=500)
@given(HOSTS, PATHS, PATHS)
def test_the_shortcut_for_plain_urls_changes_no_result(host, path, href):
    url = f"http://{host}/{path}"
    assert urls.clean(url) == urls.clean(f" {url}")  # the space takes the long way
    if (base := urls.clean(url)) and (target := href.strip()):
        assert (
            urls.clean(urls.resolver(base)(target)) == urls.clean(urljoin(urljoin(base, "."), target)) or "?" in target
        )


def test_an_index_file_in_capitals_is_another_page_except_on_windows_servers():
    assert urls.page_key("https://a.io/d/Index.html") != urls.page_key("https://a.io/d/")
    assert urls.page_key("https://a.io/d/Default.aspx") == urls.page_key("https://a.io/d/")
