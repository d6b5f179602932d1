"""The labels of lists that count in letters or Roman numerals."""

from string import ascii_lowercase

_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN = ["x" * tens + unit for tens in range(4) for unit in _UNITS]
_LABELS = {"a": ["", *ascii_lowercase], "i": _ROMAN}


def spelled(number: int, counter: str) -> str:
    """The label of an item in a list of this `type`, or "" where digits have to do."""
    labels = _LABELS.get(counter.lower(), [])
    label = labels[number] if number < len(labels) else ""
    return label.upper() if counter.isupper() else label
