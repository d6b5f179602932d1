"""Writes schemas as nested lists of fields, and decides which of them are linked instead."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from html import escape

from webtoskill.readers.openapi import constraints, markup
from webtoskill.readers.openapi.schemas import NAMED_SUBSCHEMAS, SUBSCHEMAS, Schema, Schemas, Shape
from webtoskill.readers.openapi.values import as_list, as_mapping, as_text
from webtoskill.readers.unreadable import Unreadable
from webtoskill.records.outcomes import Reason

# A shared schema with more fields than this gets a page, so that search finds it once and not in every operation.
LARGE_SCHEMA = 30
# A request is worth more room, since an agent writes it from the one page.
LARGE_REQUEST_SCHEMA = 100
# Below this many levels of fields a list is hard to follow, so named schemas are linked.
DEEPEST_INLINE = 8
# GitHub's 1,100 operations write about 100,000 fields.
MOST_FIELDS = 3_000_000
# A shared schema's description is not repeated on one page if it is longer than the first of these, and is cut to its
# first paragraph and a link if it is longer than the second.
LONG_TEXT, VERY_LONG_TEXT = 200, 1200
# Longer examples of one field are set as code blocks.
LONGEST_INLINE_EXAMPLE = 120

_CHOICES = {"oneOf": "Exactly one of:", "anyOf": "At least one of:"}


class Direction(Enum):
    """Who sends the data. The value is the flag of the fields that are left out."""

    REQUEST = "readOnly"
    RESPONSE = "writeOnly"
    EITHER = ""


@dataclass
class SchemaPages:
    """What the pages of one description know about each other's schemas."""

    schemas: Schemas
    address: Callable[[str], str]  # makes the URL for a schema's page
    linked: list[tuple[str, Schema]] = field(default_factory=list)  # the pages that are needed, with their URLs
    shown: set[int] = field(default_factory=set)  # the nodes that some page has spelled out
    _urls: dict[Shape, str] = field(default_factory=dict)
    _fields: int = 0

    def url(self, schema: Schema) -> str:
        """The URL of a named schema's page. Asking for it makes the page needed."""
        key = schema.shape_or_name
        if key not in self._urls:
            self._urls[key] = self.address(schema.name)
            self.linked.append((self._urls[key], self.schemas.of({"$ref": schema.origin})))
        return self._urls[key]

    def is_unseen(self, schema: Schema) -> bool:
        """Whether a named schema has something to say that is on no page."""
        has_content = schema.shape or schema.descriptions or "enum" in schema.keywords
        return bool(has_content) and not schema.shape_or_name <= self.shown and schema.shape_or_name not in self._urls

    def count_field(self) -> None:
        self._fields += 1
        if self._fields > MOST_FIELDS:
            raise Unreadable(Reason.TOO_LARGE, f"its pages would list more than {MOST_FIELDS:,} fields")


@dataclass(frozen=True)
class Entry:
    """A value to describe: a field, a parameter or a whole body."""

    label: str  # HTML
    schema: Schema
    name: str = ""  # of a field or a parameter
    flags: Sequence[str] = ()
    description: str = ""  # Markdown that comes before the schema's own
    sentences: Sequence[str] = ()  # HTML that follows the schema's constraints
    is_essential: bool = False  # its fields are written here, however large or shared it is


@dataclass(frozen=True)
class _Place:
    """Where on the page a value is written."""

    section: str  # such as "the request body"
    path: str = ""  # such as "items[].sku"
    depth: int = 0

    def inside(self, entry: Entry) -> "_Place":
        return _Place(self.section, ".".join(filter(None, (self.path, entry.name))), self.depth + 1)

    def seen_from(self, other: "_Place") -> str:
        if not self.path:
            return escape(self.section)
        return markup.code(self.path) + ("" if other.section == self.section else f" in {escape(self.section)}")


