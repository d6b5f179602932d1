"""Sending a job for each site, and learning how each one really ended."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from webtoskill.crawl.result import OUTCOME_MARK
from webtoskill.errors import WebToSkillError
from webtoskill.scheduling.node import Node, NodeDown, node_for
from webtoskill.scheduling.site_list import Site

SECONDS_BETWEEN_POLLS = 1
LONGEST_SILENCE = 120  # seconds for which a node with jobs may stay unreachable
_OUTCOME = re.compile(rf"^(?:[\d :-]+\[\w+\] INFO: )?{re.escape(OUTCOME_MARK)}(\{{.*\}})\r?$".encode(), re.MULTILINE)


@dataclass
class Job:
    site: Site
    node: Node
    id: str = ""
    zip: str = ""  # a path on the node
    error: str = ""


def submit(sites: Sequence[Site], nodes: Sequence[Node]) -> Iterator[Job]:
    """A node that is down fails its own sites only. They do not move, since their last good build is there."""
    down: dict[Node, str] = {}
    for site in sites:
        node = node_for(site.url, nodes)
        job = Job(site, node, error=down.get(node, ""))
        try:
            job.id = "" if job.error else node.submit(site.arguments)
        except WebToSkillError as error:
            job.error = str(error)
            if isinstance(error, NodeDown):
                down[node] = job.error
        yield job


def as_finished(jobs: Sequence[Job]) -> Iterator[Job]:
    """Each queued job, once it has a zip or an error."""
    answered = dict.fromkeys((job.node for job in jobs), time.monotonic())
    waiting = list(jobs)
    while waiting:
        time.sleep(SECONDS_BETWEEN_POLLS)
        for node in dict.fromkeys(job.node for job in waiting):
            try:
                unfinished = node.unfinished_jobs()
                for job in waiting:
                    if job.node == node and job.id not in unfinished:
                        _read_outcome(job)
                answered[node] = time.monotonic()
            except WebToSkillError as error:
                if not isinstance(error, NodeDown) or time.monotonic() - answered[node] > LONGEST_SILENCE:
                    for job in waiting:
                        if job.node == node and not job.zip:
                            job.error = job.error or str(error)
        yield from (job for job in waiting if job.zip or job.error)
        waiting = [job for job in waiting if not (job.zip or job.error)]


def _read_outcome(job: Job) -> None:
    """scrapyd calls every job finished, however it ended; only the spider's own last word means success."""
    if (log := job.node.log(job.id)) is None:
        job.error = "The job left no log: it was cancelled in the queue, or scrapyd's jobs_to_keep is too low."
    elif not (outcomes := _OUTCOME.findall(log)):
        job.error = f"The job was killed or crashed; see {job.node.log_url(job.id)}"
    else:
        outcome = json.loads(outcomes[-1])
        job.error = outcome["error"]
        job.zip = "" if job.error else str(outcome["zip"])
