"""The language of a code block, as its markup, its file name or its tab names it."""

import re
from itertools import islice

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
_TITLES = ("title", "data-title", "data-filename", "data-file", "filename", "data-name")
# File endings, whole file names and tab labels that are not themselves in KNOWN.
_OTHER_NAMES = {
    "bash": "bashrc terminal npm npx pnpm yarn bun pip uv",
    "batch": "bat cmd",
    "c": "h",
    "cmake": "cmakelists.txt",
    "cpp": "cc cxx hpp",
    "csharp": "cs",
    "elixir": "ex exs",
    "erlang": "erl",
    "graphql": "gql",
    "groovy": "gradle jenkinsfile",
    "haskell": "hs",
    "hcl": "tf terraform",
    "html": "htm",
    "ini": "cfg properties",
    "js": "mjs cjs node node.js nodejs",
    "json": "jsonc json5",
    "julia": "jl",
    "kotlin": "kt kts",
    "latex": "tex",
    "markdown": "md",
    "nginx": "nginx.conf",
    "objc": "objective-c",
    "perl": "pl",
    "powershell": "ps1",
    "protobuf": "proto",
    "python": "py pyi",
    "ruby": "rb gemfile",
    "rust": "rs",
    "ts": "mts cts",
    **{name: name for name in ("astro", "csv", "env", "less", "mdx", "prisma", "svelte", "wxml", "wxss", "zig")},
}
_BY_NAME = {name: name for name in KNOWN} | {
    name: language for language, names in _OTHER_NAMES.items() for name in names.split()
}
_CAPTION_PIECES = 8  # of text; a bar has a name and a button or two, and reading a whole section would be slow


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


def of_titles(elements: list[Element]) -> str:
    """The language of the first file name in these elements' title attributes."""
    titles = (value for element in elements for name, value in element.items() if name in _TITLES)
    return next(filter(None, map(of_label, titles)), "")


def of_caption(caption: Element) -> str:
    """The language that a bar or line above a block names, if it says nothing else."""
    pieces = list(islice(caption.itertext(), _CAPTION_PIECES + 1))
    label = "".join(pieces).strip().removesuffix("Copy") if len(pieces) <= _CAPTION_PIECES else ""
    return of_label(label.rstrip(":： ")) if len(label) > 1 else ""


def of_label(label: str) -> str:
    """The language that a label such as "Python" or "src/app.py" names, or ""."""
    if len(label.split()) != 1:
        return ""
    name = label.strip().lower().rpartition("/")[2]
    stem, dot, ending = name.rpartition(".")
    return _BY_NAME.get(name) or (dot and (_BY_NAME.get(ending) or (stem == ".env" and "env"))) or ""
