import json

import pytest

from webtoskill.outputs.validate import validate
from webtoskill.store import log

from support.skills import SITE, page, write_crawl

PAGES = [page("", "Home"), page("a", "Alpha"), page("b", "Beta")]


def test_the_report_stays_small_when_thousands_fail(tmp_path):
    report = validate(write_crawl(tmp_path, PAGES, failures=[f"{SITE}{n}/{'x' * 900}" for n in range(2000)]))
    assert report["failure_summary"]["count"] == 2000
    assert report["failure_summary"]["examples_truncated"]
    assert len(json.dumps(report)) < 3000


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ({"succeeded": 2, "failed": 1}, "index has 3 rows"),
        ({"requested": 4, "attempted": 4, "failed": 1}, "list stands for 3 pages"),
        ({"failed": 1}, "as attempted"),
        ({"failed": 1}, "log has 0 failed"),
        ({"skipped_pages_after_timeout_stop": 1}, "attempted or skipped"),
        ({"failed": "none"}, "lacks"),
    ],
)
def test_counts_must_agree(tmp_path, counts, words):
    report = validate(write_crawl(tmp_path, PAGES, **counts))
    assert report["status"] == "error"
    assert words in " ".join(report["errors"])


@pytest.mark.parametrize("damage", [{"title": None}, {"images": None}, {"keywords": [1]}])
def test_a_row_with_a_wrong_value_is_named(tmp_path, damage):
    index = write_crawl(tmp_path, PAGES)
    with index.open("a") as rows:
        rows.write(json.dumps(page("c", "Gamma") | damage))
    assert "line 4: not an index row" in validate(index)["errors"][0]


def test_a_killed_crawl_is_not_vouched_for_by_the_one_before(tmp_path):
    index = write_crawl(tmp_path, PAGES)
    log.append(tmp_path / log.NAME, "crawl", "run.start")
    assert "did not finish" in validate(index)["errors"][0]


def test_a_debug_crawl_validates_against_the_urls_it_took(tmp_path):
    index = write_crawl(tmp_path, [page(f"p{n}", "Page") for n in range(5)], debug=True)
    with (tmp_path / "url-list.txt").open("a") as listed:
        listed.write(SITE + "sixth\n")
    assert (validate(index)["status"], validate(index)["url_count"]) == ("complete", 5)
