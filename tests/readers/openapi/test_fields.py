import pytest

from webtoskill.readers.openapi import fields
from webtoskill.readers.unreadable import Unreadable

from support.openapi import api, operation, pages, posted, record, ref


def wide(count):
    return record(*(f"field{number}" for number in range(count)))


def test_all_of_is_one_list_of_fields():
    base = record("id", kind={"type": "string", "description": "What it is."}) | {"example": {"id": "base"}}
    order = {"allOf": [ref("Base"), record(kind={"enum": ["order"]}), {"required": ["id"]}]}
    page = posted(ref("Order"), schemas={"Base": base, "Order": order})
    assert (
        "(Order object)\n- `id` (string, required)\n- `kind` (string): What it is. Allowed values: `order`.\n##" in page
    )


def test_options_and_their_discriminator():
    pet = {
        "oneOf": [ref("Cat"), ref("Dog")],
        "discriminator": {"propertyName": "kind", "mapping": {"c": "#/components/schemas/Cat", "d": "Dog"}},
    }
    schemas = {"Pet": pet, "Cat": {"allOf": [ref("Pet"), record("purr")]}, "Dog": record("bark")}
    assert (
        "- Exactly one of:\n  - Option 1 (Cat object)\n    - `purr` (string)\n  - Option 2 (Dog object)\n    - `bark` (string)\n"
        "- Set by `kind`: `c` for Cat, `d` for Dog."
    ) in posted(ref("Pet"), schemas=schemas)


def test_the_heirs_of_a_base_with_a_discriminator_are_linked():
    schemas = {"Pet": record("kind") | {"discriminator": "kind"}, "Cat": {"allOf": [ref("Pet"), record("purr")]}}
    found = pages(api({"/a": {"post": operation(ref("Pet"))}}, schemas))
    assert (
        "`Cat` for [Cat](https://shop.example/docs/#schema/Cat)" in found["POST /a"] and "`purr`" in found["Cat schema"]
    )


def test_simple_options_are_a_type():
    either = {"anyOf": [{"type": "string"}, {"type": "integer"}]}
    page = posted(record(a=either, b={"anyOf": [ref("B"), {"type": "null"}], "title": "B"}), schemas={"B": record("c")})
    assert "- `a` (string or integer)\n- `b` (B object, nullable)\n  - `c` (string)" in page


def test_maps_tuples_and_conditions():
    schema = record(
        prices={"additionalProperties": {"type": "number"}},
        point={"prefixItems": [{"type": "integer"}]},
        state={"enum": [0, 1], "x-enum-descriptions": ["正常", "禁用"]},
    ) | {"if": record(kind={"const": "card"}), "then": {"required": ["number"]}}
    page = posted(schema)
    for line in (
        "  - Any other key (number)",
        "  - Item 1 (integer)",
        "`0` (正常), `1` (禁用)",
        "- Then: Requires: `number`.",
    ):
        assert line in page


def test_cycles_end_and_name_where_the_fields_are():
    schemas = {
        "Node": record(children={"type": "array", "items": ref("Node")}, a=ref("A"), b=ref("A")),
        "A": record("x", loop=ref("Loop"), nest=ref("Nest")),
    }
    page = posted(ref("Node"), schemas=schemas | {"Loop": ref("Loop"), "Nest": {"items": ref("Nest")}})
    assert "- `children` (array of Node object): Same fields as in the request body above." in page
    assert "- `b` (A object): Same fields as in `a` above." in page and page.count("`x`") == 1


def test_a_schema_that_doubles_at_each_level_stays_small():
    schemas = {f"L{n}": record(a=ref(f"L{n + 1}"), b=ref(f"L{n + 1}")) | {"required": ["a", "b"]} for n in range(60)}
    assert sum(map(len, pages(api({"/a": {"post": operation(ref("L0"))}}, schemas)).values())) < 50_000


@pytest.mark.parametrize(
    ("side", "limit"), [("response", fields.LARGE_SCHEMA), ("request", fields.LARGE_REQUEST_SCHEMA)]
)
@pytest.mark.parametrize("over", [0, 1])
def test_a_large_shared_schema_is_linked(side, limit, over):
    own = operation(**{side: record(customer=ref("Customer"))})
    found = pages(api({"/a": {"post": own}, "/b": {"post": own}}, {"Customer": wide(limit + over)}))
    assert ("`field0`" in found["POST /a"]) is not bool(over)
    assert ("[Customer object](" in found["POST /a"]) is ("`field0`" in found.get("Customer schema", "")) is bool(over)


def test_a_large_schema_stays_where_it_is_required_the_whole_body_or_used_once():
    paths = {
        "/required": {"post": operation(record(big=ref("Big")) | {"required": ["big"]})},
        "/whole": {"post": operation(response={"type": "array", "items": ref("Big")})},
        "/once": {"post": operation(record(own=ref("Own")))},
    }
    found = pages(api(paths, {"Big": wide(200), "Own": wide(200)}))
    assert all("`field199`" in found[f"POST {path}"] for path in paths)


def test_deep_schemas_go_on_on_another_page():
    schemas = {f"L{n}": record(**{f"f{n + 1}": ref(f"L{n + 1}")}) for n in range(12)} | {"L12": record("end")}
    found = pages(api({"/a": {"post": operation(ref("L0"))}}, schemas))
    last = fields.DEEPEST_INLINE + 1
    assert f"`f{last}` ([L{last} object](" in found["POST /a"] and "`end`" in found[f"L{last} schema"]


def test_a_schema_that_no_operation_uses_has_a_page():
    found = pages(
        api(
            {"/a": {"post": operation(ref("Used"))}},
            {"Used": record("a"), "Event": record("b"), "Id": {"type": "string"}},
        )
    )
    assert list(found) == ["Shop", "POST /a", "Event schema"]


@pytest.mark.parametrize(
    ("length", "on_page", "on_own_page"),
    [
        (fields.LONG_TEXT, 2, 0),
        (fields.LONG_TEXT + 1, 1, 0),
        (fields.VERY_LONG_TEXT, 1, 0),
        (fields.VERY_LONG_TEXT + 1, 0, 1),
    ],
)
def test_a_long_shared_text_is_not_repeated(length, on_page, on_own_page):
    date = {"type": "string", "description": "A date.\n\nZones".ljust(length, "!")}
    found = pages(api({"/a": {"post": operation(record(a=ref("Date"), b=ref("Date")))}}, {"Date": date}))
    assert "A date." in found["POST /a"]
    assert (found["POST /a"].count("Zones"), found.get("Date schema", "").count("Zones")) == (on_page, on_own_page)


@pytest.mark.parametrize("over", [0, 1])
def test_a_long_example_is_a_block(over):
    assert ("```" in posted(record(a={"example": "x" * (fields.LONGEST_INLINE_EXAMPLE - 2 + over)}))) is bool(over)


def test_the_number_of_fields_has_a_limit(monkeypatch):
    monkeypatch.setattr(fields, "MOST_FIELDS", 10)
    assert "`field8`" in posted(wide(9))
    with pytest.raises(Unreadable, match="more than 10 fields"):
        posted(wide(10))
