"""Cleaning a page, as one ordered list of named passes.

A pass is a function of the `Body`. A repair edits the tree and returns nothing. A cleaning rule yields a `Decision`
for each element that should go, and each is applied before the rule goes on, so that it sees the page without it.
"""

from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace

from webtoskill import plugins
from webtoskill.content import decisions
from webtoskill.content.clean import body, boilerplate, controls, hidden, pagination, repetition
from webtoskill.content.clean.body import Body
from webtoskill.content.clean.template import Template
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.roles import Role
from webtoskill.content.elements import code, formulas, listings, media, tabs
from webtoskill.profiles import Profile


def _run_profile_steps(page: Body) -> None:
    for name in page.profile.steps:
        plugins.repair_step(name)(page.document)


def _note_typesetter(page: Body) -> None:
    page.has_typesetter = formulas.has_typesetter(page.document.root)


def _mark_delimited_formulas(page: Body) -> None:
    if page.has_typesetter:
        formulas.mark_delimited(page.root)


PASSES: dict[str, Callable[[Body], Iterable[Decision] | None]] = {
    # The whole page: take what is needed from scripts and styles before they go.
    "profile steps": _run_profile_steps,
    "typesetter": _note_typesetter,
    "formulas in scripts": lambda page: formulas.rescue_scripts(page.root),
    "code in scripts": lambda page: listings.rescue_scripts(page.root),
    "style sheets": lambda page: hidden.apply_style_sheets(page.document.root),
    "image fallbacks": lambda page: media.rescue_fallbacks(page.root),
    "scripts and styles": body.strip_inert,
    "site name": body.site_name,
    "main content": body.choose_root,
    "profile drop": body.dropped,
    # The main content: reduce each kind of element to one plain form.
    "code blocks": lambda page: code.tidy_blocks(page.root),
    "roles": body.find_roles,
    "code boxes": lambda page: code.tidy_boxes(page.found[Role.CODE]),
    "formulas": lambda page: formulas.tidy(page.found[Role.FORMULA]),
    "delimited formulas": _mark_delimited_formulas,
    "tabs": lambda page: tabs.unfold(page.root, page.found),
    "hidden text": lambda page: hidden.hidden_text(page.root, page.found),
    "media": lambda page: media.tidy(page.root),
    "controls": lambda page: controls.controls(page.root, page.found),
    # Boilerplate, judged by where it stands in relation to the title.
    "title": body.find_title,
    "named boilerplate": lambda page: boilerplate.named_blocks(page.layout, page.found),
    "search columns": lambda page: boilerplate.search_columns(page.layout, page.found),
    "pagination": lambda page: pagination.bars(page.layout),
    "top menus": lambda page: boilerplate.top_menus(page.layout),
    "content wrapper": body.narrow,
    "stock phrases": boilerplate.stock_phrases,
    "title outside": body.find_title_outside,
    "repeated blocks": repetition.repeated_blocks,
}


def clean(document: Document, profile: Profile, template: Template) -> Body:
    """Runs every pass, and returns the page's content. Changes the document."""
    page = Body(document, profile, template, document.body)
    for run in PASSES.values():
        for decision in run(page) or ():
            decisions.apply(decision)
    return page


def clean_copy(document: Document, profile: Profile) -> Body:
    """The content as the page alone shows it, with no template. The document stays as it is."""
    with decisions.recording():
        return clean(replace(document, root=deepcopy(document.root)), profile, Template())
