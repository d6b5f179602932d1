"""A crawl that lasts only until its output is written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from webtoskill.crawl.result import INTERRUPTED
from webtoskill.errors import WebToSkillError
from webtoskill.plan import Options, Plan
from webtoskill.runner import RunFailed

STOPPED = "Stopped; nothing was written."


@contextmanager
def scratch_plan(url: str, options: Options, **more: Any) -> Iterator[Plan]:
    with TemporaryDirectory(prefix="webtoskill-") as folder:
        try:
            yield Plan.scratch([url], Path(folder), options, **more)
        except RunFailed as failure:
            if failure.result.error == INTERRUPTED:  # no folder will be left to continue in
                raise WebToSkillError(STOPPED) from None
            raise
