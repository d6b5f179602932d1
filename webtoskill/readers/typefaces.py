"""Tells a code font by its name."""

import re

_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|(?<!uni)code|^(cm|ec|sf)\w*tt\d", re.IGNORECASE
)


def is_code_font(name: str) -> bool:
    return bool(_MONOSPACED.search(name))
