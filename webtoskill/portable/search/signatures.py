"""Reads the name out of a signature, a term or a heading, in any programming language."""

from __future__ import annotations

import re

from .name_syntax import ENDPOINT, looks_like_code

MOST_SIGNATURE_WORDS = 8  # up to and with the name, as in `public static final unsigned long int size(`

_SIMPLE = re.compile(r"(?!func )([A-Za-z_](?:[\w.]*\w)?)(?:$| ?\()")
_FLAG = re.compile(r"(?<![^\s,|/])--?\w[\w.-]*")
_GO_RECEIVER = re.compile(r"^func \((?:\w+ )?\*?(\w+)[^)]*\) ")
_AFTER_NAME = re.compile(r"\(|[?!]?(?:: |:$| ?=)|：| extends | implements | [–—-] |(?<![.\s])<|\[")
_ARGUMENTS = re.compile(r"(?:<[^(]*>)?\(")
_NAME = re.compile(r"[*&]*([.$@:]{0,2}[A-Za-z_][\w.:#<>*$/-]*)[?!]?")
# Words that say what kind of thing a name is.
_KINDS = (
    r"class|exception|interface|struct|enum\w*|trait|type\w*|const\w*|var\w*|property|function|macro|module|namespace"
    r"|method|event|option|command|setting"
)
_DECLARATION = re.compile(_KINDS, re.IGNORECASE)
_LABEL = re.compile(rf"(?:\w+ ){{0,2}}(?:{_KINDS}): ", re.IGNORECASE)  # as in "Static method: Buffer.from(text)"


def declared_names(text: str, anchor: str = "") -> list[str]:
    """The names that a signature, a term or a heading declares. Prose declares none."""
    if ": " in text[:40] and (label := _LABEL.match(text)) and text[0].isupper():
        text = text[label.end() :].replace("'", "")
    if simple := _SIMPLE.match(text):  # most are, and the rest of this function is slow
        return [simple[1]]
    if endpoint := ENDPOINT.match(text):
        return [f"{endpoint[1].upper()} {endpoint[2]}"]
    if text.startswith("-"):
        return _FLAG.findall(text.replace("[no-]", ""))
    if text.startswith("func ("):
        text = _GO_RECEIVER.sub(r"\1.", text)
    after = _AFTER_NAME.search(text)
    head = text[: after.start()] if after else text
    words = head.split()
    if len(words) > 1 and all(word.endswith(",") for word in words[:-1]):
        words = [word.rstrip(",") for word in words]
    elif 1 < len(words) <= 3 and _DECLARATION.fullmatch(words[-1]) and looks_like_code(words[-2]):
        words = words[-2:-1]  # "The max_size option"
    elif len(words) > 1:
        is_call = len(words) <= MOST_SIGNATURE_WORDS and bool(_ARGUMENTS.match(text, len(head.rstrip())))
        words = words[-1:] if is_call or _is_declaration(words, anchor) else _translated_name(words)
    return [name[1].rstrip(".:") for name in map(_NAME.fullmatch, words) if name]


def _is_declaration(words: list[str], anchor: str) -> bool:
    """Whether the words before the last only say what it is, as in `class Queue` or `int max_size`."""
    if anchor.endswith(f".{words[-1].lstrip('*&')}"):
        return True
    return len(words) <= 3 and (looks_like_code(words[-1]) or bool(_DECLARATION.fullmatch(words[0])))


def _translated_name(words: list[str]) -> list[str]:
    """The name in a heading such as "Button 按钮"."""
    return words[:1] if len(words) == 2 and not words[1].isascii() else []
