"""A schema as a reader wants it: references followed, and the parts of `allOf` merged into one."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from webtoskill.readers.openapi.references import Reference, reference_in, resolve, resolved, text_in
from webtoskill.readers.openapi.values import Json, as_list, as_mapping, as_text

# Keywords whose value is one more schema, with the words that introduce it.
SUBSCHEMAS = {
    "additionalProperties": "Any other key",
    "unevaluatedProperties": "Any other key",
    "propertyNames": "Each key",
    "contains": "At least one item",
    "contentSchema": "Once decoded",
    "not": "Must not match",
    "if": "If it matches",
    "then": "Then",
    "else": "Otherwise",
}
# Keywords whose value gives a schema for each name.
NAMED_SUBSCHEMAS = {"patternProperties": "Keys that match", "dependentSchemas": "Together with"}
_SHAPING = frozenset(
    {"properties", "required", "items", "prefixItems", "oneOf", "anyOf", *SUBSCHEMAS, *NAMED_SUBSCHEMAS}
)
# These speak of a base schema itself, and would be wrong for one that extends it.
_NOT_INHERITED = ("example", "examples", "title", "discriminator", "xml")

Shape = frozenset[int]


@dataclass(eq=False)
class Schema:
    keywords: Json = field(default_factory=dict)  # where parts disagree, the outermost wins
    descriptions: list[str] = field(default_factory=list)
    properties: dict[str, list[Any]] = field(default_factory=dict)  # several parts may describe one field
    required: list[str] = field(default_factory=list)
    choices: list[tuple[str, list[Any]]] = field(default_factory=list)  # "oneOf" or "anyOf", and the options
    # The nodes that give it fields. A reference that only adds a description has the shape of its target.
    shape: Shape = frozenset()
    origin: Reference | None = None  # the named schema that has this shape
    uses: int = 0  # references to it in the whole description
    missing: list[str] = field(default_factory=list)  # references that lead nowhere

    @property
    def name(self) -> str:
        return self.origin.name if self.origin else ""

    @property
    def shape_or_name(self) -> Shape:
        """Tells named schemas apart, also those without fields."""
        return self.shape or frozenset({id(self.origin.target)} if self.origin else ())

    @cached_property
    def types(self) -> list[str]:
        declared = self.keywords.get("type")
        if types := [as_text(name) or "null" for name in as_list(declared)] or [as_text(declared)] * bool(declared):
            return types
        if "items" in self.keywords or "prefixItems" in self.keywords:
            return ["array"]
        return ["object"] if self.properties or "additionalProperties" in self.keywords else []

    def has(self, flag: str) -> bool:
        return self.keywords.get(flag) is True


class Schemas:
    """Merges each node of one description once."""

    def __init__(self, root: Json) -> None:
        components = resolved(resolved(root.get("components")).get("schemas"))
        self.named: Json = resolved(root.get("definitions")) | components
        self._merged: dict[int, tuple[Any, Schema]] = {}  # holds the node too, so that its id stays its own
        self._combined: dict[tuple[int, ...], Json] = {}
        self._references: dict[str, Json] = {}
        self._sizes: dict[tuple[Shape, int], bool] = {}

    def of(self, node: Any) -> Schema:
        if not isinstance(node, dict):
            return Schema()
        if id(node) not in self._merged:
            self._merged[id(node)] = (node, Schema())  # what a schema that includes itself gets
            self._merged[id(node)] = (node, self._merge(node))
        return self._merged[id(node)][1]

    def called(self, name: str) -> Schema:
        """One of the description's named schemas."""
        reference = {"$ref": Reference(name, name, self.named.get(name))}
        return self.of(self._references.setdefault(name, reference))

    def fields(self, schema: Schema) -> Iterator[tuple[str, Schema]]:
        for name, nodes in schema.properties.items():
            if len(nodes) == 1:
                yield name, self.of(nodes[0])
            else:
                yield name, self.of(self._combined.setdefault(tuple(map(id, nodes)), {"allOf": nodes[::-1]}))

    def item(self, schema: Schema) -> Schema | None:
        """What a list holds, unless the schema also has fields or options of its own."""
        items = schema.keywords.get("items")
        is_plain_list = isinstance(items, dict) and not (schema.properties or schema.choices)
        return self.of(items) if is_plain_list and "prefixItems" not in schema.keywords else None

    def subtypes(self, schema: Schema) -> dict[str, Schema]:
        """The schema that each value of the discriminator selects."""
        mapping = as_mapping(as_mapping(schema.keywords.get("discriminator")).get("mapping"))
        if mapping:
            return {
                value: self.of(self._references.setdefault(f"#{id(to)}", {"$ref": to}))
                if isinstance(to, Reference)
                else self.called(as_text(to))
                for value, to in mapping.items()
            }
        if schema.choices:
            return {option.name: option for option in map(self.of, schema.choices[0][1]) if option.name}
        names = self._heirs.get(id(schema.origin.target), []) if schema.origin else []
        return {name: self.called(name) for name in names}

    def is_larger(self, schema: Schema, size: int) -> bool:
        """Whether it has more than `size` fields and options, at any depth. Counting stops there."""
        if (schema.shape, size) not in self._sizes:
            seen, waiting, count = {schema.shape}, [schema], 0
            while waiting and count <= size:
                parts = list(self._parts(waiting.pop()))
                count += len(parts)
                waiting += (part for part in parts if part.shape not in seen)
                seen.update(part.shape for part in parts)
            self._sizes[schema.shape, size] = count > size
        return self._sizes[schema.shape, size]

    def _parts(self, schema: Schema) -> Iterator[Schema]:
        yield from (part for _, part in self.fields(schema))
        yield from (self.of(option) for _, options in schema.choices for option in options)
        nested = (schema.keywords.get(keyword) for keyword in ("items", *SUBSCHEMAS))
        yield from (part for part in map(self.of, nested) if part.shape)

    @cached_property
    def _heirs(self) -> dict[int, list[str]]:
        """The names of the schemas that extend each node."""
        heirs: dict[int, list[str]] = {}
        for name, node in self.named.items():
            for base in as_list(resolved(node).get("allOf")):
                if reference := reference_in(base):
                    heirs.setdefault(id(reference.target), []).append(name)
        return heirs

    def _merge(self, node: Json) -> Schema:
        schema, bases = _own_part(node)
        parts = [self.of(base) for base in bases]
        if reference := reference_in(node):
            parts.insert(0, self._target(reference))
        schema.properties = _joined([*(part.properties for part in parts), schema.properties])
        for part in parts:
            schema.descriptions += (text for text in part.descriptions if text not in schema.descriptions)
            schema.required = list(dict.fromkeys(schema.required + part.required))
            schema.missing += (address for address in part.missing if address not in schema.missing)
            schema.shape |= part.shape
            # A Cat that extends "Pet, one of Cat and Dog" is not itself one of Cat and Dog.
            schema.choices += (
                choice
                for choice in part.choices
                if all(known[1] is not choice[1] for known in schema.choices)
                and all(resolve(option) is not node for option in choice[1])
            )
        if same := next((part for part in parts if part.origin and part.shape == schema.shape), None):
            schema.origin, schema.uses = same.origin, same.uses
        for part in parts:
            is_base = part.origin and part.shape != schema.shape
            inherited = {key: value for key, value in part.keywords.items() if not (is_base and key in _NOT_INHERITED)}
            schema.keywords = inherited | schema.keywords
        return schema

    def _target(self, reference: Reference) -> Schema:
        if reference.target is None:
            return Schema(missing=[reference.address])
        target = self.of(reference.target)
        return replace(target, origin=target.origin or reference, uses=max(target.uses, reference.uses))