class FieldWriter:
    """Writes the fields of one page in one direction. Each shape and each long text is spelled out once."""

    def __init__(self, pages: SchemaPages, direction: Direction) -> None:
        self._pages, self._schemas, self._direction = pages, pages.schemas, direction
        self._places: dict[Shape | str, _Place] = {}

    def body(self, entry: Entry, section: str) -> str:
        """A whole body or schema, as blocks. `section` names it for later mentions, as in "the request body"."""
        return self._entry(entry, _Place(section))

    def items(self, entries: Iterable[Entry], section: str) -> str:
        return markup.bullets(self._entries(entries, _Place(section)))

    def _entries(self, entries: Iterable[Entry], parent: _Place) -> list[str]:
        return [self._entry(entry, parent.inside(entry)) for entry in entries]

    def _entry(self, entry: Entry, place: _Place) -> str:
        self._pages.count_field()
        levels, url = self._levels(entry, place.depth)
        inner, spelled_out = levels[-1], levels[:-1] if url else levels
        self._pages.shown.update(*(level.shape_or_name for level in spelled_out))
        name, nested, sentences = constraints.type_name(inner), "", self._sentences(spelled_out)
        is_elsewhere = bool(url) or inner.shape in self._places
        text = self._text(entry, levels, place, is_brief=is_elsewhere)
        if url:
            name = markup.link(url, name)
        elif is_elsewhere:
            sentences.append(f"Same fields as in {self._places[inner.shape].seen_from(place)} above.")
        elif plain := self._plain_options(inner):
            name = " or ".join(plain)
        elif inner.shape:
            place = replace(place, path=place.path and place.path + "[]" * (len(levels) - 1))
            self._places[inner.shape] = place
            nested = self._nested(inner, entry.is_essential, place)
        inline, blocks = _examples(levels) if place.depth else ([], "")
        html = markup.labelled(_head(entry, name, len(levels) - 1), text, [*sentences, *entry.sentences, *inline])
        # Without a word between them, a list in the description would run on into the list of fields.
        return html + blocks + "<p>Fields:</p>" * bool(nested and not html.endswith("</p>")) + nested

    def _text(self, entry: Entry, levels: list[Schema], place: _Place, is_brief: bool) -> str:
        """The descriptions of a value, from its own to those of the schemas that it refers to."""
        texts = [(text, level) for level in levels for text in level.descriptions][: 1 if is_brief else None]
        html = markup.prose(entry.description or ("" if texts else _title(entry)))
        for text, level in dict(texts).items():
            if text == entry.description:
                continue
            if len(text) <= LONG_TEXT or not (level.origin and level.uses > 1):
                html += markup.prose(text)
            elif text in self._places:
                html += markup.element("p", f"Described under {self._places[text].seen_from(place)} above.")
            elif len(text) > VERY_LONG_TEXT and text in self._schemas.of(level.origin.target).descriptions:
                more = markup.link(self._pages.url(level), f"{escape(level.name)} schema")
                html += markup.prose(text.partition("\n\n")[0]) + markup.element("p", f"More in the {more}.")
            else:
                self._places[text] = place
                html += markup.prose(text)
        return html

    def _levels(self, entry: Entry, depth: int) -> tuple[list[Schema], str]:
        """The schema and, for a list, its items in turn; and the URL if the last of them is linked."""
        levels = [entry.schema]
        while not self._is_linked(levels[-1], entry.is_essential, depth):
            item = self._schemas.item(levels[-1])
            if item is None or any(item.shape == level.shape for level in levels):
                return levels, ""
            levels.append(item)
        return levels, self._pages.url(levels[-1])

    def _is_linked(self, schema: Schema, is_essential: bool, depth: int) -> bool:
        if not (schema.shape and schema.name) or schema.shape in self._places:
            return False
        if depth > DEEPEST_INLINE:
            return True
        size = LARGE_REQUEST_SCHEMA if self._direction is Direction.REQUEST else LARGE_SCHEMA
        return not is_essential and schema.uses > 1 and self._schemas.is_larger(schema, size)

    def _sentences(self, levels: list[Schema]) -> list[str]:
        is_read_only = self._direction is Direction.RESPONSE
        found = [sentence for level in levels[:1] for sentence in constraints.sentences(level, is_read_only)]
        if of_items := [sentence for level in levels[1:] for sentence in constraints.sentences(level, is_read_only)]:
            found += ["Each item:", *of_items]
        return found

    def _plain_options(self, schema: Schema) -> list[str]:
        """The type names, where that is all there is to say, as in "string or integer"."""
        if len(schema.choices) != 1 or schema.properties:
            return []
        options = [self._schemas.of(option) for option in schema.choices[0][1]]
        is_plain = all(option.types and option.keywords.keys() <= {"type", "format"} for option in options)
        return [constraints.type_name(option) for option in options] if is_plain else []

    def _nested(self, schema: Schema, is_essential: bool, place: _Place) -> str:
        # What a request cannot do without stays on its page.
        is_needed = is_essential and self._direction is Direction.REQUEST
        items = self._entries([*self._fields(schema, is_needed), *self._subschemas(schema)], place)
        for keyword, options in schema.choices:
            choices = [
                Entry(f"Option {number}", self._schemas.of(option), f"(option {number})", is_essential=is_needed)
                for number, option in enumerate(options, 1)
            ]
            items.append(markup.element("p", _CHOICES[keyword]) + markup.bullets(self._entries(choices, place)))
        return markup.bullets([*items, self._discriminator(schema)])

    def _fields(self, schema: Schema, is_needed: bool) -> Iterator[Entry]:
        required = set(schema.required)
        for name, part in self._schemas.fields(schema):
            if not part.has(self._direction.value):
                is_required = name in required or part.has("required")
                label = markup.code(name or '""')
                yield Entry(label, part, name, ["required"] * is_required, is_essential=is_needed and is_required)

    def _subschemas(self, schema: Schema) -> Iterator[Entry]:
        keywords, of = schema.keywords, self._schemas.of
        for number, item in enumerate(as_list(keywords.get("prefixItems") or keywords.get("items")), 1):
            yield Entry(f"Item {number}", of(item), str(number - 1))
        for keyword, label in {"items": "Each item", **SUBSCHEMAS}.items():
            if as_mapping(keywords.get(keyword)):
                yield Entry(label, of(keywords[keyword]), f"({label.lower()})")
        for keyword, label in NAMED_SUBSCHEMAS.items():
            for name, part in as_mapping(keywords.get(keyword)).items():
                yield Entry(f"{label} {markup.code(name)}", of(part), f"({name})")

    def _discriminator(self, schema: Schema) -> str:
        declared = schema.keywords.get("discriminator")
        if not (name := as_text(as_mapping(declared).get("propertyName", declared))):
            return ""
        options = {self._schemas.of(option).shape for _, listed in schema.choices for option in listed}
        pairs = []
        for value, subtype in self._schemas.subtypes(schema).items():
            label = escape(subtype.name)
            if subtype.origin and subtype.shape not in options:
                label = markup.link(self._pages.url(subtype), label)
            pairs.append(f"{markup.value(value)} for {label}" if label else markup.value(value))
        return markup.element("p", f"Set by {markup.code(name)}: {', '.join(pairs)}.") if pairs else ""


def _head(entry: Entry, type_name: str, lists: int) -> str:
    """Such as "`tags` (array of string, required)", where `lists` is how many lists hold the type."""
    if lists:
        type_name = "array of " * lists + (type_name or "any value")
    traits = ", ".join(dict.fromkeys(filter(None, (type_name, *entry.flags, *constraints.flags(entry.schema)))))
    return f"{entry.label} ({traits})" if entry.label and traits else entry.label or traits


def _title(entry: Entry) -> str:
    """A schema's title, unless it only repeats a name, as those that generators make up do."""
    title = as_text(entry.schema.keywords.get("title"))
    return "" if _letters(title) in map(_letters, (entry.name, entry.schema.name)) else title


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _examples(levels: list[Schema]) -> tuple[list[str], str]:
    """A field's examples: short ones as a sentence, long ones as blocks. A named object's are left out."""
    found = [
        example for level in levels for example in constraints.examples(level) if not (level.shape and level.origin)
    ]
    short = [example for example in found if len(markup.as_json(example)) <= LONGEST_INLINE_EXAMPLE]
    blocks = "".join(f"<p>Example:</p>{markup.code_block(example)}" for example in found if example not in short)
    return [f"Example: {markup.values(short)}."] if short else [], blocks
