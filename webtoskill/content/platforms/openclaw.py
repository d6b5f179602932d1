"""OpenClaw Docs: the title stands above the body, and a code block's label in its figure."""

from webtoskill.content.document import Document
from webtoskill.content.platforms.markup import adopt_title, as_code, pick
from webtoskill.content.tree import select

BODY = "article.article .doc"


def tidy(document: Document) -> None:
    adopt_title(document.body, BODY)
    for figure in select(document.body, "figure[data-code-label]"):
        if (code := pick(figure, "pre code")) is None or not (lines := select(code, ".code-line")):
            continue
        names = f"{code.get('class', '')} {figure.get('class', '')}".split()
        named = next((name.removeprefix("language-") for name in names if name.startswith("language-")), "")
        label = figure.get("data-code-label", "")
        as_code(next(code.iterancestors("pre")), lines, named or (label if label.isalnum() else ""))
