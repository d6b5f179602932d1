"""Builds API descriptions for tests, and reads them."""

import json

from webtoskill.readers.openapi.pages import pages_of
from webtoskill.readers.openapi.sources import Description, Placement, ViewerKind

URL = "https://shop.example/api/openapi.json"
PAGE = "https://shop.example/docs/"


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def record(*names, **fields):
    return {"type": "object", "properties": {name: {"type": "string"} for name in names} | fields}


def body(schema):
    return {"content": {"application/json": {"schema": schema}}}


def operation(request=None, response=None, **more):
    answer = {"description": "Done"} | (body(response) if response else {})
    return ({"requestBody": body(request)} if request else {}) | {"responses": {"200": answer}} | more


def api(paths, schemas=None, **more):
    head = {"openapi": "3.1.0", "info": {"title": "Shop", "version": "1"}}
    return head | {"paths": paths, "components": {"schemas": schemas or {}}} | more


def parts(description, kind=ViewerKind.OTHER, files=None):
    text = description if isinstance(description, str) else json.dumps(description)
    return pages_of(Description(URL, text=text, files=files or {}), Placement(PAGE, kind))


def pages(description, **options):
    """Each page's Markdown by its title, without empty lines."""
    return {part.page.title: part.page.markdown.replace("\n\n", "\n") for part in parts(description, **options)}


def posted(request=None, response=None, schemas=None, **more):
    """The page of a description's only operation."""
    return pages(api({"/orders": {"post": operation(request, response, **more)}}, schemas))["POST /orders"]
