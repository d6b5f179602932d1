"""What repeats around the content of a site's pages: the insurance against furniture that no rule knows."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from webtoskill import urls
from webtoskill.content.body import Body, extract
from webtoskill.content.document import Document
from webtoskill.content.layout import Layout, follows_heading, is_menu, is_set_apart
from webtoskill.content.roles import Role, roles_of
from webtoskill.content.tree import HEADINGS, Element, discard, holds, raw_text, text_of
from webtoskill.profiles import Profile

FEWEST_PAGES = 3
_RECURRING_SHARE = 0.6
_LONGEST_BLOCK = 20_000


@dataclass(frozen=True)
class Template:
    blocks: tuple[str, ...] = ()  # digests, sorted

    def remove_from(self, body: Body) -> None:
        if self.blocks:
            for block in [block for block, key in _candidates(body) if key in self.blocks]:
                discard(block)


def learn(documents: list[Document], profile: Profile) -> Template:
    """Changes the documents."""
    bodies = [extract(document, profile) for document in documents]
    distinct = {raw_text(body.root): body for body in bodies}.values()
    counts = Counter(key for body in distinct for key in {key for _, key in _candidates(body)})
    needed = max(FEWEST_PAGES, _RECURRING_SHARE * len(distinct))
    return Template(tuple(sorted(key for key, count in counts.items() if count >= needed)))


def _candidates(body: Body) -> Iterator[tuple[Element, str]]:
    """The blocks that may go if they recur, each under the keys that tell it on another page."""
    layout = Layout(body.root, body.heading)
    leading = layout.leading if layout.spine else body.root[:3]
    if layout.spine and not layout.is_bare:  # a line such as the package's name belongs to the title
        leading = [block for block in leading if block.getparent() is not layout.spine[0].getparent()]
    for side, blocks in (("top", leading), ("end", layout.trailing())):
        for block in blocks:
            if len(raw_text(block)) > _LONGEST_BLOCK or not layout.may_go(block) or not _is_plain(block):
                continue
            text = re.sub(r"\d+", "0", text_of(block))
            is_outside = side == "top" or layout.is_beside(block)
            if not text or (holds(block, *HEADINGS) and not (is_outside and is_menu(block))):
                continue
            # Inside the content only menus go, never sentences.
            if is_outside or is_set_apart(block) or (block.tag != "p" and is_menu(block)):
                yield block, urls.digest(f"{side} {text}", 16)
            if is_outside and is_menu(block):
                yield block, urls.digest(f"{side} {block.tag!s} {block.get('class')} {text.split()[0]}", 16)


def _is_plain(block: Element) -> bool:
    """A repeated heading, what stands under one, or a warning is still content."""
    if block.tag in (*HEADINGS, "blockquote") or follows_heading(block):
        return False
    return Role.ADMONITION not in roles_of(block)
