import certifi

from webtoskill.portable import authorities


def test_a_bundle_of_public_authorities_costs_the_browser_no_database(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", certifi.where())
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    monkeypatch.setattr(authorities, "SYSTEM_ADDITIONS", ())
    assert len(authorities.user_certificates()) > 100
    assert authorities.browser_environment(tmp_path).get("HOME") != str(tmp_path)
    assert list(tmp_path.iterdir()) == []
