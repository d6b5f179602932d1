"""Addresses and responses that are not pages of a manual."""

import re
from urllib.parse import urlsplit

from webtoskill import urls
from webtoskill.portable.headings import plain
from webtoskill.records.reading import Page

_TOOL = re.compile(
    r"(/(genindex(-[^/]*)?|cdn-cgi/.*)|^[^/]*(/(accounts?|users?))?/(log|sign)-?out)(\.html?|/)?$|/_print/|[/=]Special:"
    r"|^[^/]*/(robots\.txt$|\.well-known/)"
    r"|[?&](action=(edit|history|raw|info|diff|print)|do=(edit|login|export\w*|revisions|diff|media|index|backlink)"
    r"|oldid=|diff=|print(able)?(=(1|y|yes|true))?(&|$)|replytocom=)",
    re.IGNORECASE,
)
_ERROR_PAGE = re.compile(r"(?!.*(error|status|code|http)).*/404(\.html?|/)?$", re.IGNORECASE)
_SEARCH = re.compile(r"/(search|search[-_]results?|搜索)(\.\w+|/(index\.html)?)?$", re.IGNORECASE)
_QUERY = re.compile(r"(^|&)(q|s|query|search|keywords?|wd)=", re.IGNORECASE)
# WordPress searches with `?s=`. ThinkPHP puts a page's path there.
_BLOG_SEARCH = re.compile(r"s=(?![^&]*(/|%2f))", re.IGNORECASE)
_ALL_IN_ONE = re.compile(
    r"/([^/]*[-_.])?(print(able|_page)?|all|full|single|one)([-_]?(in[-_]one|pages?|html))*(\.html?|/(index\.html)?)?$",
    re.IGNORECASE,
)
_NOT_FOUND_TITLE = re.compile(
    r"\W*((oops|sorry|error|抱歉|对不起)\W*)?(404(\W*error)?\W*)?((the |this )?(page|document|file|article) ?)?"
    r"(404|not found|(could ?not|cannot|can.t) be found|does ?n.t exist|404错误页"
    r"|(您访问的|你访问的|该)?(页面|网页|文档)(不存在|未找到|没有?找到|找不到|走丢)了?|(找不到|未找到)(该)?(页面|网页)"
    r"|ページが見つかりません)(\W*404)?(\W*|\s*[-|–—·_].*)",
    re.IGNORECASE,
)
_APOLOGY = re.compile(
    r"looking for|you requested|sorry|home ?page|go (back )?home|try (the |a )?search|返回首页|抱歉|您访问|你访问",
    re.IGNORECASE,
)
# In characters of text. A page with more says something of its own.
LONGEST_APOLOGY = 400
LONGEST_BARE_NOTICE = 100
LONGEST_SEARCH_PROMPT = 300
LONGEST_BARE_SEARCH_FORM = 30


def is_tool(url: str) -> bool:
    """An editor, a history, a generated word index or a list of search results."""
    query = urlsplit(url).query
    is_search = _BLOG_SEARCH.match(query) or (_QUERY.search(query) and is_search_address(url))
    return bool(is_search or _TOOL.search(url.split("/", 2)[2]))


def is_error_page(url: str) -> bool:
    """Whether it is named `404`, outside a chapter on errors or status codes."""
    return "404" in url and bool(_ERROR_PAGE.match(urls.with_origin(url, "")))


def is_file_listing(title: str) -> bool:
    return title.startswith(("Index of /", "Directory listing for /"))


def is_search_address(url: str) -> bool:
    parts = urlsplit(url)
    return bool(_SEARCH.search(parts.fragment or parts.path))


def is_search_form(url: str, page: Page) -> bool:
    """Whether the page is only a search box. A page about searching has the same name, but says more."""
    if not is_search_address(url) or "```" in page.markdown or len(text := _text(page)) > LONGEST_SEARCH_PROMPT:
        return False
    asks = re.search(
        r"results?|type|enter|javascript|keywords?|search the|searching for|结果|输入|关键", text, re.IGNORECASE
    )
    return bool(asks) or len(text) < LONGEST_BARE_SEARCH_FORM


def may_be_all_in_one(url: str) -> bool:
    return bool(_ALL_IN_ONE.search(urlsplit(url).path))


def says_not_found(page: Page) -> bool:
    """Whether the page is a "not found" notice. A page about the status 404 is longer, and does not apologise."""
    if not _NOT_FOUND_TITLE.fullmatch(page.title[:200]) or "```" in page.markdown:
        return False
    text = _text(page)
    return len(text) < (LONGEST_APOLOGY if _APOLOGY.search(text) else LONGEST_BARE_NOTICE)


def _text(page: Page) -> str:
    return plain(page.markdown[:4000].partition("\n")[2])
