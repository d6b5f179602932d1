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

_CAMEL_CASE_PART = re.compile(r"[A-Z](?<=[a-z0-9A-Z][A-Z])[a-z]{2,}")


def spaced(text: str) -> str:
    """`text` with a space around each character of an unspaced script, and with full-width letters made plain."""
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKC", text)
    # Dashes and curly quotes make most English pages non-ASCII; their UTF-8 starts with other bytes than CJK's.
    if not re.search(b"[\xe0\xe3-\xed]", text.encode(errors="replace")):
        return text
    return re.sub(UNSPACED_RUN, lambda run: f" {' '.join(run[0])} ", text)


def tokens(text: str) -> str:
    """`text` as the tokenizer should see it. The later parts of camelCase names are added at its end."""
    return " ".join([spaced(text), *_CAMEL_CASE_PART.findall(text)])
