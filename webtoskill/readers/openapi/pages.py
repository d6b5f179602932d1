"""Turns descriptions into pages: an overview, then each tag with its operations, then the linked schemas."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from html import escape, unescape
from urllib.parse import unquote

from webtoskill import urls
from webtoskill.readers.openapi import access, constraints, markup
from webtoskill.readers.openapi.deep_links import DeepLinks
from webtoskill.readers.openapi.fields import Direction, Entry, FieldWriter, SchemaPages
from webtoskill.readers.openapi.load import is_description, load, too_deep
from webtoskill.readers.openapi.operation_page import Context, OperationPage, external_docs, title
from webtoskill.readers.openapi.operations import Operation, operations, servers
from webtoskill.readers.openapi.references import link, reference_in, resolved, text_in
from webtoskill.readers.openapi.schemas import Schema, Schemas
from webtoskill.readers.openapi.sources import Description, Placement
from webtoskill.readers.openapi.values import Json, as_list, as_text
from webtoskill.readers.pages import page_from_html
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason
from webtoskill.records.reading import Part, SourceKind

# References can repeat one long text on every page. GitHub's 1,100 operations make some 30 MB.
MOST_HTML = 300_000_000
TITLE_SEPARATOR = " — "  # between the name of a group and the title of its description

_LOCAL_LINK = re.compile(r'<a href="#([^"]+)"')


@dataclass
class _Tag:
    name: str
    node: Json
    operations: list[Operation] = field(default_factory=list)

    @property
    def title(self) -> str:
        return as_text(self.node.get("x-displayName") or self.node.get("summary")) or self.name


def pages_of(description: Description, placement: Placement) -> list[Part]:
    """The pages of one description, the overview first. Raises `Unreadable`.

    The overview's fingerprint stands for the whole description, wherever and in whichever format it is served.
    """
    try:
        root = load(description.text)
        if not is_description(root):
            raise Unreadable(Reason.DAMAGED, "it is not an OpenAPI or Swagger description")
        digest = urls.digest("\0".join([json.dumps(root, sort_keys=True), *description.files.values()]))
        link(root, description.url, description.files)
        overview, *others = _Reference(root, description, placement).parts()
    except RecursionError:
        raise too_deep() from None
    return [replace(overview, page=replace(overview.page, fingerprint=digest)), *others]


class _Reference:
    """The API reference that one description makes."""

    def __init__(self, root: Json, description: Description, placement: Placement) -> None:
        self._root, self._info, self._url = root, resolved(root.get("info")), description.url
        names = (description.name, as_text(self._info.get("title")))
        self._title = TITLE_SEPARATOR.join(dict.fromkeys(filter(None, names))) or "API reference"
        self._trail = () if placement.is_alone else (self._title,)
        self._page_url, self._written = placement.page_url, 0

        links = DeepLinks(placement, description.name)
        self._overview_url = links.overview
        self._schemas = SchemaPages(Schemas(root), links.schema)
        self._operations = {links.operation(operation): operation for operation in operations(root)}
        self._operation_urls = {id(operation): url for url, operation in self._operations.items()}
        self._tags, self._untagged = _by_tag(root, list(self._operations.values()))
        self._tag_urls = {name: links.tag(name) for name in self._tags}
        self._groups = {
            as_text(name): as_text(group.get("name"))
            for group in map(resolved, as_list(root.get("x-tagGroups")))
            for name in as_list(group.get("tags"))
        }
        by_id = {operation.id: url for url, operation in self._operations.items() if operation.id}
        self._targets = {name.replace(" ", "-"): url for name, url in self._tag_urls.items()} | self._tag_urls | by_id

    def parts(self) -> Iterator[Part]:
        context = Context(self._root, self._url, self._overview_url, self._schemas)
        yield self._part(self._overview_url, self._overview(), None)
        for operation in self._untagged:
            yield self._operation_part(context, operation, ("Webhooks",) if operation.is_webhook else ())
        for name, tag in self._tags.items():
            above = self._above(name)
            yield self._part(self._tag_urls[name], self._tag_page(tag), above)
            for operation in tag.operations:
                if operation.tags[0] == name:
                    yield self._operation_part(context, operation, (*above, tag.title))
        yield from self._schema_parts()

    def _operation_part(self, context: Context, operation: Operation, trail: tuple[str, ...]) -> Part:
        part = self._part(self._operation_urls[id(operation)], OperationPage(context).html(operation), trail)
        # Redoc also takes this fragment, and guides that are older than its tags in fragments link to it.
        short_form = {f"operation/{operation.id}": ""} if operation.id else {}
        return replace(part, page=replace(part.page, anchors=part.page.anchors | short_form))

    def _part(self, url: str, html: str, trail: tuple[str, ...] | None) -> Part:
        self._written += len(html)
        if self._written > MOST_HTML:
            raise Unreadable(Reason.TOO_LARGE, f"its pages would take more than {MOST_HTML // 10**6} MB")
        page = page_from_html(_LOCAL_LINK.sub(self._local_link, html), self._page_url)
        return Part(url, page, SourceKind.OPENAPI, () if trail is None else self._trail + trail)

    def _local_link(self, found: re.Match[str]) -> str:
        """Authors link to operations and tags by their viewer's fragments, such as #operation/listOrders."""
        steps = unquote(unescape(found[1])).split("/")
        url = None if steps[0] == "section" else self._targets.get(steps[-1])
        return f'<a href="{escape(url)}"' if url else found[0]

    def _above(self, name: str) -> tuple[str, ...]:
        """The group and the parent tags of a tag."""
        chain = [name]
        while (parent := as_text(self._tags[chain[-1]].node.get("parent"))) in self._tags and parent not in chain:
            chain.append(parent)
        titles = (self._groups.get(chain[-1]), *(self._tags[tag].title for tag in reversed(chain[1:])))
        return tuple(filter(None, titles))

    def _overview(self) -> str:
        root, info = self._root, self._info
        tags = (markup.link(self._tag_urls[name], escape(tag.title)) for name, tag in self._tags.items())
        items = (resolved(item) for key in ("paths", "webhooks") for item in resolved(root.get(key)).values())
        broken = filter(None, map(reference_in, [resolved(root.get("paths")), *items]))
        return "".join(
            [
                markup.heading(1, self._title),
                markup.element("p", escape(text_in(info, "summary"))),
                markup.bullets(_about(info, self._url)),
                markup.prose(text_in(info, "description"), 2),
                external_docs(root),
                markup.section(2, "Servers", access.server_list(servers(root, self._url), self._url)),
                markup.section(2, "Authentication", access.scheme_list(root)),
                markup.section(2, "Operations", markup.bullets(tags) + self._operation_list(self._untagged)),
                markup.section(2, "Missing paths", markup.bullets(constraints.missing(ref.address) for ref in broken)),
            ]
        )

    def _tag_page(self, tag: _Tag) -> str:
        text = markup.prose(text_in(tag.node, "description"), 2) + external_docs(tag.node)
        listed = self._operation_list(tag.operations)
        return markup.heading(1, tag.title) + text + (markup.section(2, "Operations", listed) if text else listed)

    def _operation_list(self, listed: list[Operation]) -> str:
        return markup.bullets(markup.link(self._operation_urls[id(one)], escape(title(one))) for one in listed)

    def _schema_parts(self) -> Iterator[Part]:
        """The linked schemas, and then those that no page has shown. Writing one may link more."""
        pages, done = self._schemas, 0
        others = map(pages.schemas.called, pages.schemas.named)
        while True:
            for url, schema in pages.linked[done:]:
                done += 1
                yield self._part(url, self._schema_page(schema), ("Schemas",))
            if done == len(pages.linked):
                if not (unseen := next((schema for schema in others if pages.is_unseen(schema)), None)):
                    return
                pages.url(unseen)

    def _schema_page(self, schema: Schema) -> str:
        writer = FieldWriter(self._schemas, Direction.EITHER)
        return "".join(
            [
                markup.heading(1, f"{schema.name} schema"),
                *(markup.prose(text, 2) for text in schema.descriptions),
                writer.body(Entry("", replace(schema, descriptions=[]), is_essential=True), schema.name),
                external_docs(schema.keywords),
                markup.section(2, "Examples", "".join(map(markup.code_block, constraints.examples(schema)))),
            ]
        )


