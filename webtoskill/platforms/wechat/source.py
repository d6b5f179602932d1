"""WeChat: one address is one article, whose text is hidden until a script shows it, or is only in a script."""

import re
from datetime import datetime, timedelta, timezone
from html import escape, unescape
from urllib.parse import urlsplit

from lxml import etree

from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import Element, discard, holds, raw_text, rewrite, select, size, text_of
from webtoskill.items import Reason
from webtoskill.platforms.base import Download, Platform, StartPage, TableOfContents, UnreadablePage
from webtoskill.platforms.embedded import article, first_with_content, parse_leniently, static_document
from webtoskill.platforms.markup import as_formula, pick

_BEIJING = timezone(timedelta(hours=8))
_STRING = r"""(?:"((?:[^"\\]++|\\.)*+)"|'((?:[^'\\]++|\\.)*+)')"""
_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|(.))", re.DOTALL)
_PICTURES = re.compile(r"""picture_page_info_list["']?\s*[:=]\s*(?=\[)""")
_TOKEN = re.compile(rf"""["']?cdn_url["']?\s*:\s*(?:\w+\()?{_STRING}|{_STRING}|[\[\]{{}}]""", re.DOTALL)
_TAG = re.compile(r"</?(a|p|br|span|section|div|img|strong)\b")
_NEARLY_EMPTY = 20  # characters
_POSTS = ("8", "10")  # pictures, text


class WeChat(Platform):
    async def contents(self, start: StartPage) -> TableOfContents:
        return TableOfContents(start.url, [])

    async def page_html(self, url: str, html: str, download: Download) -> str:
        if urlsplit(url).path.startswith("/mp/wappoc_appmsgcaptcha"):
            raise UnreadablePage(
                Reason.BLOCKED, "the site asks for a bot check; use the article's short /s/… address, or try later"
            )
        document = parse_leniently(html, url)
        scripts = "\n".join(script.text or "" for script in document.root.iter("script"))
        if not (body := _body(document, scripts)):
            if (notice := first_with_content(document, ".weui-msg__title", ".mesg-block")) is not None:
                raise UnreadablePage(
                    Reason.BLOCKED, f"the site says “{text_of(notice)[:100]}”; check the address in a browser"
                )
            return html
        title = _shown(document, "#activity-name") or document.meta("og:title") or _variable(scripts, "msg_title")
        account = _shown(document, "#js_name") or _variable(scripts, "nickname|nick_name")
        title = " ".join((title or document.title or account).split())
        byline = escape(" · ".join(filter(None, (account, _date(scripts) or _shown(document, "#publish_time")))))
        summary = f'<meta name="description" content="{escape(document.meta("description", "og:description"))}">'
        return static_document(f"{title} · {account}", summary + article(title, f"<p>{byline}</p>{body}"))


def _date(scripts: str) -> str:
    for names in (r"var ct|window\.ct", "ct|create_time|ori_create_time"):
        if re.fullmatch(r"\d{10}", seconds := _variable(scripts, names)):
            return f"{datetime.fromtimestamp(int(seconds), _BEIJING):%Y-%m-%d %H:%M}"
    return ""


def _body(document: Document, scripts: str) -> str:
    box, kind = first_with_content(document, "#js_content", ".rich_media_content"), _variable(scripts, "item_show_type")
    drawn = "" if box is None else _drawn(box)
    if box is not None and kind not in _POSTS and (size(box) > _NEARLY_EMPTY or holds(box, "img", "pre")):
        return drawn
    text = _variable(scripts, "content_noencode", is_html=True)
    text = unescape(text) if "&lt;a " in text else text
    text = text if _TAG.search(text) else escape(unescape(text))
    if "<p" not in text and "<section" not in text:
        text = text.replace("\n", "<br>")
    body = _drawn(parse_leniently(f"<div>{text}</div>", document.url).body) if text else drawn
    pictures = [] if "<img" in body else _pictures(scripts)
    return body + "".join(f'<p><img src="{escape(address)}"></p>' for address in pictures)


def _drawn(box: Element) -> str:
    for formula in select(box, "[data-formula]"):
        as_formula(formula, formula.get("data-formula", "").strip(), is_block=formula.tag == "section")
    for gutter in select(box, ".code-snippet__line-index"):
        discard(gutter)
    for block in select(box, ".code-snippet__fix pre, pre[data-lang]"):
        _join_lines(block)
    box.tag = "div"
    box.attrib.clear()
    return etree.tostring(box, method="html", encoding=str, with_tail=False)


def _join_lines(block: Element) -> None:
    if len(rows := block.findall("code")) > 1:
        language, lines = block.get("data-lang", ""), map(raw_text, rows)
        # The gutter's style leaks into copied code as `counter(line)`, sometimes cut short.
        kept = (line.removesuffix("\n") for line in lines if not re.match(r"[ce]?ounter\(line", line))
        rewrite(block, "pre", "\n".join(kept))
        block.set("data-lang", language)


def _shown(document: Document, css: str) -> str:
    return "" if (element := pick(document.body, css)) is None else text_of(element)


def _variable(scripts: str, names: str, is_html: bool = False) -> str:
    """The first text or number that a script gives to a variable or a field of one of these names."""
    pattern = rf"""(?:{names})["']?\s*[:=]\s*(?:[\w.]+\s*=\s*)?(?:\w+\(\s*)?(?:{_STRING}|(\d+))"""
    for found in re.finditer(pattern, scripts, re.DOTALL):
        is_whole_name = not re.match(r"[\w-]", scripts[found.start() - 1 : found.start()])
        if is_whole_name and (value := _unquoted(found[1] or found[2] or found[3] or "")):
            return value if is_html else unescape(value)
    return ""


def _unquoted(literal: str) -> str:
    def character(found: re.Match[str]) -> str:
        return (
            {"n": "\n", "t": "\t", "r": ""}.get(found[3], found[3]) if found[3] else chr(int(found[1] or found[2], 16))
        )

    return _ESCAPE.sub(character, literal).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _pictures(scripts: str) -> list[str]:
    """Each entry's own address; those nested deeper are watermarked copies and covers."""
    for start in _PICTURES.finditer(scripts):
        depth, addresses = 0, []
        for token in _TOKEN.finditer(scripts, start.end()):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if not depth:
                break
            if depth == 2 and (address := token[1] or token[2]):
                addresses.append(unescape(_unquoted(address)))
        if addresses or depth:
            return addresses
    return []


PLATFORM = WeChat()
