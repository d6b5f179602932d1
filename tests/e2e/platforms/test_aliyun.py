from html import escape
from urllib.parse import parse_qs, urlsplit

import pytest

from support.replicas import CODE, FENCED, html, in_script, json_reply, png
from support.server import Reply

HOST = "help.aliyun.com"
SITE = f"http://{HOST}"
NAMES = {"what-is": "产品简介", "guide/tabs": "调用示例", "guide/shell": "计费说明", "guide/unlinked": "常见问题"}
TABS = (
    '<section class="tabbed-content-box section"><div class="tab-box"><div class="tab-item">控制台</div><div class="tab-item">SDK</div></div>'
    "<section><h2>控制台</h2><p>单击创建。</p></section>"
    f'<section style="display:none"><h2>SDK</h2><pre class="pre codeblock language-python"><code>{escape(CODE)}</code></pre></section></section>'
    '<div class="note note-important"><div class="note-icon-wrapper"><i></i></div><div><strong>重要</strong><p>删除后无法恢复。</p></div></div>'
    '<p><img src="http://help-static-aliyun-doc.aliyuncs.com/p1.png" alt="架构"></p>'
)


def page(name, title):
    content = f'<div class="icms-help-docs-content"><p>{title}的正文，另见<a href="/zh/oss/intro?spm=a2c4g.1">对象存储</a>。</p>{TABS * ("tabs" in name)}</div>'
    menu = "".join(f'<li><a href="/zh/ecs/{other}?spm=a2c4g.2">{NAMES[other]}</a></li>' for other in list(NAMES)[:3])
    view = f'<header><h1>{title}</h1></header><div id="pc-markdown-container"><div class="markdown-body">{content}</div></div>'
    if "unlinked" in name:
        props = {"docDetailData": {"storeData": {"alias": f"/ecs/{name}", "data": None}}}
        return html(
            "阿里云帮助中心", f'<div id="app"></div><script>window.__ICE_PAGE_PROPS__={in_script(props)};</script>'
        )
    if "shell" in name:
        props = {"docDetailData": {"storeData": {"data": {"title": title, "content": content}}}}
        return html(
            "阿里云帮助中心", f'<div id="app"></div><script>window.__ICE_PAGE_PROPS__={in_script(props)};</script>'
        )
    return html(
        "云服务器 ECS-阿里云帮助中心", f'<nav><ul>{menu}</ul></nav><main class="aliyun-docs-view">{view}</main>'
    )


def tree(request):
    query = parse_qs(urlsplit(request.seen.path).query)
    assert (query["website"], query["language"]) == (["cn"], ["zh"])
    if not (query.get("alias", [""])[0].startswith("/ecs") or query.get("nodeId") == ["25367"]):
        return json_reply({"code": 404, "data": None})
    leaves = [{"title": title, "alias": f"/ecs/{name}", "nodeType": 1} for name, title in NAMES.items()]
    leaves += [{"title": name, "alias": f"/ecs/{name}", "nodeType": 1} for name in ("checked", "gone")]
    folder = {"title": "操作指南", "alias": "/ecs/guide", "nodeType": 8, "children": leaves[1:]}
    return json_reply({"code": 200, "data": {"children": [leaves[0], folder]}})


def replica(menu=tree):
    return {
        **{f"{HOST}/zh/ecs/{name}": page(name, title) for name, title in NAMES.items()},
        f"{HOST}/document_detail/25367.html": page("what-is", "产品简介"),
        f"{HOST}/zh/oss/intro": page("intro", "对象存储"),
        f"{HOST}/zh/": page("portal", "帮助中心"),
        f"{HOST}/zh/ecs/checked": '<script>location.replace("/zh/ecs/checked/_____tmd_____/punish?x5secdata=abc")</script>',
        f"{HOST}/zh/ecs/gone": html("404错误页-阿里云帮助中心", "<h1>热门产品</h1><p>看看别的吧</p>"),
        f"{HOST}/help/json/menupath.json": menu,
        f"{HOST}/help/json/document_detail.json?alias=/ecs/guide/unlinked&website=cn&language=zh": json_reply(
            {"code": 200, "data": {"docTitle": "常见问题", "content": "<p>常见问题的正文</p>"}}
        ),
        "help-static-aliyun-doc.aliyuncs.com/p1.png": png(),
    }


@pytest.mark.parametrize("start", ["/zh/ecs/guide/tabs?spm=a2c4g.0&scm=1", "/document_detail/25367.html"])
def test_the_whole_product_and_no_other(skill, start):
    built = skill(replica(), SITE + start, browser=False)
    assert set(built.pages) == set(NAMES.values())
    assert built.failures == {f"{SITE}/zh/ecs/checked": "blocked"}
    assert built.pages["常见问题"] == "# 常见问题\n\n常见问题的正文"
    assert built.pages["计费说明"].startswith("# 计费说明\n\n计费说明的正文")
    assert (
        f"。\n\n## 控制台\n\n单击创建。\n\n## SDK\n\n{FENCED}\n\n> **重要**\n>\n> 删除后无法恢复。\n\n![架构](../images/"
        in built.pages["调用示例"]
    )
    assert not any("/oss/" in path or "spm" in path for path in built.site.paths)


def test_links_stand_in_for_the_tree(skill):
    built = skill(replica(Reply(status=403)), f"{SITE}/zh/ecs/guide/tabs", browser=False)
    assert set(built.pages) == {"产品简介", "调用示例", "计费说明"}


def test_the_portal_is_refused(skill):
    assert "one product" in skill(replica(), f"{SITE}/zh/", status=1).stderr
