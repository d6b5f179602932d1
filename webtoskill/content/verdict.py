"""What a response is worth: a page, a shell that scripts must fill, a wall, or nothing."""

import re
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice

from webtoskill.content.body import extract
from webtoskill.content.document import Document
from webtoskill.content.roles import Role, roles_of
from webtoskill.content.tree import HEADINGS, Element, holds, link_size, raw_text, select, size, text_of
from webtoskill.items import Verdict
from webtoskill.profiles import Profile

# Walls and placeholders are brief: a page with this many bytes of its own prose is a page.
_PLAINLY_A_PAGE = 700
_NOTICE = 400
_APART = frozenset({Role.MENU, Role.FOOTER, Role.MARGIN, Role.WIDGET, Role.HIDDEN})


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_LOADING = _pattern(
    r"(?:^|(?<=\n))\W*(?:(?:now |still )?loading(?: [\w ]{1,30}(?=\.\.|…))?|please wait|initiali[sz]ing|(?:正在|页面|努力|拼命)*加载(?:中|文档)?"
    r"|載入中|请稍[候后等]|読み込み中|로딩 중|загрузка|chargement|wird geladen|cargando|\{\{[^{}]{1,60}\}\})"
    r"(?:\W{1,4}(?:please wait|请稍[候后等]))?[^\w\n]*(?=\n|$)"
)
_NEEDS_SCRIPTS = _pattern(
    r"(enable|turn on|requires?|needs?|without) javascript|javascript (is |must be )?(required|disabled|enabled)"
    r"|(启用|开启|啟用)\s?javascript"
)
_REDIRECTING = _pattern(r"redirect|click here|has moved|跳转|重定向")
_SCRIPT_REDIRECT = re.compile(r"location(\.href)?\s*=[^=]|location\.(replace|assign)\(")
_CHALLENGE = _pattern(
    r"(verify|verifying|confirm|prove) (that )?you(?: a|')re (a )?(human|not a (ro)?bot)|checking (your browser|if the site)"
    r"|are you a (robot|human)|complete the (security check|captcha)|unusual traffic from your|^just a moment\W*$"
    r"|you have been blocked|making sure you.re not a bot|press (&|and) hold|enable javascript and cookies to continue"
    r"|环境异常|完成验证后|请完成(安全|人机|下方)?验证|(拖动|按住).{0,6}滑块|访问过于频繁"
)
_CHALLENGE_WIDGET = (
    ".g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, #px-captcha, #nocaptcha, iframe[src*=captcha], "
    "form img[src*=captcha]"
)
_LOGIN = _pattern(
    r"^\W*(please |you (must|need to|have to) (be )?)?(log(ged)?|sign(ed)?) ?in (is required|to (continue|view|access|read|see)\b)"
    r"|^\W*(login|authentication|authorization) required\W*$|^this \w+ is (private|password.protected)"
    r"|^\W*(请先?登录|请登录后|登录后(即可|才能|可)?(查看|访问|继续|阅读)|[您你]?(暂无|没有|无)(访问)?权限(访问|查看)?)"
)
_LOGIN_TITLE = _pattern(r"\W*((log|sign)[ -]?(in|on)|登录|登入)\b")
_SIGN_IN_BUTTON = _pattern(r"(continue|(log|sign) ?in) with|single sign-on|\bsso\b|扫码")
_REMOVED = _pattern(
    r"^\W*(sorry, )?(this|the) (article|page|post|content|document) (has been|was) (deleted|removed|taken down)"
    r"( by (the|its) \w+)?\W*$|^\W*(抱歉，)?[该此本]?(内容|文章|文档|页面)(已被.{0,4}删除|已删除|因违规无法查看|暂时无法查看)"
)
_SPINNER = "[aria-busy=true], [role=progressbar], [class*=spinner], [class*=skeleton], [class*=loading]"
_MOUNT = "#app, #root, #__next, #__nuxt, #swagger-ui, #redoc, redoc, rapi-doc, app-root, elements-api"


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""


def judge(document: Document, profile: Profile) -> Judgement:
    if any(select(document.root, css) for css in profile.blocked):
        return Judgement(Verdict.BLOCKED, "the site shows a login, a check or a removal notice; open it in a browser")
    if _is_plainly_a_page(document.body):
        return Judgement(Verdict.OK)
    body = _content(document, profile)
    lines = [line for piece in body.itertext() if (line := " ".join(piece.split()))]
    if holds(body, "pre") or len("".join(lines).encode()) - link_size(body) > 2 * _PLAINLY_A_PAGE:
        return Judgement(Verdict.OK)
    if reason := _wall(document, body, lines):
        return Judgement(Verdict.BLOCKED, reason)
    if reason := _shell(document, body, lines):
        return Judgement(Verdict.SHELL, reason)
    return Judgement(Verdict.OK) if lines or holds(body, "img") else Judgement(Verdict.EMPTY, "the page has no content")


def visible_text(document: Document, profile: Profile) -> str:
    """The text of the page's body, with a space wherever it had a tag."""
    return " ".join(" ".join(_content(document, profile).itertext()).split())


def _content(document: Document, profile: Profile) -> Element:
    return extract(replace(document, root=deepcopy(document.root)), profile).root


