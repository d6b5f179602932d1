"""The language of a code block, as its markup or its label names it."""

import re

from webtoskill.content.dom.tree import Element

_PREFIXED = re.compile(
    r"(?:^|\s)(?:(?:language|lang|highlight-source|highlight|src|syntax)-|brush:\s*|(?:sourceCode|hljs) +(?!lang))"
    r"([A-Za-z][\w+#.-]*)"
)
_NAMES = """bash c c# c++ clojure cmake console cpp csharp css curl dart diff dockerfile elixir erlang fortran go golang
    graphql groovy haskell hcl html http ini java javascript js json jsx julia kotlin latex lisp lua makefile markdown
    matlab mermaid nginx objc ocaml perl php plantuml powershell protobuf py python r ruby rust scala scheme scss sh
    shell sql swift tcl toml ts tsx typescript vue xml yaml yml zsh"""
KNOWN = frozenset(_NAMES.split())
# As class names, these more often mean something else.
_BARE = KNOWN - {"console", "r", "diff", "markdown", "http"}
_NONE = frozenset({"default", "none", "undefined", "nohighlight", "auto", "wrapper", "container", "hljs", "line"})
_NAME = re.compile(r"[\w+#.-]{1,30}")
_ATTRIBUTES = frozenset(
    {"data-language", "data-lang", "data-code-lang", "data-code-language", "data-tagsearch-lang", "data-mode-id"}
    | {"language", "syntax"}
)


def of(elements: list[Element]) -> str:
    """What the first of these elements that names a language says."""
    for element in elements:
        classes = element.get("class", "")
        named = _PREFIXED.search(element.get("data-syntaxhighlighter-params") or classes)
        choices = (
            *(value for name, value in element.items() if name in _ATTRIBUTES),
            named and named[1],
            *(name for name in classes.split() if name in _BARE),
            element.tag in ("pre", "code") and element.get("lang", "").lower() in KNOWN and element.get("lang"),
        )
        for choice in choices:
            if choice and _NAME.fullmatch(choice) and choice.lower() not in _NONE:
                return choice.lower()
    return ""
