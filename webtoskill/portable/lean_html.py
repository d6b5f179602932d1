"""HTML with only what a reader needs, so that a bounded output is spent on content."""

from __future__ import annotations

import re
from html import escape
from html.parser import HTMLParser

DROPPED = {"script", "style", "svg", "noscript", "nav"}
UNWRAPPED = {"html", "head", "body", "span", "meta", "link", "template", "slot"}
KEPT_ATTRIBUTES = {"href", "src", "alt", "colspan", "rowspan"}


def lean_html(html: str) -> str:
    """The page's `<main>` if it has one with text, else all of it; without menus, scripts, styles and classes."""
    parser = _Lean()
    parser.feed(html)
    parser.close()
    whole = "".join(parser.parts).strip()
    main = whole[whole.find("<main>") : whole.rfind("</main>") + len("</main>")] if "</main>" in whole else ""
    return main if re.search(r">[^<\w]*\w", main) else whole


class _Lean(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._dropping: list[str] = []
        self._in_pre = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in (self._dropping or DROPPED):
            self._dropping.append(tag)
        elif not self._dropping and tag not in UNWRAPPED:
            self._in_pre |= tag == "pre"
            kept = [(name, value) for name, value in attrs if name in KEPT_ATTRIBUTES and value]
            shown = "".join(f' {name}="{escape(value)}"' for name, value in kept if not value.startswith("data:"))
            self.parts.append(f"<{tag}{shown}>")

    def handle_endtag(self, tag: str) -> None:
        if tag in self._dropping:
            self._dropping.pop()
        elif not self._dropping and tag not in UNWRAPPED:
            self._in_pre &= tag != "pre"
            self.parts.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        if not self._dropping:
            text = data if self._in_pre else re.sub(r"\s+", lambda gap: "\n" if "\n" in gap[0] else " ", data)
            self.parts.append(escape(text, quote=False))
