"""The text that `explain` prints."""

from collections import Counter
from collections.abc import Iterator

from webtoskill.content.convert import Conversion
from webtoskill.crawl.coverage import counted
from webtoskill.explanation import Explanation
from webtoskill.portable.text import clip
from webtoskill.text import words

FIRST_WORDS = 90  # characters
ZERO_WIDTH_SPACE = "\u200b"


def lines(found: Explanation) -> Iterator[str]:
    yield f"Page:     {found.visit.final_url or found.visit.outcome.url}"
    yield f"Fetched:  {found.fetched}"
    yield f"Profile:  {found.profile.name}"
    if found.conversion:
        yield from _cleaning(found.conversion, found.has_template)
    if found.links or found.visit.survey.other_hosts:
        yield f"\nLinks ({len(found.links)} on this site):"
    yield from (f"  {link.url}  {link.detail}" for link in found.links)
    for host, count in found.visit.survey.other_hosts.items():
        yield f"  {host}  {counted(count, 'link')} to another site, not followed"


def _cleaning(conversion: Conversion, has_template: bool) -> Iterator[str]:
    page = conversion.page
    yield f"Title:    {page.title}"
    yield f"Body:     {conversion.body}"
    yield from (f"Note:     {note}" for note in page.notes)
    yield from (f"Missing:  {thing}" for thing in dict.fromkeys(page.missing))
    if conversion.lost:
        yield f"Lost:     {counted(len(conversion.lost), 'word')}: {clip(' '.join(conversion.lost), FIRST_WORDS)}"
    else:
        yield "Lost:     nothing; each word is in the Markdown or in a removal below"

    blocks = Counter((rule, evidence, " ".join(text.split())) for rule, evidence, text, _ in conversion.removals)
    yield f"\nRemoved ({blocks.total()}):"
    for (rule, evidence, text), times in blocks.items():
        amount = counted(len(words(text)), "word") + (f", {times} times" if times > 1 else "")
        yield f"  {rule}: {evidence} ({amount})"
        if text.strip(ZERO_WIDTH_SPACE):  # all that many permalinks hold
            yield f"      {clip(text, FIRST_WORDS)}"
    if not has_template:
        yield "  A crawl also removes what repeats across pages; --task-dir shows that."
