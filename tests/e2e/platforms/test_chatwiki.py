import pytest

from support.replicas import html, sitemap

PAGES = ["intro", "setup/install", "setup/docker", "api/hidden"]


def replica(host="help.chatwiki.com", has_sitemap=True):
    routes = {}
    for prefix, lang in (("", "en"), ("/zh", "zh")):
        sidebar = "".join(f'<li><a href="{prefix}/docs/{name}">{name}</a></li>' for name in PAGES[:3])
        for name in PAGES:
            routes[f"{host}{prefix}/docs/{name}"] = html(
                f"{lang} {name} | ChatWiki",
                f'<nav class="navbar"><a href="/docs/{name}">English</a><a href="/zh/docs/{name}">中文</a></nav>'
                f'<aside><ul class="theme-doc-sidebar-menu">{sidebar}</ul></aside><main><article>'
                f'<div class="theme-doc-markdown markdown"><header><h1>{lang} {name}</h1></header><p>About {name} in {lang}.</p></div>'
                '<footer><a href="/edit">Edit this page</a></footer></article></main><script src="/main.js"></script>',
                lang=lang,
            )
    paths = ["/", "/blog/news", *sorted(f"/docs/{name}" for name in PAGES)]
    if has_sitemap:
        routes[f"{host}/sitemap.xml"] = sitemap(f"https://your-docusaurus-site.example.com{path}" for path in paths)
    return routes


@pytest.mark.parametrize(
    ("host", "prefix", "lang"), [("help.chatwiki.com", "/zh", "zh"), ("help.chatwiki.com:8080", "", "en")]
)
def test_sitemap_is_rebuilt_on_the_origin_and_in_the_language_of_the_start(skill, host, prefix, lang):
    built = skill(replica(host), f"http://{host}{prefix}/docs/intro", browser=False)
    assert [row["url"] for row in built.rows.values()] == [f"http://{host}{prefix}/docs/{name}" for name in PAGES]
    assert built.pages[f"{lang} api/hidden"] == f"# {lang} api/hidden\n\nAbout api/hidden in {lang}."
    assert {request.host for request in built.site.seen} == {host}
    assert not built.failures


def test_sidebar_stands_in_for_a_missing_sitemap(skill):
    built = skill(replica(has_sitemap=False), "http://help.chatwiki.com/zh/docs/setup/docker")
    assert set(built.pages) == {f"zh {name}" for name in PAGES[:3]}
