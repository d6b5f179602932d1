"""What a run tells whoever started it."""

from dataclasses import dataclass, field
from pathlib import Path

from webtoskill.records.outcomes import Outcome
from webtoskill.store.changes import Changes
from webtoskill.store.crawl import RunDone
from webtoskill.store.log import Event
from webtoskill.store.site import SiteRecord

OUTCOME_MARK = "Outcome: "  # in a spider's log, before one JSON object with `error` and `zip`
INTERRUPTED = "The run was interrupted; the same command continues it."


class Watcher:
    """Told how a run goes. The command line shows it; `crawl.log` has it anyway."""

    def event(self, event: Event) -> None:
        pass

    def progress(self, done: int, total: int) -> None:
        pass


@dataclass
class Result:
    error: str = INTERRUPTED
    crash: Exception | None = None
    outcomes: list[Outcome] = field(default_factory=list)  # in the list's order; pages are without their text
    site: SiteRecord = field(default_factory=SiteRecord)
    done: RunDone | None = None
    images: dict[str, str] = field(default_factory=dict)  # address -> path in the crawl folder
    unusual_removals: dict[str, int] = field(default_factory=dict)  # URL -> words more than on the usual page
    changes: Changes | None = None
    refused_hosts: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    waited_on_network: bool = False  # for most of a long run, with one page in flight
    zip: Path | None = None
