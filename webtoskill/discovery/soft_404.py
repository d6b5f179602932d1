"""How a site says "not found" when it answers every address."""

from dataclasses import dataclass
from urllib.parse import unquote

from webtoskill.discovery.context import Context, Download
from webtoskill.discovery.copies import word_counts
from webtoskill.records.outcomes import Saved
from webtoskill.records.reading import Page

LONGEST_NOTICE = 2000  # characters; a longer answer is a real page, such as the front page


@dataclass(frozen=True)
class CatchAll:
    """The page that a site gives with status 200 for any address that it does not have."""

    page: Page

    @classmethod
    async def of(cls, context: Context, response: Download, start: Saved) -> "CatchAll | None":
        """From the HTML that came for a text file that is not there. None if it is the start page or no notice."""
        found = await context.read(response)
        if not found or not found.page or len(found.page.markdown) > LONGEST_NOTICE:
            return None
        return None if (notice := cls(found.page)).answered(start) else notice

    def answered(self, saved: Saved) -> bool:
        """Whether the page is this notice, which may quote the URL that was asked for."""
        if saved.page.title != self.page.title or len(saved.page.markdown) > 2 * LONGEST_NOTICE:
            return False
        known = (
            word_counts(self.page.markdown).keys() | word_counts(f"{saved.final_url} {unquote(saved.final_url)}").keys()
        )
        return word_counts(saved.page.markdown).keys() <= known and set(saved.page.images) <= set(self.page.images)
