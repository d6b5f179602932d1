"""Named repairs that a profile runs on the document before its body is chosen."""

from collections.abc import Callable

from webtoskill.content.document import Document
from webtoskill.errors import WebToSkillError

STEPS: dict[str, Callable[[Document], None]] = {}


def run(document: Document, names: tuple[str, ...]) -> None:
    for name in names:
        if name not in STEPS:
            known = ", ".join(sorted(STEPS)) or "none"
            raise WebToSkillError(f"The profile names an unknown step, {name!r}; remove it (known steps: {known}).")
        STEPS[name](document)
