"""The page of one operation: all that is needed to write the request and to read the answer."""

from collections.abc import Iterator
from dataclasses import dataclass
from html import escape

from webtoskill.readers.openapi import access, constraints, markup
from webtoskill.readers.openapi.fields import Direction, Entry, FieldWriter, SchemaPages
from webtoskill.readers.openapi.operations import Operation, operations_in, servers
from webtoskill.readers.openapi.references import reference_in, resolve, resolved, text_in
from webtoskill.readers.openapi.values import Json, as_list, as_mapping, as_text

# Some authors put a whole paragraph into the summary. It then follows the title instead.
LONGEST_SUMMARY = 120
# Short extensions state such things as permissions and rate limits; long ones configure tools.
LONGEST_EXTENSION = 300

_PLACES = {"path": "Path", "query": "Query", "querystring": "Query string", "header": "Header", "cookie": "Cookie"}
_SEPARATORS = {"spaceDelimited": "%20", "tabDelimited": "%09", "pipeDelimited": "|"}
_CODE_SAMPLES = ("x-codeSamples", "x-code-samples")


@dataclass(frozen=True)
class Context:
    """What the operations of one description have in common."""

    root: Json
    url: str  # of the description
    overview_url: str
    schema_pages: SchemaPages


def title(operation: Operation) -> str:
    name = f"{'Webhook ' * operation.is_webhook}{operation.method} {operation.path}"
    return f"{name} — {operation.summary}" if 0 < len(operation.summary) <= LONGEST_SUMMARY else name


def external_docs(node: Json) -> str:
    docs = resolved(node.get("externalDocs"))
    url = as_text(docs.get("url"))
    return url and markup.element("p", f"See also: {markup.link(url, escape(text_in(docs, 'description') or url))}")


