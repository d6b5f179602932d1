"""OpenClaw Docs: the title stands above the body, and a code block's figure may name its language."""

from webtoskill.content.dom.document import Document
from webtoskill.content.dom.tree import select
from webtoskill.platforms.markup import adopt_title

BODY = "article.article .doc"


def repair_code(document: Document) -> None:
    adopt_title(document.body, BODY)
    for figure in select(document.body, "figure[data-code-label]"):
        if (label := figure.get("data-code-label", "")).isalnum():  # else it names a file
            figure.set("data-lang", label)


STEPS = {"openclaw-code": repair_code}
