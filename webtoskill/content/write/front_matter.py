"""The YAML block at the top of a Markdown file."""

import json
import re
from collections.abc import Mapping

# JSON leaves these bare; YAML forbids them or reads them as line breaks.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def front_matter(fields: Mapping[str, str | list[str]]) -> str:
    """One line a field. Values are written as JSON, which YAML reads as plain text."""
    lines = "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())
    return "---\n" + _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", lines) + "---\n\n"
