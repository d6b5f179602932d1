"""The platforms' dialects and variants, without a server."""

import asyncio
import json
from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webtoskill.content.clean.template import Template
from webtoskill.platforms.base import StartPage, UnreadablePage, platform_for
from webtoskill.platforms.yuque import lake
from webtoskill.profiles import Profiles
from webtoskill.readers import Resource
from webtoskill.readers.html import read

from support.replicas import in_script

KANCLOUD = "https://www.kancloud.cn/a/b/1"
YUQUE = "https://www.yuque.com/a/b/c"
FEISHU = "https://a.feishu.cn/wiki/b"
ALIYUN = "https://help.aliyun.com/zh/ecs/a"


def converted(url, html, answer=None):
    async def get(_):
        return json.dumps(answer).encode()

    async def page():
        await platform.contents(StartPage(url, html, get, get))
        return await platform.page_html(url, html, get)

    profile = Profiles.load().match(url)
    platform = platform_for(profile)
    return read(Resource(url, "text/html", asyncio.run(page()), True), profile, Template()).page


def body_of(url, html, answer=None):
    page = converted(url, html, answer)
    assert page.lost_words == 0
    return page.markdown.removeprefix("# T\n").strip()


def in_kancloud(payload):
    return f'<title>T · Book</title><script type="application/payload+json">{in_script(payload)}</script>'


def in_yuque(data):
    return f'<title>T · 语雀</title><script>window.appData = JSON.parse(decodeURIComponent("{quote(json.dumps(data))}"))</script>'


def in_aliyun(data):
    return f"<script>window.__ICE_PAGE_PROPS__={in_script({'docDetailData': {'storeData': {'data': data}}})}</script>"


@pytest.mark.parametrize(
    ("source", "markdown"),
    [
        ("~~~[php]\n[TOC]\n:::\n>[info] $a$\n~~~", "```php\n[TOC]\n:::\n>[info] $a$\n```"),
        ("<br />\n```plain\n a\n\n b\n```", "```\n a\n\n b\n```"),
        ("```tex\n\\a\n```\n```[tex]\n\\b\n```", "```tex\n\\a\n```\n\n```math\n\\b\n```"),
        ("a\n$$\nx_1 *\n\ny_2 *\n$$", "a\n\n```math\nx_1 *\n\ny_2 *\n```"),
        ("so $a_1 * b_1 * c$ and $ x<1 $", "so $a_1 * b_1 * c$ and $x<1$"),
        ("set $a=**$b** or $5 and **$6**", "set $a=**$b** or $5 and **$6**"),
        ("![](https://g.yuque.com/gr/latex?a#card=math&code=a%2Bb)", "```math\na+b\n```"),
        ("put <token> in <script> tags", "put \\<token> in \\<script> tags"),
        ("##Tight\n:-: centred", "## Tight\n\ncentred"),
        ("| a | b |\n|:-:|---|\n| `x\\|y` | 1<br />2 |", "| a | b |\n| --- | --- |\n| `x\\|y` | 1<br>2 |"),
        ("请先登录控制台。", "请先登录控制台。"),
    ],
)
def test_markdown_dialects(source, markdown):
    book = {"book": {"id": 1, "toc": [{"type": "DOC", "url": "c"}]}}
    if "card=math" in source:
        assert body_of(YUQUE, in_yuque(book), {"data": {"sourcecode": source}}) == markdown
    else:
        assert body_of(KANCLOUD, in_kancloud({"article": {"content": source}})) == markdown


GREY = '<font style="color:rgb(51, 51, 51);background-color:rgb(240, 240, 240);">{}</font>'


