"""Words to try when a query finds little or nothing."""

from __future__ import annotations

import re
from collections import Counter
from difflib import get_close_matches

from .library import Library
from .name_syntax import looks_like_code, name_key, name_parts

LIKENESS = 0.75  # difflib's ratio: one wrong letter in four


def near_spellings(library: Library, missing: list[str]) -> list[str]:
    """Names and words of the pages that are spelled nearly like these."""
    near = []
    for name in filter(looks_like_code, missing[:2]):
        key = name_key(name_parts(name)[-1])
        sql = "SELECT key, min(name) FROM definitions WHERE key >= ? AND key < ? GROUP BY key"
        names = dict(library.database.execute(sql, [key[:2], key[:2] + "\uffff"]))
        near += [names[each][-80:] for each in get_close_matches(key, names, 2, LIKENESS)]
    for word in [word.lower() for word in missing if word.isalpha() and len(word) > 3][:4]:
        sql = "SELECT term FROM vocabulary WHERE term >= ? AND term < ?"
        stems = [stem for (stem,) in library.database.execute(sql, [word[0], chr(ord(word[0]) + 1)])]
        if word not in stems:
            near += [_spelled(library, stem) for stem in get_close_matches(word, stems, 2, LIKENESS)]
    return list(dict.fromkeys(near))


def common_keywords(library: Library) -> list[str]:
    pages = range(0, len(library), len(library) // 200 + 1)
    counts = Counter(keyword[:40] for page in pages for keyword in library.row(page)["keywords"])
    return [keyword for keyword, _ in counts.most_common(8)]


def _spelled(library: Library, stem: str) -> str:
    """A word that has this stem, as a page spells it."""
    sql = """SELECT max(pages.id) FROM pages, (SELECT doc FROM occurrences WHERE term = ? LIMIT 1)
             WHERE first_passage <= doc"""
    text = "\n".join(library.lines(library.database.execute(sql, [stem]).fetchone()[0])).lower()
    found = re.search(rf"{re.escape(stem)}[^\W_]{{0,8}}|{re.escape(stem[:-1])}y\b", text)
    return (found[0] if found else stem)[:40]
