"""Finds what each `$ref` points to, in its own file or in another."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from webtoskill import urls
from webtoskill.readers.openapi.load import load
from webtoskill.readers.openapi.values import Json, as_mapping, as_text
from webtoskill.readers.unreadable import Unreadable

# Under these keys come names that the author chose, so a field called `example` is no example.
_NAMED_PARTS = frozenset(
    {"properties", "patternProperties", "dependentSchemas", "definitions", "$defs", "schemas", "examples"}
    | {"parameters", "responses", "headers", "requestBodies", "securitySchemes", "callbacks", "links", "webhooks"}
)
# Under these keys comes data, in which `$ref` is just a key.
_DATA = frozenset({"example", "default", "enum", "const", "value", "dataValue"})
_MAY_NAME_FILE = re.compile(r"""\$ref["']?\s*:\s*+["']?+(?!#)|mapping["']?\s*:""")
_DATA_FILE = ("", ".json", ".yaml", ".yml")
_POINTER_WORDS = frozenset({"schema", "items", "allOf", "oneOf", "anyOf", "content", "additionalProperties"})


@dataclass(eq=False)
class Reference:
    """Takes the place of a `$ref`'s text. All references to one place share one object."""

    address: str  # as it was first written
    name: str
    target: Any = field(default=None, repr=False)  # None where it leads nowhere
    uses: int = 0


def resolve(node: object) -> Any:
    """What a node stands for. Keys beside a `$ref` override those of its target; a broken one stays as it is."""
    seen = set()
    while (reference := reference_in(node)) and reference.target is not None and reference not in seen:
        seen.add(reference)
        beside = {key: value for key, value in as_mapping(node).items() if key != "$ref"}
        node = reference.target | beside if beside and isinstance(reference.target, dict) else reference.target
    return node


def resolved(node: object) -> Json:
    return as_mapping(resolve(node))


def text_in(node: Json, key: str) -> str:
    """A text, which authors may also keep in a file of its own."""
    return as_text(resolve(node.get(key)))


def reference_in(node: object) -> Reference | None:
    return reference if isinstance(reference := as_mapping(node).get("$ref"), Reference) else None


def files_named(text: str, url: str) -> list[str]:
    """The URLs of the other files that this one refers to. Raises `Unreadable`."""
    if not _MAY_NAME_FILE.search(text):
        return []
    index = _Index()
    index.add(_load_part(text, url), url)
    named = dict.fromkeys(file for *_, address, base in index.mentions if (file := _file_of(address, base)))
    return [file for file in named if file not in index.roots and urls.clean(file)]


def link(root: Json, url: str, files: Mapping[str, str]) -> None:
    """Turns each `$ref` into a `Reference`, in place.

    `files` has the text of the other files by URL. One that cannot be read counts as missing.
    """
    index = _Index()
    index.add(root, url)
    for file, text in files.items():
        try:
            if file not in index.roots:
                index.add(_load_part(text, file), file)
        except Unreadable:
            continue
    references: dict[tuple[str, str], Reference] = {}
    for holder, key, address, base in index.mentions:
        place = (_file_of(address, base) or base, unquote(address.partition("#")[2]))
        if place not in references:
            references[place] = Reference(address, _name(*place), index.find(*place))
        holder[key] = references[place]
        references[place].uses += key == "$ref"


def _load_part(text: str, url: str) -> Any:
    """A file such as `intro.md` or `sample.py` is the text itself."""
    is_data = PurePosixPath(urlsplit(url).path).suffix.lower() in _DATA_FILE
    return load(text) if is_data or text.lstrip().startswith(("{", "openapi:", "swagger:")) else text


def _file_of(address: str, base: str) -> str:
    """The file that an address names; "" for a place in the same file."""
    file = address.partition("#")[0]
    return file and (urls.clean(urls.resolver(base)(file)) or file)


def _name(file: str, pointer: str) -> str:
    steps = [step for step in _steps(pointer) if not step.isdecimal() and step not in _POINTER_WORDS]
    is_component = len(steps) <= 3 or steps[0] != "paths"
    if steps:
        return steps[-1] if is_component else ""
    return PurePosixPath(unquote(file.partition("?")[0])).stem


def _steps(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.removeprefix("/").split("/") if pointer]


class _Index:
    """The files of a description, the names that schemas give themselves, and every mention of another place."""

    def __init__(self) -> None:
        self.roots: dict[str, Any] = {}  # by URL, `$id` or `$self`
        self.mentions: list[tuple[Json, str, str, str]] = []  # the mapping, its key, the address and its base
        self._anchors: dict[tuple[str, str], Json] = {}
        self._files: dict[str, str] = {}  # an `$id` -> the file that declares it

    def add(self, data: Any, url: str) -> None:
        self.roots[url] = data
        seen: set[int] = set()  # YAML aliases put one value in many places
        waiting: list[tuple[Any, str]] = [(data, url)]
        while waiting:
            node, base = waiting.pop()
            if not isinstance(node, dict | list) or id(node) in seen:
                continue
            seen.add(id(node))
            if isinstance(node, dict):
                base = self._note(node, base, url, is_root=node is data)
            waiting += ((part, base) for part in reversed(list(_parts(node))))

    def find(self, file: str, pointer: str) -> Any:
        if pointer and not pointer.startswith("/") and (file, pointer) in self._anchors:
            return self._anchors[file, pointer]
        found = _descend(self.roots.get(file), pointer)
        # Authors point from a schema with an `$id` into the file around it, although the standard does not allow it.
        return _descend(self.roots[self._files[file]], pointer) if found is None and file in self._files else found

    def _note(self, node: Json, base: str, url: str, is_root: bool) -> str:
        """Records what a mapping declares and mentions, and returns the base for what is inside it."""
        if isinstance(own := node.get("$id", node.get("$self")), str) and (name := _file_of(own, base)):
            self.roots.setdefault(name, node)
            self._files[name] = url
            base = base if is_root else name  # a file's neighbours are where it was found, whatever it calls itself
        for key in ("$anchor", "$dynamicAnchor"):
            if isinstance(node.get(key), str):
                self._anchors[base, node[key]] = node
        if isinstance(address := node.get("$ref", node.get("$dynamicRef")), str):
            self.mentions.append((node, "$ref", address, base))
        choices = as_mapping(as_mapping(node.get("discriminator")).get("mapping"))
        for value, address in choices.items():
            if isinstance(address, str) and re.search(r"[#/]|\.(json|ya?ml)$", address):
                self.mentions.append((choices, value, address, base))
        return base


def _parts(node: Json | list[Any]) -> Iterator[Any]:
    """The values inside a node that may hold references."""
    if isinstance(node, list):
        yield from node
        return
    for key, value in node.items():
        if not isinstance(value, dict | list):
            continue
        if key in _DATA or (key == "examples" and isinstance(value, list)):
            if isinstance(value, dict) and len(value) == 1 and _is_shared_example(as_text(value.get("$ref"))):
                yield value
        elif key in _NAMED_PARTS and isinstance(value, dict) and not isinstance(value.get("$ref"), str):
            yield from value.values()
        else:
            yield value


def _is_shared_example(address: str) -> bool:
    return address.startswith(("#/components/", "./", "../"))


def _descend(node: Any, pointer: str) -> Any:
    for step in _steps(pointer):
        if isinstance(node, list) and step.isdecimal() and int(step[:9]) < len(node):
            node = node[int(step[:9])]
        else:
            node = as_mapping(node).get(step)
    return node
