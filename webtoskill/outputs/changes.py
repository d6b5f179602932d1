"""The `changes` report as Markdown that fits in a chat message."""

import re

from webtoskill.content.write.links import destination
from webtoskill.portable.text import clip, printable
from webtoskill.store.changes import Change, Changes, by_kind

MOST_PAGES = 10  # listed for each kind of change
MOST_DIFF_CHARACTERS = 2000  # of all diffs together
LONGEST_TEXT = 100
_MARKUP = re.compile(r"[\\`*_\[\]<>~|]")


def as_markdown(changes: Changes) -> str:
    if not changes["is_refresh"]:
        return f"Built for the first time on {changes['time']}; there is no refresh to compare yet."
    counts = ", ".join(f"{len(listed)} {kind}" for kind, listed in by_kind(changes))
    blocks, room = [f"**Refreshed on {changes['time']}:** {counts}."], MOST_DIFF_CHARACTERS
    for kind, listed in by_kind(changes):
        lines = []
        for change in listed[:MOST_PAGES]:
            lines.append(_item(change))
            if 0 < len(diff := change.get("diff", "")) <= room:
                room -= len(diff)
                lines.append(_fenced(diff))
        if listed[MOST_PAGES:]:
            lines.append(f"- and {len(listed) - MOST_PAGES} more")
        if lines:
            blocks += [f"**{kind.title()}**", "\n".join(lines)]
    return printable("\n\n".join(blocks))


def _item(change: Change) -> str:
    reason = f": {_as_text(change['reason'])}" if "reason" in change else ""
    return f"- [{_as_text(change['title'])}]({destination(change['url'])}){reason}"


def _as_text(site_text: str) -> str:
    """Escaped, and with no `@name` that a chat would take for a mention."""
    return _MARKUP.sub(r"\\\g<0>", clip(site_text, LONGEST_TEXT)).replace("@", "＠")


def _fenced(diff: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall(r"`*", diff)))
    return "\n".join(f"  {line}" for line in (f"{fence}diff", *diff.split("\n"), fence))
