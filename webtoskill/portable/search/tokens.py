"""Prepares text for SQLite's tokenizer, the same way for pages and for queries."""

from __future__ import annotations

import re
import unicodedata

from ..cjk import CJK

TOKENIZER = "porter unicode61"
_THAI_AND_LAO = "\u0e00-\u0eff"
_REPEAT_MARK = "\u3005"
# Scripts that put no space between words, and Hangul, which joins particles to them: each character is a token.
# Compiling this takes as long as a query, so ASCII text is never matched against it.
UNSPACED_RUN = f"[{_THAI_AND_LAO}{_REPEAT_MARK}{CJK}]+"

# Dashes and accents make most pages non-ASCII. These are all bytes but those that start the UTF-8 of Thai, CJK,
# full-width letters and ligatures, which are what needs the slow path.
_OTHER_BYTES = bytes([*range(0xE0), 0xE1, 0xE2, *range(0xF0, 0x100)])
_CAMEL_CASE_PART = re.compile(r"[A-Z](?<=[a-z0-9A-Z][A-Z])[a-z]{2,}")
_ENCODED_CAMEL_CASE_PART = re.compile(_CAMEL_CASE_PART.pattern.encode())


def spaced(text: str) -> str:
    """`text` with a space around each character of an unspaced script, and with full-width letters made plain."""
    if text.isascii() or not text.encode(errors="replace").translate(None, _OTHER_BYTES):
        return text
    return re.sub(UNSPACED_RUN, lambda run: f" {' '.join(run[0])} ", unicodedata.normalize("NFKC", text))


def encoded_tokens(encoded: bytes) -> bytes:
    """`tokens` for UTF-8, which SQLite takes as it is. This spares most of a manual being decoded and encoded."""
    if encoded.isascii() or not encoded.translate(None, _OTHER_BYTES):
        return b" ".join([encoded, *_ENCODED_CAMEL_CASE_PART.findall(encoded)])
    return tokens(encoded.decode()).encode()


def tokens(text: str) -> str:
    """`text` as the tokenizer should see it. The later parts of camelCase names are added at its end."""
    return " ".join([spaced(text), *_CAMEL_CASE_PART.findall(text)])
