from webtoskill.store import log

from support.crawls import manual
from support.in_process import crawl_list


def test_a_line_of_the_log_that_was_cut_short_spoils_no_other(serve, tmp_path):
    (tmp_path / "crawl.log").write_text('{"event": "run.start"}\n{"time": "20')
    assert len(crawl_list(serve(manual()), tmp_path, ["/docs/"]).events("run.start")) == 2


def test_a_long_log_keeps_its_newer_half(tmp_path, monkeypatch):
    monkeypatch.setattr(log, "LARGEST", 20)
    (tmp_path / "log").write_text("first\nsecond\nthird\nfourth\n")
    log.trim(tmp_path / "log")
    assert (tmp_path / "log").read_text() == "fourth\n"
