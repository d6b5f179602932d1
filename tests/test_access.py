import pytest

from webtoskill import urls
from webtoskill.access import Access
from webtoskill.errors import WebToSkillError
from webtoskill.portable.addresses import basic_auth

SITE = "https://docs.example.com"
SECRET = "k7Qw2ZxP9vLm4RtY"


@pytest.mark.parametrize(
    ("query", "kept"),
    [
        ("access_token=a&page=2", "?page=2"),
        ("apiKey=a&x-vercel-protection-bypass=b&password=c", ""),
        ("v=1&X-Amz-Date=2&X-Amz-Credential=a&X-Amz-Signature=b", "?v=1"),
        ("sv=2020&sp=r&se=2030&sig=a%2Bb", ""),
        ("sp=r&expires=never", "?sp=r&expires=never"),
        (f"key={SECRET}", ""),
        (f"key={SECRET[:-1]}", f"?key={SECRET[:-1]}"),
        ("v=2&x=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln", "?v=2"),
        (f"v=2&md5={SECRET}&expires=1900000000", "?v=2"),
        (f"docId={SECRET}&st={SECRET}&e=1900000000", f"?docId={SECRET}"),
        (f"md5={SECRET}&e=19", f"?md5={SECRET}&e=19"),
        (f"hdnts=exp=1900000000~hmac={SECRET}", ""),
        (f"next=%2Fb%3Ftoken%3D{SECRET}", ""),
        ("key=k7Qw2Zx-P9vLm4R_tY8bNc", ""),
        ("q=password%3Dreset", "?q=password%3Dreset"),
        ("key=getting-started-with-v2", "?key=getting-started-with-v2"),
        (f"id={SECRET}&pageToken={SECRET}", f"?id={SECRET}&pageToken={SECRET}"),
    ],
)
def test_secrets_leave_the_url_and_are_sent_as_written(query, kept):
    access = Access.given([f"{SITE}/a?{query}"])
    assert access.urls == (f"{SITE}/a{kept}",)
    assert (access.query.as_given(access.urls[0]) or access.urls[0]) == f"{SITE}/a?{query}"
    assert "a%2Bb" not in repr(access)


@pytest.mark.parametrize(
    ("rest", "is_token"),
    [
        (f"/docs/?preview={SECRET}8bNc", True),
        (f"/a.pdf?preview={SECRET}8bNc", True),
        (f"/docs/?preview={SECRET}8bN", False),
        (f"/view?d={SECRET}8bNc", False),
        (f"/docs/?nodeId={SECRET}8bNc", False),
        ("/docs/?n=5f2b8c1d9e3a4b7c6d0e1f2a3b4c5d6e", False),
        ("/docs/?n=aaBB11ccDD22eeFFF333", True),
        ("/docs/?n=aaBB11ccDD22eeFFFFFF", False),
        ("/docs/?n=Aa1Bb2Cc3Dd4Ee5Ff6Gg", True),
        ("/docs/?n=Aaa1Bb2Cc3Dd4Ee5FfGg", False),
        ("/docs/?n=Get-Started-With-S3-On-Mac", False),
    ],
)
def test_a_value_alone_makes_a_token_only_where_it_cannot_name_the_page(rest, is_token):
    assert Access.given([SITE + rest]).urls == (SITE + (rest.partition("?")[0] if is_token else rest),)


@pytest.mark.parametrize(("second", "is_token"), [(f"?x={SECRET}8bNc", True), (f"?x={SECRET}9cOd", False), ("", False)])
def test_a_generated_value_is_a_token_only_if_all_urls_of_its_origin_have_it(second, is_token):
    typed = (f"{SITE}/a/?x={SECRET}8bNc", f"{SITE}/b/{second}", "https://other.example/")
    assert Access.given(typed).urls == ((f"{SITE}/a/", f"{SITE}/b/", typed[2]) if is_token else typed)
    assert urls.shown(typed[0]) == f"{SITE}/a/"


def test_links_that_differ_only_in_their_tokens_stay_two_pages():
    typed = [f"{SITE}/share?token=one", f"{SITE}/share?token=two"]
    access = Access.given([*typed, typed[0]])
    assert [access.query.as_given(url) for url in access.urls] == typed


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ('"/b?token={0}"', '"/b"'),
        ('"/b?token={0}&amp;p=1#x"', '"/b?p=1#x"'),
        ('"/b?p=1&amp;token={0}&q=2"', '"/b?p=1&amp;q=2"'),
        ("<p>Yours is {0}.</p>", "<p>Yours is REDACTED.</p>"),
        ("/login?next=%2Fa%3Ftoken%3D{0}", "/login?next=%2Fa%3Ftoken%3DREDACTED"),
    ],
)
def test_a_token_that_the_site_repeats_is_taken_out(sent, kept):
    assert Access.given([f"{SITE}/?token={SECRET}"]).redact_text(sent.format(SECRET)) == kept


