"""Search a skill's pages. Prints JSON with the best excerpts of the best pages."""

from __future__ import annotations

import json
import sqlite3
import sys
from collections.abc import Callable
from functools import cache

from .search_blocks import Block, Page
from .search_excerpts import Candidate, candidates
from .search_library import Library
from .search_query import Query
from .search_rank import Ranking
from .search_text import percent_encoded
from .skill_files import SkillError, own_index
from .text import clip_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULT_LIMIT = 3
MOST_RESULTS = 5
BYTES_PER_RESULT = 1500  # and once more for the reply: 6,000 for three results
USAGE = f"""usage: search_index.py --query TEXT [--limit N] [--index FILE]

{__doc__}

  --query TEXT  a sentence, an identifier, an error message, or a|b|c
  --limit N     pages to return, 1 to {MOST_RESULTS} (default: {DEFAULT_LIMIT})
  --index FILE  another skill's or crawl's index"""


def search(library: Library, text: str, limit: int = DEFAULT_LIMIT) -> str:
    """The reply as one line of JSON."""
    limit = min(max(limit, 1), MOST_RESULTS)
    query = Query(text, library.aliases)
    ranking = Ranking(library.database, query, library.lines)
    shown = {source: clip_bytes(source, 60) for source in _first_bytes(query.sources, 240)}
    reply: dict[str, object] = {"query_terms": list(shown.values()), "result_count": 0, "results": []}
    if (missing := [source for source in shown if not ranking.pages_with[source]]) and (
        near := library.near_terms(missing)
    ):
        reply["suggestions"] = near
    if not ranking.pages:
        reply["message"] = (
            "No page matches. Try other words in the documentation's language, or references/contents.md."
        )
        reply["suggestions"] = reply.get("suggestions") or library.common_keywords()
        return _line(reply)

    pages = {number: Page(library.lines(number)) for number in ranking.pages[:limit]}

    @cache
    def result(number: int, blocks: tuple[Block, ...]) -> dict[str, object]:
        matched = [short for source, short in shown.items() if number in ranking.pages_with[source]]
        summary = {"score": round(ranking.scores[number], 1), "matched_terms": matched}
        return summary | _result(library.row(number), pages[number], blocks)

    def rendered(chosen: list[Candidate]) -> str:
        blocks = {number: tuple(each.block for each in chosen if each.page == number) for number in pages}
        results = [result(number, blocks[number]) for number in pages if blocks[number]]
        return _line(reply | {"result_count": len(results), "results": results})

    # Two bytes are kept for the line break.
    return _filled(candidates(ranking, query.terms, pages), rendered, BYTES_PER_RESULT * (limit + 1) - 2)


def _filled(offered: list[Candidate], rendered: Callable[[list[Candidate]], str], budget: int) -> str:
    """The reply with as many of the best blocks as fit. Every page is quoted once before any is quoted twice."""
    leads: dict[int, Candidate] = {}
    for candidate in offered:
        leads.setdefault(candidate.page, candidate)
    chosen: list[Candidate] = []
    room, misses = budget, 0
    for candidate in dict.fromkeys([*leads.values(), *offered]):
        if len(candidate.block.text.encode()) < room and misses < 10:
            if (left := budget - len(rendered([*chosen, candidate]).encode())) >= 0:
                chosen.append(candidate)
                room = left
            else:
                misses += 1
    return rendered(chosen)


def _result(row: dict[str, Any], page: Page, blocks: tuple[Block, ...]) -> dict[str, object]:
    """The first of `blocks` is the best; the heading path and the anchor are its own."""
    passage, ranges = page.quote(blocks)
    section = [heading for heading in page.section(blocks[0].first) if heading[1] > 1]
    ids = row.get("heading_ids", {})
    anchor = next((ids[slug] for *_, slug in reversed(section) if ids.get(slug)), "")
    offset = row.get("first_line", 1)
    return {
        "title": clip_bytes(row["title"], 150),
        "description": clip_bytes(row["description"], 80),
        "keywords": _first_bytes(row["keywords"], 30),
        "url": row["url"],
        "source_url": _with_anchor(row["url"], anchor),
        "heading_path": [clip_bytes(text, 80) for _, _, text, _ in section],
        "html_path": row["html_path"],
        "markdown_path": row["markdown_path"],
        "lines": ",".join(f"{first + offset}-{end + offset - 1}" for first, end in ranges),
        "passage": passage,
    }


def _with_anchor(url: str, anchor: str) -> str:
    """On a site whose pages are hash routes, the fragment is taken, and `id` names the heading."""
    if not anchor:
        return url
    route = url.partition("#")[2]
    mark = "#" if not route else "&id=" if "?" in route else "?id="
    return url + mark + percent_encoded(anchor, ' \t\n\r"#&()<>?[\\]^`{|}')


def _first_bytes(texts: list[str], limit: int) -> list[str]:
    """The first texts, up to the one that passes `limit` bytes."""
    taken = []
    for text in texts:
        if limit > 0:
            taken.append(text)
        limit -= len(text.encode(errors="replace")) + 3
    return taken


def _line(reply: dict[str, object]) -> str:
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def as_typed(argument: str) -> str:
    """A command's argument, with the bytes that an ASCII locale could not decode read as UTF-8."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def main() -> int:
    import getopt  # argparse loads slowly, and refuses a query that starts with a hyphen

    try:
        pairs, rest = getopt.getopt(sys.argv[1:], "h", ["query=", "limit=", "index=", "help"])
        options = dict(pairs)
        if options.keys() & {"-h", "--help"}:
            print(USAGE)
            return 0
        if rest or "--query" not in options:
            raise ValueError("give the query after --query, in quotes")
        limit = int(options.get("--limit", DEFAULT_LIMIT))
    except (getopt.GetoptError, ValueError) as error:
        print(f"{USAGE}\n\nerror: {error}", file=sys.stderr)
        return 2
    try:
        reply = search(Library.of_index(options.get("--index") or own_index()), as_typed(options["--query"]), limit)
    except (SkillError, sqlite3.Error) as error:
        print(f"Cannot search: {error}. Meanwhile, grep the files in references/markdown.", file=sys.stderr)
        return 1
    sys.stdout.buffer.write(f"{reply}\n".encode())
    return 0
