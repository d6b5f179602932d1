import pytest

from webtoskill.readers.openapi import pages as writing
from webtoskill.readers.openapi.sources import ViewerKind
from webtoskill.readers.unreadable import Unreadable

from support.openapi import PAGE, api, operation, pages, parts, record, ref


def test_tags_give_the_hierarchy():
    paths = {
        "/health": {"get": operation()},
        "/orders": {"get": operation(tags=["orders", "Reports"]), "post": operation(tags=["Refunds"])},
    }
    tags = [{"name": "orders", "x-displayName": "订单"}, {"name": "Refunds", "parent": "orders"}, {"name": "Unused"}]
    found = parts(api(paths, tags=tags, **{"x-tagGroups": [{"name": "Sales", "tags": ["orders"]}]}))
    assert found[0].url == PAGE
    assert [(*part.trail, part.page.title) for part in found] == [
        ("Shop",),
        ("GET /health",),
        ("Sales", "订单"),
        ("Sales", "订单", "GET /orders"),
        ("Sales", "订单", "Refunds"),
        ("Sales", "订单", "Refunds", "POST /orders"),
        ("Reports",),
    ]
    assert f"[GET /orders]({found[3].url})" in found[-1].page.markdown


@pytest.mark.parametrize(
    ("kind", "named", "unnamed"),
    [
        (ViewerKind.SWAGGER_UI, "/Pet%20Store/getPet", "/default/post_pets__id_"),
        (ViewerKind.REDOC, "tag/Pet-Store/operation/getPet", "/paths/~1pets~1%7Bid%7D/post"),
        (ViewerKind.REDOC_3, "/pet-store/getpet", "/paths/~1pets~1%7Bid%7D/post"),
        (ViewerKind.SCALAR, "tag/pet-store/GET/pets/%7Bid%7D", "POST/pets/%7Bid%7D"),
        (ViewerKind.RAPIDOC, "get-/pets/-id-", "post-/pets/-id-"),
        (ViewerKind.ELEMENTS, "/operations/getPet", "/paths/pets-id/post"),
        (ViewerKind.OTHER, "/paths/~1pets~1%7Bid%7D/get", "/paths/~1pets~1%7Bid%7D/post"),
    ],
)
def test_urls_open_the_operation_in_its_viewer(kind, named, unnamed):
    item = {"get": operation(tags=["Pet Store"], operationId="getPet"), "post": operation()}
    found = {part.page.title: part.url for part in parts(api({"/pets/{id}": item}), kind)}
    assert (found["GET /pets/{id}"], found["POST /pets/{id}"]) == (f"{PAGE}#{named}", f"{PAGE}#{unnamed}")


def test_a_repeated_operation_id_still_gives_two_pages():
    same = {"get": operation(operationId="list")}
    assert len({part.url for part in parts(api({"/a": same, "/b": same}), ViewerKind.SWAGGER_UI)}) == 3


def test_the_authors_links_to_operations_lead_to_their_pages():
    paths = {
        "/a": {"get": operation(description="See [b](#operation/getB).")},
        "/b": {"get": operation(operationId="getB")},
    }
    assert f"See [b]({PAGE}#/default/getB)." in pages(api(paths), kind=ViewerKind.SWAGGER_UI)["GET /a"]


def test_other_json_is_refused():
    with pytest.raises(Unreadable, match="not an OpenAPI or Swagger description"):
        parts({"asyncapi": "3.0.0", "components": {}})


def test_an_endless_chain_of_references_is_refused():
    chain = {f"S{n}": ref(f"S{n + 1}") for n in range(5000)}
    with pytest.raises(Unreadable, match="levels deep"):
        parts(api({"/a": {"post": operation(ref("S0"))}}, chain))


def test_the_size_of_the_pages_has_a_limit(monkeypatch):
    monkeypatch.setattr(writing, "MOST_HTML", 10_000)
    schemas = {"A": record(a={"description": "word " * 200})}
    assert len(parts(api({f"/{n}": {"post": operation(ref("A"))} for n in range(3)}, schemas))) == 4
    with pytest.raises(Unreadable, match="its pages would take more than"):
        parts(api({f"/{n}": {"post": operation(ref("A"))} for n in range(30)}, schemas))
