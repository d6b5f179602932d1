"""The site's own order and nesting, put together from what each page shows of it."""

from collections import defaultdict
from collections.abc import Mapping

from webtoskill import urls
from webtoskill.records.reading import MenuEntry, Survey

DEEPEST_TRAIL = 6  # deeper pages stand beside their parent, so that a chain of links gives no endless trail
MOST_PAGER_LINKS = 4  # previous, next, up and home; a page with more links may be a table of contents
_GROUP = "group\n"  # starts the key of a menu label that has no page


class Hierarchy:
    def __init__(self) -> None:
        self._menu_parent: dict[str, str] = {}  # "" at a menu's top level; in the order first seen
        self.labels: dict[str, str] = {}
        self._up: dict[str, str] = {}
        self._links: dict[str, list[str]] = {}
        self._referrer: dict[str, str] = {}
        self._last_menu: list[MenuEntry] = []

    def add(self, url: str, survey: Survey) -> None:
        key = urls.page_key(url)
        if survey.up:
            self._up[key] = urls.page_key(survey.up)
        self._links[key] = links = [urls.page_key(link) for link in survey.links]
        for link in links:
            self._referrer.setdefault(link, key)
        if survey.menu != self._last_menu:
            self._last_menu = survey.menu
            self._add_menu(survey.menu)

    def _add_menu(self, menu: list[MenuEntry]) -> None:
        keys: list[str] = []
        for entry in menu:
            parent = keys[entry.parent] if entry.parent >= 0 else ""
            keys.append(key := urls.page_key(entry.url) if entry.url else f"{_GROUP}{parent}\n{entry.label}")
            self.labels.setdefault(key, entry.label)
            # A collapsed group links to its first page, which is then also listed inside it.
            if key != parent and not self._menu_parent.get(key):
                self._menu_parent[key] = parent

    def trails(self, start: str, titles: Mapping[str, str], aliases: Mapping[str, str]) -> dict[str, list[str]]:
        """For each page key of `titles`, in the site's order, the names of the sections above it."""
        if 2 * len(self._up) > len(titles):  # a site that names each page's parent needs no guessing from menus
            self._menu_parent, self.labels = {}, {}
        self._menu_parent = {aliases.get(key, key): aliases.get(up, up) for key, up in self._menu_parent.items()}
        nodes = [*titles, *(key for key in self._menu_parent if key.startswith(_GROUP))]
        children = defaultdict[str, list[str]](list)
        for key in nodes:
            if key != start:
                children[self._parent(key, start, titles)].append(key)

        in_menu = {key: number for number, key in enumerate(self._menu_parent)}
        trails: dict[str, list[str]] = {}
        for top in (start, *nodes):  # pages in a cycle of parents follow at the top level
            stack: list[tuple[str, list[str]]] = [(top, [])]
            while stack:
                key, trail = stack.pop()
                if key in trails:
                    continue
                trails[key] = trail
                name = self.labels.get(key) or titles.get(key, "")
                below = trail if key == start or len(trail) == DEEPEST_TRAIL else [*trail, name]
                linked = (
                    {link: number for number, link in enumerate(self._links.get(key, ()))} if key in children else {}
                )
                ordered = sorted(
                    children.get(key, ()),
                    key=lambda child: (in_menu.get(child, len(in_menu)), linked.get(child, len(linked))),
                )
                stack += [(child, below) for child in reversed(ordered)]
        return {key: trail for key, trail in trails.items() if key in titles}

    def _parent(self, key: str, start: str, pages: Mapping[str, str]) -> str:
        """From the menu, else the `up` link, else the folder above, else the page that first linked it."""
        in_menu = self._menu_parent.get(key)
        if in_menu and (in_menu in pages or in_menu.startswith(_GROUP)):
            return in_menu
        if self._up.get(key, key) != key and self._up[key] in pages:
            return self._up[key]
        if key.startswith(_GROUP):
            return start
        folder = key.partition("?")[0].rpartition("/")[0]
        while "/" in folder and folder not in pages:
            folder = folder.rpartition("/")[0]
        if folder in pages and folder != start and "/" in folder:
            return folder
        # A page that is known from one neighbour's "next" link is not below that neighbour.
        referrer = self._referrer.get(key, start)
        is_contents = in_menu is None and referrer in pages and len(self._links.get(referrer, ())) > MOST_PAGER_LINKS
        return referrer if is_contents and not self._up else start
