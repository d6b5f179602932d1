"""URL OUT IN_FLIGHT: Skill Seekers with no model and no rate limit."""

import json
import re
import subprocess
import sys
from pathlib import Path

# Its own selectors find nothing on a page without a <main>.
SELECTORS = {
    "title": "title",
    "code_blocks": "pre",
    "main_content": "body:not(:has(main, article, [role=main], .content, .doc-content, #main-content))",
}
OPTIONS = "--config config.json --name docs --output skill --enhance-level 0 --index --rate-limit 0 --max-pages -1"
PAGE_START = re.compile(r"^(?=## .*\n\n\*\*URL:\*\* )", re.MULTILINE)


def crawl(start: str, out: Path, in_flight: str) -> None:
    (out / "config.json").write_text(json.dumps({"start_urls": [start], "selectors": SELECTORS}), encoding="utf-8")
    program = Path(sys.executable).with_name("skill-seekers")
    subprocess.run([program, "create", start, *OPTIONS.split(), "--workers", in_flight], cwd=out, check=True)
    files = (out / "skill" / "references").glob("*.md")
    pages = (page for file in files for page in PAGE_START.split(file.read_text(encoding="utf-8"))[1:])
    rows = ({"url": page.split("\n")[2].removeprefix("**URL:** "), "markdown": page} for page in pages)
    (out / "pages.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


if __name__ == "__main__":
    crawl(sys.argv[1], Path(sys.argv[2]), sys.argv[3])
