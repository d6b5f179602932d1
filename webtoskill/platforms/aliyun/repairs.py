"""Alibaba Cloud Help: its title stands above the body, and its tabs are sections that a script hides."""

from webtoskill.content import decisions
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import HEADINGS, select, text_of, wrap_content
from webtoskill.platforms.markup import adopt_title

BODIES = (
    "#pc-markdown-container .markdown-body",
    ".icms-help-docs-content",
    ".markdown-body",
    "#pc-markdown-container",
)


def repair_tabs(document: Document) -> None:
    adopt_title(document.body, *BODIES)
    for panel in select(document.body, ".tabbed-content-box > section, .codeblock-item, .expandable-content"):
        panel.attrib.pop("style", None)
        panel.attrib.pop("hidden", None)
    for box in select(document.body, ".tabbed-content-box"):
        titles = [panel[0] for panel in box.iterchildren("section") if len(panel) and panel[0].tag in HEADINGS]
        for title in titles:
            title.attrib.pop("style", None)
        for strip in box.xpath("*[contains(@class, 'tab-box')]"):
            if titles or not text_of(strip):
                decisions.remove(strip, "platform", "tab labels that the panels repeat")
            else:
                strip.set("role", "tablist")
                for tab in strip:
                    tab.set("role", "tab")
    for label in select(document.body, ".tabbed-codeblock-box > label"):
        label.tag = "p"
        wrap_content(label, "strong")


STEPS = {"aliyun-tabs": repair_tabs}
