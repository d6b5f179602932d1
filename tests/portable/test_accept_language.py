import pytest

from webtoskill.portable.accept_language import accept_language


@pytest.mark.parametrize(
    ("url", "header"),
    [
        ("https://example.com/docs/install", "mul"),
        ("https://example.com/zh-cn/docs/", "zh-CN,zh;q=0.9"),
        ("https://example.com/docs/zh_hant_tw/a.html", "zh-Hant-TW,zh;q=0.9"),
        ("https://example.com/docs/pt-br", "pt-BR,pt;q=0.9"),
        ("https://example.com/de", "de"),
        ("https://example.com/#/ja/guide", "ja"),
        ("https://example.com/en/guide?hl=fr", "fr,en;q=0.9"),
        ("https://example.com/ch01.es.html", "es"),
        ("https://cn.example.de/guide/", "zh-CN,zh;q=0.9"),
        ("https://example.com/api/id", "mul"),
        ("https://example.com/my-app/guide", "mul"),  # JavaScript's Intl would throw at this tag
    ],
)
def test_the_header_names_only_the_language_of_the_url(url, header):
    assert accept_language(url) == header
