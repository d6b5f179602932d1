import pytest

from support.replicas import CODE, FENCED, code_lines, html, in_script, sitemap

HOST = "docs.openclaw.ai"
TABS = {"start": ["start/install", "start/faq"], "cli": ["cli/run", "cli/source-only"]}
PAGES = [*TABS["start"], *TABS["cli"], "unlinked"]
LANGUAGES = {"": "en", "/zh-CN": "zh-CN", "/it": "it"}


def page(prefix, name):
    lang = LANGUAGES[prefix]
    tabs = "".join(f'<a href="{prefix}/{tab}">{tab}</a>' for tab in TABS)
    sidebar = "".join(f'<a href="{prefix}/{other}">{other}</a>' for other in TABS.get(name.split("/")[0], []))
    switcher = "".join(f'<a href="{other}/{name}">{code}</a>' for other, code in LANGUAGES.items())
    lines = code_lines('<span class="code-line"><span class="token">{}</span></span>')
    body = (
        f'<p>About {name} in {lang}.</p><figure data-code-label="python"><figcaption><span>python</span>'
        f"<button>Copy</button></figcaption><pre><code>{lines}</code></pre></figure>"
    )
    source = f"---\ntitle: x\n---\nAbout {name} in {lang}.\n\n```python\n{CODE}\n```"
    return html(
        "OpenClaw",
        f'<header><div class="languages">{switcher}</div><nav class="tabs">{tabs}</nav></header>'
        f'<aside class="sidebar"><nav>{sidebar}</nav></aside><main><article class="article"><header><h1>{lang} {name}</h1></header>'
        f'<div class="doc">{"" if "source-only" in name else body}</div><p>Was this useful?</p></article></main>'
        f'<script type="application/json" data-page-markdown>{in_script(source)}</script>',
        lang=lang,
    )


def replica():
    routes = {f"{HOST}{prefix}/{name}": page(prefix, name) for prefix in LANGUAGES for name in PAGES}
    routes[f"{HOST}/sitemap.xml"] = sitemap(f"https://{key}" for key in routes)
    routes[f"{HOST}/llms.txt"] = "".join(f"- [{name}](http://{HOST}/{name}.md)\n" for name in PAGES)
    routes[f"{HOST}/robots.txt"] = f"User-agent: *\nAllow: /\nSitemap: https://{HOST}/sitemap.xml\n"
    for prefix in LANGUAGES:
        for tab, names in {**TABS, "": TABS["start"]}.items():
            refresh = f'<meta http-equiv="refresh" content="0; url={prefix}/{names[0]}">'
            routes[f"{HOST}{prefix}/{tab}"] = html("Redirecting", "", refresh)
    return routes


@pytest.mark.parametrize(("start", "lang"), [("/zh-CN/cli/run", "zh-CN"), ("/", "en"), ("/it/start/faq", "it")])
def test_all_tabs_of_the_start_language(skill, start, lang):
    built = skill(replica(), f"http://{HOST}{start}", browser=False)
    assert built.pages == {
        f"{lang} {name}": f"# {lang} {name}\n\nAbout {name} in {lang}.\n\n{FENCED}" for name in PAGES
    }
    assert not built.failures
