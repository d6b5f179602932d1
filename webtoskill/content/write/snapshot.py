"""A simplified body as a small page that opens offline."""

from html import escape

from lxml import etree

from webtoskill.content.dom.tree import Element, holds
from webtoskill.content.write.simplify import ADDRESS

_STYLE = (
    "body{max-width:52em;margin:2em auto;padding:0 1em;font:16px/1.5 sans-serif}img{max-width:100%}"
    "pre{overflow:auto;padding:1em;background:#f5f5f5}table{border-collapse:collapse}"
    "td,th{border:1px solid #ccc;padding:.3em}blockquote{margin:1em 0;padding:0 1em;border-left:4px solid #ccc}"
)


def write(root: Element, title: str, language: str) -> str:
    body = etree.tostring(root, method="html", encoding=str, with_tail=False)
    body = body.replace(f"<a {ADDRESS}=", "<a href=")
    if holds(root, "img"):
        body = body.replace(f"<img {ADDRESS}=", "<img src=")
    return (
        f'<!DOCTYPE html>\n<html lang="{escape(language)}"><head><meta charset="utf-8"><title>{escape(title)}</title>'
        f"<style>{_STYLE}</style></head>\n<body>{body}</body></html>\n"
    )
