import pytest

from webtoskill.readers.openapi.access import LONGEST_REPEATED_NOTE
from webtoskill.readers.openapi.operation_page import LONGEST_EXTENSION, LONGEST_SUMMARY

from support.openapi import api, body, operation, pages, posted, record, ref

ORDERS = """
openapi: 3.0.3
info: {title: 商店, version: 1}
servers:
  - url: https://{region}.shop.example/v1/
    variables: {region: {default: cn, enum: [cn, eu]}}
security: [{key: []}, {oauth: [write]}]
paths:
  /shops/{shop}/orders:
    parameters:
      - {name: shop, in: path, schema: {type: integer}}
      - {name: tags, in: query, description: replaced}
    post:
      operationId: createOrder
      summary: 创建订单
      deprecated: true
      description: "Send `Bearer` <token>.\\n\\n# Limits\\n\\n0: 正常\\n1: 禁用"
      parameters:
        - {name: tags, in: query, schema: {type: array, items: {type: string, enum: [gift, NO]}}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              required: [count]
              properties:
                id: {type: string, readOnly: true}
                count: {type: integer, default: 1, minimum: 0, exclusiveMinimum: true, description: 数量。}
                note: {type: string, nullable: true, example: "7"}
            examples: {small: {summary: One item, value: {count: 1}}}
      responses:
        201:
          description: Created
          headers: {Location: {schema: {type: string, format: uri}}}
      x-codeSamples: [{lang: Shell, source: curl -X POST}]
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    oauth: {type: oauth2, flows: {clientCredentials: {tokenUrl: /token, scopes: {write: Change orders}}}}
"""
EXPECTED = """# POST /shops/{shop}/orders — 创建订单
Operation ID: `createOrder`
**Deprecated.**
Send `Bearer` \\<token>.
## Limits
0: 正常  \n1: 禁用
## Request URL
- `https://{region}.shop.example/v1/shops/{shop}/orders`
  - `region`: Default: `cn`. Allowed values: `cn`, `eu`.
## Authentication
Any one of these:
- `key`: API key in the header `X-Key`.
- `oauth`: OAuth 2.0. Send the header `Authorization: Bearer <token>`. Flow `clientCredentials`, token URL `/token`. Scopes: `write`.
## Path parameters
- `shop` (integer, required)
## Query parameters
- `tags` (array of string): Each item: Allowed values: `gift`, `NO`. Sent as `tags=a&tags=b`.
## Request body
Required.
Content type `application/json` (object)
- `count` (integer, required): 数量。 Default: `1`. Greater than: `0`.
- `note` (string, nullable): Example: `"7"`.
Example (One item):
```json
{
  "count": 1
}
```
## Responses
### Response 201
Created
Headers:
- `Location` (string, uri)
## Code samples
Shell
```shell
curl -X POST
```
"""


def test_a_page_has_all_that_a_request_needs():
    assert pages(ORDERS)["POST /shops/{shop}/orders — 创建订单"] == EXPECTED


def test_swagger_2():
    upload = {
        "parameters": [
            {"name": "ids", "in": "query", "type": "array", "items": {"type": "integer"}},
            {"name": "photo", "in": "formData", "type": "file", "required": True, "description": "A JPEG."},
        ],
        "responses": {"200": {"description": "Done", "schema": {"$ref": "#/definitions/Photo"}, "examples": {"application/json": {"url": "u"}}}},
        "security": [{"login": []}],
    }  # fmt: skip
    replace = {"parameters": [{"name": "body", "in": "body", "schema": record("url")}], "consumes": ["text/xml"]}
    found = pages(
        {"swagger": "2.0", "basePath": "/v2", "paths": {"/photos": {"post": upload, "put": replace}}}
        | {"definitions": {"Photo": record("url")}, "securityDefinitions": {"login": {"type": "basic"}}}
    )
    for line in (
        "- `https://shop.example/v2/photos`",
        "`Authorization: Basic <base64 of user:password>`",
        "- `ids` (array of integer): Sent as `ids=a,b`.",
        "Content type `multipart/form-data` (object)\n- `photo` (file, required): A JPEG.",
        'Content type `application/json` (Photo object)\n- `url` (string)\nExample:\n```json\n{\n  "url": "u"',
    ):
        assert line in found["POST /photos"]
    assert "Content type `text/xml` (object)\n- `url` (string)" in found["PUT /photos"]