class OperationPage:
    def __init__(self, context: Context) -> None:
        self._context, self._schemas = context, context.schema_pages.schemas
        self._request = FieldWriter(context.schema_pages, Direction.REQUEST)
        self._response = FieldWriter(context.schema_pages, Direction.RESPONSE)

    def html(self, operation: Operation) -> str:
        root, url, node = self._context.root, self._context.url, operation.node
        path = operation.path.partition("#")[0]  # authors tell operations on one path apart by a fragment
        hosts = "" if operation.is_webhook else access.server_list(servers(root, url, operation), url, path)
        is_secured = not operation.is_webhook or "security" in node
        authentication = access.requirements(root, node, self._context.overview_url) if is_secured else ""
        return "".join(
            [
                markup.heading(1, title(operation)),
                _introduction(operation),
                markup.section(2, "Request URL", hosts),
                markup.section(2, "Authentication", authentication),
                self._exchange(operation, 2),
                markup.section(2, "Callbacks", "".join(self._callbacks(node))),
                markup.section(2, "Code samples", "".join(_code_samples(node))),
                markup.section(2, "Extensions", markup.bullets(_extensions(node))),
            ]
        )

    def _exchange(self, operation: Operation, level: int) -> str:
        """The parameters, the request body and the responses."""
        # A webhook's request comes from the API, so it holds the fields that a response would.
        request, response = (self._response, self._request) if operation.is_webhook else (self._request, self._response)
        by_place: dict[str, list[Entry]] = {place: [] for place in _PLACES}
        for parameter in operation.parameters:
            entry = self._parameter(as_text(parameter.get("name")), parameter)
            by_place.setdefault(as_text(parameter.get("in")), []).append(entry)
        html = "".join(
            markup.section(level, f"{_PLACES.get(place, 'Other')} parameters", request.items(entries, "the parameters"))
            for place, entries in by_place.items()
        )
        if body := operation.body:
            content = self._content(body, request, "the request body", is_essential=True)
            opening = "<p>Required.</p>" * (body.get("required") is True) + _description(body)
            html += markup.section(level, "Request body", opening + content)
        answers = (self._answer(status, part, response, level + 1) for status, part in operation.responses.items())
        return html + markup.section(level, "Responses", "".join(answers))

    def _parameter(self, name: str, parameter: Json) -> Entry:
        """A parameter or a response's header."""
        kind, media = next(iter(resolved(parameter.get("content")).items()), ("", parameter))
        schema = self._schemas.of(resolved(media).get("schema"))
        flags = [flag for flag in ("required", "deprecated") if parameter.get(flag) is True]
        if parameter.get("in") == "path":
            flags.insert(0, "required")
        sentences = [f"Sent as {markup.code(kind)}."] if kind else list(_serialization(name, parameter, schema.types))
        given = [example for *_, example in _examples(resolved(media)) if example is not None]
        if shown := [example for example in given if example not in constraints.examples(schema)]:
            sentences.append(f"Example: {markup.values(shown)}.")
        if broken := reference_in(parameter):
            sentences.append(constraints.missing(broken.address))
        return Entry(markup.code(name), schema, name, flags, text_in(parameter, "description"), sentences, True)

    def _answer(self, status: str, response: Json, writer: FieldWriter, level: int) -> str:
        headers = [self._parameter(name, resolved(part)) for name, part in resolved(response.get("headers")).items()]
        links = markup.bullets(_link(name, resolved(part)) for name, part in resolved(response.get("links")).items())
        return "".join(
            [
                markup.heading(level, f"Response {status}"),
                markup.prose(text_in(response, "summary")),
                _description(response),
                self._content(response, writer, f"response {status}", is_essential=status.startswith("2")),
                f"<p>Headers:</p>{writer.items(headers, 'the headers')}" if headers else "",
                links and f"<p>Leads to:</p>{links}",
            ]
        )

    def _content(self, holder: Json, writer: FieldWriter, place: str, is_essential: bool) -> str:
        """A body in each of its media types. Types with the same schema are written together."""
        groups: dict[object, dict[str, Json]] = {}
        for kind, node in resolved(holder.get("content")).items():
            media = resolved(node)
            schema = self._schemas.of(media.get("schema", media.get("itemSchema")))
            key = ((self._schemas.item(schema) or schema).shape, *schema.types, "schema" in media)
            groups.setdefault(key, {})[kind] = media
        html = ""
        for group in groups.values():
            first = next(iter(group.values()))
            schema = self._schemas.of(first.get("schema", first.get("itemSchema")))
            label = f"Content type {' or '.join(map(markup.code, group))}"
            flags = ["a stream of these"] * ("itemSchema" in first and "schema" not in first)
            html += writer.body(Entry(label, schema, flags=flags, is_essential=is_essential), place)
            html += markup.bullets(dict.fromkeys(note for media in group.values() for note in _encodings(media)))
            blocks = [block for kind, media in group.items() for block in _example_blocks(media, kind)]
            of_schema = (f"<p>Example:</p>{markup.code_block(example)}" for example in constraints.examples(schema))
            html += "".join(dict.fromkeys(blocks or of_schema))
        return html

    def _callbacks(self, node: Json) -> Iterator[str]:
        for name, callback in resolved(node.get("callbacks")).items():
            for operation in operations_in(resolved(callback), self._context.root, is_webhook=True):
                yield markup.heading(3, name)
                yield markup.element("p", f"The API sends {markup.code(f'{operation.method} {operation.path}')}.")
                yield markup.element("p", escape(operation.summary)) + _description(operation.node)
                yield self._exchange(operation, 4)


def _introduction(operation: Operation) -> str:
    item = operation.path_item
    texts = dict.fromkeys(
        [text_in(operation.node, "description"), text_in(item, "summary"), text_in(item, "description")]
    )
    return "".join(
        [
            markup.element("p", operation.id and f"Operation ID: {markup.code(operation.id)}"),
            "<p><strong>Deprecated.</strong></p>" * (operation.node.get("deprecated") is True),
            "<p>The API sends this request to your server.</p>" * operation.is_webhook,
            markup.prose(operation.summary) * (len(operation.summary) > LONGEST_SUMMARY),
            *(markup.prose(text, 2) for text in texts if text != operation.summary),
            _missing(operation.node),
            external_docs(operation.node),
        ]
    )


def _description(node: Json) -> str:
    return markup.prose(text_in(node, "description")) + _missing(node)


def _missing(node: Json) -> str:
    return markup.element("p", constraints.missing(broken.address)) if (broken := reference_in(node)) else ""


