from html import escape

import pytest

from support.replicas import CODE, FENCED, html, in_script, png

HOST = "www.kancloud.cn"
BOOK = f"{HOST}/manual/think"
TEXTS = {
    1: ("序言", "[TOC]\n\n本书介绍框架，先读[安装](base/安装.md)。"),
    2: ("基础", ""),
    3: (
        "安装",
        f"## 步骤\n\n~~~python\n{CODE}\n~~~\n\n>[danger] 先备份。\n\n![界面](http://img.kancloud.cn/a.png)\n\n$$a_1 * b_2$$",
    ),
    4: ("配置", "# 配置\n\n把 `$a` 改为 List<String>。"),
    5: ("付费章节", ""),
}


def node(number, key="articles", children=()):
    title = TEXTS[number][0]
    return {
        "id": number,
        "title": title,
        "ref": f"base/{title}.md",
        "is_probation": int(number < 5),
        key: list(children),
    }


SUMMARY = [node(1) | {"path": "1"}, node(2, "articles", [node(3, "children", [node(4)])]), node(5)]


def page(number, summary=SUMMARY, catalog=""):
    title, text = TEXTS[number]
    payload = {
        "config": {"title": "开发手册"},
        "options": {"entry": "/manual/think"},
        "summary": summary,
        "article": {"content": text},
    }
    return html(
        f"{title} · 开发手册 · 看云",
        f'<div id="main"><div class="catalog"></div><div class="content">{escape(text)}</div></div>'
        f'<script type="application/payload+json">{in_script(payload)}</script>'
        f"<script>document.querySelector('.catalog').innerHTML = {in_script(catalog)}</script>",
    )


def replica(**options):
    cover = html("开发手册 · 看云", '<h1>开发手册</h1><p>一本关于框架的书。</p><a href="/manual/think/1">阅读</a>')
    return {f"{BOOK}/{number}": page(number, **options) for number in TEXTS} | {
        BOOK: cover,
        "img.kancloud.cn/a.png": png(),
    }


@pytest.mark.parametrize("start", ["/3", ""])
def test_the_whole_summary_without_a_browser(skill, start):
    built = skill(replica(), f"http://{BOOK}{start}", browser=False)
    assert set(built.pages) - {"开发手册"} == {"序言", "基础", "安装", "配置"}
    assert built.failures == {f"http://{BOOK}/5": "blocked"}
    install = built.rows["安装"]["markdown_path"].rpartition("/")[2]
    assert built.pages["序言"] == f"# 序言\n\n本书介绍框架，先读[安装]({install})。"
    assert built.pages["基础"] == f"# 基础\n\n- [安装]({install})"
    assert built.pages["安装"] == (
        f"# 安装\n\n## 步骤\n\n{FENCED}\n\n> **Danger:** 先备份。\n\n"
        f"![界面](../{built.images[0].removeprefix('references/')})\n\n```math\na_1 * b_2\n```"
    )
    assert built.pages["配置"] == "# 配置\n\n把 `$a` 改为 List\\<String>。"
    assert "browser" not in built.stderr


def test_rendered_catalogue_stands_in_for_the_summary(skill):
    catalog = "".join(f'<a href="{number}">{TEXTS[number][0]}</a>' for number in (1, 3, 4))
    built = skill(replica(summary=[], catalog=catalog), f"http://{BOOK}/1")
    assert list(built.pages) == ["序言", "安装", "配置"]
    assert FENCED in built.pages["安装"]


def test_only_the_start_page_is_a_failure(skill, tmp_path):
    built = skill({f"{BOOK}/4": page(4, summary=[node(4)])}, f"http://{BOOK}/4", status=1, browser=False)
    assert "Only the start page" in built.stderr
    assert not list(tmp_path.rglob("*.zip"))
