import json
from itertools import pairwise

from webtoskill.outputs.outline import outline

from support.skills import page, write_crawl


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


def test_outline_prefers_guides_and_gives_their_main_headings(tmp_path):
    guides = [
        page(
            f"g{n}",
            f"Guide {n}",
            "## Setup\n\n### Detail\n\n## Use\n\n" + "".join(f"## Step {k}\n\n" for k in range(99)),
        )
        for n in range(59)
    ]
    others = [page(f"_modules/{n}", f"Source code for m{n}") for n in range(90)]
    others += [page(f"f{n}", f"File {n}", "```\n" + "x = compute(1)\n" * 200 + "```") for n in range(20)]
    report = outline(write_crawl(tmp_path, [page("", "Home"), *others, *guides]))
    assert [record["title"] for record in report["outline"]] == ["Home", *(f"Guide {n}" for n in range(59))]
    assert report["outline"][1]["headings"][:3] == ["Setup", "Use", "Step 0"]
    assert len(json.dumps(report)) < 15_000
