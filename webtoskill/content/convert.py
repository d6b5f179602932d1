"""A document becomes a page."""

import re
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from webtoskill import urls
from webtoskill.content import decisions, fingerprint, keywords, self_check
from webtoskill.content.clean.template import Template
from webtoskill.content.decisions import Removal
from webtoskill.content.description import describe
from webtoskill.content.dom.document import NOT_SAVED, Document
from webtoskill.content.dom.roles import RoleIndex
from webtoskill.content.dom.tree import Element, selector_of
from webtoskill.content.passes import Observer, clean
from webtoskill.content.write import markdown, snapshot
from webtoskill.content.write.simplify import ADDRESS, simplify
from webtoskill.portable.headings import headings
from webtoskill.profiles import Profile
from webtoskill.records.reading import Page
from webtoskill.text import script_shares

OPENING = 4000  # characters, which tell a page's language and, with its headings, its subject
_TELLING_SHARE = 0.05  # of a page's characters in one script; technical pages are mostly Latin code and names


class Conversion(NamedTuple):
    """A page with the account of how it was made."""

    page: Page
    body: str  # the element that was chosen as the content, as a CSS selector
    removals: list[Removal]
    lost: list[str]  # words that are neither in the Markdown nor in a removal


def convert(document: Document, profile: Profile, template: Template, observer: Observer | None = None) -> Page:
    """Changes the document."""
    return convert_with_account(document, profile, template, observer).page


def convert_with_account(
    document: Document, profile: Profile, template: Template, observer: Observer | None = None
) -> Conversion:
    with decisions.recording() as record:
        body = clean(document, profile, template, observer)
        chosen = selector_of(body.root)
        page = _write(document, body.root, body.found, profile, body.notes)
    lost = self_check.lost_words(" ".join(body.received), page.markdown, record.removals)
    removed, word_count = self_check.removed_words(record.removals), self_check.rough_word_count(page.markdown)
    page = replace(page, lost_words=len(lost), removed=removed, word_count=word_count)
    return Conversion(page, chosen, record.removals, lost)


def write_page(document: Document, root: Element, found: RoleIndex, profile: Profile, notes: list[str]) -> Page:
    """Writes a body that is already clean and has its one H1. Changes the body."""
    received = " ".join(self_check.received_text(root))
    with decisions.recording() as record:
        page = _write(document, root, found, profile, notes)
    return replace(page, lost_words=len(self_check.lost_words(received, page.markdown, record.removals)))


def _write(document: Document, root: Element, found: RoleIndex, profile: Profile, notes: list[str]) -> Page:
    root.tag, root.tail = "div", None
    missing = [str(name) for name in root.xpath(f".//@{NOT_SAVED}")]
    traits = fingerprint.traits(root, document.url)
    simplify(root, found, urls.resolver(document.base_url))
    _drop_private_parameters(root, document.url, profile)
    text, identity = _opening(root), fingerprint.of(root, traits)
    written = markdown.write(root)

    outline = list(headings(written.markdown.split("\n"), nested=True))
    slugs = [slug for *_, slug in outline]
    name = next((heading for _, level, heading, _ in outline if level == 1), document.title)
    description = describe(document.meta("description", "og:description"), written.markdown)
    language = _language(document, text)
    images = list(dict.fromkeys(image.get(ADDRESS, "") for image in root.iter("img")))
    subjects = " ".join(heading for _, level, heading, _ in outline if level > 1)
    return Page(
        title=name,
        description=description,
        language=language,
        markdown=written.markdown,
        html=snapshot.write(root, name, language),
        images=images,
        image_policies=_image_policies(root, document.meta("referrer")),
        anchors={key: slugs[count - 1] for key, count in written.places.items() if 0 < count <= len(slugs)},
        heading_ids={slug: key for slug, key in zip(slugs, written.heading_ids, strict=False) if key},
        keywords=keywords.candidates(name, description, subjects[:OPENING], text, document.meta("keywords")),
        fingerprint=identity,
        notes=notes,
        missing=missing,
    )


def _opening(root: Element) -> str:
    """The first of the text, with a space wherever it has a tag. The rest is not read."""
    pieces, text = root.itertext(), ""
    while len(text) < OPENING and (batch := list(islice(pieces, 200))):
        text = " ".join(" ".join([text, *batch]).split())
    return text[:OPENING]


def _drop_private_parameters(root: Element, url: str, profile: Profile) -> None:
    """Only from links: an image may need them."""
    for link in root.iter("a") if profile.private_parameters else ():
        address, mark, fragment = link.get(ADDRESS, "").partition("#")
        cleaned = urls.clean(address, profile.private_parameters) if "?" in address else None
        if cleaned and (urls.site(cleaned) == urls.site(url) or urls.host_matches(cleaned, profile.hosts)):
            link.set(ADDRESS, cleaned + mark + fragment)


def _image_policies(root: Element, page_policy: str) -> dict[str, str]:
    """The page's referrer policy and then the image's own, for each image that has either."""
    own = {image.get(ADDRESS, ""): image.get("referrerpolicy", "") for image in root.iter("img")}
    named = {address: f"{page_policy},{policy}" for address, policy in own.items() if page_policy or policy}
    return {address: policies for address, policies in named.items() if not address.startswith("data:")}


def _language(document: Document, text: str) -> str:
    declared = (document.root.get("lang") or document.root.get("xml:lang") or "").strip().replace("_", "-")
    if re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z\d]{1,8}){0,3}", declared):
        return declared
    shares = script_shares("".join(text.split()))
    return next((language for language, share in shares if share > _TELLING_SHARE), "")
