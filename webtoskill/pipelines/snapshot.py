"""Writes each page as it arrives. The last pass makes its links local."""

from webtoskill.crawl.component import RunComponent
from webtoskill.crawl.relink import with_front_matter
from webtoskill.items import Outcome, Saved


class Snapshot(RunComponent):
    def process_item(self, item: Outcome) -> Outcome:
        # A finished crawl stays as it is until the run that refreshes it has proved good.
        if isinstance(item, Saved) and not self.run.previous:
            markdown = with_front_matter(item.final_url, item.page, item.page.markdown)
            self.run.plan.crawl.write_page(item.final_url, markdown, item.page.html)
        return item
