import json

from webtoskill.readers.openapi.references import files_named

from support.openapi import URL, api, operation, pages, posted, record, ref

FILES = {
    "https://shop.example/api/paths/orders.yaml": """
post:
  description: {$ref: ../intro.md}
  parameters: [{$ref: '../openapi.json#/components/parameters/Page', description: Which page.}]
  requestBody: {content: {application/json: {schema: {$ref: ../schemas/Order.yaml}}}}
""",
    "https://shop.example/api/intro.md": "# About\n\nOrders: all of them.",
    "https://shop.example/api/schemas/Order.yaml": "properties: {buyer: {$ref: 'people.json#/%E4%B9%B0%E5%AE%B6'}}",
    "https://shop.example/api/schemas/people.json": '{"买家": {"properties": {"last": {"$ref": "Order.yaml"}}}}',
}
ROOT = api(
    {"/orders": {"$ref": "paths/orders.yaml"}}, components={"parameters": {"Page": {"name": "page", "in": "query"}}}
)


def test_each_file_names_the_next():
    orders, intro, order, people = FILES
    assert files_named(json.dumps(ROOT), URL) == [orders]
    assert [files_named(text, url) for url, text in FILES.items()] == [[intro, URL, order], [], [people], [order]]


def test_references_lead_across_files_and_back():
    page = pages(ROOT, files=FILES)["POST /orders"]
    assert "## About\nOrders: all of them." in page and "- `page`: Which page." in page
    assert "- `buyer` (买家 object)\n  - `last` (Order object): Same fields as in the request body above." in page


def test_what_is_missing_is_said_in_its_place():
    assert "- `a`: Its definition, `gone.yaml#/A`, could not be read." in posted(record(a={"$ref": "gone.yaml#/A"}))
    assert "Its definition, `paths/orders.yaml`, could not be read." in pages(ROOT)["Shop"]


def test_an_example_is_data_but_a_field_called_example_is_not():
    schema = record(example={"$ref": "field.json"}) | {"example": {"$ref": "https://other.example/data"}}
    assert files_named(json.dumps(schema), URL) == ["https://shop.example/api/field.json"]


def test_schemas_are_found_by_their_own_ids_and_anchors():
    schemas = {
        "A": {"$id": "https://ids.example/a"} | record(b={"$ref": "b"}, c=ref("C")),
        "B": {"$id": "https://ids.example/b", "type": "integer"},
        "C": {"$anchor": "money", "type": "number"},
    }
    request = record(a={"$ref": "https://ids.example/a"}, d={"$ref": "#money"})
    assert files_named(json.dumps(api({"/a": {"post": operation(request)}}, schemas)), URL) == []
    assert "  - `b` (integer)\n  - `c` (number)\n- `d` (number)" in posted(request, schemas=schemas)
