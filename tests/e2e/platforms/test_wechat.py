import pytest

from support.commands import webtoskill
from support.replicas import FENCED, code_lines, html, picture
from support.server import redirect

HOST = "mp.weixin.qq.com"
SITE = f"http://{HOST}"
HIDDEN = 'style="visibility: hidden; opacity: 0;"'
BODY = (
    '<section><p>第一段，另见<a href="http://mp.weixin.qq.com/s/other?pass_ticket=SECRET#rd">另一篇</a>。</p></section>'
    '<p><img data-src="http://mmbiz.qpic.cn/mmbiz_png/a/640?wx_fmt=png&amp;from=appmsg" data-type="png" src="data:image/gif;base64,R0lGOD"></p>'
    '<section class="code-snippet__fix code-snippet__js"><ul class="code-snippet__line-index"><li>1</li><li>2</li></ul>'
    f'<pre data-lang="python"><code>ounter(lineounter(line</code>{code_lines("<code><span>{}<br></span></code>")}</pre></section>'
)
PICTURES = r"""var attributes = {nickname: 'data-miniprogram-nickname'}; var item_show_type = '8'; window.cgiDataNew = {nick_name: JsDecode('示例公众号'),
  content_noencode: JsDecode('第一行\x0a第二行 \x26amp; it\'s'), picture_page_info_list: []};
  window.picture_page_info_list = [{width: '1' * 1, cdn_url: 'http://mmbiz.qpic.cn/b/0?wx_fmt=png',
  watermark_info: {cdn_url: 'http://mmbiz.qpic.cn/mark'}}, {cdn_url: JsDecode('http://mmbiz.qpic.cn/c/0?a=1\x26amp;b=2')}].slice(0, 20);"""


def post(title, body="", script=""):
    head = f'<meta property="og:title" content="{title}">'
    return html(
        "",
        f'<div id="js_article">{body}</div><script>var product = "x"; var ct = "1713009660"; {script}</script>',
        head,
    )


def notice(markup):
    return html("", f"{markup}<script>var a = 1</script>")


ARTICLE = post(
    "标题",
    '<h1 id="activity-name">\n 部署指南 </h1><a id="js_name"> 示例公众号 </a><em id="publish_time"></em>'
    f'<div class="rich_media_content" id="js_content" {HIDDEN}>{BODY}</div><div>微信扫一扫关注该公众号</div>',
)
ROUTES = {
    f"{HOST}/robots.txt": "User-agent: *\nDisallow: /\n",
    f"{HOST}/s": ARTICLE,
    f"{HOST}/s/article": ARTICLE,
    f"{HOST}/s/pictures": post("图片消息", script=PICTURES),
    f"{HOST}/s/text": post(
        "文字消息",
        f'<p id="js_content" {HIDDEN}>全文</p>',
        r"window.item_show_type = '10'; x = {content_noencode: '只有文字 a < b'}",
    ),
    f"{HOST}/s/deleted": notice('<h2 class="weui-msg__title">该内容已被发布者删除</h2>'),
    f"{HOST}/s/withheld": notice('<div class="mesg-block"><p>该内容暂时无法查看</p></div>'),
    f"{HOST}/s/checked": redirect("/mp/wappoc_appmsgcaptcha?poc_token=1"),
    f"{HOST}/mp/wappoc_appmsgcaptcha": notice("<h2>环境异常</h2>"),
    **{
        f"mmbiz.qpic.cn/{path}": picture("referer", "https://mp.weixin.qq.com/", shade)
        for shade, path in enumerate(["mmbiz_png/a/640", "b/0", "c/0?a=1&b=2"])
    },
}


def test_one_address_is_one_article(skill):
    built = skill(ROUTES, f"{SITE}/s/article", browser=False)
    assert built.pages == {
        "部署指南": f"# 部署指南\n\n示例公众号 · 2024-04-13 20:01\n\n第一段，另见[另一篇]({SITE}/s/other#rd)。\n\n"
        f"![](../{built.images[0].removeprefix('references/')})\n\n{FENCED}"
    }
    assert "/s/other" not in str(built.site.paths)


def test_private_parameters_are_neither_sent_nor_kept(skill, tmp_path):
    address = f"{SITE}/s?__biz=MzA==&mid=1&idx=1&sn=ab"
    built = skill(ROUTES, f"{address}&scene=21&key=SECRET&pass_ticket=SECRET&uin=SECRET&exportkey=SECRET#rd")
    assert built.rows["部署指南"]["url"] == address
    written = [path for path in tmp_path.rglob("*") if path.is_file() and ".state" not in path.parts]
    assert "secret" not in f"{built.site.paths} {built.stderr} {written} {built.files}".lower()
    assert not [path for path in written if b"SECRET" in path.read_bytes()]


def test_picture_and_text_posts_and_notices(skill):
    names = ["pictures", "text", "deleted", "withheld", "checked"]
    built = skill(ROUTES, *(f"{SITE}/s/{name}" for name in names), browser=False)
    assert built.pages["图片消息"].startswith(
        "# 图片消息\n\n示例公众号 · 2024-04-13 20:01\n\n第一行  \n第二行 & it's\n\n![](../images/"
    )
    assert len(built.images) == built.pages["图片消息"].count("![") == 2
    assert built.pages["文字消息"].endswith("\n\n只有文字 a < b")
    assert built.failures == {f"{SITE}/s/{name}": "blocked" for name in names[2:]}


@pytest.mark.parametrize(("name", "cause"), [("deleted", "该内容已被发布者删除"), ("checked", "bot check")])
def test_an_unavailable_article_names_its_cause(skill, name, cause):
    assert cause in skill(ROUTES, f"{SITE}/s/{name}", status=1).stderr


def test_extract_reads_a_saved_post_from_its_scripts(tmp_path):
    saved = ROUTES[f"{HOST}/s/pictures"].replace("<meta", f'<meta property="og:url" content="{SITE}/s/a"><meta', 1)
    (tmp_path / "post.html").write_text(saved, encoding="utf-8")
    markdown = webtoskill("extract", "post.html", "--format", "markdown", cwd=tmp_path).stdout
    assert markdown.startswith("# 图片消息\n\n示例公众号 · 2024-04-13 20:01\n\n第一行")
    assert markdown.count("![") == 2
