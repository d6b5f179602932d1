"""WeChat: one URL is one article, whose text is hidden until a script shows it, or is only in a script."""

import re
from datetime import datetime, timedelta, timezone
from html import escape, unescape
from urllib.parse import urlsplit

from lxml import etree

from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import Element, discard, holds, raw_text, rewrite, select, text_of
from webtoskill.platforms.base import Download, PartialHtml, Platform, StartPage, TableOfContents, UnreadablePage
from webtoskill.platforms.embedded import article, first_with_content, parse_leniently, static_document
from webtoskill.platforms.markup import as_formula, pick
from webtoskill.platforms.wechat.script_data import ScriptData, unescaped
from webtoskill.records.outcomes import Reason

LONGEST_MADE_TITLE = 30  # characters; about one line of a search result in Chinese
_BEIJING = timezone(timedelta(hours=8))
_TAG = re.compile(r"</?(a|p|br|span|section|div|img|strong)\b")
_ARTICLE, _PICTURE_POST, _TEXT_POST = "0", "8", "10"  # values of `item_show_type`
_SCRIPT_ESCAPE = re.compile(r"\\x[\da-f]{2}|\\n")


class WeChat(Platform):
    async def contents(self, start: StartPage) -> TableOfContents:
        return TableOfContents(start.url, [])

    async def page_html(self, url: str, html: str, download: Download) -> str:
        if urlsplit(url).path.startswith("/mp/wappoc_appmsgcaptcha"):
            raise UnreadablePage(
                Reason.BLOCKED, "the site asks for a bot check; use the article's short /s/… address, or try later"
            )
        document = parse_leniently(html, url)
        data = ScriptData("\n".join(script.text or "" for script in document.root.iter("script")))
        if not (body := _body(document, data)):
            if (notice := first_with_content(document, ".weui-msg__title", ".mesg-block")) is not None:
                said = text_of(notice)[:100]
                raise UnreadablePage(Reason.BLOCKED, f"the site says “{said}”; check the address in a browser")
            return html
        account = _shown(document, "#js_name") or unescape(data.anywhere("nick_name") or data.variable("nickname"))
        title = _title(document, data) or account
        byline = escape(" · ".join(filter(None, (account, _date(data) or _shown(document, "#publish_time")))))
        summary = f'<meta name="description" content="{escape(_meta(document, "description", "og:description"))}">'
        page = static_document(f"{title} · {account}", summary + article(title, f"<p>{byline}</p>{body}"))
        # Of a paid article, the page holds only the free opening.
        return PartialHtml(page) if data.field("is_pay_subscribe") == "1" else page


def _title(document: Document, data: ScriptData) -> str:
    """A post without a title has its whole text in the title's place. It is named by its opening words."""
    title = _shown(document, "#activity-name") or _stated_title(document, data)
    is_untitled = data.field("is_user_title") == "0" or "\n" in title or title == _script_text(data)
    if not is_untitled:
        return " ".join(title.split())
    opening = re.split(r"[\n。！？]", title)[0].strip()
    return opening if len(opening) <= LONGEST_MADE_TITLE else opening[: LONGEST_MADE_TITLE - 1] + "…"


def _stated_title(document: Document, data: ScriptData) -> str:
    in_script = unescape(data.variable("msg_title") or data.field("title"))
    return (in_script or _meta(document, "og:title") or document.title).strip()


def _meta(document: Document, *names: str) -> str:
    """The site writes the text of a post into its meta tags with a script's escapes."""
    return _SCRIPT_ESCAPE.sub(lambda found: unescaped(found[0]), document.meta(*names))


def _date(data: ScriptData) -> str:
    for seconds in (data.field("ori_create_time"), data.variable("ct"), data.anywhere("create_time")):
        if re.fullmatch(r"\d{10}", seconds):
            return f"{datetime.fromtimestamp(int(seconds), _BEIJING):%Y-%m-%d %H:%M}"
    return data.field("create_time")


def _script_text(data: ScriptData) -> str:
    return data.anywhere("content_noencode").strip()


def _body(document: Document, data: ScriptData) -> str:
    """An article is in the page's markup. The text and pictures of a short post are only in its scripts."""
    box = first_with_content(document, "#js_content", ".rich_media_content")
    kind = data.field("item_show_type") or data.variable("item_show_type") or _ARTICLE
    is_post = kind in (_PICTURE_POST, _TEXT_POST)
    drawn = "" if box is None else _repaired(box)
    if box is not None and not is_post and (holds(box, "img", "pre") or not _is_teaser(box, data)):
        return drawn
    text = _script_text(data)
    if not text and kind == _TEXT_POST and "\n" in (title := _stated_title(document, data)):
        text = title
    body = _repaired(parse_leniently(f"<div>{_as_html(text)}</div>", document.url).body) if text else drawn
    pictures = [] if "<img" in body else data.pictures()
    return body + "".join(f'<p><img src="{escape(unescape(address))}"></p>' for address in pictures)


def _is_teaser(box: Element, data: ScriptData) -> bool:
    """Whether the markup has under half of the text that the script has."""
    return 2 * len(raw_text(box).strip()) < len(unescape(re.sub(r"<[^<>]*>", "", _script_text(data))))


def _as_html(text: str) -> str:
    """A post's text is HTML, plain text, or plain text with escaped links."""
    text = unescape(text) if "&lt;a " in text else text
    text = text if _TAG.search(text) else escape(unescape(text))
    return text if "<p" in text or "<section" in text else text.replace("\n", "<br>")


def _repaired(box: Element) -> str:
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


PLATFORM = WeChat()
