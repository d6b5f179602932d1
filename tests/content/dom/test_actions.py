import pytest
from lxml.html import fromstring

from webtoskill.content.dom.actions import is_action


@pytest.mark.parametrize(("length", "expected"), [(60, True), (61, False)])
def test_a_long_label_is_no_action(length, expected):
    assert is_action(fromstring(f"<button>{'Copy'.ljust(length, '!')}</button>")) == expected
