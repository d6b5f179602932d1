"""Parts of the replicas of the seven platforms."""

import json
import struct
import zlib
from html import escape

from support.server import Reply

CODE = 'def greet(name):\n\tif name < "b" and True:\n\n        return f"*{name}* &amp; `x`"'
FENCED = f"```python\n{CODE}\n```"


def png(shade=0):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", 80, 80, 8, 0, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes([shade]) * 80) * 80)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def picture(header, wanted, shade=0):
    """An image that is served only when a header holds the wanted text."""
    return lambda request: (
        Reply(png(shade), headers={"Content-Type": "image/png"})
        if wanted in request.seen.headers.get(header, "")
        else Reply(status=403)
    )


def html(title, body, head="", lang="zh"):
    return f'<!doctype html><html lang="{lang}"><head><meta charset="utf-8"><title>{title}</title>{head}</head><body>{body}</body></html>'


def in_script(data):
    return json.dumps(data, ensure_ascii=False).replace("</", "<\\/")


def json_reply(data):
    return Reply(json.dumps(data), headers={"Content-Type": "application/json"})


def code_lines(template):
    """`CODE` with one element for each line, and nothing between them."""
    return "".join(template.format(escape(line)) for line in CODE.split("\n"))


def sitemap(addresses):
    return f"<urlset>{''.join(f'<url><loc>{address}</loc></url>' for address in addresses)}</urlset>"
