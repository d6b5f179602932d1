"""The operations of a description, in the terms of OpenAPI 3 whichever version it was written in."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from w3lib.html import remove_tags

from webtoskill.readers.openapi.references import resolve, resolved, text_in
from webtoskill.readers.openapi.values import Json, as_list, as_mapping, as_text

METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")
# Swagger 2.0's `collectionFormat` as `style` and `explode`.
_COLLECTION_FORMATS = {
    "csv": ("form", False),
    "multi": ("form", True),
    "ssv": ("spaceDelimited", False),
    "tsv": ("tabDelimited", False),
    "pipes": ("pipeDelimited", False),
}
_NOT_OF_THE_VALUE = ("name", "in", "description", "required", "collectionFormat", "allowEmptyValue")


@dataclass(frozen=True)
class Operation:
    method: str  # in capitals
    path: str  # for a webhook its name, and for a callback the expression that gives its URL
    node: Json
    path_item: Json
    parameters: list[Json]
    body: Json
    responses: dict[str, Json]
    is_webhook: bool = False

    @property
    def id(self) -> str:
        return as_text(self.node.get("operationId"))

    @property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(as_text, as_list(self.node.get("tags"))))))

    @property
    def summary(self) -> str:
        text = text_in(self.node, "summary") or text_in(self.path_item, "summary")
        return " ".join((remove_tags(text) if "</" in text else text).split())


def operations(root: Json) -> Iterator[Operation]:
    for key in ("paths", "x-ms-paths", "webhooks", "x-webhooks"):
        yield from operations_in(resolved(root.get(key)), root, is_webhook=key.endswith("webhooks"))


def operations_in(paths: Json, root: Json, is_webhook: bool) -> Iterator[Operation]:
    for path, node in paths.items():
        item = {} if path.startswith("x-") else resolved(node)
        listed = {method.upper(): operation for method, operation in item.items() if method.lower() in METHODS}
        for method, operation in (listed | resolved(item.get("additionalOperations"))).items():
            own = resolved(operation)
            parameters = _parameters(item, own)
            body = resolved(own.get("requestBody"))
            responses = {
                status: resolved(response)
                for status, response in resolved(own.get("responses")).items()
                if not status.startswith("x-")
            }
            if "swagger" in root:
                consumes, produces = (_media_types(own, root, key) for key in ("consumes", "produces"))
                body = body or _swagger_body(parameters, consumes)
                parameters = [_swagger_value(part) for part in parameters if part.get("in") not in ("body", "formData")]
                responses = {status: _swagger_response(part, produces) for status, part in responses.items()}
            yield Operation(method, path, own, item, parameters, body, responses, is_webhook)


def servers(root: Json, url: str, operation: Operation | None = None) -> list[Json]:
    """The servers that apply. Where none is named, it is the one that serves the description at `url`."""
    holders = [operation.node, operation.path_item, root] if operation else [root]
    if "swagger" not in root:
        listed = next(filter(None, (as_list(resolve(holder.get("servers"))) for holder in holders)), [{"url": "/"}])
        return [resolved(server) for server in listed]
    own = urlsplit(url)
    schemes = next(filter(None, (as_list(holder.get("schemes")) for holder in holders)), [own.scheme])
    host, base = as_text(root.get("host")) or own.netloc, as_text(root.get("basePath")).strip("/")
    return [{"url": f"{as_text(scheme)}://{host}/{base}"} for scheme in schemes]


def _parameters(item: Json, operation: Json) -> list[Json]:
    """Those of the path, unless the operation has its own of that name."""
    listed = [resolved(part) for holder in (item, operation) for part in as_list(resolve(holder.get("parameters")))]
    return list({(as_text(part.get("in")), as_text(part.get("name")) or id(part)): part for part in listed}.values())


def _media_types(operation: Json, root: Json, key: str) -> list[str]:
    return [as_text(name) for name in as_list(operation.get(key) or root.get(key))]


def _swagger_body(parameters: list[Json], consumes: list[str]) -> Json:
    for parameter in parameters:
        if parameter.get("in") == "body":
            media = {"schema": parameter.get("schema")}
            return parameter | {"content": dict.fromkeys(consumes or ["application/json"], media)}
    form = {as_text(part.get("name")): part for part in parameters if part.get("in") == "formData"}
    if not form:
        return {}
    media = {"schema": {"type": "object", "properties": form}}
    has_file = any(part.get("type") == "file" for part in form.values())
    kinds = [kind for kind in consumes if kind.startswith(_FORMS)] or [_FORMS[has_file]]
    return {
        "required": any(part.get("required") for part in form.values()),
        "content": dict.fromkeys(kinds, media),
    }


def _swagger_value(parameter: Json) -> Json:
    """Swagger 2.0 puts the type of a parameter or a header beside its name."""
    if "schema" in parameter or "$ref" in parameter:
        return parameter
    converted: dict[str, Any] = {key: parameter[key] for key in _NOT_OF_THE_VALUE if key in parameter}
    converted["schema"] = {key: value for key, value in parameter.items() if key not in _NOT_OF_THE_VALUE}
    if parameter.get("type") == "array":
        collection_format = _COLLECTION_FORMATS.get(as_text(parameter.get("collectionFormat")))
        converted["style"], converted["explode"] = collection_format or _COLLECTION_FORMATS["csv"]
    return converted


def _swagger_response(response: Json, produces: list[str]) -> Json:
    examples = as_mapping(response.get("examples"))
    kinds = [*(produces or ["application/json"]), *examples] if "schema" in response else [*examples]
    content = {kind: {"schema": response.get("schema"), "example": examples.get(kind)} for kind in kinds}
    headers = {name: _swagger_value(resolved(part)) for name, part in resolved(response.get("headers")).items()}
    return {"content": content} | response | {"headers": headers}
