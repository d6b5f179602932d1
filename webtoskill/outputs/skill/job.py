"""The skill's part of a whole job, before and after the crawl."""

from concurrent.futures import Executor

from webtoskill.outputs.skill import metadata
from webtoskill.outputs.skill.build import Built
from webtoskill.outputs.skill.task import build_in_task
from webtoskill.plan import Plan
from webtoskill.store.task import TaskFolder


def check(plan: Plan, task: TaskFolder) -> None:
    """A wrong name or metadata file is refused before the crawl, not after it."""
    if plan.options.name is not None:
        metadata.check_name(plan.options.name)
    if file := plan.options.metadata or (task.metadata if task.metadata.exists() else None):
        metadata.load(file)


def build(plan: Plan, task: TaskFolder, helper: Executor | None) -> Built:
    options = plan.options
    return build_in_task(
        task.crawl.index,
        task.metadata,
        task.draft_record,
        task.zips,
        name=options.name,
        given_metadata=options.metadata,
        target=options.target,
        helper=helper,
    )
