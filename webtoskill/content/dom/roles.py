"""What an element's tag, names and attributes suggest that it is. Other modules decide what follows from it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import TypeAlias

from webtoskill.content.dom.kinds import Kinds
from webtoskill.content.dom.styles import COMPUTED
from webtoskill.content.dom.tree import HEADINGS, INLINE_TAGS, Element, style_of


class Role(Enum):
    ARTICLE = auto()  # holds the author's text and nothing else
    WRAPPER = auto()  # may hold the page's content
    MENU = auto()
    CONTENTS = auto()
    FOOTER = auto()
    MARGIN = auto()  # boilerplate beside the content, but content inside it
    WIDGET = auto()
    PERMALINK = auto()
    HIDDEN = auto()
    SPOKEN = auto()  # only for screen readers
    TYPESET = auto()  # a formula as MathJax 2 draws it
    OPENER = auto()  # shows another element
    PANEL = auto()
    TAB = auto()
    TAB_STRIP = auto()
    ADMONITION = auto()
    LABEL = auto()
    SIGNATURE = auto()
    FORMULA = auto()
    TABLE = auto()
    CODE = auto()  # may be a code block, although it is no `pre`
    LINE = auto()  # may be one line of such a block
    TREE = auto()
    ICON = auto()
    PICTURE = auto()  # may show an image, although it is no `img`
    TOOLTIP = auto()  # has text in an attribute
    ROW = auto()  # its style sets its children apart
    BLOCK = auto()  # an inline tag that is styled as a block
    SPACED = auto()  # an inline tag with a margin at its side
    STRUCK = auto()
    CAPTIONED = auto()  # its style writes text before or after it

    __hash__ = object.__hash__  # Enum's own runs in Python


BOILERPLATE = frozenset({Role.MENU, Role.CONTENTS, Role.FOOTER, Role.MARGIN, Role.WIDGET})
_BY_ID = BOILERPLATE | {Role.WRAPPER}

RoleIndex: TypeAlias = defaultdict[Role, list[Element]]


def _part(words: str) -> str:
    return rf"(.*-)?({words})(-.*)?"


# Each pattern must match a whole class name or id, spelled in lowercase words joined by hyphens.
_BLOCK_NAMES = {
    Role.ARTICLE: r"(theme-doc-)?markdown(-body|-section)?|prose|(vp|rp|rspress)-doc"
    r"|theme-default-content|sl-markdown-content"
    r"|(article|entry|post|docs?|mdx|wiki|rich-media)-(body|content|text)|mw-parser-output",
    Role.WRAPPER: r"(.*-)?(contents?|main|article|body|document|page|docs?)(-(area|wrap|wrapper|container|inner|col))?",
    Role.MENU: _part(
        r"(top|sub|side|doc|site|page|main|foot|bottom)?nav(bar|igation|header|footer|links?|path|tree|row\d|menu)?"
        r"|bread-?crumbs?|crumbs|jump-to|catlinks|pagination|pager|prev-next|next-prev|prevnext|mainmenu|submenu|menubar|skip"
    ),
    Role.CONTENTS: _part(r"toc|table-of-contents?|on-this-page|in-this-article|page-outline"),
    Role.FOOTER: _part(
        r"(page|site|print)?footer|copyright|last-?(updated?|modified)|page-meta|comments|disqus|newsletter"
    )
    + "|foot",
    Role.MARGIN: _part(
        r"(sphinx|left|right)?side-?bar|aside|menu|(page|site)?header|masthead|banner|top-?bar|toolbar|related|logo"
        r"|announcement|promo|search(box|bar|form)?|dropdown|social|subscribe|titlearea"
    )
    + "|top|head",
    Role.WIDGET: _part(
        r"cookies?-?(banner|notice|consent|bar|popup|law)|consent|onetrust|feedback|helpful|rating"
        r"|(lang|language|locale|version|theme)s?-(switch|switcher|select|selector|picker|toggle|menu|dropdown)"
        r"|cc-window|share-(buttons?|links?|bar)|social-share|sharing|rst-versions|carbon-?ads|advertisement|ethical-?ads?"
    )
    + "|modal|toast|popover",
    Role.PANEL: _part(
        r"tabs?|tabbed|(tab)?panel?|collapsed?|collapsible|accordion|toggle"
        r"|expand(able|er)?|spoiler|tab(content|pane)"
    ),
    Role.TAB_STRIP: r"(.*-)?(tabs|tab(s|bed)?-?(list|bar|nav|labels|headers?|buttons|menu))",
    Role.ADMONITION: r"(.*-)?(admonition|callout|alert)(-?(block|box|root))?|custom-block|hint|note|tip|warning"
    r"|warn|caution|important|danger|notice|notecard|starlight-aside|confluence-information-macro",
    Role.CODE: r"fragment|mermaid|plantuml|(cm|monaco|ace)-editor|cm-content|code-mirror(-code)?|view-lines"
    r"|crayon-syntax|syntaxhighlighter|code(-?block)?|programlisting",
    Role.ROW: r"(d-|inline-)?flex",
}
_ANY_NAMES = {
    Role.WIDGET: _part(
        r"edit-?(this-)?(page|link|section|on-github)|back-?to-?top|(skip|jump)-(link|to)|(mw-)?editsection|copy-?(button|btn|code|icon)"
        r"|md-content-button"
    ),
    Role.PERMALINK: _part(r"(header-?|hash-|id-|perma|anchor-?(js-)?)link|anchor"),
    Role.HIDDEN: r"hidden|hide|d-none|is-hidden|invisible|(.*-)?only-dark|only-?print|print-only"
    r"|themed-(component|image)-dark.*",
    Role.TAB: r"(.*-)?tab(-?(links?|item|button|btn|trigger))?",
    Role.SPOKEN: r"sr-only|visually-?hidden|screen-reader-(text|only)",
    Role.TYPESET: r"math-jax(-(preview|display|svg|chtml|svg-display))?|mjx-chtml",
    Role.LABEL: r"(admonition|custom-block|callout|(.*-)?alert|sidebar|topic|(.*-)?aside)-(title|heading)(-.*)?"
    r"|rubric|(sd-)?tab-label|tabbed-label",
    Role.SIGNATURE: r"sig",
    Role.LINE: r"(.*-)?line",
    Role.ICON: r"(.*-)?icons?(-.*)?|(ant|glyph)icon|iconify|fa[srlb]?|bi|mdi|(material|google)-symbols.*",
    Role.FORMULA: r"katex(-display)?|math(-(inline|display|block|tex))?|arithmatex|mwe-math-element|(.*-)?formula",
}
_PATTERNS = {
    is_block: [(role, re.compile(pattern)) for table in tables for role, pattern in table.items()]
    for is_block, tables in ((True, (_BLOCK_NAMES, _ANY_NAMES)), (False, (_ANY_NAMES,)))
}
_TAGS = {
    "article": Role.ARTICLE,
    "nav": Role.MENU,
    "footer": Role.FOOTER,
    "header": Role.MARGIN,
    "aside": Role.MARGIN,
    "form": Role.MARGIN,
    "search": Role.WIDGET,
    "dialog": Role.HIDDEN,
    "math": Role.FORMULA,
    "mjx-container": Role.FORMULA,
    "iconify-icon": Role.ICON,
}
_ARIA = {
    "navigation": Role.MENU,
    "menu": Role.MENU,
    "menubar": Role.MENU,
    "doc-toc": Role.CONTENTS,
    "contentinfo": Role.FOOTER,
    "banner": Role.MARGIN,
    "complementary": Role.MARGIN,
    "toolbar": Role.MARGIN,
    "search": Role.WIDGET,
    "dialog": Role.WIDGET,
    "alertdialog": Role.WIDGET,
    "tooltip": Role.BLOCK,
    "tab": Role.TAB,
    "tablist": Role.TAB_STRIP,
    "tabpanel": Role.PANEL,
    "table": Role.TABLE,
    "grid": Role.TABLE,
    "treegrid": Role.TABLE,
    "note": Role.ADMONITION,
    "alert": Role.ADMONITION,
    "math": Role.FORMULA,
    "tree": Role.TREE,
    "img": Role.PICTURE,
}
OPENING_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "onclick")
TOOLTIP_ATTRIBUTES = (
    *("data-bs-content", "data-content", "data-tippy-content", "data-tooltip", "data-tooltip-content", "data-tip"),
    *("data-footnote", "data-note", "data-bs-title", "data-bs-original-title", "data-original-title", "title"),
)
# Attributes that suggest a role whatever their value.
_ATTRIBUTES = {
    **dict.fromkeys(OPENING_ATTRIBUTES, Role.OPENER),
    **dict.fromkeys(TOOLTIP_ATTRIBUTES, Role.TOOLTIP),
    **dict.fromkeys(("data-src", "data-bg", "data-background", "data-background-image"), Role.PICTURE),
    **dict.fromkeys(("data-tex", "data-latex", "data-katex", "data-math", "data-formula"), Role.FORMULA),
    **dict.fromkeys(("data-callout", "data-callout-type", "data-admonition"), Role.ADMONITION),
    "data-line": Role.LINE,
}
# Thousands of links have a `title`, which only describes their target.
_TELLING = frozenset({"role", "hidden", "style", COMPUTED, "itemprop", "data-as", *_ATTRIBUTES}) - {"title"}
_INLINE = frozenset({"a", "span", "code", "em", "strong", "b", "i", "img", "tt", "kbd", "var", "dt", "dd", *HEADINGS})
_NAMED_BY_ID = frozenset({"div", "table", "td", "ul", "p", "form", "aside", "header", "details"})
_SECTION = re.compile(r"sect|chapter|level|refentry|appendix")  # whose id is the author's
_SHOWN_WHEN_WIDE = re.compile(r"\b(sm|md|lg|xl)[:-](block|flex|grid|inline|table|contents)")
# Utility and state classes, such as `has-sidebar`, say how an element looks and not what it is.
_UTILITY = re.compile(
    r".*[:\[(/]|(card|panel|table|blockquote)-footer|(has|with|without|no|not|bg|text|border|scroll|min|max|[hwz]|[pm][xytblr]?|language|highlight)-"
)
_WORD_BREAK = re.compile(r"[-_]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def index_roles(root: Element, kinds: Kinds | None = None) -> RoleIndex:
    """The elements below `root` that have each role, in document order."""
    kinds = kinds or Kinds(root)
    numbers: dict[Role, list[int]] = defaultdict(list)
    for (tag, classes, *attributes), members in kinds.members.items():
        if not _has_telling_attribute(tag, attributes):
            for role in _named(tag, classes):
                numbers[role] += members
            continue
        for number in members:
            for role in roles_of(kinds.elements[number]):
                numbers[role].append(number)
    return defaultdict(list, {role: [kinds.elements[n] for n in sorted(found)] for role, found in numbers.items()})


def _has_telling_attribute(tag: str, attributes: list[str]) -> bool:
    if "id" in attributes and tag in _NAMED_BY_ID:
        return True
    return not _TELLING.isdisjoint(attributes) or ("title" in attributes and tag != "a")


def roles_of(element: Element) -> frozenset[Role]:
    roles = set(_named(str(element.tag), element.get("class")))
    for name, value in element.items():
        if name == "role" and value in _ARIA:
            roles.add(_ARIA[value])
        elif name == "hidden" and value != "until-found":
            roles.add(Role.HIDDEN)
        elif name in ("style", COMPUTED):
            roles.update(_styled(style_of(element), element.tag in INLINE_TAGS))
        elif name == "data-as" and value == "p":  # Mintlify's paragraphs
            roles.add(Role.BLOCK)
        elif name == "itemprop" and value == "articleBody":
            roles.add(Role.ARTICLE)
        elif name in _ATTRIBUTES:
            roles.add(_ATTRIBUTES[name])
        elif name == "id" and element.tag in _NAMED_BY_ID and not _SECTION.search(element.get("class", "")):
            named = _named("div", value) & _BY_ID
            roles |= named if named and not _is_from_heading(element, value) else set()
    return frozenset(roles)


def is_hiding_class(name: str) -> bool:
    return Role.HIDDEN in _suggested(name, True)


@lru_cache(maxsize=1 << 14)
def spelled_out(name: str) -> str:
    """`VPDocFooter` and `doc__footer` alike become words joined by hyphens."""
    return _WORD_BREAK.sub("-", name).lower().strip("-")


@lru_cache(maxsize=1 << 14)
def _named(tag: str, classes: str | None) -> frozenset[Role]:
    roles = {_TAGS[tag]} if tag in _TAGS else set()
    for name in (classes or "").split():
        roles.update(_suggested(name, tag not in _INLINE))
    if Role.HIDDEN in roles and _SHOWN_WHEN_WIDE.search(classes or ""):
        roles.remove(Role.HIDDEN)
    return frozenset(roles)


@lru_cache(maxsize=1 << 14)
def _suggested(name: str, is_block: bool) -> tuple[Role, ...]:
    if len(name) > 80 or _UTILITY.match(name):
        return ()
    spelled = spelled_out(name)
    return tuple(role for role, pattern in _PATTERNS[is_block] if pattern.fullmatch(spelled))


def _styled(style: dict[str, str], is_inline: bool) -> Iterator[Role]:
    display = style.get("display")
    if display == "none" or style.get("visibility") == "hidden":
        yield Role.HIDDEN
    if style.get("clip", "auto") != "auto":
        yield Role.SPOKEN
    if display in ("flex", "inline-flex"):
        yield Role.ROW
    if is_inline and display in ("block", "flex", "none"):  # what is hidden and kept is set apart as well
        yield Role.BLOCK
    if is_inline and "margin" in style:
        yield Role.SPACED
    if "before" in style or "after" in style:
        yield Role.CAPTIONED
    if style.get("text-decoration") == "line-through":
        yield Role.STRUCK
    if not is_inline and style.get("white-space") == "pre" and "font-family" in style:
        yield Role.CODE


def _is_from_heading(element: Element, name: str) -> bool:
    """Whether the id comes from a heading, as in a section about navigation, and not from the page's layout."""
    heading = next(element.iterdescendants(*HEADINGS), None)
    letters = re.sub(r"[\W_]", "", name.lower())
    return heading is not None and letters in re.sub(r"[\W_]", "", "".join(heading.itertext()).lower())
