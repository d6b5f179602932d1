"""What a schema says about one value: its type, allowed values, default, limits and examples."""

from collections.abc import Iterator
from html import escape

from webtoskill.readers.openapi import markup
from webtoskill.readers.openapi.references import resolve
from webtoskill.readers.openapi.schemas import Schema
from webtoskill.readers.openapi.values import Json, as_list, as_mapping, as_text

MISSING_PART = "part of an API description that could not be read"
_FLAGS = {
    "nullable": "nullable",
    "x-nullable": "nullable",
    "readOnly": "read-only",
    "writeOnly": "write-only",
    "deprecated": "deprecated",
}
_LABELS = {
    "const": "Always",
    "default": "Default",
    "minimum": "Minimum",
    "exclusiveMinimum": "Greater than",
    "maximum": "Maximum",
    "exclusiveMaximum": "Less than",
    "multipleOf": "Multiple of",
    "minLength": "Minimum length",
    "maxLength": "Maximum length",
    "pattern": "Pattern",
    "minItems": "Minimum items",
    "maxItems": "Maximum items",
    "minProperties": "Minimum keys",
    "maxProperties": "Maximum keys",
    "contentMediaType": "Media type",
    "contentEncoding": "Encoding",
    "dependentRequired": "Required together",
    "xml": "XML",
}
_ENUM_NOTES = ("x-enumDescriptions", "x-enum-descriptions", "x-enum-varnames", "x-enumNames")


def type_name(schema: Schema) -> str:
    """Such as "string, date-time" or "Order object". Lists are named by the caller, which knows their items."""
    name = " or ".join(schema.types)
    if schema.shape and schema.name:
        name = f"{schema.name} {name}".strip()
    return escape(", ".join(filter(None, (name, as_text(schema.keywords.get("format"))))))


def flags(schema: Schema) -> list[str]:
    return list(dict.fromkeys(word for keyword, word in _FLAGS.items() if schema.has(keyword)))


def examples(schema: Schema) -> list[object]:
    keywords = schema.keywords
    single = [keywords[key] for key in ("example", "x-example") if keywords.get(key) is not None]
    return single + as_list(keywords.get("examples"))


def sentences(schema: Schema, is_response: bool) -> Iterator[str]:
    """One short sentence of HTML for each constraint."""
    keywords = _with_numeric_bounds(schema.keywords)
    if allowed := as_list(resolve(keywords.get("enum") or keywords.get("x-extensible-enum"))):
        yield f"Allowed values: {', '.join(_with_notes(allowed, keywords))}."
    for keyword, label in _LABELS.items():
        if keyword in keywords:
            yield f"{label}: {markup.value(keywords[keyword])}."
    if schema.has("uniqueItems"):
        yield "Items are unique."
    if keywords.get("additionalProperties") is False and not is_response:
        yield "No other keys."
    if undescribed := [name for name in schema.required if name not in schema.properties]:
        yield f"Requires: {markup.values(undescribed)}."
    for address in schema.missing:
        yield missing(address)


def missing(address: str) -> str:
    return f'<span data-missing="{MISSING_PART}">Its definition, {markup.code(address)}, could not be read.</span>'


def _with_numeric_bounds(keywords: Json) -> Json:
    """Before OpenAPI 3.1, `exclusiveMinimum` was a flag on `minimum`."""
    for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        if isinstance(keywords.get(exclusive), bool):
            keywords = dict(keywords)
            if keywords.pop(exclusive) and bound in keywords:
                keywords[exclusive] = keywords.pop(bound)
    return keywords


def _with_notes(allowed: list[object], keywords: Json) -> Iterator[str]:
    """Each allowed value, with the meaning that an extension gives it by value or by position."""
    notes = next((keywords[key] for key in _ENUM_NOTES if key in keywords), None)
    by_value = as_mapping(notes) or dict(zip(map(as_text, allowed), as_list(notes), strict=False))
    for entry in map(as_mapping, as_list(as_mapping(keywords.get("x-ms-enum")).get("values"))):
        by_value = by_value | {as_text(entry.get("value")): entry.get("description")}
    for option in allowed:
        note = as_text(by_value.get(as_text(option)))
        yield markup.value(option) + (f" ({escape(note)})" if note else "")