def _serialization(name: str, parameter: Json, types: list[str]) -> Iterator[str]:
    """How a list or an object is spelled in a request, which the type alone does not tell."""
    place = parameter.get("in")
    style = as_text(parameter.get("style")) or ("form" if place == "query" else "simple")
    explodes = parameter.get("explode", style == "form") is True
    joined = _SEPARATORS.get(style, ",").join
    if style == "deepObject":
        yield f"Sent as {markup.code(f'{name}[key]=value')}."
    elif style in ("matrix", "label") or (place != "query" and "object" in types):
        yield f"Style: {markup.code(style)}{', exploded' * explodes}."
    elif "array" in types and place == "query":
        yield f"Sent as {markup.code(f'{name}=a&{name}=b' if explodes else f'{name}=' + joined('ab'))}."
    elif "array" in types:
        yield f"Sent as {markup.code(joined('ab'))}."
    elif "object" in types:
        yield f"Sent as {markup.code('key=value' if explodes else f'{name}=' + joined(('key', 'value')))}."
    if parameter.get("allowReserved") is True:
        yield "Reserved characters are not percent-encoded."
    if parameter.get("allowEmptyValue") is True:
        yield "May be empty."


def _encodings(media: Json) -> Iterator[str]:
    """How single fields of a form are sent."""
    for name, node in resolved(media.get("encoding")).items():
        encoding = resolved(node)
        facts = [
            f"{key} {markup.value(encoding[key])}" for key in ("contentType", "style", "explode") if key in encoding
        ]
        facts += (f"header {markup.code(header)}" for header in resolved(encoding.get("headers")))
        if facts:
            yield f"Encoding of {markup.code(name)}: {', '.join(facts)}."


def _examples(holder: Json) -> Iterator[tuple[str, Json, object]]:
    """The name, the notes and the value of each example."""
    if holder.get("example") is not None:
        yield "", {}, holder["example"]
    for name, node in resolved(holder.get("examples")).items():
        example = resolved(node)
        values = (example[key] for key in ("value", "serializedValue", "dataValue") if key in example)
        has_notes = not example.keys().isdisjoint(("summary", "description", "externalValue"))
        yield name, example, next(values, None if has_notes else resolve(node))


def _example_blocks(media: Json, kind: str) -> Iterator[str]:
    language = next((name for name in ("json", "xml", "yaml", "html") if name in kind), "")
    for name, notes, example in _examples(media):
        label = text_in(notes, "summary") or name
        address = as_text(notes.get("externalValue"))
        yield "".join(
            [
                markup.element("p", f"Example ({escape(label)}):" if label else "Example:"),
                markup.prose(text_in(notes, "description")),
                markup.code_block(example, language) if example is not None else "",
                markup.element("p", address and markup.link(address, escape(address))),
            ]
        )


def _link(name: str, link: Json) -> str:
    target = as_text(link.get("operationId") or link.get("operationRef"))
    given = resolved(link.get("parameters"))
    facts = [f"{markup.code(parameter)} is {markup.value(source)}." for parameter, source in given.items()]
    return markup.labelled(markup.code(target or name), markup.prose(text_in(link, "description")), facts)


def _code_samples(node: Json) -> Iterator[str]:
    listed = [sample for key in _CODE_SAMPLES for sample in as_list(resolve(node.get(key)))]
    for sample in map(resolved, listed + as_list(as_mapping(node.get("x-readme")).get("code-samples"))):
        language = as_text(sample.get("lang") or sample.get("language"))
        source = resolve(sample.get("source", sample.get("code")))
        yield markup.element("p", escape(as_text(sample.get("label") or sample.get("name")) or language))
        yield markup.code_block(source, language.lower()) if isinstance(source, str) else _missing(as_mapping(source))


def _extensions(node: Json) -> Iterator[str]:
    for key, value in node.items():
        is_shown_elsewhere = key in (*_CODE_SAMPLES, "x-readme")
        if key.startswith("x-") and not is_shown_elsewhere and len(markup.as_json(value)) <= LONGEST_EXTENSION:
            yield f"{markup.code(key)}: {markup.value(value)}"
