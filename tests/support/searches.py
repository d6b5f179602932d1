"""A small manual with a page for each kind of query, and searching any pages in-process."""

import json

from webtoskill.portable.search.library import Library
from webtoskill.portable.search.reply import search

from support.skills import build_skill, page

FILLER = "\n\n".join(f"Paragraph {n} talks of the weather and of nothing else at all. " * 3 for n in range(30))
ROWS = "\n".join(f"| option{n}x | Sets thing number {n} to a value. |" for n in range(300))
CODE = "\n".join(f"   call{n}x = table[{n}](argument)" for n in range(300))
PAGES = [
    page("", "Widget", "Widget is a job queue. See [retries](retries.md#delays)."),
    page(
        "retries",
        "Retries",
        f"{FILLER}\n\n## Delays\n\n### Back-off\n\nA failed job waits twice as long before each [retry](https://a.test/b)."
        f"\n\n## Other\n\n{FILLER}",
        heading_ids={"delays": "Retry.Delays"},
    ),
    page("cli", "Command line", "Pass `--dry-run` to change nothing. `-X` skips the start-up file."),
    page("cooking", "Dry runs", "A dry run is a rehearsal. Make a dry run before every run, with X marks."),
    page("api", "API", "`getUserName()` reads `max_queue_size`. `a ->> b` extracts text. Use `NOT IN` with care."),
    page("errors", "Errors", "Connection refused: is the broker running?\n\nFailures go to the dead-letter queue."),
    page("options", "Options", f"| Name | Meaning |\n|---|---|\n{ROWS}"),
    page("example", "Example", f"1. Write this:\n\n   ```python\n{CODE}\n   ```"),
    page("line", "One line", "Nothing to see here at all. " * 900 + "The zebra is here. " + "Nor here. " * 900),
    page("zh", "数据库", "连接池的最大连接数默认是十个。移除节点之前请先备份。"),
    page("ja", "設定", "タイムアウトを変更するには、設定ファイルを編集します。"),
    page("ko", "배포", "애플리케이션을 서버에 배포합니다."),
    page("ru", "Журнал", "Настройка журналирования."),
    page("#/guide", "Routed", "## Hash routes\n\nThe giraffe lives here.", heading_ids={"hash-routes": "hash-routes"}),
]


ALIASES = [{"canonical": "dead-letter queue", "aliases": ["DLQ", "死信"]}]


class Manual:
    """A built skill. Calling it with phrasings gives the parsed reply."""

    def __init__(self, folder, pages, **options):
        self.skill = build_skill(folder, pages, **options)
        self.library = Library.of_index(self.skill / "references/web-index.jsonl")

    def __call__(self, *phrasings, limit=3):
        return json.loads(self.text(*phrasings, limit=limit))

    def text(self, *phrasings, limit=3):
        return search(self.library, phrasings, limit)

    def best(self, *phrasings):
        return self(*phrasings)["results"][0]

    def paths(self, *phrasings, limit=3):
        return [result["url"].split("/", 3)[3] for result in self(*phrasings, limit=limit)["results"]]

    def section(self, result):
        """The text of the first range in the result's `lines`."""
        first, last = map(int, result["lines"].split(",")[0].split("-"))
        lines = (self.skill / result["markdown_path"]).read_text(encoding="utf-8").split("\n")
        return "\n".join(lines[first - 1 : last]).strip()
