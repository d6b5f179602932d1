"""Narrows the main content to the wrapper that the theme put around the author's text."""

from functools import cache
from itertools import islice

from webtoskill.content.clean.body import Body
from webtoskill.content.clean.phrases import IMPRINT, LONGEST_IMPRINT
from webtoskill.content.dom.layout import Layout, is_content, is_menu, is_named
from webtoskill.content.dom.roles import Role
from webtoskill.content.dom.tree import HEADINGS, Element, holds, is_inside, lineage, prose_size, short_text, size

# The share of the text that a wrapper must hold. A name such as `markdown-body` says more than one such as `content`.
ARTICLE_SHARE = 0.6
WRAPPER_SHARE = 0.9
MARGIN_TOLERANCE = 1.25  # how much more prose than on the site's other pages a wrapper may leave out
_MOST_TRIED = 10  # bounds the work on a page with no title


def narrow(body: Body) -> None:
    """Goes inwards through the named wrappers that have the title, and leave none of the author's text outside."""
    if body.is_selected:
        return
    layout, found, margins = body.layout, body.found, dict(body.template.margins)
    shares = dict.fromkeys(found[Role.WRAPPER], WRAPPER_SHARE) | dict.fromkeys(found[Role.ARTICLE], ARTICLE_SHARE)
    usual = (element for element in shares if margins and name_of(element) in margins)
    tried = layout.title_path[::-1] or [*islice(usual, _MOST_TRIED), *found[Role.ARTICLE][:_MOST_TRIED]]
    length = cache(size)  # nothing changes meanwhile, and each wrapper is the next one's root
    for wrapper in filter(shares.__contains__, tried):
        if not is_inside(wrapper, body.root) or _has_twin(wrapper) or _leaves_out_code(wrapper, body.root):
            continue
        is_most = length(wrapper) >= shares[wrapper] * length(body.root) and not _leaves_out_text(wrapper, body.root)
        if is_most or _leaves_out_the_usual(wrapper, body.root, margins.get(name_of(wrapper))):
            body.wrappers.append((wrapper, body.root))
            body.root = wrapper
        else:
            body.other_wrappers.append(name_of(wrapper))
    if not layout.title_path:
        body.other_wrappers += map(name_of, shares)
    if body.wrappers:
        body.layout = Layout(body.root, body.heading)


def name_of(wrapper: Element) -> str:
    return f"{wrapper.tag!s}#{wrapper.get('id', '')}.{wrapper.get('class', '')}"


def _has_twin(wrapper: Element) -> bool:
    """Whether it is one of several sections of the same kind."""
    kind = (wrapper.tag, wrapper.get("class"))
    return any((other.tag, other.get("class")) == kind and holds(other, "p") for other in wrapper.itersiblings())


def _leaves_out_code(wrapper: Element, root: Element) -> bool:
    return len(list(wrapper.iter("pre", "th"))) < len(list(root.iter("pre", "th")))


def _leaves_out_text(wrapper: Element, root: Element) -> bool:
    """Whether a section or, inside a landmark, a sentence follows the wrapper, with nothing to call it boilerplate."""
    following = (other for step in lineage(wrapper, root) for other in step.itersiblings())
    unnamed = (other for other in following if not _may_be_boilerplate(other))
    if root.tag == "body":
        return any(holds(other, *HEADINGS[:3]) and is_content(other) for other in unnamed)
    return any(is_content(other) or _has_section(other) for other in unnamed)


def _has_section(block: Element) -> bool:
    following = (heading.getnext() for heading in block.iter(*HEADINGS))
    return any(text is not None and text.tag in ("p", "ul", "ol", "dl") and not is_menu(text) for text in following)


def _may_be_boilerplate(block: Element) -> bool:
    if is_named(block) or is_menu(block) or any(is_named(child) and size(child) == size(block) for child in block):
        return True
    return bool(IMPRINT.search(short_text(block, LONGEST_IMPRINT))) or holds(block, "nav")


def _leaves_out_the_usual(wrapper: Element, root: Element, margin: int | None) -> bool:
    """On a short page, the site's usual boilerplate is a large share of the text."""
    return (
        margin is not None and size(wrapper) > 0 and prose_size(root) - prose_size(wrapper) <= margin * MARGIN_TOLERANCE
    )
