"""Search a skill's pages. Prints JSON with the best excerpts of the best pages."""

from __future__ import annotations

import sqlite3
import sys

from ..skill_files import SkillError, own_index
from .library import Library, explain
from .reply import DEFAULT_LIMIT, MOST_RESULTS, search

USAGE = f"""usage: search_index.py --query TEXT [--query TEXT ...] [--limit N] [--index FILE]

{__doc__}

  --query TEXT  a sentence, a name, an error message, or a|b|c; repeat it with rewordings of one question
  --limit N     results to return, 1 to {MOST_RESULTS} (default: {DEFAULT_LIMIT})
  --index FILE  another skill's or crawl's index"""


def main() -> int:
    import getopt  # argparse loads slowly, and refuses a query that starts with a hyphen

    try:
        pairs, rest = getopt.getopt(sys.argv[1:], "h", ["query=", "limit=", "index=", "help"])
        options = dict(pairs)
        if options.keys() & {"-h", "--help"}:
            print(USAGE)
            return 0
        if rest or "--query" not in options:
            raise ValueError("give each query after --query, in quotes")
        limit = int(options.get("--limit", DEFAULT_LIMIT))
    except (getopt.GetoptError, ValueError) as error:
        print(f"{USAGE}\n\nerror: {error}", file=sys.stderr)
        return 2
    phrasings = [_as_typed(text) for option, text in pairs if option == "--query"]
    try:
        reply = search(Library.of_index(options.get("--index") or own_index()), phrasings, limit)
    except (SkillError, sqlite3.Error) as error:
        cause = explain(error) if isinstance(error, sqlite3.Error) else error
        print(f"Cannot search: {cause}. Meanwhile, grep the files in references/markdown.", file=sys.stderr)
        return 1
    sys.stdout.buffer.write(f"{reply}\n".encode(errors="replace"))
    return 0


def _as_typed(argument: str) -> str:
    """A command's argument, with the bytes that an ASCII locale could not decode read as UTF-8."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")
