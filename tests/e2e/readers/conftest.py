import pytest


@pytest.fixture(autouse=True)
def without_mineru(tmp_path, monkeypatch):
    """`extract` writes below the test's folder, and never uses a developer's token."""
    monkeypatch.chdir(tmp_path)
    for name in ("MINERU_TOKEN", "MINERU_API_BASE", "WEBTOSKILL_DIFFICULT_DOMAINS", "WEBTOSKILL_RENDER"):
        monkeypatch.delenv(name, raising=False)
