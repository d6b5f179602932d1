"""Where else a manual may have pages once its links are used up: lists, guesses, and links that were put aside."""

from webtoskill import urls
from webtoskill.discovery import endings
from webtoskill.discovery.files import FileSamples, documents_outside, repeats_of_pages
from webtoskill.discovery.frontier import Frontier
from webtoskill.discovery.link_queue import LinkQueue
from webtoskill.discovery.refusals import AS_DOCUMENT, Refusal, Refused
from webtoskill.discovery.selection import Selection
from webtoskill.discovery.start_page import Manual
from webtoskill.records.outcomes import Saved

# A server that answers every path with one page makes each of its relative links a new URL.
MOST_LINKS_OF_COPIES = 100


class Leads:
    def __init__(
        self, manual: Manual, frontier: Frontier, links: LinkQueue, selection: Selection, has_include: bool
    ) -> None:
        self._manual, self._scope, self._has_include = manual, manual.scope, has_include
        self._frontier, self._links, self._selection = frontier, links, selection
        self._files = FileSamples()
        self._links_of_copies: dict[str, None] = {}

    def note_links_of_copy(self, links: list[str]) -> None:
        """The same text in another folder may link to other pages."""
        self._links_of_copies |= dict.fromkeys(links)

    def follow_listed(self, pages: list[str]) -> None:
        """Queues the pages of the manual that its lists name and no page links to."""
        new = list(filter(self._links.is_new, pages))
        self._selection.unlinked.update(key for key in map(urls.page_key, new) if key not in self._frontier.refused)
        self._links.follow(new, frozenset({Refusal.FILE}))

    def follow_guesses(self) -> None:
        """Queues the links of copies, and the manual's root if nothing links to it."""
        behind_copies = [url for url in self._links_of_copies if self._links.is_new(url) and self._scope.holds(url)]
        self._selection.unlinked.update(map(urls.page_key, self._links.follow(behind_copies[:MOST_LINKS_OF_COPIES])))
        root = self._scope.root_url
        if self._links.is_new(root) and not self._frontier.check(root, self._scope) and self._links.follow([root]):
            self._selection.guessed_root = root

    def follow_undecided(self) -> None:
        """Those that their twins do not show to be another edition are requested, for their text to tell."""
        undecided = self._frontier.never_admitted(Refusal.UNDECIDED)
        pages = (url for url in undecided if not endings.is_file(url))
        self._scope.editions.decide(pages, self._frontier)
        self._links.follow(undecided, frozenset({Refusal.UNDECIDED}))

    def follow_files(self, saved: list[Saved]) -> None:
        """Queues the documents, and some of the other links that end like files."""
        frontier = self._frontier
        if files := frontier.never_admitted(Refusal.FILE):
            picked = files if self._has_include else self._files.pick_among(files, saved)
            self._links.follow(picked, frozenset({Refusal.FILE, Refusal.UNDECIDED}))
        outside = [] if self._manual.start_is_list else documents_outside(frontier)
        if documents := frontier.never_admitted(Refusal.DOCUMENT) + outside:
            repeats = repeats_of_pages(documents, self._selection.html_pages(), self._scope.root_url)
            for refused in repeats.values():
                frontier.refuse(refused)
            followed = self._links.follow((url for url in documents if url not in repeats), AS_DOCUMENT)
            self._selection.documents_outside.update(set(followed).intersection(outside))

    def refuse_the_rest(self) -> None:
        """Gives a reason to each link of a copy that was never followed."""
        for url in filter(self._links.is_new, self._links_of_copies):
            self._frontier.refuse(self._frontier.check(url, self._scope) or Refused(url, Refusal.LINKED_FROM_COPY))
