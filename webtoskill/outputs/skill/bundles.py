"""Several pages in one Markdown file. Each keeps its lines, so the search index does not change."""

import re
from bisect import bisect_right
from itertools import accumulate, groupby

from webtoskill.outputs.skill.documents import SkillRow
from webtoskill.portable.headings import code_lines, headings

# The links that a crawl writes between its own files.
_LOCAL = re.compile(r"\]\((\.\./images/[\w.-]+|[\w.-]+\.md)?(?:#([^()\s]*))?\)")


def bundled(
    rows: list[SkillRow], markdown: dict[str, str], most_files: int, moved_images: dict[str, str]
) -> tuple[list[SkillRow], dict[str, str]]:
    """New rows, and at most `most_files` texts by path. Links follow the pages and the `moved_images`."""
    pages = [markdown[row["markdown_path"]].split("\n") for row in rows]
    new_rows = [row.copy() for row in rows]
    targets = {(f"../{image}", ""): f"../{place}" for image, place in moved_images.items()}
    files = _shared_out([len(markdown[row["markdown_path"]]) for row in rows], most_files)
    for position, members in enumerate(files, 1):
        if len(members) == 1:
            continue
        name = f"pages-{position:03}.md"
        starts = list(accumulate((len(pages[page]) for page in members), initial=0))
        slugs = {
            line: slug for line, _, _, slug in headings([line for page in members for line in pages[page]], nested=True)
        }
        for page, start in zip(members, starts, strict=False):
            new_rows[page] |= {"markdown_path": f"markdown/{name}", "first_line": start + 1}
            new_rows[page]["last_line"] = start + len(pages[page])
            targets[_name(rows[page]), ""] = name
            for order, (line, _, _, slug) in enumerate(headings(pages[page], nested=True)):
                target = targets[_name(rows[page]), slug] = f"{name}#{slugs.get(start + line, slug)}"
                if order == 0:
                    targets[_name(rows[page]), ""] = target
    texts = {
        new_rows[members[0]]["markdown_path"]: "\n".join(
            _relinked(pages[page], _name(rows[page]), targets) for page in members
        )
        for members in files
    }
    return new_rows, texts


def _shared_out(sizes: list[int], most_files: int) -> list[list[int]]:
    """Neighbouring pages in groups of about the same size; each page alone if there are files enough."""
    if len(sizes) <= most_files:
        return [[page] for page in range(len(sizes))]
    starts = list(accumulate(sizes, initial=0))
    limits = [starts[-1] * number / most_files for number in range(1, most_files)]
    return [list(group) for _, group in groupby(range(len(sizes)), lambda page: bisect_right(limits, starts[page]))]


def _name(row: SkillRow) -> str:
    return row["markdown_path"].rpartition("/")[2]


def _relinked(lines: list[str], name: str, targets: dict[tuple[str, str], str]) -> str:
    def replace(link: re.Match[str]) -> str:
        target = targets.get((link[1] or name, link[2] or "")) if link[1] or link[2] else None
        target = target or targets.get((link[1], ""))
        return f"]({target})" if target else link[0]

    code = code_lines(lines)
    return "\n".join(line if next(code) or "](" not in line else _LOCAL.sub(replace, line) for line in lines)
