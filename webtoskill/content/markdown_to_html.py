"""Turns Markdown into HTML, so that it is converted like any other page."""

import re
from collections.abc import Callable
from functools import cache
from html import escape
from itertools import pairwise

from lxml.html.defs import tags as html_tags
from markdown_it import MarkdownIt, rules_block, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from webtoskill.portable.headings import code_lines

_BLOCK_TAGS = (
    "blockquote|center|d[dlt]|details|div|figure|h[1-6r]|iframe|li|[ou]l|p|pre|section|summary|t[dhr]|table|tbody"
    "|thead|video"
)
_INLINE_TAGS = "a|audio|b|big|br|code|del|em|figcaption|font|i|img|kbd|mark|s|small|source|span|strong|su[bp]|u"
_HTML_BLOCK = re.compile(rf"<(!--|/?({_BLOCK_TAGS})(?![\w-]))", re.IGNORECASE)
# Any other name in angle brackets is the author's text, as in `List<String>`.
_HTML_INLINE = re.compile(rf"<(!--|/?({_BLOCK_TAGS}|{_INLINE_TAGS})(?![\w-]))")
_FORMULA = re.compile(
    r"\$\$([^$`]{1,5000})\$\$|\$( [^$`\n]{1,1000} |(?!\s)[^$`\n]{1,1000}(?<![\s\\,，、;/=.(\[]))\$(?![A-Za-z\d_])"
)
# An address from `encodeURIComponent` may have unbalanced parentheses, which Markdown refuses.
_FORMULA_IMAGE = re.compile(
    r"!\[[^\[\]\n]*\]\(([^\s#]{1,2000}#card=math&code=[\w%.!~*'()+-]*)&[^)\n]{0,200}\)", re.ASCII
)
_CONTAINER = re.compile(r":::+ *(\w*) *(.*)")
_ALARMS = ("warning", "caution", "danger", "important", "error")  # other kinds of container only choose a colour
_OPENING_TAG, _CLOSING_TAG = re.compile(r"<([A-Za-z][\w.-]*+)(?![^<>]*/>)"), re.compile(r"</([\w.-]+)")
_TABLE_RULE = re.compile(r"(?=.*\|)[ >|:]*-[ |:-]*")
_PIPE, _CODE_SPAN = re.compile(r"(?<!\\)\|"), re.compile(r"`[^`]*`")
_TASK = re.compile(r"(<li>\s*(?:<p>)?)\[([ xX])\] ")
_ODD_LANGUAGE = re.compile(r'<code class="language-(?:plain"|\[([\w+#-]+)[^"]*")')
_CLOSE_BY = re.compile(r"[^\x00-\u2e7f]|[<>]")


def to_html(markdown: str, dialect: Callable[[str], str] = str, breaks: bool = True) -> str:
    """`dialect` rewrites each line outside code. With `breaks`, a single newline is a line break."""
    lines = markdown.replace("\r\n", "\n").split("\n")
    columns = 0  # of the table that the line is in
    for number, is_code in enumerate(list(code_lines(lines))):
        if is_code or not (line := lines[number]).strip():
            columns = 0
            continue
        if not columns and _TABLE_RULE.fullmatch(line):
            columns = len(_separators(line)) + 1
        lines[number] = _container(dialect(_fitted_row(line, columns) if columns else line))
    html: str = _parser(breaks).render("\n".join(lines))
    html = html.replace('<code class="language-[tex]"', '<code class="language-math"')
    html = _ODD_LANGUAGE.sub(lambda found: f'<code class="language-{found[1] or "none"}"', html)
    return _TASK.sub(lambda found: f"{found[1]}<input type=checkbox disabled{' checked' * (found[2] != ' ')}>", html)


def _container(line: str) -> str:
    if not (found := _CONTAINER.fullmatch(line.rstrip())):
        return line
    if not found[1]:
        return "\n</blockquote>\n"
    kind = f"**{found[1].title()}** " if found[1].lower() in _ALARMS else ""
    return f"\n<blockquote>\n\n{kind}{found[2]}\n"


