"""Steps that turn a platform's own markup into ordinary HTML."""

from collections.abc import Callable

from webtoskill.content.document import Document

STEPS: dict[str, Callable[[Document], None]] = {}
