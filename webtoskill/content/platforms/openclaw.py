"""OpenClaw Docs: the title stands above the body, and a code block's figure may name its language."""

from webtoskill.content.document import Document
from webtoskill.content.platforms.markup import adopt_title
from webtoskill.content.tree import select

BODY = "article.article .doc"


def tidy(document: Document) -> None:
    adopt_title(document.body, BODY)
    for figure in select(document.body, "figure[data-code-label]"):
        if (label := figure.get("data-code-label", "")).isalnum():  # else it names a file
            figure.set("data-lang", label)
