"""Yuque's viewer draws a page with elements of its own, all named `ne-…`."""

from urllib.parse import unquote

from webtoskill.content import decisions
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import HEADINGS, Element, rewrite, select, text_of, wrap_content
from webtoskill.platforms import markup
from webtoskill.platforms.markup import pick

BODY = ".ne-viewer-body"
_TAGS = {
    **{f"ne-{tag}": tag for tag in (*HEADINGS, "p", "code")},
    **dict.fromkeys(("ne-quote", "ne-alert"), "blockquote"),
    **dict.fromkeys(("ne-hole", "ne-alert-hole", "ne-table-hole", "ne-collapse", "ne-summary", "ne-column"), "div"),
}
_MARKS = {"ne-bold": "strong", "ne-italic": "em", "ne-strikethrough": "del"}
_ITEMS = {"ne-uli": "ul", "ne-oli": "ol", "ne-tli": "ul"}
_FORMULA = "#card=math&code="


def repair_elements(document: Document) -> None:
    page = document.body
    markup.adopt_title(page, BODY)
    for image in page.xpath("//img[contains(@src, $mark)]", mark=_FORMULA):
        parent = image.getparent()
        is_alone = parent.tag == "p" and len(parent) == 1 and not text_of(parent)
        markup.as_formula(image, unquote(image.get("src").partition(_FORMULA)[2].partition("&")[0]), is_alone)
    for card in select(page, "ne-card[data-card-name]"):
        _repair_card(card)
    _repair_lists(page)
    for padding in select(page, "ne-heading-ext, ne-uli-i, ne-oli-i, ne-tli-i, [ne-filler], .ne-viewer-b-filler"):
        decisions.remove(padding, "platform", "a list marker or the editor's padding")
    for text in page.iter("ne-text"):
        for attribute, tag in _MARKS.items():
            if text.get(attribute, "false") != "false":
                wrap_content(text, tag)
    for element in list(page.iter(*_TAGS)):
        element.tag = _TAGS[str(element.tag)]
    for table in select(page, f"{BODY} table"):
        markup.head_first_row(table)


def _repair_card(card: Element) -> None:
    name = card.get("data-card-name")
    if name == "codeblock" and (lines := select(card, ".cm-line")):
        languages = card.xpath(".//@data-language | .//@data-codeblock-mode")
        markup.as_code(card, lines, str(languages[-1]) if languages else "")
    elif name == "hr":
        rewrite(card, "hr")
    elif name == "image" and (image := pick(card, "img")) is not None:
        attributes = dict(image.items())
        rewrite(card, "img")
        card.attrib.update({key: attributes[key] for key in ("src", "data-src", "alt") if key in attributes})
    elif card.get("data-card-type") == "block":
        card.tag = "div"


def _repair_lists(page: Element) -> None:
    """Nests list items, which the viewer draws as siblings whatever their depth."""
    items = []
    for item in page.iter(*_ITEMS):
        level = item.get("ne-level", "")
        items.append((item, _ITEMS[str(item.tag)], int(level) if level.isdecimal() else 0))
        if item.tag == "ne-tli":
            markup.as_task(item, pick(item, "[class*=checked]") is not None)
        elif (symbol := pick(item, "ne-oli-i")) is not None and (number := text_of(symbol).rstrip(".")).isdecimal():
            item.set("value", number)
    markup.gather_lists(items)


STEPS = {"yuque-elements": repair_elements}
