import json

import pytest

from support.in_process import webtoskill
from support.skills import SITE, page, write_crawl

PAGES = [page("", "Home"), page("a", "Alpha"), page("b", "Beta")]


def test_a_whole_crawl_is_complete_from_any_working_directory(tmp_path):
    index = write_crawl(tmp_path / "crawl", PAGES, failures=[SITE + "gone"], duplicates=[SITE + "old"])
    report = json.loads(webtoskill("validate", "--index", index, cwd="/").stdout)
    assert report["status"] == "complete"
    assert (report["url_count"], report["index_rows"], report["html_paths_checked"]) == (5, 3, 3)
    assert report["run_done"]["failed"] == 1
    assert report["failure_summary"] == {
        "count": 1,
        "examples": [{"url": SITE + "gone", "reason": "http_404", "detail": "Not Found"}],
        "examples_truncated": False,
    }
    assert report["duplicate_summary"]["examples"] == [{"url": SITE + "old", "duplicate_of": SITE}]


@pytest.mark.parametrize("name", [PAGES[1]["html_path"], PAGES[1]["markdown_path"], "index.jsonl", "crawl.log"])
def test_a_missing_file_is_an_error_with_a_report_and_status_1(tmp_path, name):
    index = write_crawl(tmp_path, PAGES)
    (tmp_path / name).unlink()
    done = webtoskill("validate", "--index", index, status=1)
    assert json.loads(done.stdout)["status"] == "error"
    assert name in done.stderr


def test_a_small_outline_is_whole(tmp_path):
    report = json.loads(webtoskill("outline", "--index", write_crawl(tmp_path, PAGES)).stdout)
    assert [record["title"] for record in report["outline"]] == ["Home", "Alpha", "Beta"]
    assert (report["status"], report["outline_truncated"]) == ("complete", False)