def _by_tag(root: Json, listed: list[Operation]) -> tuple[dict[str, _Tag], list[Operation]]:
    """The tags in the order of their groups, their declaration and their first use; and the other operations."""
    declared = {as_text(node.get("name")): node for node in map(resolved, as_list(root.get("tags")))}
    grouped = (name for group in as_list(root.get("x-tagGroups")) for name in as_list(resolved(group).get("tags")))
    names = [*map(as_text, grouped), *declared, *(name for operation in listed for name in operation.tags)]
    tags = {name: _Tag(name, declared.get(name, {})) for name in names if name}
    for operation in listed:
        for name in operation.tags:
            tags[name].operations.append(operation)
    parents = {as_text(node.get("parent")) for node in declared.values()}
    kept = {name: tag for name, tag in tags.items() if tag.operations or name in parents or "description" in tag.node}
    return kept, [operation for operation in listed if not operation.tags]


def _about(info: Json, url: str) -> Iterator[str]:
    if version := as_text(info.get("version")):
        yield f"Version: {escape(version)}"
    for key, label in {"contact": "Contact", "license": "License", "termsOfService": "Terms of service"}.items():
        given = resolved(info.get(key)) or {"url": info.get(key)}
        facts = [as_text(given.get(part)) for part in ("name", "identifier", "email", "url")]
        if any(facts):
            yield f"{label}: {escape(', '.join(filter(None, facts)))}"
    yield f"Read from {markup.code(url)}"
