import json
import re
from itertools import count
from pathlib import Path

from support.replicas import CODE, FENCED, code_lines, html, json_reply, picture
from support.server import redirect

STYLE = """<style>body { margin: 0; display: flex } #mainBox { flex: 1 } .bear-web-x-container { height: 700px; overflow: auto }
.workspace-scroll-area { width: 200px; height: 120px; overflow: auto } div { overflow-anchor: none }
.render-unit-wrapper > .block { height: 60px; overflow: clip }</style>"""
SHELL = html("Docs", '<script src="/app.js"></script>', STYLE)
RECORDS = count()


def block(kind, inner="", tag="div", attributes=""):
    return f'<{tag} class="block docx-{kind}-block" data-block-type="{kind}" data-record-id="r{next(RECORDS)}" {attributes}>{inner}</{tag}>'


def line(text):
    return f'<div class="zone-container"><div class="ace-line"><span data-string="true">{text}</span><span data-enter="true">\u200b</span></div></div>'


def item(kind, marker, text, children=""):
    return block(
        kind,
        f'<div class="list">{marker}<div class="list-content">{line(text)}</div></div><div class="list-children">{children}</div>',
    )


def row(*texts):
    return f"<tr>{''.join(block('table_cell', block('text', line(text)), 'td') for text in texts)}</tr>"


HEAD = row("参数", "含义")
EVERY_KIND = [
    block("heading1", line("概述")),
    block(
        "text",
        line(
            '<span style="font-weight:bold">注意</span>调用<span class="inline-code">run()</span>，见<a href="/wiki/long?from=from_copylink">长文</a>'
        ),
    ),
    item("ordered", '<button class="order">1.</button>', "下载", item("bullet", '<div class="bullet">•</div>', "镜像")),
    item("ordered", '<button class="order">2.</button>', "运行"),
    block("callout", block("text", line("先备份"))),
    block("todo", f'<div class="todo-block task-done">{line("完成")}</div>'),
    block("heading2", line("示例")),
    block(
        "code",
        '<div class="code-block-header"><button class="code-block-header-btn"><span>Python</span></button><button>复制</button></div>'
        f"""<div class="code-block-content">{code_lines('<div class="ace-line"><span>{}</span><span>&#8203;</span></div>')}</div>""",
    ),
    block("table", f"<table>{HEAD}</table><table>{HEAD}{row('size', '大小')}</table>"),
    block("image", '<div class="image-block" image-token="boxA"></div>'),
    block("sheet", "<canvas></canvas>"),
]
LONG = [block("text", line("同一句话" if number % 50 < 2 else f"第{number}段")) for number in range(200)]
TREE = [
    {"token": "home", "title": "首页"},
    {
        "token": "guide",
        "title": "指南",
        "children": [
            {"token": "kinds", "title": "各种块"},
            {"token": "more", "title": "更多", "children": [{"token": "long", "title": "长文"}]},
        ],
    },
    {"token": "wiped", "title": "闪退"},
    {"token": "private", "title": "私有"},
    {"token": "last", "title": "末页"},
]
TITLES = {
    "home": "首页",
    "guide": "指南",
    "kinds": "各种块",
    "more": "更多",
    "long": "长文",
    "wiped": "闪退",
    "last": "末页",
}


def modelled(kind, text="", children=(), ops=(), **snapshot):
    zone = {"allText": text + "\n", "content": {"ops": list(ops)}}
    return {"type": kind, "children": list(children), "snapshot": {"type": kind, **snapshot}, "zoneState": zone}


OPS = [
    {"insert": "注意", "attributes": {"bold": "true"}},
    {"insert": "<a>", "attributes": {"link": "http%3A%2F%2Fexample.com%2F"}},
]
MODEL = [
    modelled("heading1", "概述"),
    modelled("text", "注意<a>", ops=OPS),
    modelled("bullet", "下载", [modelled("todo", "镜像", done=True)]),
    modelled("code", CODE, language="Python"),
    modelled("table", "", [modelled("table_cell", "", [modelled("text", text)]) for text in "abcd"], columns_id=[1, 2]),
    modelled("image", image={"token": "boxA"}),
]
MENTION = {"type": "mention_doc", "data": {"raw_url": "http://acme.feishu.net/docx/unlabelled", "title": "补全"}}
ADD_ONS = [
    modelled(
        "text", "见 ", ops=[{"insert": "见"}, {"insert": " ", "attributes": {"inline-component": json.dumps(MENTION)}}]
    ),
    modelled("synced_reference")
    | {"innerBlockManager": {"rootBlockModel": modelled("page", "源", [modelled("text", "同步的话")])}},
    modelled("isv", block_type_id="blk_631fefbbae02400430b8f9f4", data={"data": "graph TD\n  A --> B"}),
    modelled("isv", block_type_id="blk_6358a421bca0001c22536e4c", data={"items": [{"time": "三月", "title": "发布"}]}),
    modelled("isv", block_type_id="blk_other", data={}),
]
DRAWN_ADD_ONS = [
    block("text", line('见<a href="/docx/unlabelled">补全</a>')),
    block("synced_reference", "同步块正在加载，请稍候"),
    *(block("isv", "<iframe></iframe>") for _ in range(3)),
]
EXTRAS = {
    "add-ons": {"blocks": [], "model": modelled("page", "未画", ADD_ONS)},
    "drawn-add-ons": {"blocks": DRAWN_ADD_ONS, "model": modelled("page", "已画", ADD_ONS)},
    "wiped": {"later": {"selector": "#mainBox", "html": ""}},
    "last": {"later": {"selector": ".render-unit-wrapper", "html": block("text", line("略"))}},
    "undrawn": {"blocks": [], "model": modelled("page", "模型", MODEL)},
    "unlabelled": {
        "blocks": [block("code", line("a = 1")), block("image")],
        "model": modelled("page", "模型", [modelled("code", "a = 1", language="Go"), MODEL[-1]]),
    },
}


