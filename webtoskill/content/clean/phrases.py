"""The stock phrases of documentation themes, and the rule that removes them from either end of a page."""

import re
from collections.abc import Iterator

from webtoskill.content.clean.body import Body
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.layout import Layout, follows_heading, has_footnotes, is_set_apart
from webtoskill.content.dom.roles import Role
from webtoskill.content.dom.tree import HEADINGS, Element, holds, short_text

LONGEST_PROMPT = 120  # characters
LONGEST_IMPRINT = 500
LONGEST_NOTICE = 800  # about cookies or feedback; a longer text is a policy

COOKIE_NOTICE = re.compile(r"(?i)\b(we|site|website) uses? (\w+ )?cookies|使用了?\s?cookie")
IMPRINT = re.compile(
    r"©|\(c\) \d{4}|^\W*copyright|copyright\W*(\d|c\b|by\b)|all rights reserved"
    r"|(generated|created|built|powered) (on|by|with|using|from)"
    r"|last (updated?|modified|edited|changed|revised)|版权所有|最后更新",
    re.IGNORECASE,
)
# What a theme says about the page itself. These go only where the site's other pages have them in the same place.
STATISTICS = re.compile(
    r"\d\s*(words|views|(min(ute)?s?\.?|seconds?) (to )?read)\b|^\W*\d+ ?min|read(ing)? time|lesezeit|de le[ci]tur"
    r"|last (updated?|modified|edited)|^\W*(updated|edited)\b.{0,16}\d|^\W*(contributors?:|written by)"
    r"|^\W*page \d+ of \d|found this (\w+ )?(helpful|useful)|\d\s*(个?字|次?(阅读|浏览))|阅读(时间|时长|量|约|需)"
    r"|字数|(最后|上次|最近)(更新|编辑|修改)|更新(于|时间|日期)|贡献者",
    re.IGNORECASE,
)
_OWN_CONTENTS = r"on this page|in this article|本页(目录|内容|总览)"
OWN_CONTENTS = re.compile(_OWN_CONTENTS, re.IGNORECASE)
_CONTENTS_LABEL = re.compile(rf"({_OWN_CONTENTS}|table of contents)\W*", re.IGNORECASE)
_PROMPT = re.compile(
    r"\W*((feedback ?)?(was|is) this (\w+ )?(helpful|useful)|did (this|you find)\b.{0,40}\?|edit (this page|on git\w+)"
    r"|skip to (main )?content|(this page (was )?)?last (updated?|modified|edited|revised)\b.{0,30}\d"
    rf"|({_OWN_CONTENTS}|back to top|copy page)\W*$"
    r"|编辑此页|在 ?github ?上编辑|(最后|上次)更新.{0,6}\d|.{0,12}是否(对您)?有帮助)",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d{4}|ago\b")


def stock_phrases(body: Body) -> Iterator[Decision]:
    """Short lines at either end, such as "Was this helpful?", and small print below a page that has no landmark."""
    layout = body.layout
    may_have_imprint = body.has_no_landmark and body.root not in body.found[Role.ARTICLE]
    for block in [*layout.leading, *layout.trailing()]:
        if not layout.may_go(block) or _is_plain_paragraph(block, layout):
            continue
        if not (text := short_text(block, LONGEST_NOTICE)):
            continue
        if (
            (len(text) < LONGEST_PROMPT or holds(block, "button"))
            and block.tag not in HEADINGS[:3]
            and is_prompt(block, text)
        ):
            if not follows_heading(block):
                yield Decision(block, "prompt", "it is a theme's usual line, at one end of the page")
        elif may_have_imprint and _is_small_print(block, text):
            yield Decision(block, "imprint", "it is set apart at one end of the page")


def is_prompt(block: Element, text: str) -> bool:
    """Whether it opens like "Edit this page", and is not a sentence that merely does so."""
    if not _PROMPT.match(text):
        return False
    return not text.endswith(".") or holds(block, "a", "button", "time") or bool(_DATE.search(text))


def holds_prompt(block: Element) -> bool:
    return any(is_prompt(part, short_text(part, LONGEST_PROMPT)) for part in block.iter() if part.text)


def is_imprint(block: Element, text: str) -> bool:
    """Whether it has an imprint's words with a sign, a date or a link, as a sentence about copyright has not."""
    return bool(IMPRINT.search(text)) and (holds(block, "a") or bool(re.search(r"©|\d|reserved|版权所有", text)))


def is_contents_label(block: Element) -> bool:
    return bool(_CONTENTS_LABEL.fullmatch(short_text(block, LONGEST_PROMPT)))


def _is_small_print(block: Element, text: str) -> bool:
    if len(text) >= LONGEST_IMPRINT or not is_set_apart(block) or not IMPRINT.search(text):
        return False
    return not holds(block, *HEADINGS) and not has_footnotes(block)


def _is_plain_paragraph(block: Element, layout: Layout) -> bool:
    """In marked content, a bare paragraph beside the title is the author's, whatever it says."""
    if block.tag != "p" or block.attrib or layout.is_whole_page or not layout.title_path:
        return False
    return block.getparent() is layout.title_path[0].getparent() and not holds(block, "small", "time", "span", "button")