def _own_part(node: Json) -> tuple[Schema, list[Any]]:
    """What a node says by itself, and the other nodes that it includes."""
    schema = Schema(
        keywords=dict(node),
        descriptions=[text] if (text := text_in(node, "description")) else [],
        properties={name: [part] for name, part in _properties(node).items()},
        required=[as_text(name) for name in as_list(node.get("required"))],
    )
    bases = list(as_list(node.get("allOf")))
    shaping = _SHAPING.intersection(key for key, value in node.items() if value and not isinstance(value, bool))
    for keyword in ("oneOf", "anyOf"):
        listed = as_list(node.get(keyword))
        options = [option for option in listed if as_mapping(option).get("type") != "null"]
        if len(options) < len(listed):
            schema.keywords["nullable"] = True
        if len(options) > 1:
            schema.choices.append((keyword, options))
        else:  # "X or null" is how OpenAPI 3.1 spells a nullable X
            bases += options
            shaping -= {keyword}
    if shaping:
        schema.shape = frozenset({id(node)})
    return schema, bases


def _joined(parts: list[dict[str, list[Any]]]) -> dict[str, list[Any]]:
    """The fields of all parts, each with every node that describes it."""
    if len(filled := [part for part in parts if part]) == 1:
        return filled[0]
    joined: dict[str, dict[int, Any]] = {}
    for part in filled:
        for name, nodes in part.items():
            joined.setdefault(name, {}).update((id(node), node) for node in nodes)
    return {name: list(nodes.values()) for name, nodes in joined.items()}


def _properties(node: Json) -> Json:
    properties = node.get("properties")
    return resolved(properties) if reference_in(properties) else as_mapping(properties)