def test_openapi_3_2():
    stream = {"200": {"summary": "Events", "content": {"application/jsonl": {"itemSchema": record("event")}}}}
    whole = {"name": "filter", "in": "querystring", "content": {"application/json": {"schema": record("colour")}}}
    item = {"query": {"parameters": [whole], "responses": stream}, "additionalOperations": {"COPY": operation()}}
    found = pages(api({"/orders": item}, openapi="3.2.0"))
    assert "COPY /orders" in found
    assert "- `filter` (object): Sent as `application/json`.\n  - `colour` (string)" in found["QUERY /orders"]
    assert "(object, a stream of these)\n- `event` (string)" in found["QUERY /orders"]


def test_webhooks_and_callbacks_hold_what_the_api_sends():
    event = record(id={"type": "string", "readOnly": True})
    hook = pages(api({}, webhooks={"paid": {"post": operation(event)}}))["Webhook POST paid"]
    assert "- `id` (string, read-only)" in hook and "Request URL" not in hook
    page = posted(callbacks={"onPaid": {"{$request.body#/url}": {"post": operation(event)}}})
    assert "### onPaid\nThe API sends `POST {$request.body#/url}`.\n#### Request body" in page and "- `id` (" in page


def test_media_types_are_written_apart_only_where_their_schemas_differ():
    content = {
        "application/json": {"schema": ref("A")},
        "text/xml": {"schema": ref("A")},
        "text/csv": {"schema": record("b")},
    }
    page = posted(schemas={"A": record("a")}, requestBody={"content": content})
    assert (
        "`application/json` or `text/xml` (A object)\n- `a` (string)\nContent type `text/csv` (object)\n- `b`" in page
    )


def test_an_open_operation_says_so():
    assert "## Authentication\n- No authentication." in posted(security=[])


def test_markup_in_a_description_stays_in_its_place():
    fields = record(
        **{
            "<b>x": {"description": "# Big\n\n<table><tr><td>open"},
            "next": {"description": "</li></ul><script>a()</script>Safe"},
        }
    )
    page = posted(fields)
    assert "- `<b>x`: **Big**" in page and "\n- `next`" in page and "Safe" in page and "a()" not in page


@pytest.mark.parametrize("over", [0, 1])
def test_long_texts_move_out_of_the_way(over):
    summary, note = "s" * (LONGEST_SUMMARY + over), "n" * (LONGEST_REPEATED_NOTE + over)
    own = operation(summary=summary, security=[{"key": []}], **{"x-limit": "e" * (LONGEST_EXTENSION - 2 + over)})
    schemes = {"securitySchemes": {"key": {"type": "http", "scheme": "bearer", "description": note}}}
    (_, overview), (title, page) = pages(api({"/a": {"get": own}}, components=schemes)).items()
    assert summary in page and note in overview
    assert [summary in title, note in page, "x-limit" in page] == [not over] * 3


@pytest.mark.parametrize("wrong", [None, 7, "text", [], [None, 7, []], {"$ref": 7}, {"x": []}, True])
def test_values_of_the_wrong_type_cost_nothing_else(wrong):
    keywords = (
        "type properties required items allOf oneOf enum discriminator examples description title xml prefixItems"
    )
    schema = record("kept", odd=dict.fromkeys(keywords.split(), wrong))
    keys = "tags parameters security servers callbacks responses externalDocs summary x-codeSamples operationId"
    own = dict.fromkeys(keys.split(), wrong) | {"requestBody": body(schema)}
    top = dict.fromkeys(["info", "tags", "servers", "components", "x-tagGroups", "webhooks"], wrong)
    assert any("- `kept` (string)" in page for page in pages(api({"/a": {"post": own}, "/b": wrong}, **top)).values())