def replica(domain):
    host = f"acme.{domain}"
    routes = {
        f"{host}/app.js": Path(__file__).with_name("feishu.js").read_bytes(),
        f"{host}/wiki/private": redirect(f"http://accounts.{domain}/accounts/page/login?app_id=2"),
        f"accounts.{domain}/accounts/page/login": html("飞书", "<h1>欢迎使用飞书</h1><p>先进团队，先用飞书</p>"),
        f"internal-api-drive-stream.{domain}/space/api/box/stream/download/v2/cover/boxA/": picture(
            "cookie", "session=guest"
        ),
    }
    for token, title in (
        TITLES | {"undrawn": "模型", "unlabelled": "补全", "add-ons": "未画", "drawn-add-ons": "已画"}
    ).items():
        blocks = {"kinds": EVERY_KIND, "long": LONG}.get(token, [block("text", line(f"{title}的正文"))])
        for folder, tree in (("wiki", TREE), ("docx", None)):
            routes[f"{host}/{folder}/{token}"] = SHELL
            routes[f"{host}/space/api/{folder}/{token}"] = json_reply(
                {"title": title, "blocks": blocks, "tree": tree, **EXTRAS.get(token, {})}
            )
    return routes


def test_the_whole_tree_and_every_block(skill):
    built = skill(replica("feishu.cn"), "http://acme.feishu.cn/wiki/home?from=from_copylink")
    assert [row["url"] for row in built.rows.values()] == [f"http://acme.feishu.cn/wiki/{token}" for token in TITLES]
    assert built.failures == {"http://acme.feishu.cn/wiki/private": "blocked"}
    assert built.pages["长文"].split("\n\n") == ["# 长文", *(re.sub("<.*?>|\u200b", "", text) for text in LONG)]
    assert built.pages["闪退"] == "# 闪退\n\n闪退的正文"
    assert built.pages["末页"] == "# 末页\n\n末页的正文"
    assert "embedded sheet" in built.stderr
    assert b"embedded sheet" in built.files["SKILL.md"]
    long_page = built.rows["长文"]["markdown_path"].rpartition("/")[2]
    assert built.pages["各种块"].startswith(
        f"# 各种块\n\n## 概述\n\n**注意**调用`run()`，见[长文]({long_page})\n\n1. 下载\n   - 镜像\n2. 运行\n\n> 先备份\n\n- [x] 完成\n\n"
        f"### 示例\n\n{FENCED}\n\n| 参数 | 含义 |\n| --- | --- |\n| size | 大小 |\n\n![](../{built.images[0].removeprefix('references/')})\n\n"
        "[Embedded sheet, not saved](http://acme.feishu.cn/wiki/kinds?block="
    )


def test_a_document_outside_a_wiki_is_one_page(skill):
    assert list(skill(replica("larksuite.com"), "http://acme.larksuite.com/docx/kinds").pages) == ["各种块"]


def test_the_pages_own_model_fills_what_is_not_drawn(skill):
    names = ("undrawn", "unlabelled", "add-ons", "drawn-add-ons")
    built = skill(replica("feishu.net"), *(f"http://acme.feishu.net/docx/{name}" for name in names))
    target = built.rows["补全"]["markdown_path"].rpartition("/")[2]
    for title in ("未画", "已画"):
        assert built.pages.pop(title).startswith(
            f"# {title}\n\n见[补全]({target})\n\n同步的话\n\n```mermaid\ngraph TD\n  A --> B\n```\n\n- 三月 发布\n\n[Embedded add-on, not saved]("
        )
    image = f"![](../{built.images[0].removeprefix('references/')})"
    assert built.pages == {
        "模型": f"# 模型\n\n## 概述\n\n**注意**[\\<a>](http://example.com/)\n\n- 下载\n  - [x] 镜像\n\n{FENCED}\n\n"
        f"| a | b |\n| --- | --- |\n| c | d |\n\n{image}",
        "补全": f"# 补全\n\n```go\na = 1\n```\n\n{image}",
    }


def test_a_login_names_its_cause(skill):
    assert (
        "needs a login" in skill(replica("larkoffice.com"), "http://acme.larkoffice.com/wiki/private", status=1).stderr
    )
