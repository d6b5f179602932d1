import pytest


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    """Default output folders land in the test's own, and a developer's token is never used."""
    monkeypatch.chdir(tmp_path)
    for name in ("MINERU_TOKEN", "MINERU_API_BASE", "WEBTOSKILL_DIFFICULT_DOMAINS", "WEBTOSKILL_RENDER"):
        monkeypatch.delenv(name, raising=False)
