import pytest
from lxml import etree

from webtoskill.content.classify.verdict import judge, visible_text
from webtoskill.content.dom.document import parse
from webtoskill.profiles import Profile

from support.content import PROSE, URL

SCRIPT = '<script src="app.js"></script>'
MENU = "<nav>" + '<a href="a">A page of the manual</a>' * 40 + "</nav>"
FOOTER = f"<footer>{PROSE * 9}</footer>"
PASSWORD = '<form><input name="user"><input type="password"><button>Go</button></form>'
CASES = {
    "ok": [
        f"<h1>Enable JavaScript</h1><p>Open Settings and enable JavaScript for this site.</p>{SCRIPT}",
        f"<h1>CAPTCHA</h1><p>The widget asks users to verify you are human.</p>{SCRIPT}",
        f"<h1>Checking your browser version</h1><p>Open About.</p>{SCRIPT}",
        f"<h1>登录</h1><p>请先登录控制台，然后点击右上角的头像。</p>{SCRIPT}",
        f"<h1>调整音量</h1><p>拖动音量滑块即可调整。</p>{SCRIPT}",
        f"<h1>Billing</h1><p>Sign in to view your invoices. They are under Account.</p>{SCRIPT}",
        f"{MENU}<main><h1>Authentication required</h1><p>The token is missing.</p></main>",
        '<h1>Contact</h1><p>Write to us.</p><footer><div class="g-recaptcha"></div></footer>',
        '<h1>Password input</h1><p>It masks its value.</p><input type="password">',
        f'<h1>Spinner</h1><p>Shows progress.</p><div class="spinner"></div>{SCRIPT}',
        f"<h1>Widgets</h1>{PROSE * 9}",
        f"<h1>Licence</h1><p>MIT.</p>{SCRIPT}",
        f"<main><h1>Reference</h1></main>{SCRIPT}",
        f'<h1>Index</h1><ul><li><a href="a">A</a></li></ul>{SCRIPT}',
        '<img src="diagram.png">',
        f"{MENU}<main><h1>503 Service Unavailable</h1><p>The queue is full.</p></main>",
        f'<h1>Components</h1><a href="a">Button</a> <a href="b">Loading</a>{SCRIPT}',
        "<h1>redirect()</h1><p>Sends a redirect.</p><script>function go(to) { location.href = to }</script>",
        f"<h1>Loading</h1><p>Loading data takes a while.</p>{SCRIPT}",
        f"<title>Login</title><h1>Login</h1><p>Sign in with your company account.</p>{SCRIPT}",
        f"<h1>Captchas</h1><p>Visitors are asked to verify you are human.</p>{PROSE * 4}{SCRIPT}",
        f"<h1>Password field</h1>{PASSWORD}<pre>&lt;input type=password&gt;</pre>",
        f"<header>{PASSWORD}</header><h1>Licence</h1><p>MIT.</p>",
        f"<h1>常见问题</h1><p>若提示“该内容已被发布者删除”，请联系作者。</p>{SCRIPT}",
        f'<h1>Tour</h1><iframe src="https://www.youtube.com/embed/1"></iframe>{SCRIPT}',
    ],
    "shell": [
        f'<div><a href="a">A</a></div><div id="root"></div><div>{PROSE}</div>{SCRIPT}',
        f'<header><h1>Acme Docs</h1></header>{MENU}<div id="view"></div>{SCRIPT}',
        f"{MENU}<main>Loading documentation, please wait…</main>{SCRIPT}",
        f'<div id="app"></div>{SCRIPT}',
        f'<div id="app">加载中...</div>{SCRIPT}',
        f"<noscript>{PROSE * 9}</noscript><div></div>{SCRIPT}",
        f"<p>Please enable JavaScript to see this site.</p>{SCRIPT}",
        f"{MENU}<main><h1>API</h1><p>Loading…</p></main>{FOOTER}{SCRIPT}",
        f'{MENU}<div id="content"></div>{FOOTER}{SCRIPT}',
        f"{MENU}<main></main>{FOOTER}{SCRIPT}",
        f'<h1>API</h1><div id="swagger-ui"></div>{SCRIPT}',
        f'<h1>API</h1><div class="spinner"></div>{SCRIPT}',
        '<p>Redirecting…</p><script>location.href = "/v2/"</script>',
        '<meta http-equiv="refresh" content="0; url=v2/"><p>This page has moved.</p>',
        '<frameset><frame src="menu.html"><frame src="text.html"></frameset>',
        '<h1>Manual</h1><iframe src="text.html"></iframe>',
    ],
    "blocked": [
        "<h1>Access denied</h1><p>You do not have permission to view this page.</p>",
        f"<title>Sign in</title>{MENU}{PASSWORD}{FOOTER}",
        "<title>Log in | Acme</title><button>Continue with Google</button>",
        "<p>Please log in to continue.</p>",
        "<p>请登录后查看</p>",
        "<h1>502 Bad Gateway</h1><hr>nginx",
        "<h1>系统升级维护中</h1><p>请稍后再试。</p>",
        f"<title>Just a moment...</title><noscript>Enable JavaScript and cookies to continue</noscript>{SCRIPT}",
        f'<div class="g-recaptcha"></div>{SCRIPT}',
        "<h2>环境异常</h2><p>完成验证后即可继续访问。</p>",
        "<h2>该内容已被发布者删除</h2>",
        "<p>This article has been deleted by its author.</p>",
    ],
    "empty": ["", " \n", "<html><body><div></div></body></html>"],
}


@pytest.mark.parametrize(
    ("verdict", "html"), [(verdict, html) for verdict in CASES for html in CASES[verdict]], ids=lambda text: text[-50:]
)
def test_verdict(verdict, html):
    document = parse(html, URL)
    before = etree.tostring(document.root)
    judgement = judge(document, Profile())
    assert judgement.verdict == verdict
    assert bool(judgement.reason) == (verdict != "ok")
    assert etree.tostring(document.root) == before


def test_profile_names_a_wall():
    assert judge(parse(f'<div class="gate"></div>{PROSE * 9}', URL), Profile(blocked=(".gate",))).verdict == "blocked"


def test_visible_text_is_the_body_alone():
    document = parse(f"{MENU}<main><h1>T</h1><p>a</p><p hidden>b</p></main>{SCRIPT}", URL)
    assert visible_text(document, Profile()) == "T a"
    assert document.root.find(".//nav") is not None


@pytest.mark.parametrize(
    ("html", "most"),
    [
        ('<p>{}</p><iframe src="text.html"></iframe>', 39),
        (f'<div>{{}}</div><div class="spinner"></div>{SCRIPT}', 99),
        (f"<p>Loading…</p><p>{{}}</p>{SCRIPT}", 198),
    ],
)
def test_a_shell_has_little_text(html, most):
    verdicts = [judge(parse(html.format("x" * length), URL), Profile()).verdict for length in (most, most + 1)]
    assert verdicts == ["shell", "ok"]
