"""Each tab's label moves to the top of its panel, so that all panels read in sequence."""

from itertools import islice

from lxml import etree

from webtoskill.content.tree import GONE, HEADINGS, Element, discard, holds, prepend, rewrite, text_of

_LEVELS_ABOVE = 3
_LONGEST_LABEL = 100


def unfold(root: Element, strips: list[Element]) -> None:
    by_id = {element.get("id", ""): element for element in root.iterfind(".//*[@id]")} if strips else {}
    for strip in reversed(strips):
        labels = [] if holds(strip, "pre", "table", *HEADINGS) else _labels(strip)
        if not labels or any(len(text_of(label)) > _LONGEST_LABEL for label in labels):
            continue
        if len(labels) > 1 and len({label.get("aria-controls") or label for label in labels}) == 1:
            rewrite(strip, "p", text_of(labels[0]))  # the others only filter the one panel
            continue
        panels = _named_panels(labels, by_id) or _following_panels(strip, len(labels))
        for label, panel in zip(labels, panels, strict=False):
            _entitle(panel, text_of(label))
        if panels:
            discard(strip)
        elif strip.get("role") == "tablist":  # only the open panel is in the page
            for label in labels:
                label.tag, label.tail = "strong", " "


def _labels(strip: Element) -> list[Element]:
    return strip.findall(".//*[@role='tab']") or next(
        filter(None, (list(strip.iter(tag)) for tag in ("label", "button", "li"))), []
    )


def _named_panels(labels: list[Element], by_id: dict[str, Element]) -> list[Element]:
    names = [label.xpath("string((.//@aria-controls | .//@href[starts-with(., '#')])[1])") for label in labels]
    panels = [by_id[name] for name in dict.fromkeys(name.lstrip("#") for name in names) if name in by_id]
    return panels if len(panels) == len(labels) and all(panel.tag not in HEADINGS for panel in panels) else []


def _following_panels(strip: Element, count: int) -> list[Element]:
    if any(not link.get("href", "#").startswith(("#", "javascript")) for link in strip.iter("a")):
        return []  # a menu that looks like tabs
    for holder in (strip, *islice(strip.iterancestors(), _LEVELS_ABOVE)):
        following = [
            other for other in islice(holder.itersiblings(), 2 * count + 2) if other.tag not in (GONE, "input")
        ]
        marked = [panel for other in following for panel in _outermost_panels(other)]
        children = list(following[0]) if following else []
        for panels in (marked, following if count > 1 else [], children, following):
            if len(panels) == count and all(panel.tag not in ("p", *HEADINGS) for panel in panels):
                return panels
        if following:
            break
    return []


def _outermost_panels(element: Element) -> list[Element]:
    return [element] if element.get("role") == "tabpanel" else element.findall("*[@role='tabpanel']")


def _entitle(panel: Element, label: str) -> None:
    title = etree.Element("p")
    etree.SubElement(title, "strong").text = label
    if panel.tag == "pre":
        panel.addprevious(title)
    else:
        prepend(panel, title)
    panel.set("role", "tabpanel")
