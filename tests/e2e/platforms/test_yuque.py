import json
import zlib
from urllib.parse import parse_qs, quote, urlsplit

import pytest

from support.replicas import CODE, FENCED, code_lines, html, in_script, json_reply, picture
from support.server import Reply

IMAGE = "http://cdn.nlark.com/yuque/0/a.png"
FORMULA = "http://cdn.nlark.com/yuque/__latex/1.svg#card=math&code=x_1%20%5Cin%20%5B0%2C1)&id=a"
TITLES = {"intro": "简介", "install": "安装", "lake": "旧格式", "prices": "价格表", "plan": "画板", "locked": "加密"}
TOC = [
    {"type": "DOC", "title": "简介", "url": "intro", "uuid": "a", "parent_uuid": "", "level": 0, "visible": 1},
    {"type": "TITLE", "title": "指南", "url": "", "uuid": "b", "parent_uuid": "", "level": 0, "visible": 1},
    *(
        {"type": "DOC", "title": TITLES[slug], "url": slug, "uuid": slug, "parent_uuid": "b", "level": 1}
        for slug in list(TITLES)[1:]
    ),
    {"type": "LINK", "title": "官网", "url": "http://example.com/", "uuid": "c", "level": 0},
    {"type": "DOC", "title": "隐藏", "url": "hidden", "uuid": "d", "level": 0, "visible": 0},
]
INSTALL = (
    f'<a name="k1"></a>\n## 步骤\n**注意：**<font style="color:red">先备份</font><br />当 ![]({FORMULA}) 时。\n'
    f"```python\n{CODE}\n```\n![界面]({IMAGE}#averageHue=%23f8&clientId=u1)\n\n:::tips\n提示\n:::\n\n- [x] 完成\n"
)


def card(name, **value):
    return f'<card type="block" name="{name}" value="data:{quote(json.dumps(value))}"></card>'


SHEET = [
    {"name": "套餐", "data": {"0": {"0": {"v": "名称"}, "1": {"v": "价格"}}, "1": {"0": {"v": "基础"}, "1": {"v": 0}}}}
]
DOCUMENTS = {
    "intro": {"type": "Doc", "sourcecode": "见[安装](/team/book/install?view=doc_embed#k1)。"},
    "install": {"type": "Doc", "sourcecode": INSTALL},
    "lake": {
        "type": "Doc",
        "content": f"<!doctype lake><p>{card('image', src=IMAGE)}</p>{card('codeblock', mode='python', code=CODE)}",
    },
    "prices": {
        "type": "Sheet",
        "content": json.dumps({"sheet": zlib.compress(json.dumps(SHEET).encode()).decode("latin-1")}),
    },
    "plan": {"type": "Board", "content": json.dumps({"diagramData": {"body": [{"html": "第一阶段"}]}})},
}


def endpoint(request):
    parts = urlsplit(request.seen.path)
    query = parse_qs(parts.query)
    assert (query["book_id"], query["merge_dynamic_data"]) == (["7"], ["false"])
    left_out = "content" if query.get("mode") == ["markdown"] else "sourcecode"
    return json_reply(
        {"data": {key: value for key, value in DOCUMENTS[parts.path.rpartition("/")[2]].items() if key != left_out}}
    )


def app_data(data):
    return f'<script>window.appData = JSON.parse(decodeURIComponent("{quote(json.dumps(data))}"));</script>'


def replica(host):
    data = {"book": {"id": 7, "name": "手册", "toc": TOC}, "space": {"host": f"https://{host}"}}
    routes = {
        f"{host}/team/book/{slug}": html(f"{title} · 语雀", f'<div id="ReactApp"></div>{app_data(data)}')
        for slug, title in TITLES.items()
    }
    return routes | {
        **{f"{host}/api/docs/{slug}": endpoint for slug in DOCUMENTS},
        f"{host}/team/book": html("手册 · 语雀", app_data(data)),
        f"{host}/team/book/locked": html("输入密码 · 语雀", app_data({"matchCondition": {"needVerifyTargetId": 9}})),
        "cdn.nlark.com/yuque/0/a.png": picture("referer", f"http://{host}/"),
    }


@pytest.mark.parametrize(("host", "start"), [("www.yuque.com", "/install?view=doc_embed"), ("team.yuque.com:8080", "")])
def test_the_whole_book_without_a_browser(skill, host, start):
    built = skill(replica(host), f"http://{host}/team/book{start}", browser=False)
    assert set(built.pages) - {"手册"} == set(TITLES.values()) - {"加密"}
    assert built.failures == {f"http://{host}/team/book/locked": "blocked"}
    image = "../" + built.images[0].removeprefix("references/")
    assert built.pages["安装"] == (
        f"# 安装\n\n## 步骤\n\n<strong>注意：</strong>先备份  \n当 $x_1 \\in [0,1)$ 时。\n\n{FENCED}\n\n![界面]({image})\n\n> 提示\n\n- [x] 完成"
    )
    assert built.pages["简介"] == f"# 简介\n\n见[安装]({built.rows['安装']['markdown_path'].rpartition('/')[2]}#步骤)。"
    assert built.pages["旧格式"] == f"# 旧格式\n\n![]({image})\n\n{FENCED}"
    assert built.pages["价格表"] == "# 价格表\n\n## 套餐\n\n| 名称 | 价格 |\n| --- | --- |\n| 基础 | 0 |"
    assert "第一阶段" in built.pages["画板"]
    assert f"(http://{host}/team/book/plan?" in built.pages["画板"]
    assert [title for title, row in built.rows.items() if row.get("partial")] == ["画板"]
    assert "browser" not in built.stderr