@pytest.mark.parametrize(
    ("source", "lake", "markdown"),
    [
        (f"`{GREY.format('/v1/users/{id}')}`", "", "`/v1/users/{id}`"),
        (f"**{GREY.format('见')}**`**{GREY.format('List<T>')}**`**{GREY.format('类')}**", "", "**见**`List<T>`**类**"),
        (f"`**{GREY.format('import')}**{GREY.format('.meta')}`", "", "`import.meta`"),
        (
            f"`_**{GREY.format('a')}**_` `user_{GREY.format('id')}` `{GREY.format('**kwargs')}`",
            "",
            "`a` `user_id` `**kwargs`",
        ),
        ("`**Flags**` `**/lib/**` `a**2 + b**2` `__init__`", "", "`Flags` `**/lib/**` `a**2 + b**2` `__init__`"),
        (
            "`**/api/**` `**POST** /a`",
            "<code><strong>/api/</strong></code><code><b>POST</b> /a</code>",
            "`/api/` `POST /a`",
        ),
        ("`**bold**`", "<code>**bold**</code>", "`**bold**`"),
        ('`<font color="red">a</font>`', "", '`<font color="red">a</font>`'),
        (f"```\n`**{GREY.format('a')}**`\n```", "", f"```\n`**{GREY.format('a')}**`\n```"),
        (f"| a | b |\n|-|-|\n| `**{GREY.format(1)}**` | 2 |", "", "| a | b |\n| --- | --- |\n| `1` | 2 |"),
        ('<h2 id="Ab1">用 `a`</h2>\n```go\nb := 1\n```', "", "## 用 `a`\n\n```go\nb := 1\n```"),
    ],
)
def test_yuques_styles_stay_out_of_inline_code(source, lake, markdown):
    html = in_yuque({"book": {"id": 1, "toc": [{"type": "DOC", "url": "c"}]}})
    assert body_of(YUQUE, html, {"data": {"sourcecode": source, "content": lake}}) == markdown


def wechat_post(text, title, is_user_title):
    """The library code comes first, as on the real pages."""
    return converted(
        "https://mp.weixin.qq.com/s/a",
        f"""<meta property="og:title" content="{title}"><meta name="description" content="{text}">
        <script>var names = {{nickname: 'data-miniprogram-nickname', title: 'data-title', item_show_type: 0}};</script>
        <script>window.cgiDataNew = {{base_resp: {{ret: '0' * 1}}, card: {{nick_name: '别家'}}, nick_name: JsDecode('示例号'),
        title: JsDecode('{title}'), content_noencode: JsDecode('{text}'), ori_create_time: '1713009660' * 1,
        item_show_type: '10' * 1, text_page_info: {{is_user_title: '{is_user_title}' * 1}}}};</script>""",
    )


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (r"先说结论\n\n第二段 }", "先说结论"),
        ("一句。两句。", "一句"),
        ("字" * 30, "字" * 30),
        ("字" * 31, "字" * 29 + "…"),
    ],
)
def test_an_untitled_wechat_post_is_named_by_its_opening(text, title):
    page = wechat_post(text, text, 0)
    assert page.markdown.startswith(f"# {title}\n\n示例号 · 2024-04-13 20:01\n\n")
    assert page.markdown.split()[6:] == text.replace("\\n", " ").split()
    assert "\\" not in page.description


def test_a_wechat_post_keeps_the_title_that_its_author_gave():
    assert wechat_post("正文", "问？答。" + "长" * 40, 1).title == "问？答。" + "长" * 40


@pytest.mark.parametrize(("shown", "kept"), [("一二", "一二三四五"), ("甲乙丙", "甲乙丙")])
def test_wechats_script_text_replaces_markup_that_has_under_half_of_it(shown, kept):
    html = f"<h1 id=activity-name>T</h1><div id=js_content>{shown}</div><script>a = {{content_noencode: '一二三四五'}}</script>"
    assert body_of("https://mp.weixin.qq.com/s/a", html) == kept


def test_unrendered_kancloud_content_is_markdown():
    assert (
        body_of(KANCLOUD, '<title>T · Book</title><div class="content">~~~\na &lt; b\n~~~</div>') == "```\na < b\n```"
    )


def test_an_empty_yuque_document_lists_its_children():
    toc = [{"type": "DOC", "url": "c", "level": 0}, {"type": "DOC", "url": "d", "title": "D", "level": 1}]
    html = in_yuque({"book": {"id": 1, "toc": toc}})
    assert body_of(YUQUE, html, {"data": {"sourcecode": ""}}) == "- [D](https://www.yuque.com/a/b/d)"


