"""Recognises logins, captchas, and notices of removal or outage."""

import re
from itertools import islice

from webtoskill.content.dom.document import Document
from webtoskill.content.dom.roles import Role, roles_of
from webtoskill.content.dom.tree import HEADINGS, Element, holds, link_size, raw_text, select, size

_NOTICE = 400  # bytes of text
_CHALLENGE = re.compile(
    r"(?i)(^\W*|please |(we need|have|helps? us) to |\. )(verify|verifying|confirm|prove) (that )?you(?: a|')re "
    r"(a )?(human|not a (ro)?bot)|checking (your browser( before|\W*$)|if the site)"
    r"|are you a (robot|human)|complete the (security check|captcha)|unusual traffic from your|^just a moment\W*$"
    r"|you have been blocked|making sure you.re not a bot|press (&|and) hold|enable javascript and cookies to continue"
    r"|环境异常|完成验证后|请完成(安全|人机|下方)?验证|(拖动|按住).{0,6}滑块.{0,12}(验证|拼图|最右)|访问过于频繁"
)
_CHALLENGE_WIDGET = (
    ".g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, #px-captcha, #nocaptcha, iframe[src*=captcha], "
    "form img[src*=captcha]"
)
_LOGIN = re.compile(
    r"(?i)^\W*(please |you (must|need to|have to) (be )?)?(log(ged)?|sign(ed)?) ?in "
    r"(is required|to continue\b.{0,30}$|to (view|access|read|see)( (this|these|the|more|our)\b[^.]{0,40})?\W*$)"
    r"|^this \w+ is (private|password.protected)"
    r"|^\W*you (do not|don.t) have (permission|access) to (view |access |see )?this (page|site|space|document)\W*$"
    r"|^\W*(请先?登录(后.{0,10})?\W*$|登录后(即可|才能|可)?(查看|访问|继续|阅读).{0,6}$|[您你]?(暂无|没有|无)(访问)?权限(访问|查看)?.{0,12}$)"
)
_REQUIRED = re.compile(r"(?i)\W*(login|authentication|authorization) required\W*$")
_LOGIN_TITLE = re.compile(r"(?i)\W*((log|sign)[ -]?(in|on)|登录|登入)\b")
_SIGN_IN_BUTTON = re.compile(r"(?i)(continue|(log|sign) ?in) with|single sign-on|\bsso\b|扫码")
_OUTAGE = re.compile(
    r"(?i)\W*(5\d\d\W*(service (temporarily )?unavailable|bad gateway|gateway time-?out|internal server error)"
    r"|(\w+ ){0,4}(down for|under(going)?) (scheduled )?maintenance"
    r"|(系统|网站|站点)正?在?(升级)?维护中|服务暂时?不可用)\W*$"
)
_REMOVED = re.compile(
    r"(?i)^\W*(sorry, )?(this|the) (article|page|post|content|document) (has been|was) "
    r"(deleted|removed|taken down)"
    r"( by (the|its) \w+)?\W*$"
    r"|^\W*(抱歉，)?[该此本]?(内容|文章|文档|页面)(已被.{0,4}删除|已删除|因违规无法查看|暂时无法查看)"
)


def is_bot_check(document: Document, body: Element, lines: list[str]) -> bool:
    is_challenge = any(map(_CHALLENGE.search, [document.title, *(line for line in lines[:4] if len(line) < 120)]))
    if is_challenge and _is_notice(body, lines) and (holds(document.root, "script") or len(lines) < 5):
        return True
    is_bare = not (holds(body, "h1") and holds(body, "p")) and size(body) < 100
    return (is_challenge or is_bare) and bool(select(document.body, _CHALLENGE_WIDGET))


def reason(document: Document, body: Element, lines: list[str]) -> str:
    """Why else the page is barred, or "". A page about logins explains them; a wall has only its demand."""
    is_notice, has_text = _is_notice(body, lines), holds(body, "h1") and holds(body, "p")
    passwords = [field for field in document.body.iter("input") if field.get("type") == "password"]
    asks = (
        is_notice
        and (
            any(_LOGIN.search(line) for line in lines[:3] if len(line) < 100)
            # In a manual with a menu, this is the name of an error.
            or (any(map(_REQUIRED.match, lines[:3])) and not (has_text and holds(document.body, "nav")))
            or (
                _LOGIN_TITLE.match(document.title)
                and any(map(_is_sign_in_control, document.body.iter("button", "form")))
            )
        )
    )
    is_titled_login = any(map(_LOGIN_TITLE.match, [document.title, *lines[:2]]))
    is_sample = has_text and not is_titled_login and not holds(document.body, "form", "button")
    has_form = any(map(_is_shown, passwords)) and not is_sample and not _explains(body)
    if asks or (has_form and (is_notice or is_titled_login)):
        return "the page needs a login; give the address of a public copy of the documentation"
    if is_notice and any(map(_REMOVED.search, lines[:3])):
        return "the page has been removed; check its address, or leave it out"
    # A manual's page about the same error has a menu.
    if is_notice and any(map(_OUTAGE.match, lines[:1])) and len(document.body.findall(".//a[@href]")) < 2:
        return "the site shows an outage notice; try again later"
    return ""


def _is_notice(body: Element, lines: list[str]) -> bool:
    return len("".join(lines).encode()) - link_size(body) < _NOTICE and len(list(body.iter(*HEADINGS))) < 3


def _is_sign_in_control(control: Element) -> bool:
    action = control.get("action", "") if control.tag == "form" else ""
    return bool(_SIGN_IN_BUTTON.search(raw_text(control)) or re.search("login|sign_?in|auth|session", action))


def _is_shown(field: Element) -> bool:
    """A login box in the site's banner or in a closed dialog does not bar the page."""
    apart = {Role.HIDDEN, Role.WIDGET, Role.MENU}
    return not any(e.tag in ("header", "aside") or apart & roles_of(e) for e in islice(field.iterancestors(), 6))


def _explains(body: Element) -> bool:
    return (holds(body, "code", "table") and holds(body, "p")) or len(list(body.iter("h2", "h3"))) > 2