@pytest.mark.parametrize(
    ("token", "stays"), [("example", True), ("abcdef1", True), ("abcdefg1", False), ("a" * 15, True), ("a" * 16, False)]
)
def test_a_token_that_may_be_ordinary_text_goes_only_from_links(token, stays):
    redacted = Access.given([f"{SITE}/?token={token}"]).redact_text(f"See {token} at /b?token={token}")
    assert redacted == f"See {token if stays else 'REDACTED'} at /b"


def test_a_token_is_found_however_the_site_escapes_it():
    access = Access.given([f"{SITE}/?token={SECRET}%2B%2F"])
    assert access.redact_text(f"{SECRET}+/ {SECRET}%2b%2f {SECRET}&#43;/").split() == ["REDACTED"] * 3


def test_only_the_random_parts_of_headers_are_redacted():
    access = Access.given([SITE], headers=[f"Cookie: theme=dark-mode; visit={SECRET}"])
    assert access.redact_text(f"dark-mode {SECRET}") == "dark-mode REDACTED"


@pytest.mark.parametrize(("password", "kept"), [(SECRET, "REDACTED"), ("changeme1", "changeme1")])
def test_a_password_that_the_site_repeats_is_redacted_unless_it_may_be_ordinary_text(password, kept):
    assert Access.given([f"https://bob:{password}@docs.example.com/"]).redact_text(f"bob:{password}") == f"bob:{kept}"


def test_headers_go_to_named_origins_only(monkeypatch):
    monkeypatch.setenv("WEBTOSKILL_HEADERS", f"X-Team: a\n\nhttps://other.example Cookie: c=3\n{SITE} X-Key: old\n")
    access = Access.given([f"{SITE}/a", "http://wiki.example"], headers=["cookie: a=1", "Cookie:b=2", "X-Key: new"])
    shared = {"X-Team": "a", "Cookie": "a=1; b=2", "X-Key": "new"}
    assert access.headers_for(f"{SITE}:443/b") == access.headers_for("https://wiki.example/") == shared
    assert access.headers_for("https://other.example/") == {"Cookie": "c=3"}
    for url in ("http://docs.example.com/", f"{SITE}:8443/", "https://cdn.docs.example.com/", "data:,a"):
        assert access.headers_for(url) == {}


@pytest.mark.parametrize(
    "header", [SECRET, f"Bearer {SECRET}", f"A: {SECRET}\r\nB: c", f"A: 密{SECRET}", "A:", f"Host: {SECRET}"]
)
def test_a_bad_header_is_refused_without_being_shown(header):
    with pytest.raises(WebToSkillError, match="--header") as refusal:
        Access.given([SITE], headers=[header])
    assert SECRET not in str(refusal.value)


@pytest.mark.parametrize(
    ("login", "user", "password"),
    [("bob@example.com:pw", "bob@example.com", "pw"), ("bob:p@s:s w", "bob", "p@s:s w"), ("bob:a%23b", "bob", "a#b")],
)
@pytest.mark.parametrize("scheme", ["https://", ""])
def test_logins(scheme, login, user, password):
    access = Access.given([f"{scheme}{login}@docs.example.com/a"])
    assert (access.urls, access.headers_for(SITE)) == ((f"{SITE}/a",), {"Authorization": basic_auth(user, password)})


@pytest.mark.parametrize(
    "typed",
    [
        *(
            f"https://{user}:{password}@docs.example.com/"
            for user in ("bob", "bob@example.com")
            for password in ("hush#x", "12/hush", "12?hush", "#hush", "[hush")
        ),
        "bob:hush/x@docs.example.com",
        "ftp://bob:hush@docs.example.com/",
        "htp://docs.example.com/?token=hush",
    ],
)
def test_a_secret_that_does_not_parse_is_refused_without_being_shown(typed):
    with pytest.raises(WebToSkillError, match=r"docs\.example\.com") as refusal:
        Access.given([typed])
    assert "hush" not in f"{refusal.value} {urls.shown(typed)}"


@pytest.mark.parametrize(
    "url",
    [
        "http://wiki:8080/@angular/core",
        "http://wiki:8080/pkg@1.2.3/",
        f"{SITE}/u?mail=a@b.com",
        f"{SITE}:8443/@bob.dev/a",
    ],
)
def test_an_at_sign_further_on_is_no_login(url):
    assert Access.given([url]).urls == (url,)
    assert urls.shown(url) == url


def test_a_token_for_a_scheduled_job_comes_from_the_variable(monkeypatch):
    monkeypatch.setenv("WEBTOSKILL_LOGINS", f"{SITE}/a?token=one https://other.example/?token=two")
    query = Access.given([f"{SITE}/a"]).query
    assert (query.as_given(f"{SITE}/a"), query.of_origin(f"{SITE}/b")) == (f"{SITE}/a?token=one", ["token=one"])
