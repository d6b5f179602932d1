"""The other crawlers. Each has an environment of its own, and a script here that writes its pages.jsonl."""

import sys
from dataclasses import dataclass
from pathlib import Path

from bench.measure import Command, measure
from bench.report import progress
from webtoskill.portable.chromium import find_browser


@dataclass(frozen=True)
class Peer:
    title: str
    package: str
    version: str
    script: str
    uses_browser: bool = False

    def install(self, folder: Path) -> None:
        environment = folder / self.package
        if not (environment / "ready").exists():
            progress(f"installing {self.package}")
            measure((sys.executable, "-m", "venv", environment))
            measure((environment / "bin" / "pip", "install", "-q", f"{self.package}=={self.version}"), is_online=True)
            (environment / "ready").touch()

    def command(self, folder: Path, url: str, out: Path, in_flight: int) -> Command:
        browser = [find_browser() or "chromium"] if self.uses_browser else []
        python, script = folder / self.package / "bin" / "python", Path(__file__).with_name(self.script)
        # Both keep a cache in the home folder, which would outlast the run.
        return ("env", f"HOME={out}", python, "-B", script, url, out, in_flight, *browser)


# The usual winners come first, so that the others are stopped early.
PEERS = {
    "crawl4ai-http": Peer("Crawl4AI", "crawl4ai", "0.9.5", "run_crawl4ai.py"),
    "skill-seekers": Peer("Skill Seekers", "skill-seekers", "3.10.0", "run_skill_seekers.py"),
    "crawl4ai-browser": Peer("Crawl4AI", "crawl4ai", "0.9.5", "run_crawl4ai.py", uses_browser=True),
}
