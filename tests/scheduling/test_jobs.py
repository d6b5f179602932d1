import json

import pytest

from webtoskill.scheduling import jobs
from webtoskill.scheduling.node import Node
from webtoskill.scheduling.site_list import Site

from support.server import Reply


@pytest.mark.parametrize(("patience", "causes"), [(60, ["", "left no log"]), (-1, ["Cannot reach"] * 2)])
def test_waiting_outlasts_a_short_outage_only(serve, monkeypatch, patience, causes):
    monkeypatch.setattr(jobs, "SECONDS_BETWEEN_POLLS", 0)
    monkeypatch.setattr(jobs, "LONGEST_SILENCE", patience)
    node = serve(
        {
            "/listjobs.json": [Reply(status=502), json.dumps({"status": "ok", "pending": [], "running": []})],
            "/logs/webtoskill/pages/good.log": 'Outcome: {"error": "", "zip": "/a.zip"}\n',
        }
    )
    queued = [jobs.Job(Site(name, 1, "http://a.example/", {}), Node(node.url()), name) for name in ("good", "removed")]
    for job, cause in zip(jobs.as_finished(queued), causes, strict=True):
        assert cause in job.error
        assert job.zip == ("" if cause else "/a.zip")