def test_a_password_names_its_cause(skill):
    assert "password" in skill(replica("www.yuque.com"), "http://www.yuque.com/team/book/locked", status=1).stderr


# The catalogue mounts only its visible rows, and a card stays empty until it is on screen.
VIEWER = """
document.querySelector("#ReactApp").innerHTML = `<div class="ant-tabs-content-holder" style="position:fixed;height:90px;width:200px;overflow:auto">
  <div style="position:relative;height:${rows.length * 60}px"></div></div>
  <article class="article-content" style="margin-left:220px"><h1 id="article-title">${title}</h1><div class="ne-viewer-body">${body}</div></article>`;
const holder = document.querySelector(".ant-tabs-content-holder");
(holder.onscroll = () => holder.firstElementChild.innerHTML = rows.map((slug, index) => Math.abs(index * 60 - holder.scrollTop) > 90 ? "" :
  `<div style="position:absolute;top:${index * 60}px;height:60px"><a href="/team/book/${slug}">${slug}</a></div>`).join(""))();
const watcher = new IntersectionObserver(seen => seen.forEach(({target, isIntersecting}) => {
  if (isIntersecting && !target.firstChild) target.innerHTML = cards[target.dataset.cardName];
}));
document.querySelectorAll("ne-card").forEach(card => watcher.observe(card));
"""
FILLER = '<span class="ne-viewer-b-filler" ne-filler="block"><br></span>'
ELEMENTS = (
    f'<ne-h2 id="k1"><ne-heading-ext>#</ne-heading-ext><ne-heading-content><ne-text>步骤</ne-text>{FILLER}</ne-heading-content></ne-h2>'
    f'<ne-quote><ne-p><ne-text ne-bold="true">注意</ne-text><ne-text>先备份</ne-text>{FILLER}</ne-p></ne-quote>'
    "<ne-oli><ne-oli-i>1.</ne-oli-i><ne-oli-c><ne-text>下载</ne-text></ne-oli-c></ne-oli>"
    '<ne-uli ne-level="1"><ne-uli-i>●</ne-uli-i><ne-uli-c><ne-text>镜像</ne-text></ne-uli-c></ne-uli>'
    "<ne-oli><ne-oli-i>2.</ne-oli-i><ne-oli-c><ne-text>运行</ne-text></ne-oli-c></ne-oli>"
    '<div style="height:1500px"></div><ne-card data-card-name="codeblock"></ne-card><ne-p><ne-card data-card-name="image"></ne-card></ne-p>'
)
CARDS = {
    "codeblock": "<span>Python</span><button>复制代码</button><div class=cm-gutters>1 2 3</div>"
    f"<div class=cm-content data-language=python>{code_lines('<div class=cm-line>{}</div>')}</div>",
    "image": f'<img src="{IMAGE}" alt="界面">',
}


@pytest.mark.parametrize("has_contents", [True, False])
def test_the_rendered_page_stands_in_for_the_endpoint(skill, has_contents):
    slugs = [f"p{number}" for number in range(5)]
    data = app_data({"book": {"id": 7, "toc": [{"type": "DOC", "title": slug, "url": slug} for slug in slugs]}})
    routes = {"*": Reply(status=404), "cdn.nlark.com/yuque/0/a.png": picture("referer", "yuque.com")}
    for slug in slugs:
        values = in_script([slugs, slug, f"<ne-p><ne-text>{slug} 的正文</ne-text></ne-p>{ELEMENTS}", CARDS])
        routes[f"www.yuque.com/team/book/{slug}"] = html(
            f"{slug} · 语雀",
            f'<div id="ReactApp"><p>语雀，为每一个人提供优秀的文档和知识库工具</p></div>{data * has_contents}<script>const [rows, title, body, cards] = {values};{VIEWER}</script>',
            "<style>ne-p, ne-card { display: block; min-height: 40px }</style>",
        )
    built = skill(routes, "http://www.yuque.com/team/book/p0")
    rest = f"## 步骤\n\n> **注意**先备份\n\n1. 下载\n   - 镜像\n2. 运行\n\n{FENCED}\n\n![界面](../{built.images[0].removeprefix('references/')})"
    assert built.pages == {slug: f"# {slug}\n\n{slug} 的正文\n\n{rest}" for slug in slugs}
    assert built.fetched_by == {"browser"}
