"""Cleaning a page, as one ordered list of named passes.

A pass is a function of the `Body`. A repair edits the tree and returns nothing. A cleaning rule yields a `Decision`
for each element that should go, and each is applied before the rule goes on, so that it sees the page without it.
"""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from typing import TypeAlias

from lxml import etree

from webtoskill import plugins
from webtoskill.content import decisions
from webtoskill.content.clean import (
    body,
    boilerplate,
    controls,
    hidden,
    pagination,
    permalinks,
    phrases,
    repetition,
    title,
    wrappers,
)
from webtoskill.content.clean.body import Body
from webtoskill.content.clean.template import Template
from webtoskill.content.clean.title import name_in
from webtoskill.content.css import effects, generated
from webtoskill.content.decisions import Decision
from webtoskill.content.dom.document import Document
from webtoskill.content.dom.roles import Role, index_roles
from webtoskill.content.elements import callouts, file_trees, formulas, grids, icons, images, media, tabs, tooltips
from webtoskill.content.elements.code import blocks, shapes, without_pre
from webtoskill.content.self_check import received_text
from webtoskill.profiles import Profile


def _run_profile_steps(page: Body) -> None:
    for name in page.profile.steps:
        plugins.repair_step(name)(page.document)
    if page.profile.steps:  # they may have added classes and ids
        page.document.source = etree.tostring(page.document.root, encoding=str)


def _note_typesetter(page: Body) -> None:
    page.has_typesetter = formulas.has_typesetter(page.document.root)


def _mark_delimited_formulas(page: Body) -> None:
    if page.has_typesetter:
        formulas.mark_delimited(page.root)


def _find_title_outside(page: Body) -> Iterator[Decision]:
    if page.heading is None:
        body.find_title_outside(page)
        if page.heading is not None:
            yield from controls.actions(page.heading)
            yield from permalinks.permalinks(page.heading, index_roles(page.heading))
            media.tidy(page.heading)


def _put_title_first(page: Body) -> None:
    if page.heading is None and page.document.title and page.document.title == page.template.shared_title:
        page.heading = title.leading_heading(page.root)
    title.put_first(page.root, page.heading, page.document.title or name_in(page.document.url))


Pass: TypeAlias = Callable[[Body], Iterable[Decision] | None]
Observer: TypeAlias = Callable[[Body], None]  # is shown the content where it stands, before the last passes

PASSES: dict[str, Pass] = {
    # The whole page: take what is needed from scripts and styles before they go.
    "profile keep": body.mark_kept,
    "profile steps": _run_profile_steps,
    "typesetter": _note_typesetter,
    "formulas in scripts": lambda page: formulas.rescue_scripts(page.root),
    "code in scripts": lambda page: without_pre.rescue_scripts(page.root),
    "style sheets": hidden.read_style_sheets,
    "referrer policy": lambda page: images.rescue_referrer_policy(page.root),
    "image fallbacks": lambda page: images.rescue_fallbacks(page.root),
    "scripts and styles": body.inert_elements,
    "site name": body.site_name,
    "main content": body.choose_root,
    "profile drop": body.dropped,
    # The main content: reduce each kind of element to one plain form.
    "code tags": lambda page: without_pre.convert_tags(page.root),
    "code blocks": lambda page: blocks.tidy_all(page.root),
    "roles": body.find_roles,
    "code boxes": lambda page: without_pre.convert_boxes(page.found[Role.CODE]),
    "code by shape": lambda page: shapes.convert(page.root, page.found[Role.LINE]),
    "formulas": lambda page: formulas.tidy(page.found[Role.FORMULA]),
    "pictured formulas": lambda page: formulas.convert_pictures(page.root),
    "delimited formulas": _mark_delimited_formulas,
    "tabs": lambda page: tabs.unfold(page.root, page.found),
    "grids": lambda page: grids.convert(page.root, page.found[Role.TABLE]),
    "file trees": lambda page: file_trees.convert(page.root, page.found[Role.TREE]),
    "callouts": lambda page: callouts.find(page.root, page.found),
    "typeset formulas": hidden.typeset_formulas,
    "hidden text": hidden.hidden_text,
    "text from styles": lambda page: generated.write(page.found[Role.CAPTIONED]),
    "icons": lambda page: icons.convert(page.root, page.found[Role.ICON]),
    "backgrounds": lambda page: images.convert_backgrounds(page.found[Role.PICTURE]),
    "media": lambda page: media.tidy(page.root),
    "cookie notices": lambda page: controls.cookie_notices(page.root),
    "actions": lambda page: controls.actions(page.root),
    "permalinks": lambda page: permalinks.permalinks(page.root, page.found),
    "tooltips": lambda page: tooltips.keep(page.root, page.found[Role.TOOLTIP]),
    # Boilerplate, judged by where it stands in relation to the title.
    "title": body.find_title,
    "feedback": boilerplate.feedback_boxes,
    "lone controls": lambda page: controls.lone_controls(page.layout),
    "named boilerplate": boilerplate.named_blocks,
    "search columns": lambda page: boilerplate.search_columns(page.layout, page.found),
    "pagination": lambda page: pagination.bars(page.layout),
    "top menus": lambda page: boilerplate.top_menus(page.layout),
    "content wrapper": wrappers.narrow,
    "stock phrases": phrases.stock_phrases,
    "title outside": _find_title_outside,
    "repeated blocks": repetition.repeated_blocks,
}
# These make the content ready to be written. Learning and classifying look at a page before them.
LAST_PASSES: dict[str, Pass] = {
    "one title": _put_title_first,
    "surroundings": body.surroundings,
    "space around controls": lambda page: controls.space_out(page.root),
    "style effects": lambda page: effects.write_as_markup(page.found),
}


def clean(document: Document, profile: Profile, template: Template, observer: Observer | None = None) -> Body:
    """Runs every pass, and returns the page's content. Changes the document."""
    page = _run(PASSES, _start(document, profile, template))
    if observer:
        observer(page)
    return _run(LAST_PASSES, page)


def find_content(document: Document, profile: Profile, template: Template) -> Body:
    """The content where it stands in the page, for a look at it. Changes the document."""
    with decisions.recording():
        return _run(PASSES, _start(document, profile, template))


def clean_copy(document: Document, profile: Profile) -> Body:
    """The content as the page alone shows it, with no template. The document stays as it is."""
    return find_content(replace(document, root=deepcopy(document.root)), profile, Template())


def _start(document: Document, profile: Profile, template: Template) -> Body:
    return Body(document, profile, template, document.body, received=received_text(document.body))


def _run(passes: dict[str, Pass], page: Body) -> Body:
    for run in passes.values():
        for decision in run(page) or ():
            decisions.apply(decision)
    return page
