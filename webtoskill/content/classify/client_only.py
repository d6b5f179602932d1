"""Finds the marks that frameworks leave in a page for a component that draws only in the browser."""

import re

_BLOCK = "pre|table|blockquote|div|details|figure"
# The comments that React and Vue leave between two blocks for a component that draws only in the browser.
# Between two lists such a comment is the author's, to keep them apart.
_EMPTY_COMMENT = re.compile(r"<!--( |\$!)?-->")
_BLOCK_ENDS = re.compile(rf"</(?:(?P<prose>p|h[1-6]|header)|(?P<list>[ou]l)|{_BLOCK})>(?P<gap>\s*)$")
_BLOCK_STARTS = re.compile(r"\s*<(?:(?P<prose>p|h[1-6])|(?P<list>[ou]l))[ >]")
_CLIENT_ONLY_MARKS = ("BAILOUT_TO_CLIENT_SIDE_RENDERING", 'client="only"')  # of Next.js and Astro
_CONTENT_END = re.compile(r"</div><(footer class=\"?theme-doc-footer|/article>)")


def has_client_only_part(html: str) -> bool:
    if "theme-doc-markdown" in html and _lacks_mdx_block(html):
        return True
    if (start := html.find("<h1")) < 0 or not ("<!--" in html or "<astro-" in html):
        return False
    ends = (end for tag in ("</article>", "</main>") if (end := html.rfind(tag, start)) > 0)
    content = html[start : next(ends, None)]
    comments = (found.span() for found in _EMPTY_COMMENT.finditer(content))
    if any(_stands_for_block(content[max(at - 20, 0) : at], content[end : end + 20]) for at, end in comments):
        return True
    return any(mark in content for mark in _CLIENT_ONLY_MARKS)


def _lacks_mdx_block(html: str) -> bool:
    """MDX puts one line break between two blocks, so two in a row, or one at the end, stood beside a missing block."""
    ends = (end.start() for end in _CONTENT_END.finditer(html))
    return "\n<!-- -->\n" in html or any(html.endswith(("\n", "</header>"), 0, end) for end in ends)


def _stands_for_block(before: str, after: str) -> bool:
    """Whether an empty comment between these two pieces of HTML is in the place of a block."""
    if not (end := _BLOCK_ENDS.search(before)):
        return False
    start = _BLOCK_STARTS.match(after)
    if start and start["list"] and end["list"]:
        return False
    is_alone_on_line = end["gap"] == "\n" and after.startswith("\n")
    return is_alone_on_line or bool(start and end["prose"])
