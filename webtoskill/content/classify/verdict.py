"""What a response is worth: a page, a shell that scripts must fill, a wall, or nothing."""

from dataclasses import dataclass
from functools import cache
from itertools import islice

from webtoskill.content.classify import shells, walls
from webtoskill.content.dom.document import FROM_SOURCE, Document
from webtoskill.content.dom.roles import BOILERPLATE, Role, roles_of
from webtoskill.content.dom.tree import Element, holds, link_size, select, text_of
from webtoskill.content.passes import clean_copy
from webtoskill.profiles import Profile
from webtoskill.records.reading import Verdict

# Walls and placeholders are brief: a page with this many bytes of its own prose is a page.
_PLAINLY_A_PAGE = 700
_APART = BOILERPLATE | {Role.HIDDEN}


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    reason: str = ""
    is_bot_check: bool = False


def judge(document: Document, profile: Profile) -> Judgement:
    if any(select(document.root, css) for css in profile.blocked):
        return Judgement(Verdict.BLOCKED, "the site shows a login, a check or a removal notice; open it in a browser")
    if _is_plainly_a_page(document.body):
        return Judgement(Verdict.OK)
    body = clean_copy(document, profile).root
    if select(body, f"[{FROM_SOURCE}]"):
        return Judgement(Verdict.OK)
    lines = [line for piece in body.itertext() if (line := " ".join(piece.split()))]
    if holds(body, "pre") or len("".join(lines).encode()) - link_size(body) > 2 * _PLAINLY_A_PAGE:
        return Judgement(Verdict.OK)
    if walls.is_bot_check(document, body, lines):
        advice = "try again later, or ask its owner to allow this crawler"
        return Judgement(Verdict.BLOCKED, f"the site asks for a captcha or a bot check; {advice}", is_bot_check=True)
    if reason := walls.reason(document, body, lines):
        return Judgement(Verdict.BLOCKED, reason)
    if reason := shells.reason(document, body, lines):
        return Judgement(Verdict.SHELL, reason)
    return Judgement(Verdict.OK) if lines or holds(body, "img") else Judgement(Verdict.EMPTY, "the page has no content")


def visible_text(document: Document, profile: Profile) -> str:
    """The text of the page's body, with a space wherever it had a tag."""
    return " ".join(" ".join(clean_copy(document, profile).root.itertext()).split())


def _is_plainly_a_page(body: Element) -> bool:
    main = next(body.iter("main"), body)
    room = _PLAINLY_A_PAGE
    is_apart = cache(_is_apart)
    for block in islice(main.iter("p", "pre", "dd"), 200):
        # The outermost wrappers are named for the whole layout, menus included.
        if not any(map(is_apart, (block, *islice(block.iterancestors(), 3)))):
            room -= len(text_of(block).encode()) - link_size(block)
            if room < 0 or (block.tag == "pre" and text_of(block)):
                return next(block.iterancestors("footer", "nav"), None) is None
    return False


def _is_apart(element: Element) -> bool:
    return element.tag in ("noscript", "template") or (
        element.tag != "body" and not _APART.isdisjoint(roles_of(element))
    )
