"""The zip of XML parts that a modern Office file is."""

import io
import posixpath
import zipfile
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from webtoskill.content.dom.tree import Element
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason

MOST_UNPACKED_MEGABYTES = 500
KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"


class Relation(NamedTuple):
    kind: str  # such as "slide" or "hyperlink"
    target: str  # the name of a part, or a URL


class Package:
    """Raises zipfile's and lxml's errors for a broken part, which the parser would skip in silence."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._edited: dict[str, bytes] = {}
        self.names = dict.fromkeys(self._archive.namelist())
        check_size(sum(member.file_size for member in self._archive.infolist()))
        if broken := self._archive.testzip():
            raise zipfile.BadZipFile(broken)

    def read(self, name: str) -> bytes:
        return self._archive.read(name)

    def xml(self, name: str) -> Element:
        return etree.fromstring(self.read(name), etree.XMLParser(resolve_entities=False, huge_tree=True))

    def save(self, name: str, root: Element) -> None:
        self._edited[name] = etree.tostring(root, encoding="utf-8")

    def relations(self, name: str) -> dict[str, Relation]:
        """What a part refers to, by id. The name "" stands for the package itself."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        found = {}
        for entry in self.xml(listing).iter("{*}Relationship") if listing in self.names else ():
            target, is_external = entry.get("Target", ""), entry.get("TargetMode") == "External"
            if not is_external:
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
            if is_external or target in self.names:
                found[entry.get("Id", "")] = Relation(entry.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, name: str, *kinds: str) -> list[str]:
        """The parts of these kinds that a part refers to."""
        return [target for kind, target in self.relations(name).values() if kind in kinds and target in self.names]

    def as_bytes(self) -> bytes:
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
            for name in self.names:
                archive.writestr(zipfile.ZipInfo(name), self._edited.get(name) or self.read(name))
        return copy.getvalue()


def check_size(unpacked_bytes: int) -> None:
    if (megabytes := unpacked_bytes / 1_000_000) > MOST_UNPACKED_MEGABYTES:
        detail = f"it unpacks to {megabytes:,.0f} MB; the limit is {MOST_UNPACKED_MEGABYTES} MB"
        raise Unreadable(Reason.TOO_LARGE, detail)


def attribute(element: Element | None, name: str) -> str:
    """An attribute in whichever namespace; the strict and the transitional format have different ones."""
    values = () if element is None else element.attrib.items()
    return next((str(value) for key, value in values if str(key).rpartition("}")[2] == name), "")


def relation_id(element: Element) -> str:
    """Its `r:id`, beside which it may have a plain `id`."""
    return next((str(value) for key, value in element.attrib.items() if str(key).endswith("}id")), "")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def add_child(parent: Element, name: str, text: str | None = None) -> Element:
    """Appends an element of the parent's namespace."""
    child = etree.SubElement(parent, etree.QName(etree.QName(parent).namespace, name).text)
    child.text = text
    if text:
        child.set(KEEP_SPACES, "preserve")
    return child


def text_in(element: Element) -> str:
    """The text of a run, a paragraph or a cell, without the readings that stand above Japanese text."""
    return "".join(piece.text or "" for path in ("{*}t", "{*}r/{*}t") for piece in element.iterfind(path))


def all_text(element: Element) -> str:
    """The text of its runs, however deep they lie."""
    return "".join(map(text_in, element.iter("{*}r")))