def _is_plainly_a_page(body: Element) -> bool:
    main = next(body.iter("main"), body)
    room = _PLAINLY_A_PAGE
    for block in islice(main.iter("p", "pre", "dd"), 200):
        # The outermost wrappers are named for the whole layout, menus included.
        near = [block, *islice(block.iterancestors(), 3)]
        if not any(e.tag in ("noscript", "template") or (e.tag != "body" and _APART & roles_of(e)) for e in near):
            room -= len(text_of(block).encode()) - link_size(block)
            if room < 0:
                return next(block.iterancestors("footer", "nav"), None) is None
    return False


def _wall(document: Document, body: Element, lines: list[str]) -> str:
    """A page about logins or captchas explains them in sections; a wall has only its demand."""
    is_notice = len("".join(lines).encode()) - link_size(body) < _NOTICE and len(list(body.iter(*HEADINGS))) < 3
    has_widget = bool(select(document.body, _CHALLENGE_WIDGET))
    is_challenge = any(map(_CHALLENGE.search, [document.title, *(line for line in lines[:4] if len(line) < 120)]))
    has_scripts = holds(document.root, "script")
    if (has_widget and (is_challenge or size(body) < 100)) or (
        is_challenge and is_notice and (has_scripts or len(lines) < 5)
    ):
        return "the site asks for a captcha or a bot check; try again later, or ask its owner to allow this crawler"
    passwords = select(document.body, "input[type=password]")
    asks = is_notice and (
        any(_LOGIN.search(line) for line in lines[:3] if len(line) < 100)
        or (_LOGIN_TITLE.match(document.title) and any(map(_is_sign_in_control, document.body.iter("button", "form"))))
    )
    is_titled_login = any(map(_LOGIN_TITLE.match, [document.title, *lines[:2]]))
    if asks or (any(map(_is_shown, passwords)) and (is_notice or is_titled_login) and not _explains(body)):
        return "the page needs a login; give the address of a public copy of the documentation"
    if is_notice and any(map(_REMOVED.search, lines[:3])):
        return "the page has been removed; check its address, or leave it out"
    return ""


def _is_sign_in_control(control: Element) -> bool:
    action = control.get("action", "") if control.tag == "form" else ""
    return bool(_SIGN_IN_BUTTON.search(raw_text(control)) or re.search("login|sign_?in|auth|session", action))


def _is_shown(field: Element) -> bool:
    """A login box in the site's banner or in a closed dialog does not bar the page."""
    apart = {Role.HIDDEN, Role.WIDGET, Role.MENU}
    return not any(e.tag in ("header", "aside") or apart & roles_of(e) for e in islice(field.iterancestors(), 6))


def _explains(body: Element) -> bool:
    return holds(body, "code", "table") and holds(body, "p") or len(list(body.iter("h2", "h3"))) > 2


def _shell(document: Document, body: Element, lines: list[str]) -> str:
    own_titles = {text_of(heading) for heading in body.iter("h1")}
    text = "\n".join(line for line in lines if line not in own_titles)
    frames = [frame for frame in document.root.iter("frame", "iframe") if _may_hold_the_page(frame)]
    if any(frame.tag == "frame" for frame in frames) or (frames and size(body) - link_size(body) < 40):
        return "the content is in a frame"
    refreshes = (
        tag.get("content", "") for tag in document.root.iter("meta") if tag.get("http-equiv", "").lower() == "refresh"
    )
    scripts = [script for script in document.root.iter("script") if "json" not in script.get("type", "")]
    redirects = any("url" in refresh.lower() for refresh in refreshes) or any(
        _SCRIPT_REDIRECT.search(script.text or "") for script in scripts
    )
    if redirects and len(text) < _NOTICE / 2 and (not lines or _REDIRECTING.search(document.title + " ".join(lines))):
        return "the page only redirects to another"
    if not scripts:
        return ""
    if _NEEDS_SCRIPTS.search(text) and len(text) < _NOTICE / 2:
        return "the page asks for JavaScript"
    if _LOADING.search(text) and len(_LOADING.sub("", text)) - link_size(body) < _NOTICE / 2:
        return "the page shows a loading placeholder"
    if (not lines and not holds(body, "img")) or (
        len(text) - link_size(body) < 100 and _awaits_content(document, body)
    ):
        return "the page is empty until its scripts run"
    return ""


def _may_hold_the_page(frame: Element) -> bool:
    is_player = re.search(r"youtu|vimeo|bilibili|player|googletagmanager", frame.get("src", ""))
    is_given = bool(frame.get("src") or frame.get("srcdoc"))
    return is_given and not is_player and frame.get("width") != "0" and Role.HIDDEN not in roles_of(frame)


def _awaits_content(document: Document, body: Element) -> bool:
    """Whether the page has a spinner, or an empty place for its content."""
    places = select(document.body, f"{_MOUNT}, main, article, [role=main], #content, #main, .content, .markdown-body")
    if any(not text_of(place) and not holds(place, "img", "svg", "input") for place in places):
        return bool(select(document.body, _MOUNT)) or not holds(body, "h1") or size(body) == size(next(body.iter("h1")))
    return any(not text_of(spinner) and spinner.tag != "img" for spinner in select(body, _SPINNER))
