"""What a run says as it goes: events for `crawl.log`, and sentences for the summary."""

import logging
import traceback
from pathlib import Path

from scrapy import Request
from scrapy.signalmanager import SignalManager

from webtoskill import signals
from webtoskill.crawl.failures import describe, of_status
from webtoskill.crawl.result import Watcher
from webtoskill.middlewares import RequestKind, kind_of
from webtoskill.records.outcomes import Reason, StopReason
from webtoskill.store import log

logger = logging.getLogger(__name__)


class Report:
    def __init__(self, log_file: Path, stage: str, watcher: Watcher, limits: list[str]) -> None:
        """`limits` is the list that `reached_limit` adds to."""
        self._log_file, self._stage, self._limits = log_file, stage, limits
        self.watcher = watcher
        self.warnings: list[str] = []
        self.refused_hosts: set[str] = set()
        self.robots_txt_problem = ""
        self.stop_reason: StopReason | None = None  # set once a streak has stopped the crawl

    def listen(self, manager: SignalManager) -> None:
        """Has what the middlewares do reported too."""
        manager.connect(self._retried, signals.request_retried)
        manager.connect(self._refused, signals.address_refused)
        manager.connect(self._stopped, signals.streak_reached)
        manager.connect(self._robots_txt_unreachable, signals.robots_txt_unreachable)

    def log(self, event: str, stage: str = "", **fields: object) -> log.Event:
        record = log.append(self._log_file, stage or self._stage, event, **fields)
        self.watcher.event(record)
        return record

    def warn(self, sentence: str) -> None:
        if sentence not in self.warnings:
            self.warnings.append(sentence)
            self.log("warning", detail=sentence)

    def reached_limit(self, sentence: str) -> None:
        if sentence not in self._limits:
            self._limits.append(sentence)
            self.log("discovery.limit", "prepare", detail=sentence)

    def explored(self, url: str, passes: int, converged: bool, truncated: bool) -> None:
        self.log("navigation.explored", "prepare", url=url, passes=passes, converged=converged, truncated=truncated)
        if truncated:
            self.reached_limit("A menu was too large to open completely, so pages may be missing.")

    def internal_error(self, url: str, error: Exception) -> None:
        """A mistake in our code or a user's. It costs one page, and is shown with its traceback."""
        logger.error("Error while processing %s", url, exc_info=error)
        self.log("internal_error", url=url, traceback="".join(traceback.format_exception(error)))

    def _retried(self, request: Request, cause: Reason | int | Exception) -> None:
        if kind_of(request) is RequestKind.IMAGE:
            return
        if isinstance(cause, Reason):
            reason = cause.value
        else:
            reason = (of_status(request.url, cause) if isinstance(cause, int) else describe(request.url, cause)).label
        self.log("page.retry", url=request.url, reason=reason)

    def _refused(self, place: str) -> None:
        self.refused_hosts.add(place)

    def _stopped(self, request: Request, reason: StopReason, count: int) -> None:
        self.stop_reason = reason
        event = "crawl.timeout_stop" if reason is StopReason.TIMEOUTS else "crawl.refusal_stop"
        self.log(event, "", url=request.url, **{reason.value: count})

    def _robots_txt_unreachable(self, origin: str, has_copy: bool) -> None:
        if has_copy:
            self.warn(f"{origin}/robots.txt could not be read, so its last copy was obeyed.")
        else:
            self.robots_txt_problem = (
                f"{origin}/robots.txt could not be read, which under RFC 9309 forbids every page; "
                "try again later or, if the site is yours, pass --ignore-robots."
            )
            self.warn(self.robots_txt_problem)
