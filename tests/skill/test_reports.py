import json
from itertools import pairwise

import pytest

from webtoskill.outputs.outline import outline
from webtoskill.outputs.validate import validate
from webtoskill.store import log

from support.commands import webtoskill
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


def test_the_report_stays_small_when_thousands_fail(tmp_path):
    report = validate(write_crawl(tmp_path, PAGES, failures=[f"{SITE}{n}/{'x' * 900}" for n in range(2000)]))
    assert report["failure_summary"]["count"] == 2000
    assert report["failure_summary"]["examples_truncated"]
    assert len(json.dumps(report)) < 3000


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ({"succeeded": 2, "failed": 1}, "index has 3 rows"),
        ({"requested": 4, "attempted": 4, "failed": 1}, "list has 3 URLs"),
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


@pytest.mark.parametrize("name", [PAGES[1]["html_path"], PAGES[1]["markdown_path"], "index.jsonl", "crawl.log"])
def test_a_missing_file_is_an_error_with_a_report_and_status_1(tmp_path, name):
    index = write_crawl(tmp_path, PAGES)
    (tmp_path / name).unlink()
    done = webtoskill("validate", "--index", index, status=1)
    assert json.loads(done.stdout)["status"] == "error"
    assert name in done.stderr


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


def outline_of(folder, sizes):
    rows = [page(f"https://s{site}.test/{n}", "T" * 500) for site, size in enumerate(sizes) for n in range(size)]
    (folder / "index.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return outline(folder / "index.jsonl")


def test_outline_shares_slots_by_size_and_spreads_them(tmp_path):
    report = outline_of(tmp_path, [600, 300, 1])
    assert [source["outline_items"] for source in report["sources"]] == [39, 20, 1]
    assert (report["pages"], report["outline_items"], report["outline_truncated"]) == (901, 60, True)
    numbers = [int(record["url"].rpartition("/")[2]) for record in report["outline"][:39]]
    assert (numbers[0], numbers[-1]) == (0, 599)
    assert {after - before for before, after in pairwise(numbers)} == {15, 16}
    assert len(json.dumps(report)) < 12_000


def test_outline_with_more_sites_than_slots_keeps_the_largest(tmp_path):
    report = outline_of(tmp_path, [1] * 70 + [5])
    assert (report["source_groups"], report["represented_source_groups"], len(report["sources"])) == (71, 60, 60)
    assert report["sources"][-1] == {"source": "s70.test", "pages": 5, "outline_items": 1}


def test_a_small_outline_is_whole(tmp_path):
    report = json.loads(webtoskill("outline", "--index", write_crawl(tmp_path, PAGES)).stdout)
    assert [record["title"] for record in report["outline"]] == ["Home", "Alpha", "Beta"]
    assert (report["status"], report["outline_truncated"]) == ("complete", False)
