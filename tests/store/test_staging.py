from pathlib import Path

import pytest

from webtoskill.store.crawl import CrawlFolder
from webtoskill.store.staging import Staging


def contents(folder):
    return {str(file.relative_to(folder)): file.read_text() for file in folder.rglob("*") if file.is_file()}


def staged(folder, text):
    staging = Staging(CrawlFolder(folder))
    staging.open()
    for path in ("markdown/a.md", "markdown/b.md", "url-list.txt"):
        staging.write(path, text)
    return staging


@pytest.mark.parametrize("moves", range(3))
def test_a_kill_during_the_swap_is_finished_by_the_next_run(tmp_path, monkeypatch, moves):
    staged(tmp_path, "old").accept()
    staging, replace, left = staged(tmp_path, "new"), Path.replace, iter(range(moves))
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr(Path, "replace", lambda file, target: (next(left), replace(file, target)))
        staging.accept()
    Staging(CrawlFolder(tmp_path)).open()
    assert list(contents(tmp_path).values()) == ["new"] * 3


def test_what_was_not_accepted_is_discarded(tmp_path):
    staged(tmp_path, "old").accept()
    staged(tmp_path, "new")
    Staging(CrawlFolder(tmp_path)).open()
    assert list(contents(tmp_path).values()) == ["old"] * 3