def test_a_page_about_aliyuns_bot_check_is_ordinary():
    assert "x5secdata" in body_of(ALIYUN, '<h1>T</h1><div class="markdown-body"><p>Look for x5secdata=1.</p></div>')


def test_aliyuns_code_tabs_keep_their_labels():
    tab = (
        '<input type="radio"><label>{} SDK</label><div class="codeblock-item" style="display:none"><pre>{}</pre></div>'
    )
    tabs = f'<div class="tabbed-codeblock-box"><div class="tab-box"></div>{tab.format("Go", "a")}{tab.format("C", "b")}</div>'
    html = f'<h1>T</h1><div class="markdown-body">{tabs}</div>'
    assert body_of(ALIYUN, html) == "**Go SDK**\n\n```\na\n```\n\n**C SDK**\n\n```\nb\n```"


def test_an_article_about_wechats_markup_is_ordinary():
    text = "The page sets item_show_type = 8 and content_noencode: 'x'."
    assert body_of(
        "https://mp.weixin.qq.com/s/a", f'<h1 id="activity-name">T</h1><div id="js_content">{text}</div>'
    ).endswith("'x'.")


@pytest.mark.parametrize(
    ("blocks", "markdown"),
    [
        ("", ""),
        ('<div class="docx-heading1-block">T</div><div class="docx-heading9-block">Deep</div>', "###### Deep"),
        (
            '<div><div data-block-type="bullet">a</div></div><div><div data-block-type="bullet">b</div></div>',
            "- a\n- b",
        ),
        ('<div data-block-type="ordered"><span>5.</span><div class="ace-line">a</div></div>', "5. a"),
        ('<div data-block-type="todo"><input type="checkbox" disabled><div class="ace-line">a</div></div>', "- [ ] a"),
        (
            '<div data-block-type="code"><pre class="code-block-content" data-lang="Go">a\n b</pre></div>',
            "```go\na\n b\n```",
        ),
        (
            '<div data-block-type="sheet"><table><tr><td>a<td>b<tr><td>1<td>2</table></div>',
            "| a | b |\n| --- | --- |\n| 1 | 2 |",
        ),
        (
            '<div data-block-type="bitable"><iframe src="/base/x"></iframe></div>',
            "[Embedded bitable, not saved](https://a.feishu.cn/base/x)",
        ),
    ],
)
def test_feishu_blocks(blocks, markdown):
    html = f'<title>T - 飞书云文档</title><div class="docx-page-main"><div data-block-type="page">{blocks}</div></div><script></script>'
    assert body_of(FEISHU, html) == markdown


@pytest.mark.parametrize(("cells", "is_table"), [(20, True), (21, False)])
def test_a_sheet_of_scattered_notes_is_no_table(cells, is_table):
    diagonal = {str(n): {str(n): {"v": f"note {n}"}} for n in range(cells)}
    html = lake.sheets(json.dumps({"sheet": [{"name": "S", "data": diagonal}]}))
    assert ("<table>" in html, html.count("note ")) == (is_table, cells)


def test_what_is_not_saved_is_named():
    blocks = "".join(f'<div data-block-type="{kind}"></div>' for kind in ("sheet", "text", "chat_card", "sheet"))
    page = converted(FEISHU, f'<title>T</title><div class="docx-page-main">{blocks}</div>')
    assert page.missing == ["embedded sheet", "embedded chat_card", "embedded sheet"]


KEYS = "book toc id url type level uuid parent_uuid title summary articles article content path data children alias sourcecode"
ANY_DATA = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 9)
    | st.sampled_from(["", "/", "/zh", "Sheet", "http://[", "a\x00\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=8),
)


@given(ANY_DATA)
def test_data_of_any_shape_gives_a_page_or_a_reason(data):
    cases = [
        (YUQUE, in_yuque({"book": {"id": 1, "toc": [data]}})),
        (KANCLOUD, in_kancloud({"summary": [data], "article": data})),
        (ALIYUN, in_aliyun(data)),
    ]
    for url, html in cases:
        try:
            page = converted(url, html, {"data": data})
        except UnreadablePage as problem:
            assert problem.reason and problem.detail
        else:
            assert page is None or page.markdown.startswith("# ")
