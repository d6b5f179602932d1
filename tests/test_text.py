import pytest

from webtoskill.text import script_shares, split_title, words


def test_each_cjk_character_is_a_word():
    assert words("max_size 配置v2, ファイル・한") == ["max", "size", "配", "置", "v2", "フ", "ァ", "イ", "ル", "한"]


@pytest.mark.parametrize(
    ("title", "parts"),
    [
        ("Install | Acme", ["Install", "Acme"]),
        ("安装｜手册", ["安装", "手册"]),
        ("Acme :: Guide — Install", ["Acme", "Guide", "Install"]),
        ("Read-only mode: an overview", ["Read-only mode: an overview"]),
    ],
)
def test_titles_split_at_separators_and_not_inside_names(title, parts):
    assert split_title(title) == parts


def test_script_shares():
    assert dict(script_shares("配置ab")) == {"ja": 0, "ko": 0, "zh": 0.5, "ru": 0}
    assert not dict(script_shares("plain")) and not dict(script_shares(""))
