"""The labels of lists that count in letters or Roman numerals."""

import re
from string import ascii_lowercase

from webtoskill.content.dom.tree import Element, raw_text

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = ["x" * tens + unit for tens in range(4) for unit in _UNITS]
_LABELS = {"a": ["", *ascii_lowercase], "i": _ROMAN}
_MENTION = re.compile(
    r"(?:\s\(|（)(?:[a-h]|i{1,3}|iv)[)）]"
    r"|(?:\b(?:step|item|point|case|option|rule)s?|步骤|第) ?\d{0,2}\.?(?:[b-h]|i{2,3}|iv|(?<=[\d.])a)(?![a-z])",
    re.IGNORECASE,
)


def keep_mentioned(root: Element) -> None:
    """Keeps letters and Roman numerals only if the text refers to an item by one, as in "step b".

    Markdown counts only in digits, which otherwise say the same.
    """
    lists = [numbered for numbered in root.iter("ol") if numbered.get("type", "1") != "1"]
    if lists and not _MENTION.search(raw_text(root)):
        for numbered in lists:
            del numbered.attrib["type"]


def label(number: int, counter: str) -> str:
    """The label of an item in a list of this `type`, or "" where digits have to do."""
    labels = _LABELS.get(counter.lower(), [])
    found = labels[number] if number < len(labels) else ""
    return found.upper() if counter.isupper() else found
