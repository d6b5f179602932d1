"""Chooses the sentence that describes a page."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from webtoskill.portable.headings import code_lines, plain

LONGEST_DESCRIPTION = 300
SHORTEST_PARAGRAPH = 30  # bytes; anything shorter is a label
OPENING_LINES, OPENING_CHARACTERS = 80, 20_000
MOST_PARAGRAPHS = 4
# A paragraph that opens this many pages, and this share of all, is a banner.
BANNER_PAGES, BANNER_SHARE = 3, 0.3

_PARAGRAPH = re.compile(r"([ >]*)(?![ >#|]|[-*+] |\d+\. |!\[|\[!)(.+)")
_LINK_TEXT = re.compile(r"\[([^\[\]]*)\]\(")
_NOTICES = (
    r"^\W*(?:copyright\b(?: \(c\))?\W*\d|copyright ©|©|\(c\) ?\d{4}|版权所有|版權所有)",
    r"©.{0,20}\d{4}|all rights reserved",
    r"\d ?min(?:ute)?s?\.?[ -](?:to )?read|read(?:ing)? time\b|阅读(?:时间|时长|需要?|约)|分钟(?:阅读|读完)",
    r"^\W*(?:last (?:updated|modified|edited|reviewed)|(?:updated|published|posted)(?: on|:))",
    r"^\W*(?:最[后近]更新|更新时间|发布时间)",
    r"^\W*(?:this (?:web)?site|we) uses? cookies|enable javascript|^\W*skip to (?:main )?content",
    r"you(?: are|['’]re) (?:currently )?(?:reading|viewing|browsing|looking at)\b.{0,80}\b(?:version|release|doc)",
    r"^\W*this (?:is|doc\w+ (?:is|describes))\b.{0,60}\b(?:unreleased|outdated|old|development|current stable) version",
    r"no longer actively maintained|您正在(?:查看|阅读|浏览).{0,30}版本",
)
_NOTICE = re.compile("|".join(_NOTICES), re.IGNORECASE)


def describe(declared: str, markdown: str) -> str:
    """The description that the page declares, else its first paragraph."""
    if declared and not is_notice(declared):
        return _shortened(declared)
    return next(iter(opening_paragraphs(markdown, most=1)), "")


def is_notice(text: str) -> bool:
    """Whether the text is a copyright line, a reading time, a date or a well-known banner, or has no words."""
    return bool(_NOTICE.search(text[:200])) or not any(map(str.isalpha, text))


def opening_paragraphs(markdown: str, most: int = MOST_PARAGRAPHS) -> list[str]:
    """The first paragraphs that could describe the page. Those in callouts and lists come after the others."""
    lines = markdown[:OPENING_CHARACTERS].split("\n", OPENING_LINES)[:OPENING_LINES]
    if lines[0] == "---" and "---" in lines[1:]:  # front matter
        del lines[: lines.index("---", 1) + 1]
    main: list[str] = []
    nested: list[str] = []
    for line, is_code in zip(lines, code_lines(lines), strict=True):
        if len(line) > SHORTEST_PARAGRAPH // 3 and not is_code and (found := _PARAGRAPH.match(line[:2000])):
            text = plain(found[2])
            is_prose = len(text.encode()) >= SHORTEST_PARAGRAPH and 2 * len("".join(_LINK_TEXT.findall(line))) < len(
                text
            )
            if is_prose and not is_notice(text):
                (nested if found[1] else main).append(_shortened(text))
        if len(main) == most:
            break
    return (main + nested)[:most]


def without_banners(descriptions: Sequence[str], markdown_of: Callable[[int], str]) -> list[str]:
    """The pages' descriptions, where one that is a banner gives way to its page's next paragraph.

    `markdown_of` reads a page by its position, which is needed only if many pages have one description.
    """
    least, counts = max(BANNER_PAGES, BANNER_SHARE * len(descriptions)), Counter(filter(None, descriptions))
    openings = {
        at: opening_paragraphs(markdown_of(at)) for at, text in enumerate(descriptions) if counts[text] >= least
    }
    uses = Counter(paragraph for paragraphs in openings.values() for paragraph in set(paragraphs))
    return [
        next((other for other in openings.get(at, ()) if uses[other] < least), "") if uses[text] >= least else text
        for at, text in enumerate(descriptions)
    ]


def _shortened(text: str) -> str:
    if len(text) <= LONGEST_DESCRIPTION:
        return text
    return re.sub(r" \S{0,20}$", "", text[: LONGEST_DESCRIPTION - 1]) + "…"
