import pytest

from webtoskill.portable.text import printable


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Rinse\U000e0001\U000e0061\U000e007f daily", "Rinse daily"),
        ("\x1b[2Jred\x07\x08\x00\x7f\x9b", "[2Jred"),
        ("it\xe2\x80\x99s caf\xe9 a\x99b", "it\xe2\ufffds caf\xe9 ab"),
        ("a\r\nb\rc\fd\x85e", "a\nb\nc d e"),
        ("\ttab\n中文 é 👩\u200d💻 葛\U000e0100", "\ttab\n中文 é 👩\u200d💻 葛\U000e0100"),
    ],
)
def test_controls_and_tag_characters_go_and_the_rest_stays(text, shown):
    assert printable(text) == shown