def _fitted_row(row: str, columns: int) -> str:
    """Escapes the pipes that would make too many cells, since those are dropped: first in code, then from the end."""
    if len(_separators(row)) >= columns:
        row = _CODE_SPAN.sub(lambda span: _PIPE.sub(r"\\|", span[0]), row)
    cuts = [0, *_separators(row)[columns - 1 :], len(row)]
    return "\\".join(row[start:end] for start, end in pairwise(cuts))


def _separators(row: str) -> list[int]:
    """Where the pipes between a row's cells are."""
    first, last = len(row) - len(row.lstrip("> \t")), len(row.rstrip()) - 1
    return [pipe.start() for pipe in _PIPE.finditer(row) if first < pipe.start() < last]


@cache
def _parser(breaks: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"breaks": breaks, "maxNesting": 100}).enable(["table", "strikethrough"])
    interrupts = {"alt": ["paragraph", "reference", "blockquote"]}
    parser.block.ruler.at("html_block", _html_block, interrupts)  # type: ignore[arg-type]
    parser.block.ruler.at("reference", _reference)
    parser.block.ruler.before("fence", "formula", _formula_block, interrupts)  # type: ignore[arg-type]
    parser.inline.ruler.at("html_inline", _html_inline)
    parser.inline.ruler.at("emphasis", _emphasis)
    parser.inline.ruler.before("image", "formula", _formula)
    return parser


def _html_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that opens with `<br />` or `<font>` is still Markdown."""
    is_block = _HTML_BLOCK.match(state.src, state.bMarks[start] + state.tShift[start])
    if not (is_block and rules_block.html_block(state, start, end, silent)):
        return False
    if not silent:
        state.tokens[-1].content = _with_unknown_tags_as_text(state.tokens[-1].content)
    return True


def _with_unknown_tags_as_text(html: str) -> str:
    """A name that HTML does not know, and that is never closed, is the author's text."""
    known = html_tags | {name.lower() for name in _CLOSING_TAG.findall(html)}
    return _OPENING_TAG.sub(lambda tag: tag[0] if tag[1].lower() in known else escape(tag[0]), html)


def _reference(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`[^1]: 仅限企业版` is a footnote, although a text without spaces could be a link's address."""
    is_footnote = state.src.startswith("[^", state.bMarks[start] + state.tShift[start])
    return not is_footnote and rules_block.reference(state, start, end, silent)


def _html_inline(state: StateInline, silent: bool) -> bool:
    return bool(_HTML_INLINE.match(state.src, state.pos)) and rules_inline.html_inline(state, silent)


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space after `**注意：**`, where Chinese has none."""
    start, known = state.pos, len(state.delimiters)
    if not rules_inline.emphasis.tokenize(state, silent):
        return False
    before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
    if state.src.startswith("**", start) and _CLOSE_BY.search(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open, delimiter.close = bool(after.strip()), bool(before.strip())
    return True


def _formula(state: StateInline, silent: bool) -> bool:
    if found := _FORMULA.match(state.src, state.pos, state.posMax):
        html = _math((found[1] or found[2]).strip(), is_block=bool(found[1]) and found[0] == state.src)
    elif found := _FORMULA_IMAGE.match(state.src, state.pos, state.posMax):
        html = f'<img src="{escape(found[1])}">'
    else:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = html
    state.pos = found.end()
    return True


def _formula_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    def is_fence(line: int) -> bool:
        return state.src[state.bMarks[line] : state.eMarks[line]].strip() == "$$"

    if not is_fence(start) or not (last := next(filter(is_fence, range(start + 1, end)), 0)):
        return False
    if not silent:
        tex = state.getLines(start + 1, last, state.blkIndent, False)
        state.push("html_block", "", 0).content = f"<p>{_math(tex, is_block=True)}</p>"
        state.line = last + 1
    return True


def _math(tex: str, is_block: bool) -> str:
    return (
        rf'<span class="math">\[{escape(tex)}\]</span>' if is_block else rf'<span class="math">\({escape(tex)}\)</span>'
    )
